package check

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/planfile"
)

// Rank orders risks by how much they need a reviewer. The zero Rank is Notable.
type Rank int8

// The ranks.
const (
	// Critical is for access by anyone, wildcards and lost data.
	Critical Rank = iota - 2
	// Serious is for what widens access, weakens a safeguard or stops a service.
	Serious
	Notable
	// Routine is for what most plans of the kind do: a new public 443, or a first plan's ordinary grants.
	Routine
)

// ByRank orders risks.
func ByRank(a, b Finding) int { return cmp.Compare(a.Rank, b.Rank) }

// Unjudged counts, by type, the changes that no risk rule knows how to judge.
type Unjudged map[string]int

// Add adds the counts of another plan.
func (u Unjudged) Add(other Unjudged) {
	for resourceType, count := range other {
		u[resourceType] += count
	}
}

// String says what was not judged. It is empty if all was.
func (u Unjudged) String() string {
	total := 0
	for _, count := range u {
		total += count
	}
	if total == 0 {
		return ""
	}
	return "No risk rule knows the type of " + diff.Count(total, "change") +
		": " + Some(slices.Sorted(maps.Keys(u))) + "."
}

func (p *Pass) countUnjudged() {
	counts := Unjudged{}
	for _, change := range p.Changes {
		if change.Address.Mode == planfile.ManagedResource && change.Action != planfile.NoOp &&
			change.Action != planfile.Forget {
			counts[change.Address.Type]++
		}
	}
	maps.DeleteFunc(counts, func(resourceType string, _ int) bool {
		return slices.ContainsFunc(p.Settings.Rules, func(rule Rule) bool {
			return rule.Judges != nil && rule.Judges(resourceType)
		})
	})
	p.unjudged = counts
}

// FailOnRisks makes errors of the risks in a list: rules joined by commas, or "all".
func (s *Settings) FailOnRisks(list string) error {
	var known []string
	for _, rule := range s.Rules {
		if rule.IsRisk {
			known = append(known, rule.Name)
		}
	}
	for name := range strings.SplitSeq(list, ",") {
		name = strings.TrimSpace(name)
		switch {
		case name == "all":
			s.failingRisks = append(s.failingRisks, known...)
		case slices.Contains(known, name):
			s.failingRisks = append(s.failingRisks, name)
		default:
			return fmt.Errorf("%q is not a risk; give all, or some of %s", name, strings.Join(known, ", "))
		}
	}
	return nil
}

// Shared is work that several rules need, which each Pass does once.
type Shared[T any] struct{ Compute func(*Pass) T }

// Of returns the result for a pass.
func (s *Shared[T]) Of(p *Pass) T {
	if _, isDone := p.shared[s]; !isDone {
		p.shared[s] = s.Compute(p)
	}
	return p.shared[s].(T)
}
