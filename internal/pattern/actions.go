package pattern

import (
	"fmt"
	"slices"
	"strings"

	"github.com/planinspect/planinspect/planfile"
)

// ActionNames are the words for actions. "destroy" is delete or replace.
var ActionNames = []string{"create", "update", "replace", "delete", "destroy", "read", "import", "move", "forget"}

// Actions is a list of ActionNames.
type Actions []string

// ParseActions reads names that are separated by commas.
func ParseActions(list string) (actions Actions, err error) {
	for name := range strings.SplitSeq(list, ",") {
		if name = strings.TrimSpace(name); !slices.Contains(ActionNames, name) {
			return nil, fmt.Errorf("%q is not an action; the actions are %s", name, strings.Join(ActionNames, ", "))
		}
		actions = append(actions, name)
	}
	return actions, nil
}

// Facets returns what a change does: its action, and whether it also imports, moves or forgets.
func Facets(change *planfile.ResourceChange) (facets []string) {
	switch action := change.Action; {
	case !change.IsChange():
		return nil
	case action.IsReplace() && action.Includes(planfile.Forget):
		facets = []string{"replace", "forget"}
	case action.IsReplace():
		facets = []string{"replace"}
	case !action.IsKnown():
		facets = change.Action.Steps()
	case action != planfile.NoOp:
		facets = []string{string(action)}
	}
	if change.Import != nil {
		facets = append(facets, "import")
	}
	if change.MovedFrom != nil {
		facets = append(facets, "move")
	}
	return facets
}

// Cover reports whether the list names one of the results of Facets.
func (a Actions) Cover(facet string) bool {
	return slices.Contains(a, facet) || (facet == "delete" || facet == "replace") && slices.Contains(a, "destroy")
}

// Match reports whether a change does any of the actions.
func (a Actions) Match(change *planfile.ResourceChange) bool {
	return slices.ContainsFunc(Facets(change), a.Cover)
}
