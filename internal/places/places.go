// Package places lists where a plan holds values, or text that may hold a secret.
//
// Finding, listing and replacing secrets all walk this one list. To print the names of the variables:
//
//	places.Values(plan, states, places.Variable, func(place places.Value) { fmt.Println(place.Name) })
//
// A new field of the model goes into walk.go or, if it can hold no secret, into the list in the test.
// The configuration is not in the model, and so not here.
package places

import (
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// Kind says what a value is, and so which rules find its secrets. Kinds combine with |.
type Kind uint8

// The kinds.
const (
	Variable Kind = 1 << iota
	// Output is a side of an output's change, or its value in a state.
	Output
	// Attributes is a side of a change, of drift or of a deferred change, or an object in a state.
	Attributes
	// Identity is the identity of any of those.
	Identity
	// Import is the ID or the identity that names an object to import.
	Import
	// Settings are those of the backend or of the state store's provider.
	Settings
	// Invocation is the configuration of an action's call.
	Invocation
	// Message says why a check failed.
	Message

	AllKinds = Variable | Output | Attributes | Identity | Import | Settings | Invocation | Message
)

// Value is a place that holds a value.
type Value struct {
	Kind Kind
	// Name is the variable, the output, the backend's type, or the address of the action or the check.
	Name string
	// Address and Provider are set for Attributes, Identity and Import.
	Address  *planfile.Address
	Provider *planfile.Provider
	// Call is set for an Invocation.
	Call *planfile.Invocation
	// Sensitive is whether an output is declared so.
	Sensitive bool
	// Repeats is whether this is the new side of a no-op, which a reader of the old side can skip.
	Repeats bool

	// One of these is set.
	lazy  *value.Lazy
	ready *value.Value
	text  *string
}

// Get decodes the value, with the plan's own marks.
func (v Value) Get() value.Value {
	switch {
	case v.lazy != nil:
		return v.lazy.Get()
	case v.ready != nil:
		return *v.ready
	}
	return value.NewString(*v.text)
}

// Lazy returns the value without decoding it. Do not change the result.
func (v Value) Lazy() *value.Lazy {
	if v.lazy != nil {
		return v.lazy
	}
	return new(value.Ready(v.Get()))
}

// Set replaces the value and, where the plan stores them, its marks.
func (v Value) Set(replacement value.Value, marks []value.Path) {
	switch {
	case v.lazy != nil:
		*v.lazy = value.Lazy{Sensitive: marks, Decode: func() value.Value { return replacement }}
	case v.ready != nil:
		*v.ready = replacement
	default:
		*v.text = replacement.Reveal()
	}
}

// Values calls visit for each value of those kinds that the plan or the states hold. It decodes nothing.
// An object that a state shares with the one before it may come once or twice.
func Values(plan *planfile.Plan, states []*planfile.State, kinds Kind, visit func(Value)) {
	(&walker{kinds: kinds, visit: visit}).plan(plan, states)
}

// Rewriter says what takes the place of everything that may hold a secret.
// The paths and values of an object come before its address, so that they can be looked up by it.
type Rewriter interface {
	// Value may call Set on the place.
	Value(place Value)
	Address(address planfile.Address) planfile.Address
	// Text gets names, and the addresses that the model holds as text.
	Text(text string) string
	// Paths gets paths into the two sides of a change, before those are rewritten. The change is nil for other paths.
	Paths(into *planfile.ResourceChange, paths []value.Path) []value.Path
	// Dropped is told of each thing that is removed because nothing can inspect it.
	Dropped(what string)
}

// Rewrite changes the plan and the states in place. The states must share no object.
func Rewrite(plan *planfile.Plan, states []*planfile.State, rewriter Rewriter) {
	(&walker{kinds: AllKinds, visit: rewriter.Value, rewriter: rewriter}).plan(plan, states)
}
