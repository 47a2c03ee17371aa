// Package planset is the one way from arguments to plans, for the command and for package inspect.
//
//	err := loader.ReadGates(gates, mayApply)     the files that hold gates, and the secrets block
//	set, err := loader.LoadSet(args, gates)      find, unwrap, decode, mask, and share the secrets
//	(*inspect.Plans)(set.Handle())               reports, findings and risks
//
// Its errors are diagnostics, except where a function says that the caller made a mistake.
package planset

import (
	"bytes"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/input"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/secrets"
	"github.com/planinspect/planinspect/planfile/schema"
)

// Loader reads plans, and the files that say how to treat them.
type Loader struct {
	Finder        *input.Finder
	ShowSensitive bool
	// SchemaFile, if set, holds the output of `providers schema -json`.
	SchemaFile string
	// Now decides the age of plans, and which exceptions have expired.
	Now func() time.Time
	// Tell gets the notes and warnings of reading.
	Tell func(...*diag.Diagnostic)
	// Watch is called before plans are decoded. Then step, which may be nil, is called after each, and stop at the end.
	Watch func([]input.Source) (step, stop func())
	// Inputs are the files that were read so far.
	Inputs []string

	secrets secrets.Options
}

// readText reads a file in any encoding that a shell may have saved it in.
func (l *Loader) readText(path string) ([]byte, error) {
	text, notes, err := l.Finder.ReadText(path)
	l.Tell(notes...)
	l.Inputs = append(l.Inputs, path)
	return text, err
}

// Find returns the plans that args stand for, not yet decoded.
func (l *Loader) Find(args []string) ([]input.Source, error) {
	sources, notes, err := l.Finder.Find(args)
	l.Tell(notes...)
	// Overlapping arguments must not make up for a missing plan.
	seen := map[string][]byte{}
	return slices.DeleteFunc(sources, func(source input.Source) bool {
		name, err := filepath.Abs(source.Name)
		repeated := err == nil && bytes.Equal(seen[name], source.Data)
		seen[name], l.Inputs = source.Data, append(l.Inputs, source.Path)
		return repeated
	}), err
}

func (l *Loader) options() (loaded.Options, error) {
	options := loaded.Options{ShowSensitive: l.ShowSensitive, Secrets: l.secrets}
	options.Limits, options.Preload = l.Finder.Limits, !l.ShowSensitive
	err := l.readFile(l.SchemaFile, func(text []byte) (err error) {
		options.Schemas, err = schema.Parse(text)
		return err
	}, diag.Diagnostic{
		Code: "bad-schema", Summary: "cannot use the schema",
		Hints: []string{"in the initialised folder, run: terraform providers schema -json > schema.json"},
	})
	return options, err
}

// readFile hands the content of a file to use, if a file is named. An error of use becomes the cause of refusal.
func (l *Loader) readFile(file string, use func(text []byte) error, refusal diag.Diagnostic) error {
	if file == "" {
		return nil
	}
	text, err := l.readText(file)
	if err != nil {
		return err
	}
	refusal.Path, refusal.Cause = file, use(text)
	if refusal.Cause != nil {
		return &refusal
	}
	return nil
}

// Load opens the plans that args stand for, each with its own secrets. It returns those that it could read even if
// there is an error.
func (l *Loader) Load(args []string) ([]*loaded.Plan, error) {
	options, err := l.options()
	if err != nil {
		return nil, err
	}
	sources, findErr := l.Find(args)
	step, stop := l.Watch(sources)
	plans, openErr := input.OpenAll(sources, options, step)
	stop()
	plans, staleErr := input.WithoutDuplicates(plans)
	for _, plan := range plans {
		for _, note := range plan.Notes {
			l.Tell(&diag.Diagnostic{Code: "reader-note", Severity: diag.Note, Path: plan.Input.Name, Summary: note})
		}
	}
	return plans, errors.Join(findErr, openErr, staleErr)
}

// MaskingWarnings says, once for each cause, where masking was less than sure. Call it after the result is written.
func (l *Loader) MaskingWarnings(plans []*loaded.Plan) (warnings []*diag.Diagnostic) {
	warn := func(code, path, summary string) {
		warnings = append(warnings, &diag.Diagnostic{Code: code, Severity: diag.Warning, Path: path, Summary: summary})
	}
	var said []string
	for _, plan := range plans {
		if plan.HasUnreadVariables() {
			warn("config-unreadable", plan.Input.Name, plan.Mask.Text(secrets.UnreadableConfig(plan.ConfigErr)))
		}
		for _, warning := range plan.Mask.Warnings() {
			if !slices.Contains(said, warning) {
				said = append(said, warning)
				warn("masking-guessed", plan.Input.Name, warning)
			}
		}
	}
	for _, entry := range l.secrets.Hide.Unmatched(loaded.Masks(plans)) {
		warn("nothing-to-hide", "", "the secrets block hides "+entry+", which names no value in the plan")
	}
	return warnings
}

// WrittenInClear is the warning for a plan that was decrypted, once its content is written.
func WrittenInClear(name string) *diag.Diagnostic {
	return &diag.Diagnostic{
		Code: "written-in-clear", Severity: diag.Warning, Path: name,
		Summary: "the plan is encrypted, and what was written from it is not",
	}
}

// Explained turns the error about one plan of several into its diagnostic.
func Explained(err error) error {
	if unreadable, ok := errors.AsType[*loaded.ReadError](err); ok {
		return input.ExplainDecoding(unreadable.Name, unreadable.Err)
	}
	return err
}
