package planfile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planinspect/planinspect/planfile/schema"
	"github.com/planinspect/planinspect/planfile/value"
)

// Invocation is a planned call of a provider's action.
type Invocation struct {
	Address  string
	Provider Provider
	Config   value.Lazy
	// Trigger is nil for an action that was invoked from the command line.
	Trigger *Trigger
	// Caller is the resource instance for which such an action runs. It may be empty, and is before Terraform 1.16.
	Caller string
	// DeferredReason is set if the call is left for a later plan.
	DeferredReason string
	// Position ranks the calls as the file stores them, which is how `show -json` lists them.
	Position int
}

// Trigger is the event in a resource's life that invokes an action.
type Trigger struct {
	Resource string
	// Event is, for example, "AfterCreate".
	Event                 string
	BlockIndex, ListIndex int64
	// OnFailure is empty before Terraform 1.16, where a failure always halts.
	OnFailure OnFailure
}

// OnFailure is what an apply does when an action fails, spelled as in `show -json`.
type OnFailure string

// The answers to a failure.
const (
	HaltOnFailure     OnFailure = "ActionOnFailureHalt"
	TaintOnFailure    OnFailure = "ActionOnFailureTaint"
	ContinueOnFailure OnFailure = "ActionOnFailureContinue"
)

// TypeAndName returns the labels of the action's block.
func (i Invocation) TypeAndName() (actionType, name string) {
	_, rest, _ := parseModule(i.Address)
	actionType, rest = cutName(strings.TrimPrefix(rest, "action."))
	name, _ = cutName(strings.TrimPrefix(rest, "."))
	return actionType, name
}

// SchemaRef names the schema of the action's type.
func (i Invocation) SchemaRef() schema.Ref {
	actionType, _ := i.TypeAndName()
	return schema.Ref{Provider: i.Provider.Source, Category: schema.Action, Name: actionType}
}

// IsInvoke reports whether the plan was made with -invoke, so that applying it runs actions and does nothing else.
func (p *Plan) IsInvoke() bool {
	isDirect := func(call Invocation) bool { return call.Trigger == nil }
	return len(p.ActionTargets) > 0 || slices.ContainsFunc(p.Invocations, isDirect)
}

// StoredInvocations returns the calls by their Position.
func (p *Plan) StoredInvocations() []Invocation {
	return slices.SortedStableFunc(slices.Values(p.Invocations), func(a, b Invocation) int {
		return cmp.Compare(a.Position, b.Position)
	})
}

// SortInvocations puts calls in the order of [Plan.Invocations].
func SortInvocations(calls []Invocation) {
	type group struct {
		resource Address
		calls    []Invocation
	}
	var groups []*group
	byResource := map[string]*group{}
	for _, call := range calls {
		resource := call.Caller
		if call.Trigger != nil {
			resource = call.Trigger.Resource
		}
		if byResource[resource] == nil {
			address, _ := ParseAddress(resource) // calls without a resource come first
			byResource[resource] = &group{resource: address}
			groups = append(groups, byResource[resource])
		}
		byResource[resource].calls = append(byResource[resource].calls, call)
	}
	sortByAddress(groups, func(g *group) (*Address, string) { return &g.resource, "" })
	calls = calls[:0]
	for _, g := range groups {
		slices.SortStableFunc(g.calls, compareCalls)
		calls = append(calls, g.calls...)
	}
}

// eventOrder has the events before a change first.
var eventOrder = []string{"BeforeDestroy", "BeforeCreate", "BeforeUpdate", "AfterDestroy", "AfterCreate", "AfterUpdate"}

func compareCalls(a, b Invocation) int {
	first, second := cmp.Or(a.Trigger, &Trigger{}), cmp.Or(b.Trigger, &Trigger{})
	return cmp.Or(
		cmp.Compare(slices.Index(eventOrder, first.Event), slices.Index(eventOrder, second.Event)),
		cmp.Compare(first.BlockIndex, second.BlockIndex),
		cmp.Compare(first.ListIndex, second.ListIndex),
		strings.Compare(a.Address, b.Address),
	)
}
