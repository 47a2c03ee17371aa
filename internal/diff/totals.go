package diff

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/planinspect/planinspect/planfile"
)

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
	usual := fmt.Sprintf("%d to add, %d to change, %d to destroy", t.Add, t.Change, t.Destroy)
	return strings.Join(t.around(usual), ", ")
}

// Unusual words the counts that most plans lack, such as imports. It may be empty.
func (t Totals) Unusual() string { return strings.Join(t.around(), ", ") }

func (t Totals) around(usual ...string) (parts []string) {
	add := func(n int, what string) {
		if n > 0 {
			parts = append(parts, strconv.Itoa(n)+" "+what)
		}
	}
	add(t.Import, "to import")
	parts = append(parts, usual...)
	add(t.Forget, "to forget")
	add(t.Move, "to move")
	add(t.Invoke, "to invoke")
	add(t.Unknown, "with an UNKNOWN action")
	return parts
}
