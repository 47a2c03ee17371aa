// Package review assembles the report on a plan: its changes, and as much of findings and causes as a format needs.
// It is the last to hold a plan's secrets. What it hands to a writer is masked.
package review

import (
	"io"
	"slices"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/parallel"
	"github.com/planinspect/planinspect/internal/report"
	"github.com/planinspect/planinspect/internal/showjson"
	"github.com/planinspect/planinspect/internal/why"
	"github.com/planinspect/planinspect/planfile"
)

// Options choose what reports hold.
type Options struct {
	diff.Options
	Needs report.Needs
	// Settings are the rules, gates and exceptions. With HasGates, every format gets the findings.
	Settings *check.Settings
	HasGates bool
	ShowKeys bool
	// DefersRules leaves the rules to Report.RunRules. Only the plain text view can wait so long for them.
	DefersRules bool
}

// Review is the reports on some plans.
type Review struct {
	Reports []report.Report
	// HidValues is set once a Document was written with a secret cut out.
	HidValues bool
}

// Assemble works on the plans in parallel. Whatever can fail for a plan's content does so here, before any output.
func Assemble(plans []*loaded.Plan, options Options) (*Review, error) {
	review := &Review{Reports: make([]report.Report, len(plans))}
	settings := *options.Settings
	settings.OmitsExcerpts = options.Needs&report.NeedsCauses == 0
	if options.Needs&report.NeedsFindings == 0 && !options.HasGates {
		settings.Rules = slices.DeleteFunc(slices.Clone(settings.Rules), func(rule check.Rule) bool {
			return !rule.IsRisk
		})
	}
	err := parallel.Each(len(plans), func(i int) error {
		plan, r := plans[i], &review.Reports[i]
		r.Title = plan.Title()
		if options.Needs&report.NeedsView == 0 {
			r.Document = func(w io.Writer) error { return review.writeDocument(w, plan) }
			return checkDocument(plan)
		}
		differ := &diff.Differ{Plan: plan.Plan, Mask: plan.Mask, ShowKeys: options.ShowKeys}
		view := options.Options
		view.Config = plan.Config
		if err := parallel.Do(func() { r.Plan = differ.View(view) }, plan.Mask.Prepare); err != nil {
			return err
		}
		r.Targeted = len(plan.Targets)+len(plan.Excludes) > 0
		runRules := func() {
			addFindings(r, plan, &settings)
			if options.Filter != nil {
				hideUnlisted(r)
			}
		}
		if options.DefersRules {
			r.RunRules = runRules
			return nil
		}
		err := parallel.Do(runRules, func() { addCauses(r, plan, differ, options.Needs) })
		if options.Needs&report.NeedsMaskingAlerts != 0 {
			r.Alerts = append(r.Alerts, maskingAlerts(plan)...)
		}
		return err
	})
	return review, err
}

func addCauses(r *report.Report, plan *loaded.Plan, differ *diff.Differ, needs report.Needs) {
	if needs&report.NeedsRootCauses == 0 {
		return
	}
	explainer := why.New(plan)
	r.Causes = rootCauses(r.Changes, explainer, differ)
	if needs&report.NeedsCauses != 0 {
		r.Source, r.Why = sourceOf(plan, differ), causesOf(explainer, differ)
	}
}

func checkDocument(plan *loaded.Plan) error {
	_, err := plan.State()
	if plan.ConfigErr != nil && !plan.Input.IsJSON {
		err = plan.ConfigErr
	}
	if err != nil {
		return &loaded.ReadError{Name: plan.Input.Name, Err: err}
	}
	return nil
}

func (r *Review) writeDocument(w io.Writer, plan *loaded.Plan) error {
	if plan.Mask.Reveals() {
		return showjson.Write(w, plan.Plan, plan.Config)
	}
	hid, err := showjson.WriteMasked(w, plan.Plan, plan.Config, plan.Mask)
	r.HidValues = r.HidValues || hid
	return err
}

// addFindings runs the rules. What keeps them from running goes into the report, and does not stop it.
func addFindings(r *report.Report, plan *loaded.Plan, settings *check.Settings) {
	result, err := check.Run([]*loaded.Plan{plan}, settings)
	if err != nil {
		const reason = `an internal error, of which "planinspect check" tells more`
		r.Skipped = []check.Skipped{{Rule: "the rules", Reason: reason}}
		return
	}
	r.Findings = slices.DeleteFunc(result.Findings, func(f check.Finding) bool { return f.IsRisk })
	r.Risks, r.Unjudged, r.Skipped = result.Risks, result.Unjudged, result.Skipped
}

// hideUnlisted drops, and counts, the findings and risks that are only about what a filter left out.
func hideUnlisted(r *report.Report) {
	listed := map[string]bool{}
	for _, resource := range r.Listed() {
		listed[resource.Address] = true
	}
	isUnlisted := func(f check.Finding) bool {
		return len(f.Instances) > 0 && !slices.ContainsFunc(f.Instances, func(address string) bool {
			return listed[address]
		})
	}
	all := len(r.Findings) + len(r.Risks)
	r.Findings, r.Risks = slices.DeleteFunc(r.Findings, isUnlisted), slices.DeleteFunc(r.Risks, isUnlisted)
	r.FindingsFilteredOut = all - len(r.Findings) - len(r.Risks)
}

// rootCauses groups the listed changes. A failure shows as their one cause, and does not stop the report.
func rootCauses(listed []*diff.Resource, explainer *why.Explainer, differ *diff.Differ) (causes []why.Cause) {
	failure := why.Cause{Text: `what an internal error hides, of which "planinspect why" tells more`, Changes: listed}
	changes := make([]*planfile.ResourceChange, len(listed))
	for i, r := range listed {
		changes[i] = differ.ChangeOf(r)
		failure.Addresses = append(failure.Addresses, r.Address)
	}
	err := diag.Catch(func() error {
		causes = explainer.Group(changes)
		return nil
	})
	if err != nil {
		return []why.Cause{failure}
	}
	return causes
}

// causesOf returns a function that explains a change. A failure shows in the chain, and does not stop the report.
func causesOf(explainer *why.Explainer, differ *diff.Differ) func(*diff.Resource) []why.Step {
	const mostSteps = 20 // a page has a chain for every change; the why command gives one in full
	explainer.MaxSteps = mostSteps
	return func(r *diff.Resource) (steps []why.Step) {
		change := differ.ChangeOf(r)
		if change == nil {
			return nil
		}
		err := diag.Catch(func() error {
			steps = explainer.Causes(change)
			return nil
		})
		if err != nil {
			return []why.Step{
				{Text: `an internal error, of which "planinspect why" tells more, kept this from being explained`},
			}
		}
		return steps
	}
}

// sourceOf returns a function that finds the masked block of a resource.
func sourceOf(plan *loaded.Plan, differ *diff.Differ) func(*diff.Resource) report.Excerpt {
	source := plan.Source()
	return func(r *diff.Resource) report.Excerpt {
		change := differ.ChangeOf(r)
		if change == nil || plan.Config == nil || !plan.Config.HasSource {
			return report.Excerpt{}
		}
		_, block := plan.Config.Resource(change.Address)
		if block == nil {
			return report.Excerpt{}
		}
		place := block.Whole
		return report.Excerpt{File: plan.Mask.Text(place.Filename), Line: place.Start.Line, Lines: source.Lines(place)}
	}
}
