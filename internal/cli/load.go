package cli

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/input"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/planfile/schema"
)

// readText reads a file that a flag names, in any encoding that a shell may have saved it in.
func (a *app) readText(path string) ([]byte, error) {
	text, notes, err := a.finder.ReadText(path)
	a.tell(notes...)
	a.inputs = append(a.inputs, path)
	return text, err
}

func (a *app) find(args []string) ([]input.Source, error) {
	sources, notes, err := a.finder.Find(args)
	a.tell(notes...)
	// Overlapping arguments must not make up for a missing plan.
	seen := map[string][]byte{}
	return slices.DeleteFunc(sources, func(source input.Source) bool {
		name, err := filepath.Abs(source.Name)
		repeated := err == nil && bytes.Equal(seen[name], source.Data)
		seen[name], a.inputs = source.Data, append(a.inputs, source.Path)
		return repeated
	}), err
}

func (a *app) loadOptions() (options loaded.Options, err error) {
	options = loaded.Options{ShowSensitive: a.showSensitive, Secrets: a.secrets}
	options.Limits, options.Preload = a.limits, !a.showSensitive
	if a.schemaFile == "" {
		return options, nil
	}
	text, err := a.readText(a.schemaFile)
	if err != nil {
		return options, err
	}
	if options.Schemas, err = schema.Parse(text); err != nil {
		err = &diag.Diagnostic{
			Code: "bad-schema", Summary: "cannot use the schema", Path: a.schemaFile, Cause: err,
			Hints: []string{"in the initialised folder, run: terraform providers schema -json > schema.json"},
		}
	}
	return options, err
}

// load opens the plans that args stand for. It returns those that it could read even if there is an error.
func (a *app) load(args []string) ([]*loaded.Plan, error) {
	options, err := a.loadOptions()
	if err != nil {
		return nil, err
	}
	progress := a.startProgress()
	sources, findErr := a.find(args)
	a.announce(sources)
	plans, openErr := input.OpenAll(sources, options, progress.expect(len(sources)))
	progress.stop()
	plans, staleErr := input.WithoutDuplicates(plans)
	for _, plan := range plans {
		for _, note := range plan.Notes {
			a.note("reader-note", plan.Input.Name, note)
		}
	}
	return plans, errors.Join(findErr, openErr, staleErr)
}

func (a *app) announce(sources []input.Source) {
	const large = 100 << 10 // a plan unpacks to about 40 times its size
	size := 0
	for _, source := range sources {
		size += len(source.Data)
	}
	if size >= large && a.BeforeLargeInput != nil {
		a.BeforeLargeInput()
	}
}

// loadSet is load for a command that goes on with the good plans. It reports the problems, which fails the run.
func (a *app) loadSet(args []string) (plans []*loaded.Plan, problems []*diag.Diagnostic) {
	plans, err := a.load(args)
	loaded.ShareSecrets(plans)
	if len(plans) > 0 {
		err = errors.Join(err, a.checkSet(plans))
	}
	a.run.Report(err)
	return plans, diag.From(err)
}

// loadOne opens an argument that must stand for exactly one plan.
func (a *app) loadOne(arg string) (*loaded.Plan, error) {
	plans, err := a.load([]string{arg})
	if err != nil {
		return nil, err
	}
	if len(plans) > 1 {
		var names []string
		for _, plan := range plans {
			names = append(names, plan.Input.Name)
		}
		return nil, severalPlans(arg, names)
	}
	return plans[0], nil
}

func severalPlans(arg string, names []string) error {
	const most = 10
	return &diag.Diagnostic{
		Code: "several-plans", Summary: fmt.Sprintf("this command takes one plan, and there are %d", len(names)), Path: arg,
		Hints: []string{"name one of them: " + strings.Join(names[:min(most, len(names))], ", ")},
	}
}

func (a *app) checkSet(plans []*loaded.Plan) (err error) {
	if a.expect > 0 && len(plans) != a.expect {
		var titles []string
		for _, plan := range plans {
			titles = append(titles, plan.Title())
		}
		err = &diag.Diagnostic{
			Code: "plan-count", Summary: fmt.Sprintf("expected %s, but found %d", diff.Count(a.expect, "plan"), len(plans)),
			Hints: []string{"found: " + strings.Join(titles, ", "), "a unit that fails to plan leaves no file, and an earlier run can leave one too many"},
		}
	}
	for _, plan := range plans {
		summary := "its age is not recorded, so --max-age cannot pass"
		if made := plan.Made(); !made.IsZero() {
			summary = fmt.Sprintf("the plan is %s old, and --max-age is %s", a.Now().Sub(made).Round(time.Second), a.maxAge)
		}
		if a.maxAge > 0 && a.Now().Sub(plan.Made()) > a.maxAge {
			err = errors.Join(err, &diag.Diagnostic{Code: "plan-too-old", Summary: summary, Path: plan.Input.Name, Hints: []string{"plan again"}})
		}
	}
	return err
}
