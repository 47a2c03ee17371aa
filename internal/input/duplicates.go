package input

import (
	"errors"
	"path/filepath"
	"slices"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// WithoutDuplicates drops each JSON document that was printed from one of the saved plans.
// It is an error if a Terragrunt unit's cache holds a document of another plan, since one of the two is stale.
func WithoutDuplicates(plans []*loaded.Plan) (kept []*loaded.Plan, err error) {
	saved := slices.DeleteFunc(slices.Clone(plans), func(p *loaded.Plan) bool { return p.Input.IsJSON })
	dropped, claimed := map[*loaded.Plan]bool{}, map[*loaded.Plan]bool{}
	// Duplicates in different folders need the same timestamp, and pair one to one: separate units can plan alike.
	for _, mustBeBeside := range []bool{true, false} {
		for _, document := range plans {
			for _, plan := range saved {
				if !document.Input.IsJSON || dropped[document] {
					break
				}
				mayRepeat := beside(plan, document) || !mustBeBeside && !claimed[plan] && !plan.Time.IsZero() && !inOtherUnits(plan, document)
				if mayRepeat && samePlan(plan.Plan, document.Plan) {
					dropped[document], claimed[plan] = true, true
				}
			}
		}
	}
	kept = slices.DeleteFunc(slices.Clone(plans), func(p *loaded.Plan) bool { return dropped[p] })
	for _, document := range kept {
		if i := slices.IndexFunc(saved, func(p *loaded.Plan) bool { return sameUnit(p, document) }); i >= 0 && document.Input.IsJSON {
			err = errors.Join(err, &diag.Diagnostic{
				Code: "stale-json", Summary: "the unit " + document.Title() + " has a JSON document of another plan than " + saved[i].Input.Name,
				Path: document.Input.Name, Hints: []string{"one of them is left from an earlier run; delete the unit's .terragrunt-cache and plan again"},
			})
		}
	}
	return kept, err
}

func sameUnit(a, b *loaded.Plan) bool { return a.Input.Title != "" && a.Input.Title == b.Input.Title }

func inOtherUnits(a, b *loaded.Plan) bool {
	return a.Input.Title != "" && b.Input.Title != "" && !sameUnit(a, b)
}

func beside(a, b *loaded.Plan) bool {
	return sameUnit(a, b) || filepath.Dir(a.Input.Name) == filepath.Dir(b.Input.Name) || filepath.Clean(a.Input.Title) == filepath.Dir(b.Input.Name) && a.Input.Title != ""
}

func samePlan(saved, document *planfile.Plan) bool {
	if saved.Version != document.Version || !saved.Time.Equal(document.Time) {
		return false
	}
	changes := func(plan *planfile.Plan) []*planfile.ResourceChange {
		return slices.DeleteFunc(slices.Clone(plan.Changes), func(c *planfile.ResourceChange) bool { return !c.IsChange() })
	}
	return slices.EqualFunc(changes(saved), changes(document), func(a, b *planfile.ResourceChange) bool {
		return a.Address == b.Address && a.DeposedKey == b.DeposedKey && sameChange(a.Change, b.Change)
	}) && slices.EqualFunc(saved.Outputs, document.Outputs, func(a, b *planfile.OutputChange) bool {
		return a.Name == b.Name && a.Action == b.Action
	})
}

// sameChange matches a number with its digits, which a saved plan without a schema cannot tell apart.
func sameChange(a, b planfile.Change) bool {
	const tolerance = value.AnyCollection | value.AnySpelling | value.EmptyAsNull
	return a.Action == b.Action &&
		a.Before.Get().Matches(b.Before.Get(), tolerance) &&
		a.After.Get().Matches(b.After.Get(), tolerance)
}
