package planfile

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/planinspect/planinspect/planfile/value"
)

// Action is what happens to an object: the steps of `show -json`, joined by commas.
// A plan from a newer release can hold one that is not among the constants.
type Action string

// The actions. Imports and moves are not among them: they can come with any.
const (
	NoOp             Action = "no-op"
	Create           Action = "create"
	Read             Action = "read"
	Update           Action = "update"
	Delete           Action = "delete"
	DeleteThenCreate Action = "delete,create"
	CreateThenDelete Action = "create,delete"
	Forget           Action = "forget"
	CreateThenForget Action = "create,forget"
	ForgetThenCreate Action = "forget,create"
	// OpenEphemeral opens an ephemeral resource, which changes nothing.
	OpenEphemeral Action = "open"
)

// IsKnown reports whether this release knows the action.
func (a Action) IsKnown() bool {
	return a == OpenEphemeral || a != "" && slices.Contains(actionCodes[:], a)
}

// Steps returns the action as `show -json` lists it.
func (a Action) Steps() []string { return strings.Split(string(a), ",") }

// Includes reports whether step, such as [Delete], is one of the action's steps.
func (a Action) Includes(step Action) bool {
	for part := range strings.SplitSeq(string(a), ",") {
		if Action(part) == step {
			return true
		}
	}
	return false
}

// IsReplace reports whether a new object takes the place of an old one, which is destroyed or forgotten.
func (a Action) IsReplace() bool { return a != Create && a.Includes(Create) && a.IsKnown() }

// Change is an action with the values on either side of it. A missing side is null.
type Change struct {
	Action        Action
	Before, After value.Lazy
}

// OutputChange is the change to an output of the root module.
type OutputChange struct {
	Name string
	Change
	// Sensitive is whether the output is sensitive now or was before.
	Sensitive bool
}

// ResourceChange is the change to one object of a resource instance. Address and DeposedKey identify it.
type ResourceChange struct {
	Address Address
	// DeposedKey is set for an old object that a failed replacement left behind.
	DeposedKey string
	// MovedFrom is the address at the last apply, if it was another.
	MovedFrom *Address
	Provider  Provider
	Change
	// Reason is spelled as in `show -json`, such as [ReasonTainted]. It may be empty.
	Reason string
	// ReplacePaths are the attributes that force a replacement. They are not recorded before Terraform 0.15.
	ReplacePaths []value.Path
	// Import is set if an existing object is adopted.
	Import                        *Import
	GeneratedConfig               string
	BeforeIdentity, AfterIdentity value.Lazy
	// Private is the provider's own data.
	Private []byte
	// DeferredReason says why a change in [Plan.Deferred] must wait.
	DeferredReason string
}

// Import names the object to adopt, by ID or by identity.
type Import struct {
	ID       string
	Identity value.Value
	// Unknown is whether the object's ID is not known yet.
	Unknown bool
}

// IsChange reports whether the entry does anything that a reviewer should see.
// Dropping a data source from the state, as old releases record, is not a change.
func (c *ResourceChange) IsChange() bool {
	if c.Address.Mode == DataResource && c.Action == Delete || c.Action == OpenEphemeral {
		return false
	}
	return c.Action != NoOp || c.MovedFrom != nil || c.Import != nil
}

// SortChanges puts changes in the order of [Plan.Changes].
func SortChanges(changes []*ResourceChange) {
	sortByAddress(changes, func(c *ResourceChange) (*Address, string) { return &c.Address, c.DeposedKey })
}

// sortByAddress sorts the few resources by name, and then the many instances of each by key.
func sortByAddress[T any](items []T, identify func(T) (address *Address, deposedKey string)) {
	type resource struct {
		Address
		steps []ModuleStep
		items []T
	}
	byAddress := map[Address]*resource{}
	for _, item := range items {
		instance, _ := identify(item)
		address := Address{Module: instance.Module, Mode: instance.Mode, Type: instance.Type, Name: instance.Name}
		r := byAddress[address]
		if r == nil {
			r = &resource{Address: address, steps: address.ModuleSteps()}
			byAddress[address] = r
		}
		r.items = append(r.items, item)
	}
	items = items[:0]
	for _, r := range slices.SortedFunc(maps.Values(byAddress), func(a, b *resource) int {
		return cmp.Or(compareModules(a.steps, b.steps), cmp.Compare(a.Mode, b.Mode), strings.Compare(a.Type, b.Type),
			strings.Compare(a.Name, b.Name))
	}) {
		slices.SortFunc(r.items, func(first, second T) int {
			a, deposedA := identify(first)
			b, deposedB := identify(second)
			if a.Key.Int != b.Key.Int && a.Key.Kind == b.Key.Kind {
				return cmp.Compare(a.Key.Int, b.Key.Int)
			}
			return cmp.Or(a.Key.compare(b.Key), strings.Compare(deposedA, deposedB))
		})
		items = append(items, r.items...)
	}
}

func compareModules(a, b []ModuleStep) int {
	return cmp.Or(cmp.Compare(len(a), len(b)), slices.CompareFunc(a, b, func(a, b ModuleStep) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), a.Key.compare(b.Key))
	}))
}
