package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/parallel"
	"github.com/planinspect/planinspect/internal/report"
	"github.com/planinspect/planinspect/internal/why"
)

// showReports draws plans in any format but JSON.
func (a *app) showReports(plans []*loaded.Plan, f *showFlags, options report.Options) error {
	build := diff.Options{All: f.all}
	if f.filters() {
		build.Keep = f.keep
	}
	reports := make([]report.Report, len(plans))
	err := parallel.Each(len(plans), func(i int) (err error) {
		reports[i] = report.Report{Title: plans[i].Title(), Source: sourceOf(plans[i])}
		reports[i].Plan, err = diff.Build(plans[i].Plan, plans[i].Mask, build)
		if err == nil && (a.format == "markdown" || a.format == "html") {
			addFindings(&reports[i], plans[i], f.filters())
		}
		if a.format == "html" {
			reports[i].Why = causesOf(plans[i])
		}
		return err
	})
	if err != nil {
		return err
	}
	if f.filters() && !slices.ContainsFunc(reports, func(r report.Report) bool { return len(r.Changes)+len(r.Drift)+len(r.Deferred) > 0 }) {
		a.warn("nothing-matched", "", "no change matches the filter", "--format summary lists every address")
	}
	draw := map[string]func(io.Writer, []report.Report, report.Options) error{
		"text": report.Text, "summary": report.Summary, "markdown": report.Markdown, "html": report.HTML,
	}[a.format]
	err = a.emit(func(w io.Writer) error { return draw(w, reports, options) })
	if tooSmall := new(report.SizeError); errors.As(err, &tooSmall) {
		return &diag.Diagnostic{
			Code: "max-size-too-small", Summary: fmt.Sprintf("the report cannot be cut to %d characters", options.MaxSize), Cause: tooSmall,
			Hints: []string{fmt.Sprintf("give --max-size %d or more", tooSmall.Needed)},
		}
	}
	return err
}

// addFindings runs the default rules. What keeps them from running goes into the report, and does not stop it.
func addFindings(view *report.Report, plan *loaded.Plan, filtered bool) {
	var err error
	if view.Findings, view.Skipped, err = check.Defaults(plan); err != nil {
		view.Skipped = []check.Skipped{{Rule: "the rules", Reason: `an internal error, of which "planinspect check" tells more`}}
	}
	if !filtered {
		return
	}
	shown := map[string]bool{}
	for _, r := range slices.Concat(view.Changes, view.Deferred, view.Drift) {
		shown[r.Address] = true
	}
	all := len(view.Findings)
	view.Findings = slices.DeleteFunc(view.Findings, func(finding check.Finding) bool {
		return len(finding.Instances) > 0 && !slices.ContainsFunc(finding.Instances, func(address string) bool { return shown[address] })
	})
	view.FindingsFilteredOut = all - len(view.Findings)
}

// causesOf returns a function that explains a change. A failure shows in the chain, and does not stop the report.
func causesOf(plan *loaded.Plan) func(*diff.Resource) []why.Step {
	const mostSteps = 20 // a page has a chain for every change; the why command gives one in full
	explainer := why.New(plan)
	explainer.MaxSteps = mostSteps
	return func(r *diff.Resource) (steps []why.Step) {
		if r.Verb == diff.Invoke {
			return nil
		}
		err := diag.Catch(func() error {
			steps = explainer.Explain(r.Ref).Changes
			return nil
		})
		if err != nil {
			return []why.Step{{Text: `an internal error, of which "planinspect why" tells more, kept this from being explained`}}
		}
		if len(steps) == 1 { // it only repeats the heading
			return steps[0].Causes
		}
		return steps
	}
}

// sourceOf returns a function that finds the masked block of a resource.
func sourceOf(plan *loaded.Plan) func(*diff.Resource) report.Excerpt {
	if plan.Config == nil || !plan.Config.HasSource {
		return nil
	}
	source := plan.Source()
	return func(r *diff.Resource) report.Excerpt {
		_, block := plan.Config.Resource(r.Ref)
		if block == nil {
			return report.Excerpt{}
		}
		return report.Excerpt{File: plan.Mask.Text(block.Whole.Filename), Line: block.Whole.Start.Line, Lines: source.Lines(block.Whole)}
	}
}
