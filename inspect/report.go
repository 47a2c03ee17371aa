package inspect

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/planset"
	"github.com/planinspect/planinspect/internal/report"
	"github.com/planinspect/planinspect/internal/review"
)

// Format is the form of a report.
type Format string

// The formats, which are those of the command's --format.
const (
	// Text and JSON are for both [Plans.Write] and [Plans.WriteCheck].
	Text Format = "text"
	JSON Format = "json"

	// Brief is one line for each change. It, Markdown and HTML are for [Plans.Write].
	Brief    Format = "summary"
	Markdown Format = "markdown"
	HTML     Format = "html"

	// SARIF, GitHub's annotations and GitLab's code quality report are for [Plans.WriteCheck].
	SARIF  Format = "sarif"
	GitHub Format = "github"
	GitLab Format = "gitlab"
)

// ReportOptions adjust a report. A format ignores those that mean nothing to it.
type ReportOptions struct {
	// All unfolds unchanged attributes and noise, and shows all drift.
	All bool
	// Concise folds noise in Text, as Markdown and HTML do unless All is set.
	Concise bool
	// ShowKeys names the keys that change inside a hidden value, and no value.
	ShowKeys bool
	// Color adds a terminal's escapes.
	Color bool
	// MaxSize is the most characters of Markdown. The default is what GitHub takes in one comment.
	MaxSize int
	// Version is planinspect's, as SARIF states it.
	Version string
}

func (o ReportOptions) forWriter() report.Options {
	return report.Options{
		All: o.All, Concise: o.Concise && !o.All, Color: o.Color, MaxSize: cmp.Or(o.MaxSize, report.CommentSize),
		Version: o.Version,
	}
}

// Write writes the changes as `planinspect show` does, with the risks and the findings that the format has room for.
// JSON is Terraform's own document with its secrets hidden, and an array of those for several plans.
// Whatever can fail for a plan's content does so before any output.
func (p *Plans) Write(w io.Writer, format Format, options ReportOptions) error {
	writers, err := format.among(func(f report.Format) bool { return f.Show != nil })
	if err != nil {
		return err
	}
	set, drawing := p.set(), options.forWriter()
	drawing.Problems = set.Problems
	assembled, err := review.Assemble(set.Plans, review.Options{
		Options: diff.Options{AllDrift: options.All, Filter: set.Filter}, Needs: writers.Needs,
		Settings: &set.Gates.Settings, HasGates: set.Gates.AreGiven, ShowKeys: options.ShowKeys,
		DefersRules: format == Text && !drawing.Concise,
	})
	if err != nil {
		return planset.Explained(err)
	}
	err = diag.Catch(func() error { return writers.Show(w, assembled.Reports, drawing) })
	if tooSmall, ok := errors.AsType[*report.SizeError](err); ok {
		return &diag.Diagnostic{
			Code: "max-size-too-small", Cause: tooSmall,
			Summary: fmt.Sprintf("the report cannot be cut to %d characters", drawing.MaxSize),
			Hints:   []string{fmt.Sprintf("give --max-size %d or more", tooSmall.Needed)},
		}
	}
	if err != nil {
		return err
	}
	noteLimits(set, assembled, format)
	return nil
}

// noteLimits says what a report that was written must not be taken for.
func noteLimits(set *planset.Set, written *review.Review, format Format) {
	listsChanges := func(r report.Report) bool { return len(r.Listed()) > 0 }
	if set.Filter != nil && !slices.ContainsFunc(written.Reports, listsChanges) {
		set.Note(&diag.Diagnostic{
			Code: "nothing-matched", Severity: diag.Warning, Summary: "no change matches the filter",
			Hints: []string{"--format summary lists every address"},
		})
	}
	for _, plan := range set.Plans {
		if plan.Input.Decrypted && format == JSON && plan.Mask.Reveals() {
			set.Note(planset.WrittenInClear(plan.Input.Name))
		}
	}
	if set.Gates.AreGiven && slices.ContainsFunc(written.Reports, report.Report.HasErrors) {
		set.Note(&diag.Diagnostic{
			Code: "not-a-gate", Severity: diag.Note,
			Summary: "the report lists errors, which do not change the status of show",
			Hints:   []string{"to fail on them, run check with the same flags"},
		})
	}
	if written.HidValues {
		set.Note(&diag.Diagnostic{
			Code: "values-hidden", Severity: diag.Warning, Summary: "secrets are hidden, so a policy cannot judge them",
			Hints: []string{"for a policy, use -json or add --show-sensitive"},
		})
	}
}

// WriteCheck writes the findings and risks as `planinspect check` does. For the verdict, see [Plans.Check].
func (p *Plans) WriteCheck(w io.Writer, format Format, options ReportOptions) error {
	writers, err := format.among(func(f report.Format) bool { return f.Check != nil })
	if err != nil {
		return err
	}
	result, err := p.set().Check()
	if err != nil {
		return err
	}
	return diag.Catch(func() error { return writers.Check(w, result, options.forWriter()) })
}

func (f Format) among(takes func(report.Format) bool) (report.Format, error) {
	names := report.Names(takes)
	if !slices.Contains(names, string(f)) {
		return report.Format{}, mistake(fmt.Errorf("the format %q is not one of %s", f, strings.Join(names, ", ")))
	}
	return report.Named(string(f)), nil
}
