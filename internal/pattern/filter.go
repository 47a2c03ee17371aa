package pattern

import (
	"slices"

	"github.com/planinspect/planinspect/planfile"
)

// Filter picks what any of its patterns and any of its actions cover. A list that is empty covers all.
type Filter struct {
	Addresses []Address
	Actions   Actions
}

// Keeps reports whether the filter picks a change. An action that is not known could be any of those asked for.
func (f *Filter) Keeps(change *planfile.ResourceChange) bool {
	isPlaced := f.covers(change.Address) || change.MovedFrom != nil && f.covers(*change.MovedFrom)
	return isPlaced && (f.Actions == nil || f.Actions.Match(change) || !change.Action.IsKnown())
}

// KeepsInvocation reports whether the filter picks the call of an action.
func (f *Filter) KeepsInvocation(call *planfile.Invocation) bool {
	return slices.ContainsFunc(InvocationAddresses(call), f.covers) && (f.Actions == nil || f.Actions.Cover(Invoke))
}

func (f *Filter) covers(address planfile.Address) bool {
	return f.Addresses == nil || slices.ContainsFunc(f.Addresses, func(p Address) bool { return p.Matches(address) })
}
