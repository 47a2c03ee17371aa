package pattern

import (
	"fmt"
	"slices"
	"strings"

	"github.com/planinspect/planinspect/internal/verbs"
	"github.com/planinspect/planinspect/planfile"
)

// destroy stands for a delete, and for a replacement that deletes the old object.
const destroy = "destroy"

// ActionNames returns the words that a list of actions may hold.
func ActionNames() []string {
	names := []string{destroy}
	for verb := verbs.Delete; verb < verbs.Count; verb++ {
		names = append(names, verb.String())
	}
	slices.Sort(names)
	return names
}

// Actions is a list of ActionNames.
type Actions []string

// ParseActions reads names that are separated by commas.
func ParseActions(list string) (actions Actions, err error) {
	known := ActionNames()
	for name := range strings.SplitSeq(list, ",") {
		name = strings.TrimSpace(name)
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("%q is not an action; the actions are %s", name, strings.Join(known, ", "))
		}
		actions = append(actions, name)
	}
	return actions, nil
}

// Facet is one thing that a change does.
type Facet struct {
	// Name is a verb, or a step of an action that is not known.
	Name     string
	destroys bool
}

// Invoke is the one facet of a provider's action.
var Invoke = Facet{Name: verbs.Invoke.String()}

// Facets returns what a change does: its action, and whether it also forgets, imports or moves.
func Facets(change *planfile.ResourceChange) (facets []Facet) {
	if !change.IsChange() {
		return nil
	}
	verb := verbs.Of(change)
	if verb == verbs.Unrecognised {
		for _, step := range change.Action.Steps() {
			facets = append(facets, Facet{step, planfile.Action(step) == planfile.Delete})
		}
	} else {
		facets = []Facet{{verb.String(), verbs.MayDestroy(change.Action)}}
	}
	also := func(other verbs.Verb, applies bool) {
		if applies && other != verb {
			facets = append(facets, Facet{Name: other.String()})
		}
	}
	also(verbs.Forget, verb == verbs.Replace && change.Action.Includes(planfile.Forget))
	also(verbs.Import, change.Import != nil)
	also(verbs.Move, change.MovedFrom != nil)
	return facets
}

// Cover reports whether the list names a facet.
func (a Actions) Cover(facet Facet) bool {
	return slices.Contains(a, facet.Name) || facet.destroys && slices.Contains(a, destroy)
}

// Match reports whether a change does any of the actions.
func (a Actions) Match(change *planfile.ResourceChange) bool {
	return slices.ContainsFunc(Facets(change), a.Cover)
}

// ActionMode is the mode in the address of a provider's action.
const ActionMode planfile.ResourceMode = "action"

// InvocationAddresses returns what a pattern may name to cover the call of an action: the action itself, which comes
// first, its type and name alone, and the resource that triggers it.
func InvocationAddresses(call *planfile.Invocation) []planfile.Address {
	action := actionAddress(call.Address)
	bare := action
	bare.Mode = planfile.ManagedResource
	addresses := []planfile.Address{action, bare}
	if call.Trigger == nil {
		return addresses
	}
	if resource, err := planfile.ParseAddress(call.Trigger.Resource); err == nil {
		addresses = append(addresses, resource)
	}
	return addresses
}

// actionAddress reads the address as that of a data source. The word may also stand in a module's name or key.
func actionAddress(text string) planfile.Address {
	for i := range len(text) {
		rest, found := strings.CutPrefix(text[i:], string(ActionMode)+".")
		if !found {
			continue
		}
		address, err := planfile.ParseAddress(text[:i] + "data." + rest)
		if err == nil && address.Mode == planfile.DataResource {
			address.Mode = ActionMode
			return address
		}
	}
	return planfile.Address{Mode: ActionMode, Type: "unknown", Name: "unknown"}
}
