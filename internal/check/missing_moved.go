package check

import (
	"slices"

	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

var missingMoved = Rule{
	Name: "missing-moved", Severity: Warning, Summary: "A destroy and a create look like one renamed resource",
	run: func(p *pass) error {
		var types []string
		created, deleted := map[string][]*planfile.ResourceChange{}, map[string][]*planfile.ResourceChange{}
		for _, change := range p.Changes {
			switch name := change.Address.Type; {
			case change.Address.Mode != planfile.ManagedResource || change.DeposedKey != "":
			case change.Action == planfile.Delete:
				deleted[name] = append(deleted[name], change)
			case change.Action == planfile.Create:
				if created[name] = append(created[name], change); len(created[name]) == 1 {
					types = append(types, name)
				}
			}
		}
		for _, name := range types {
			if len(deleted[name]) > 0 {
				p.reportRenames(findRenames(deleted[name], created[name]))
			}
		}
		return nil
	},
}

type rename struct{ from, to planfile.Address }

// reportRenames gives each hit the blocks for all instances of its resource, since they become one finding.
func (p *pass) reportRenames(renames []rename) {
	const mostBlocks = 20
	moves := map[planfile.Address][]rename{}
	for _, r := range renames {
		moves[declaration(r.to)] = append(moves[declaration(r.to)], r)
	}
	for _, r := range renames {
		h := p.about(r.to, "looks like "+r.from.String()+" renamed, which will be destroyed", "")
		if all := moves[declaration(r.to)]; all[0] == r || len(all) <= mostBlocks {
			h.fix = p.moveAdvice(all[:min(len(all), mostBlocks)], len(all) > mostBlocks)
		} else {
			h.fix = p.moveAdvice([]rename{r}, true)
		}
		p.report(p.blame(h, value.Path{{Name: "for_each"}}, nil))
	}
}

func (p *pass) moveAdvice(renames []rename, hasMore bool) string {
	advice := "to keep the object, add to the root module:"
	if !p.Since("1.1") {
		advice = "to keep the object, run:"
	}
	for _, r := range renames {
		if p.Since("1.1") {
			advice += "\nmoved {\n  from = " + r.from.String() + "\n  to   = " + r.to.String() + "\n}"
		} else {
			advice += "\nterraform state mv " + shellQuoted(r.from.String()) + " " + shellQuoted(r.to.String())
		}
	}
	if hasMore {
		advice += "\nand likewise for the other instances"
	}
	return advice
}

// declaration returns an address without any of its keys.
func declaration(address planfile.Address) planfile.Address {
	return planfile.Address{Module: address.ModuleKey(), Mode: address.Mode, Type: address.Type, Name: address.Name}
}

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
		pools = append(pools, x.byFact[slices.MinFunc(facts, func(a, b fact) int { return len(x.byFact[a]) - len(x.byFact[b]) })])
	}
	for _, pool := range append(pools, x.byKey[to.Key], x.byName[to.Name]) {
		if len(pool) > mostCandidates {
			continue
		}
		var fitting []planfile.Address
		for _, i := range pool {
			from := x.changes[i].Address
			// With no value to go by, only a resource that changed its repetition or its module, or the only pair, is telling.
			isTelling := len(facts) > 0 || from.Name == to.Name && (from.Key.Kind != to.Key.Kind || from.ModuleKey() != to.ModuleKey()) ||
				isOnlyPair && from.Name != to.Name && x.changes[i].Reason == "delete_because_no_resource_config"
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
