package input

import (
	"cmp"
	"errors"
	"hash/crc32"
	"io"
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
	isDocument := func(p *loaded.Plan) bool { return p.Input.IsJSON }
	if !slices.ContainsFunc(plans, isDocument) {
		return plans, nil
	}
	saved := indexSaved(slices.DeleteFunc(slices.Clone(plans), isDocument))
	// Neighbours pair first, so that no document from elsewhere takes their plan.
	kept = slices.Clone(plans)
	kept = slices.DeleteFunc(kept, func(p *loaded.Plan) bool { return isDocument(p) && saved.claimBeside(p) })
	kept = slices.DeleteFunc(kept, func(p *loaded.Plan) bool { return isDocument(p) && saved.claimElsewhere(p) })

	var errs []error
	for _, document := range kept {
		if plan := saved.ofUnit[document.Input.Title]; plan != nil && isDocument(document) {
			errs = append(errs, staleJSON(document, plan))
		}
	}
	return kept, errors.Join(errs...)
}

func staleJSON(document, saved *loaded.Plan) error {
	return &diag.Diagnostic{
		Code:    "stale-json",
		Summary: "the unit " + document.Title() + " has a JSON document of another plan than " + saved.Input.Name,
		Path:    document.Input.Name,
		Hints: []string{
			"one of them is left from an earlier run; delete the unit's .terragrunt-cache and plan again",
		},
	}
}

// savedPlans finds the few saved plans that a document can have been printed from.
type savedPlans struct {
	inFolder, inUnit map[planKey][]*loaded.Plan
	// withUnit and withoutUnit hold the plans that have a timestamp, whatever their place.
	withUnit, withoutUnit map[planKey][]*loaded.Plan
	ofUnit                map[string]*loaded.Plan
	claimed               map[*loaded.Plan]bool
}

// planKey is equal for plans that [samePlan] finds the same, and that lie in one place.
type planKey struct {
	place     string
	second    int64
	addresses uint32
}

func keyOf(plan *loaded.Plan) planKey {
	addresses := crc32.NewIEEE()
	for _, change := range plan.Changes {
		if change.IsChange() {
			_, _ = io.WriteString(addresses, change.Address.String()) // a hash never fails
		}
	}
	return planKey{second: plan.Time.Unix(), addresses: addresses.Sum32()}
}

func (k planKey) in(place string) planKey {
	k.place = place
	return k
}

func indexSaved(plans []*loaded.Plan) *savedPlans {
	s := &savedPlans{
		inFolder:    map[planKey][]*loaded.Plan{},
		inUnit:      map[planKey][]*loaded.Plan{},
		withUnit:    map[planKey][]*loaded.Plan{},
		withoutUnit: map[planKey][]*loaded.Plan{},
		ofUnit:      map[string]*loaded.Plan{},
		claimed:     map[*loaded.Plan]bool{},
	}
	for _, plan := range plans {
		add := func(index map[planKey][]*loaded.Plan, key planKey) { index[key] = append(index[key], plan) }
		key := keyOf(plan)
		add(s.inFolder, key.in(filepath.Dir(plan.Input.Name)))
		anywhere := s.withoutUnit
		if unit := plan.Input.Title; unit != "" {
			anywhere = s.withUnit
			add(s.inUnit, key.in(unit))
			add(s.inFolder, key.in(filepath.Clean(unit)))
			s.ofUnit[unit] = cmp.Or(s.ofUnit[unit], plan)
		}
		if !plan.Time.IsZero() {
			add(anywhere, key)
		}
	}
	return s
}

// claimBeside reports whether the document repeats a plan of its own folder or unit.
func (s *savedPlans) claimBeside(document *loaded.Plan) bool {
	key := keyOf(document)
	return s.claim(document, s.inFolder[key.in(filepath.Dir(document.Input.Name))], true) ||
		s.claim(document, s.inUnit[key.in(document.Input.Title)], true)
}

// claimElsewhere pairs one to one, and never across units, since separate units can plan alike.
func (s *savedPlans) claimElsewhere(document *loaded.Plan) bool {
	key := keyOf(document)
	claimIn := func(index map[planKey][]*loaded.Plan) bool {
		for len(index[key]) > 0 && s.claimed[index[key][0]] {
			index[key] = index[key][1:]
		}
		return s.claim(document, index[key], false)
	}
	return claimIn(s.withoutUnit) || document.Input.Title == "" && claimIn(s.withUnit)
}

func (s *savedPlans) claim(document *loaded.Plan, candidates []*loaded.Plan, mayShare bool) bool {
	for _, plan := range candidates {
		if (mayShare || !s.claimed[plan]) && samePlan(plan.Plan, document.Plan) {
			s.claimed[plan] = true
			return true
		}
	}
	return false
}

func samePlan(saved, document *planfile.Plan) bool {
	if saved.Version != document.Version || !saved.Time.Equal(document.Time) {
		return false
	}
	changes := func(plan *planfile.Plan) []*planfile.ResourceChange {
		return slices.DeleteFunc(slices.Clone(plan.Changes), func(c *planfile.ResourceChange) bool {
			return !c.IsChange()
		})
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
