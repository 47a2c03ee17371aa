package diff

import (
	"slices"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/pattern"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// Plan is everything that a view shows of one plan.
type Plan struct {
	Producer          planfile.Producer
	Version           string
	Mode              planfile.Mode
	Errored, Complete bool
	// HasChanges and Totals are of the whole plan, whatever the filter.
	HasChanges bool
	Totals     Totals
	// Alerts are what a reader must know before anything else, such as that planning failed.
	Alerts []Alert

	Drift, Changes, Deferred, Invocations []*Resource
	HiddenDrift                           HiddenDrift
	// FilteredOut counts the changes and invocations that the filter left out.
	FilteredOut int
	Outputs     []Output
	// OutputsAreChanges is false for releases that list every output, changed or not.
	OutputsAreChanges bool
	// Annotator tells the noise in the changes from what was configured. It does no work until it is asked.
	Annotator *Annotator
}

// HiddenDrift counts what changed outside and is left out, since no change depends on it.
type HiddenDrift struct {
	// Objects are not listed at all. Attributes are those left out of the objects that are.
	Objects, Attributes int
}

// Options choose what a view lists.
type Options struct {
	// AllDrift lists the drift that no change depends on too.
	AllDrift bool
	// Filter picks the changes to show. Nil keeps all, and the outputs too.
	Filter *pattern.Filter
	// Config is the plan's configuration, or nil.
	Config *config.Config
}

// View lists the changes of the plan.
func (d *Differ) View(options Options) *Plan {
	plan := d.Plan
	view := &Plan{
		Producer: plan.Producer, Version: plan.Version, Mode: plan.Mode, Errored: plan.Errored, Complete: plan.Complete,
		HasChanges: plan.HasChanges(), Totals: Total(plan), OutputsAreChanges: plan.RecordsOutputChanges(),
	}
	view.Alerts = d.alerts(view.Totals)
	view.Changes, view.FilteredOut = d.resources(plan.Changes, options)
	deferred, dropped := d.resources(plan.Deferred, options)
	view.Deferred = deferred
	view.FilteredOut += dropped
	view.Drift, view.HiddenDrift = d.drift(view.HasChanges, options)
	view.Annotator = newAnnotator(d, options.Config, view.Drift)
	for i := range plan.Invocations {
		if call := &plan.Invocations[i]; options.Filter == nil || options.Filter.KeepsInvocation(call) {
			view.Invocations = append(view.Invocations, d.Invocation(call))
		} else {
			view.FilteredOut++
		}
	}
	for _, output := range plan.Outputs {
		if output.Action != planfile.NoOp && options.Filter == nil {
			view.Outputs = append(view.Outputs, d.Output(output))
		}
	}
	return view
}

// Producer returns the program that planned the change.
func (r *Resource) Producer() planfile.Producer { return r.differ.Plan.Producer }

// Listed returns every resource and action of the view.
func (p *Plan) Listed() []*Resource {
	return slices.Concat(p.Changes, p.Invocations, p.Deferred, p.Drift)
}

func (d *Differ) resources(changes []*planfile.ResourceChange, options Options) (kept []*Resource, dropped int) {
	for _, change := range changes {
		switch {
		case !change.IsChange():
		case options.Filter == nil || options.Filter.Keeps(change):
			kept = append(kept, d.Resource(change))
		default:
			dropped++
		}
	}
	return kept, dropped
}

// drift returns what changed outside. Unless all of it is asked for, that is only what the changes depend on.
func (d *Differ) drift(hasChanges bool, options Options) (kept []*Resource, hidden HiddenDrift) {
	isRefresh := d.Plan.Mode == planfile.RefreshOnlyMode
	drifted, _ := d.resources(d.Plan.Drift, options)
	drifted = slices.DeleteFunc(drifted, func(r *Resource) bool { return r.Action == planfile.NoOp && !isRefresh })
	if options.AllDrift || isRefresh || !d.Plan.Since("1.2") {
		return drifted, hidden
	}
	relevant := map[string][]value.Path{}
	for _, attribute := range d.Plan.Relevant {
		relevant[attribute.Resource] = append(relevant[attribute.Resource], attribute.Path)
	}
	for _, r := range drifted {
		everyInstance := r.change.Address
		everyInstance.Key = planfile.Key{}
		paths := slices.Concat(relevant[r.change.Address.String()], relevant[everyInstance.String()])
		if !hasChanges || len(paths) == 0 {
			hidden.Objects++
			continue
		}
		whole := r.Tree()
		r.relevant = paths
		shown := r.Tree()
		if r.Action == planfile.Update && !isMoreThanEmpty(shown) {
			hidden.Objects++
			continue
		}
		hidden.Attributes += len(whole.Edits()) - len(shown.Edits())
		kept = append(kept, r)
	}
	return kept, hidden
}

// isMoreThanEmpty reports whether anything differs but null against empty.
func isMoreThanEmpty(root *Node) bool { return len(root.Edits()) > 0 && root.Invisible != NullOrEmpty }
