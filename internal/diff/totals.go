package diff

import (
	"strconv"
	"strings"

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
	VerbCount
)

func (v Verb) String() string {
	return [...]string{"unknown", "delete", "replace", "forget", "update", "create", "import", "move", "read", "invoke"}[v]
}

// VerbOf returns the verb of an entry that is a change.
func VerbOf(change *planfile.ResourceChange) Verb {
	switch action := change.Action; {
	case action == planfile.Create:
		return Create
	case action == planfile.Update:
		return Update
	case action == planfile.Delete:
		return Delete
	case action == planfile.Forget:
		return Forget
	case action == planfile.Read:
		return Read
	case !action.IsKnown():
		return Unrecognised
	case action.IsReplace():
		return Replace
	case change.Import != nil:
		return Import
	}
	return Move
}

// Totals count a plan as the producers do: a replacement is an add and a destroy.
type Totals struct {
	Import  int `json:"import"`
	Add     int `json:"add"`
	Change  int `json:"change"`
	Destroy int `json:"destroy"`
	Replace int `json:"replace"`
	Forget  int `json:"forget"`
	Move    int `json:"move"`
	Invoke  int `json:"invoke"`
	Unknown int `json:"unknown"`
}

// Total counts the changes of a plan.
func Total(plan *planfile.Plan) (t Totals) {
	count := func(counter *int, applies bool) {
		if applies {
			*counter++
		}
	}
	for _, call := range plan.Invocations {
		count(&t.Invoke, call.DeferredReason == "")
	}
	for _, change := range plan.Changes {
		if change.IsChange() {
			count(&t.Import, change.Import != nil)
			count(&t.Add, change.Action.Includes(planfile.Create))
			count(&t.Change, change.Action == planfile.Update)
			count(&t.Destroy, change.Action.Includes(planfile.Delete))
			count(&t.Replace, change.Action.IsReplace())
			count(&t.Forget, change.Action.Includes(planfile.Forget))
			count(&t.Move, change.MovedFrom != nil)
			count(&t.Unknown, !change.Action.IsKnown())
		}
	}
	return t
}

// Plus returns the sum of two totals.
func (t Totals) Plus(o Totals) Totals {
	return Totals{
		t.Import + o.Import, t.Add + o.Add, t.Change + o.Change, t.Destroy + o.Destroy, t.Replace + o.Replace,
		t.Forget + o.Forget, t.Move + o.Move, t.Invoke + o.Invoke, t.Unknown + o.Unknown,
	}
}

// String returns, for example, "1 to add, 0 to change, 2 to destroy".
func (t Totals) String() string {
	var parts []string
	add := func(n int, what string, always bool) {
		if n > 0 || always {
			parts = append(parts, strconv.Itoa(n)+" "+what)
		}
	}
	add(t.Import, "to import", false)
	add(t.Add, "to add", true)
	add(t.Change, "to change", true)
	add(t.Destroy, "to destroy", true)
	add(t.Forget, "to forget", false)
	add(t.Move, "to move", false)
	add(t.Invoke, "to invoke", false)
	add(t.Unknown, "with an UNKNOWN action", false)
	return strings.Join(parts, ", ")
}
