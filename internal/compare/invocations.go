package compare

import (
	"cmp"
	"slices"

	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// invocations compares the provider actions that run. The sources may be nil.
func (c *comparison) invocations(sources *sources) {
	a, b := callsBy(c.a, invocationName), callsBy(c.b, invocationName)
	sameCalls := true
	for _, key := range sortedKeys(a, b) {
		name := invocationName(slices.Concat(a[key], b[key])[0], c.keyed)
		if len(a[key]) != len(b[key]) {
			sameCalls = false
			c.differ("invocation", name, versus("invoked", count(len(a[key]), "time"), count(len(b[key]), "time")))
			continue
		}
		for i := range a[key] {
			c.invocation(name, a[key][i], b[key][i], sources)
		}
	}
	if sameCalls {
		c.invocationOrder()
	}
}

type callNamer func(call planfile.Invocation, show func(address string) string) string

// callsBy groups a plan's calls by name, in the order in which a trigger lists them.
func callsBy(plan *loaded.Plan, name callNamer) map[string][]planfile.Invocation {
	calls := slices.Clone(plan.Invocations)
	slices.SortStableFunc(calls, func(a, b planfile.Invocation) int {
		inA, inB := cmp.Or(a.Trigger, &planfile.Trigger{}), cmp.Or(b.Trigger, &planfile.Trigger{})
		return cmp.Or(cmp.Compare(inA.BlockIndex, inB.BlockIndex), cmp.Compare(inA.ListIndex, inB.ListIndex))
	})
	found := map[string][]planfile.Invocation{}
	for _, call := range calls {
		key := name(call, inClear)
		found[key] = append(found[key], call)
	}
	return found
}

// invocationName passes each address through show.
func invocationName(call planfile.Invocation, show func(address string) string) string {
	name := show(call.Address)
	if call.Trigger != nil {
		name += " (on " + triggerName(call, show) + ")"
	}
	if call.Caller != "" {
		name += " (for " + show(call.Caller) + ")"
	}
	if call.DeferredReason != "" {
		name += " (deferred)"
	}
	return name
}

func triggerName(call planfile.Invocation, show func(address string) string) string {
	if call.Trigger == nil {
		return ""
	}
	return call.Trigger.Event + " of " + show(call.Trigger.Resource)
}

func (c *comparison) invocationOrder() {
	a, b := callsBy(c.a, triggerName), callsBy(c.b, triggerName)
	sameAction := func(a, b planfile.Invocation) bool { return a.Address == b.Address }
	for _, key := range sortedKeys(a, b) {
		if key != "" && !slices.EqualFunc(a[key], b[key], sameAction) {
			c.differ("invocation", "", "the actions on "+triggerName(a[key][0], c.keyed)+" run in another order")
		}
	}
}

func (c *comparison) invocation(name string, a, b planfile.Invocation, sources *sources) {
	c.provider(name, a.Provider, b.Provider)
	if onFailure(a) != onFailure(b) {
		c.differ("invocation", name, versus("on failure", string(onFailure(a)), string(onFailure(b))))
	}
	settingsA, settingsB := a.Config.Get(), b.Config.Get()
	if !sameValue(settingsA, settingsB) {
		marks := slices.Concat(a.Config.Sensitive, b.Config.Sensitive)
		mark := func(plan *loaded.Plan, v value.Value) value.Value {
			call := a
			call.Config = value.Ready(v.MarkPaths(marks))
			return plan.Mask.Invocation(call)
		}
		c.differ("invocation", name, "the action's settings differ", c.details("config", settingsA, settingsB, mark)...)
	}
	if sources != nil {
		siteA, address := sources.inA.actionSite(a)
		siteB, _ := sources.inB.actionSite(b)
		block := c.a.Schemas.Lookup(a.SchemaRef()).Block
		sources.arguments(subject{name, blockAddress(address)}, pair{siteA, siteB}, block, settingsA, settingsB)
	}
}

func onFailure(call planfile.Invocation) planfile.OnFailure {
	if call.Trigger == nil {
		return planfile.HaltOnFailure
	}
	return cmp.Or(call.Trigger.OnFailure, planfile.HaltOnFailure)
}

// actionSite returns the block with an action's settings.
func (s *side) actionSite(call planfile.Invocation) (site, planfile.Address) {
	address, block := s.plan.Config.Action(call)
	at := s.instance(address, block)
	if at.block == nil || !s.plan.Config.HasSource { // JSON lists the settings in the block itself
		return at, address
	}
	for _, settings := range block.Nested("config") {
		return at.nested(settings), address
	}
	return at.nested(nil), address
}
