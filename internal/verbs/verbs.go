// Package verbs is the one table of what a plan can do to an object, of the reasons that it gives, and of their
// wording.
package verbs

import (
	"cmp"

	"github.com/planinspect/planinspect/planfile"
)

// Verb is the one heading that a change is listed under. The most dangerous come first.
type Verb uint8

// The verbs. An import or a move that comes with another action is listed under that action.
const (
	Unrecognised Verb = iota
	Delete
	Replace
	Forget
	Update
	Create
	Import
	Move
	Read
	Invoke
	// Count is the number of verbs.
	Count
)

// Predicate says what happens to one object, and to several.
type Predicate struct{ One, many string }

// For returns the form that goes with n objects.
func (p Predicate) For(n int) string {
	if n == 1 {
		return p.One
	}
	return cmp.Or(p.many, p.One)
}

var table = [Count]struct {
	name, title, symbol string
	predicate           Predicate
}{
	Unrecognised: {"unknown", "UNKNOWN action", "?", Predicate{"has an UNKNOWN action", "have an UNKNOWN action"}},
	Delete:       {"delete", "Destroy", "-", Predicate{One: "will be destroyed"}},
	Replace:      {"replace", "Replace", "", Predicate{One: "must be replaced"}},
	Forget:       {"forget", "Forget", ".", Predicate{One: "will no longer be managed"}},
	Update:       {"update", "Update", "~", Predicate{One: "will be updated in-place"}},
	Create:       {"create", "Create", "+", Predicate{One: "will be created"}},
	Import:       {"import", "Import", "", Predicate{One: "will be imported"}},
	Move:         {"move", "Move", "", Predicate{"has moved", "have moved"}},
	Read:         {"read", "Read", "<=", Predicate{One: "will be read during apply"}},
	Invoke:       {"invoke", "Invoke", "", Predicate{One: "will be invoked"}},
}

var actions = map[planfile.Action]struct {
	verb   Verb
	symbol string
}{
	planfile.Create:           {verb: Create},
	planfile.Read:             {verb: Read},
	planfile.Update:           {verb: Update},
	planfile.Delete:           {verb: Delete},
	planfile.Forget:           {verb: Forget},
	planfile.DeleteThenCreate: {Replace, "-/+"},
	planfile.CreateThenDelete: {Replace, "+/-"},
	planfile.ForgetThenCreate: {Replace, "./+"},
	planfile.CreateThenForget: {Replace, "+/."},
}

// The predicates that go with no one verb.
var (
	Deferred       = Predicate{"was deferred", "were deferred"}
	ChangedOutside = Predicate{"has changed", "have changed"}
	DeletedOutside = Predicate{"has been deleted", "have been deleted"}
)

// Of returns the verb of an entry that is a change.
func Of(change *planfile.ResourceChange) Verb {
	action, listed := actions[change.Action]
	switch {
	case listed:
		return action.verb
	case !change.Action.IsKnown():
		return Unrecognised
	case change.Import != nil:
		return Import
	}
	return Move
}

// String returns the verb as flags and JSON spell it.
func (v Verb) String() string { return table[v].name }

// Title returns the heading of a list of changes.
func (v Verb) Title() string { return table[v].title }

// Symbol returns the sign in front of a change. It may be empty.
func (v Verb) Symbol(action planfile.Action) string {
	return cmp.Or(actions[action].symbol, table[v].symbol)
}

// Predicate says what happens, in the producers' wording.
func (v Verb) Predicate(action planfile.Action, producer planfile.Producer) Predicate {
	rest := ""
	switch v {
	case Unrecognised:
		rest = " (" + string(action) + "), which could be destructive"
	case Forget:
		rest = " by " + string(producer) + ", but will not be destroyed"
	}
	predicate := table[v].predicate
	return Predicate{predicate.One + rest, predicate.For(2) + rest}
}

// MayDestroy reports whether an action destroys an object or, being unknown, could.
func MayDestroy(action planfile.Action) bool {
	return action.Includes(planfile.Delete) || !action.IsKnown()
}
