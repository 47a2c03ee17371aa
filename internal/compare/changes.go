package compare

import (
	"cmp"
	"strconv"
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
	for _, key := range sortedKeys(a, b) {
		either := cmp.Or(a[key], b[key])
		name := c.address(either.Address) + either.suffix
		changeA, changeB := a[key].ResourceChange, b[key].ResourceChange
		if c.change(name, changeA, changeB) && sources != nil && either.suffix != driftSuffix {
			sources.resource(name, changeA, changeB)
		}
	}
	c.outputs(sources)
	c.invocations(sources)
	if sources == nil {
		return nil
	}
	sources.providers()
	sources.encryption()
	if sources.inA.gaveUp || sources.inB.gaveUp {
		const message = "the configuration is too tangled to compare, so the plans cannot be called the same"
		c.differ("expression", "", message)
	}
	return nil
}

// listedChange is a change with what tells it from others at its address.
type listedChange struct {
	*planfile.ResourceChange
	suffix string
}

const driftSuffix = " (changed outside)"

func changesByName(plan *loaded.Plan) map[string]listedChange {
	found := map[string]listedChange{}
	add := func(changes []*planfile.ResourceChange, suffix string) {
		for _, change := range changes {
			listed := listedChange{change, suffix}
			if change.DeposedKey != "" {
				listed.suffix = " (deposed object " + change.DeposedKey + ")" + suffix
			}
			if change.IsChange() {
				found[change.Address.String()+listed.suffix] = listed
			}
		}
	}
	add(plan.Changes, "")
	add(plan.Deferred, " (deferred)")
	if plan.Mode == planfile.RefreshOnlyMode { // recording drift is all that such a plan does
		add(plan.Drift, driftSuffix)
	}
	return found
}

// describe words what happens to an object, with addresses as show gives them.
func describe(change *planfile.ResourceChange, show func(planfile.Address) string) string {
	if change == nil {
		return "no change"
	}
	var parts []string
	if change.Action != planfile.NoOp {
		parts = append(parts, strings.Join(change.Action.Steps(), " then "))
	}
	if change.MovedFrom != nil {
		parts = append(parts, "move from "+show(*change.MovedFrom))
	}
	if change.Import != nil {
		parts = append(parts, "import")
	}
	return strings.Join(parts, " and ")
}

// change reports whether both plans do the same kind of thing to the object.
func (c *comparison) change(name string, a, b *planfile.ResourceChange) (sameAction bool) {
	if describe(a, planfile.Address.String) != describe(b, planfile.Address.String) {
		c.differ("action", name, versus("action", describe(a, c.address), describe(b, c.address)))
		return false
	}
	c.provider(name, a.Provider, b.Provider)
	if a.Import != nil && (a.Import.ID != b.Import.ID || !sameValue(a.Import.Identity, b.Import.Identity)) {
		c.differ("import", name, "another object is imported")
	}
	mark := func(plan *loaded.Plan, v value.Value) value.Value {
		return plan.Mask.Resource(a.Address, a.Provider, v)
	}
	c.sides(name, a.Change, b.Change, mark)
	return true
}

func (c *comparison) provider(name string, a, b planfile.Provider) {
	if providerName(a, inClear) != providerName(b, inClear) && c.a.Since("0.13") && c.b.Since("0.13") {
		c.differ("provider", name, versus("provider", providerName(a, c.keyed), providerName(b, c.keyed)))
	}
}

// providerName leaves out what tells the producers apart. Only a saved plan says which module configures a provider.
func providerName(provider planfile.Provider, show func(alias string) string) string {
	name := strings.TrimSuffix(withoutRegistry(provider.Source)+"."+show(provider.Alias), ".")
	if provider.Module != "" {
		name += " of " + provider.Module
	}
	return name
}

func (c *comparison) sides(name string, a, b planfile.Change, mark marker) {
	var detail []Detail
	for _, side := range []struct {
		name string
		a, b value.Value
	}{{"before", a.Before.Get(), b.Before.Get()}, {"after", a.After.Get(), b.After.Get()}} {
		if !sameValue(side.a, side.b) {
			detail = append(detail, c.details(side.name, side.a, side.b, mark)...)
		}
	}
	if detail != nil {
		c.differ("values", name, "the values differ", detail...)
	}
}

// outputs compares the root module's. The sources may be nil.
func (c *comparison) outputs(sources *sources) {
	inA, inB := c.outputsByName(c.a), c.outputsByName(c.b)
	for _, name := range sortedKeys(inA, inB) {
		a, b := inA[name], inB[name]
		mark := func(plan *loaded.Plan, v value.Value) value.Value { return plan.Mask.Output(name, v) }
		c.sides("output."+name, a.Change, b.Change, mark)
		if a.Name == b.Name && a.Sensitive != b.Sensitive { // the apply prints it, or does not
			message := versus("sensitive", strconv.FormatBool(a.Sensitive), strconv.FormatBool(b.Sensitive))
			c.differ("values", "output."+name, message)
		}
		if planned := a.After.Get(); sources != nil && sameValue(planned, b.After.Get()) {
			sources.output(name, planned)
		}
	}
}

// outputsByName leaves out what either plan does not record.
func (c *comparison) outputsByName(plan *loaded.Plan) map[string]planfile.OutputChange {
	found := map[string]planfile.OutputChange{}
	for _, listed := range plan.Outputs {
		output := *listed
		if !c.a.RecordsOutputChanges() || !c.b.RecordsOutputChanges() {
			output.Change = planfile.Change{After: output.After}
		}
		if c.a.Input.IsJSON && (!c.a.Since("1.3") || !c.b.Since("1.3")) && !output.After.Get().IsKnown() {
			output.After = value.Ready(value.NewUnknown(nil)) // older JSON says no more of a partly known output
		}
		found[output.Name] = output
	}
	return found
}
