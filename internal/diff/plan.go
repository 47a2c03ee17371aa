package diff

import (
	"slices"

	"github.com/planinspect/planinspect/internal/parallel"
	"github.com/planinspect/planinspect/internal/secrets"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/schema"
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

	Drift, Changes, Deferred, Invocations []Resource
	// FilteredOut counts the changes that the filter left out.
	FilteredOut int
	Outputs     []Node
	// OutputsAreChanges is false for releases that list every output, changed or not.
	OutputsAreChanges bool
}

// Options choose what Build shows.
type Options struct {
	// All keeps unchanged attributes and all drift.
	All bool
	// Keep picks the changes to show. Nil keeps all, and the outputs too.
	Keep func(*planfile.ResourceChange) bool
}

// Build compares the two sides of every change in a plan.
func Build(plan *planfile.Plan, mask *secrets.Mask, options Options) (*Plan, error) {
	view := &Plan{
		Producer: plan.Producer, Version: plan.Version, Mode: plan.Mode, Errored: plan.Errored, Complete: plan.Complete,
		HasChanges: plan.HasChanges(),
		Totals:     Total(plan), OutputsAreChanges: plan.RecordsOutputChanges(),
	}
	view.Alerts = alerts(plan, mask, view.Totals.Unknown)
	b := builder{plan, mask, options}
	var changes, deferred []*planfile.ResourceChange
	changes, view.FilteredOut = b.filter(plan.Changes)
	deferred, _ = b.filter(plan.Deferred)
	all := slices.Concat(changes, deferred)
	resources := make([]Resource, len(all))
	err := parallel.Each(len(all), func(i int) error {
		resources[i] = b.resource(all[i], nil)
		return nil
	})
	view.Changes, view.Deferred, view.Drift = resources[:len(changes):len(changes)], resources[len(changes):], b.drift(view.HasChanges)
	if options.Keep == nil {
		view.Outputs, view.Invocations = b.outputs(), b.invocations()
	}
	return view, err
}

type builder struct {
	plan *planfile.Plan
	mask *secrets.Mask
	Options
}

func (b builder) filter(changes []*planfile.ResourceChange) (kept []*planfile.ResourceChange, dropped int) {
	for _, change := range changes {
		switch {
		case !change.IsChange():
		case b.Keep == nil || b.Keep(change):
			kept = append(kept, change)
		default:
			dropped++
		}
	}
	return kept, dropped
}

// drift returns what changed outside. Unless all of it is asked for, that is only what the changes depend on.
func (b builder) drift(hasChanges bool) (resources []Resource) {
	showAll := b.All || b.plan.Mode == planfile.RefreshOnlyMode || !b.plan.Since("1.2")
	relevant := map[string][]value.Path{}
	for _, attribute := range b.plan.Relevant {
		relevant[attribute.Resource] = append(relevant[attribute.Resource], attribute.Path)
	}
	drifted, _ := b.filter(b.plan.Drift)
	for _, change := range drifted {
		everyInstance := change.Address
		everyInstance.Key = planfile.Key{}
		paths := slices.Concat(relevant[change.Address.String()], relevant[everyInstance.String()])
		switch {
		case change.Action == planfile.NoOp && b.plan.Mode != planfile.RefreshOnlyMode:
		case showAll:
			resources = append(resources, b.resource(change, nil))
		case hasChanges && len(paths) > 0:
			if resource := b.resource(change, paths); change.Action != planfile.Update || resource.visible {
				resources = append(resources, resource)
			}
		}
	}
	return resources
}

// onlyAt returns after with every attribute that no path leads into set back to what it was.
func onlyAt(before, after value.Value, paths []value.Path) value.Value {
	return after.Rewrite(func(step value.Step, member value.Value) value.Value {
		if slices.ContainsFunc(paths, func(path value.Path) bool { return len(path) == 0 || path[0].Matches(step) }) {
			return member
		}
		return before.Get(step.Name)
	})
}

func (b builder) outputs() (nodes []Node) {
	c := &comparer{mask: b.mask, all: b.All}
	for _, output := range b.plan.Outputs {
		before, after := b.mask.Output(output.Name, output.Before.Get()), b.mask.Output(output.Name, output.After.Get())
		switch name := value.QuoteName(output.Name); {
		case output.Action == planfile.NoOp:
		case output.Action == planfile.Create:
			nodes = append(nodes, c.whole(Added, name, after, place{}))
		case before.Identical(after):
			node := c.whole(Same, name, after, place{})
			node.Op, node.Note = Edited, Sensitivity.String()
			if output.Action != planfile.Update {
				node.Note = "the action is " + string(output.Action)
			}
			nodes = append(nodes, node)
		default:
			nodes = c.member(nodes, name, before, after, place{})
		}
	}
	return nodes
}

func (b builder) invocations() (resources []Resource) {
	for _, call := range b.plan.Invocations {
		resource := Resource{Address: b.mask.Text(call.Address), Keyword: "action", Verb: Invoke, DeferredReason: call.DeferredReason}
		resource.Type, resource.Name = call.TypeAndName()
		if call.Trigger != nil {
			resource.Because = "triggered by " + call.Trigger.Event + " of " + b.mask.Text(call.Trigger.Resource)
		}
		resource.Body = b.oneSided(Same, b.mask.Invocation(call), b.plan.Schemas.Lookup(call.SchemaRef()).Block)
		resources = append(resources, resource)
	}
	return resources
}

// noSchema still says that a value is a block, whose null attributes are left out.
var noSchema = &schema.Block{}

func orNoSchema(block *schema.Block) *schema.Block {
	if block == nil {
		return noSchema
	}
	return block
}
