package compare

import (
	"strings"

	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// content compares what the plans do.
func (c *comparison) content() error {
	sources, err := c.newSources()
	if err != nil {
		return err
	}
	a, b := changesByName(c.a), changesByName(c.b)
	for _, name := range sortedKeys(a, b) {
		if c.change(name, a[name], b[name]) && sources != nil {
			sources.resource(name, a[name], b[name])
		}
	}
	c.outputs(sources)
	c.invocations()
	if sources != nil {
		if sources.providers(); sources.inA.gaveUp || sources.inB.gaveUp {
			c.differ("expression", "", "the configuration is too tangled to compare, so the plans cannot be called the same")
		}
	}
	return nil
}

func changesByName(plan *loaded.Plan) map[string]*planfile.ResourceChange {
	found := map[string]*planfile.ResourceChange{}
	add := func(changes []*planfile.ResourceChange, suffix string) {
		for _, change := range changes {
			name := change.Address.String()
			if change.DeposedKey != "" {
				name += " (deposed object " + change.DeposedKey + ")"
			}
			if change.IsChange() {
				found[name+suffix] = change
			}
		}
	}
	add(plan.Changes, "")
	add(plan.Deferred, " (deferred)")
	if plan.Mode == planfile.RefreshOnlyMode { // recording drift is all that such a plan does
		add(plan.Drift, " (changed outside)")
	}
	return found
}

func describe(change *planfile.ResourceChange) string {
	if change == nil {
		return "no change"
	}
	var parts []string
	if change.Action != planfile.NoOp {
		parts = append(parts, strings.Join(change.Action.Steps(), " then "))
	}
	if change.MovedFrom != nil {
		parts = append(parts, "move from "+change.MovedFrom.String())
	}
	if change.Import != nil {
		parts = append(parts, "import")
	}
	return strings.Join(parts, " and ")
}

// change reports whether both plans do the same kind of thing to the object.
func (c *comparison) change(name string, a, b *planfile.ResourceChange) (sameAction bool) {
	if describe(a) != describe(b) {
		c.differ("action", name, versus("action", describe(a), describe(b)))
		return false
	}
	providerA, providerB := withoutHost(a.Provider.Source)+"."+a.Provider.Alias, withoutHost(b.Provider.Source)+"."+b.Provider.Alias
	if providerA != providerB && c.a.Since("0.13") && c.b.Since("0.13") {
		c.differ("provider", name, versus("provider", strings.TrimSuffix(providerA, "."), strings.TrimSuffix(providerB, ".")))
	}
	if a.Import != nil && (a.Import.ID != b.Import.ID || !sameValue(a.Import.Identity, b.Import.Identity)) {
		c.differ("import", name, "another object is imported")
	}
	mark := func(plan *loaded.Plan, v value.Value) value.Value {
		return plan.Mask.Resource(a.Address, a.Provider, v)
	}
	c.sides(name, a.Change, b.Change, mark)
	return true
}

func (c *comparison) sides(name string, a, b planfile.Change, mark func(*loaded.Plan, value.Value) value.Value) {
	var detail []Node
	for _, side := range []struct {
		name string
		a, b value.Value
	}{{"before", a.Before.Get(), b.Before.Get()}, {"after", a.After.Get(), b.After.Get()}} {
		if !sameValue(side.a, side.b) {
			detail = append(detail, c.nodes(side.name, side.a, side.b, mark)...)
		}
	}
	if detail != nil {
		c.differ("values", name, "the values differ", detail...)
	}
}

func (c *comparison) outputs(sources *sources) {
	byName := func(plan *loaded.Plan) map[string]planfile.Change {
		found := map[string]planfile.Change{}
		for _, output := range plan.Outputs {
			change := output.Change
			if !c.a.RecordsOutputChanges() || !c.b.RecordsOutputChanges() {
				change = planfile.Change{After: change.After}
			}
			if c.a.Input.IsJSON && (!c.a.Since("1.3") || !c.b.Since("1.3")) && !change.After.Get().IsKnown() {
				change.After = value.Ready(value.NewUnknown(nil)) // that is all that older JSON says of a partly known output
			}
			found[output.Name] = change
		}
		return found
	}
	a, b := byName(c.a), byName(c.b)
	for _, name := range sortedKeys(a, b) {
		c.sides("output."+name, a[name], b[name], func(plan *loaded.Plan, v value.Value) value.Value { return plan.Mask.Output(name, v) })
		if afterA, afterB := a[name].After.Get(), b[name].After.Get(); sources != nil && !afterA.IsKnown() && sameValue(afterA, afterB) {
			sources.output(name)
		}
	}
}

func (c *comparison) invocations() {
	byName := func(plan *loaded.Plan) map[string][]planfile.Invocation {
		found := map[string][]planfile.Invocation{}
		for _, call := range plan.Invocations {
			name := call.Address
			if call.Trigger != nil {
				name += " (on " + call.Trigger.Event + " of " + call.Trigger.Resource + ")"
			}
			found[name] = append(found[name], call)
		}
		return found
	}
	a, b := byName(c.a), byName(c.b)
	for _, name := range sortedKeys(a, b) {
		if len(a[name]) != len(b[name]) {
			c.differ("invocation", name, versus("invoked", count(len(a[name]), "time"), count(len(b[name]), "time")))
		} else if callA, callB := a[name][0], b[name][0]; !sameValue(callA.Config.Get(), callB.Config.Get()) {
			copies := func(plan *loaded.Plan, v value.Value) value.Value { return plan.Mask.Value(v) }
			detail := c.nodes("config", c.masks[0].Mask.Invocation(callA), c.masks[1].Mask.Invocation(callB), copies)
			c.differ("invocation", name, "the action's settings differ", detail...)
		}
	}
}
