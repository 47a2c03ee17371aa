package rules

import (
	"slices"

	"github.com/planinspect/planinspect/internal/verbs"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

type rename struct{ from, to planfile.Address }

// findRenames pairs each new object with the one old object that already has all its known values.
func findRenames(deleted, created []*planfile.ResourceChange) (renames []rename) {
	old := indexObjects(deleted)
	claims := map[planfile.Address]int{}
	for _, change := range created {
		if from, found := old.match(change, len(deleted)+len(created) == 2); found {
			renames = append(renames, rename{from, change.Address})
			claims[from]++
		}
	}
	return slices.DeleteFunc(renames, func(r rename) bool { return claims[r.from] > 1 })
}

// fact is one known, non-zero primitive of an object.
type fact struct{ path, text string }

func factsOf(v value.Value) (facts []fact) {
	v.Walk(func(path value.Path, part value.Value) bool {
		if part.Kind().IsPrimitive() && !part.IsEmptyOrZero() {
			facts = append(facts, fact{path.String(), part.Reveal()})
		}
		return true
	})
	return facts
}

// objectIndex finds old objects by their values and keys, so that pairing is not quadratic.
type objectIndex struct {
	changes []*planfile.ResourceChange
	byFact  map[fact][]int
	byKey   map[planfile.Key][]int
	byName  map[string][]int
}

func indexObjects(changes []*planfile.ResourceChange) objectIndex {
	index := objectIndex{changes, map[fact][]int{}, map[planfile.Key][]int{}, map[string][]int{}}
	for i, change := range changes {
		for _, f := range factsOf(change.Before.Get()) {
			index.byFact[f] = append(index.byFact[f], i)
		}
		index.byKey[change.Address.Key] = append(index.byKey[change.Address.Key], i)
		index.byName[change.Address.Name] = append(index.byName[change.Address.Name], i)
	}
	return index
}

// match returns the only old object that fits. Among several that are alike, the key or else the name decides.
func (x objectIndex) match(change *planfile.ResourceChange, isOnlyPair bool) (planfile.Address, bool) {
	const mostCandidates = 16
	to, after := change.Address, change.After.Get()
	facts := factsOf(after)
	var pools [][]int
	if len(facts) > 0 {
		rarest := slices.MinFunc(facts, func(a, b fact) int { return len(x.byFact[a]) - len(x.byFact[b]) })
		pools = append(pools, x.byFact[rarest])
	}
	for _, pool := range append(pools, x.byKey[to.Key], x.byName[to.Name]) {
		if len(pool) > mostCandidates {
			continue
		}
		var fitting []planfile.Address
		for _, i := range pool {
			from := x.changes[i].Address
			// With no value to go by, only a resource that changed its repetition or its module, or the only pair, is
			// telling.
			isTelling := len(facts) > 0 ||
				from.Name == to.Name && (from.Key.Kind != to.Key.Kind || from.ModuleKey() != to.ModuleKey()) ||
				isOnlyPair && from.Name != to.Name && verbs.Reason(x.changes[i].Reason) == verbs.NoConfig
			if isTelling && couldBecome(x.changes[i].Before.Get(), after) {
				fitting = append(fitting, from)
			}
		}
		if len(fitting) == 1 {
			return fitting[0], true
		}
	}
	return planfile.Address{}, false
}

// couldBecome reports whether after is before, but for what is unknown, unset or zero.
func couldBecome(before, after value.Value) bool {
	const unset = value.MissingAsNull | value.ZeroAsNull | value.UnknownAsAny
	return before.Matches(after, value.AnyCollection|value.AnySpelling|unset)
}
