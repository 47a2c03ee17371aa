package why

import (
	"cmp"
	"slices"
)

// rank says how likely a lead is to be what decided.
type rank uint8

// The ranks, the least likely first.
const (
	// cleared holds only what the old value had already.
	cleared rank = iota
	// remote is a default, or code in a downloaded module.
	remote
	// passing is the user's code that only hands a value on.
	passing
	// matchingDefault is a downloaded default that holds the new value, as when an argument was taken out.
	matchingDefault
	// possible is the user's code or variable, with nothing for or against it.
	possible
	// matching is the user's code or variable that holds a word which only the new value has.
	matching
	// certain is a change in the plan, or one outside it.
	certain
)

// lead is a link below a direct cause where the search for a root cause ends, or goes on in another change.
type lead struct {
	*trail
	rank rank
}

// trail is a link with the way back to the direct cause.
type trail struct {
	*link
	from *trail
}

// leadsOf finds the leads of a direct cause, those that meet a change first.
func leadsOf(cause *link) (leads []lead) {
	const mostLinks = 400 // each change searches by itself, so this keeps the cost in step with the plan
	seen := map[*link]bool{}
	var search func(at *trail)
	search = func(at *trail) {
		seen[at.link] = true
		if at.target != nil || at.suspect != nil {
			leads = append(leads, lead{trail: at})
		}
		for _, next := range at.causes {
			if len(seen) == mostLinks {
				return
			}
			if !seen[next] {
				search(&trail{next, at})
			}
		}
	}
	search(&trail{link: cause})
	return leads
}

func (x *Explainer) rankOf(l *link, e *evidence) rank {
	s := l.suspect
	switch {
	case l.target != nil || l.meetsChange && s.terms == nil:
		return certain
	case s.terms == nil && !s.isInput:
		return possible
	}
	if s.words == nil {
		s.words = x.vocabularyOf(s)
	}
	isMatch := len(e.shared(s)) > 0
	switch words := s.words; {
	case isMatch && !s.isDownloaded():
		return matching
	case isMatch && s.isDefault:
		return matchingDefault
	case s.isDefault || s.isDownloaded():
		return remote
	case e.clears(s):
		return cleared
	case len(words.lines) == 0 && len(l.causes) > 0 && !words.hasChoice:
		return passing
	}
	return possible
}

// verdict is what best accounts for a direct cause.
type verdict struct {
	// leads have the likeliest first. Those that are certain or matching each had a part in it. Of the others,
	// one is enough.
	leads []lead
	// branches counts the ends of all branches, likely or not.
	branches int
}

func (x *Explainer) verdictOn(cause *link) *verdict {
	if cause.verdict == nil {
		cause.verdict = x.weigh(cause)
	}
	return cause.verdict
}

func (x *Explainer) weigh(cause *link) *verdict {
	leads, all := leadsOf(cause), 0
	top := cleared
	for i := range leads {
		leads[i].rank = x.rankOf(leads[i].link, cause.evidence)
		top = max(top, leads[i].rank)
		if len(leads[i].causes) == 0 {
			all++
		}
	}
	slices.SortStableFunc(leads, func(a, b lead) int { return cmp.Compare(b.rank, a.rank) })
	if top >= matching {
		return &verdict{covering(leads, cause), all}
	}
	leads = slices.DeleteFunc(leads, func(l lead) bool { return l.rank < top })
	slices.SortStableFunc(leads, func(a, b lead) int {
		return cmp.Or(
			cmp.Compare(cause.evidence.likeness(b.suspect), cause.evidence.likeness(a.suspect)),
			cmp.Compare(b.prior(), a.prior()),
		)
	})
	if top == remote { // none of them is likely, and all end at the same call
		leads = leads[:min(1, len(leads))]
	}
	return &verdict{leads, all}
}

// prior orders equal leads by how often their kind is what changes.
func (l lead) prior() int {
	switch {
	case l.suspect.isSet:
		return 3
	case l.suspect.isInput:
		return 2
	case l.suspect.isDefault:
		return -1
	case len(l.causes) == 0:
		return 1
	}
	return 0
}

// covering keeps the certain leads, and as few matching ones as account for the new words.
func covering(leads []lead, cause *link) (kept []lead) {
	var matches []lead
	for _, l := range leads {
		if l.rank == certain {
			kept = append(kept, l)
		}
		if l.rank == matching {
			matches = append(matches, l)
		}
	}
	if len(matches) == 0 {
		return kept
	}
	shared := map[*link][]string{}
	for _, l := range matches {
		shared[l.link] = cause.evidence.shared(l.suspect)
	}
	slices.SortStableFunc(matches, func(a, b lead) int {
		return cmp.Or(cmp.Compare(len(shared[b.link]), len(shared[a.link])), cmp.Compare(b.prior(), a.prior()))
	})
	covered := wordSet{}
	for _, l := range matches {
		before := len(covered)
		for _, word := range shared[l.link] {
			covered[word] = true
		}
		if len(covered) > before {
			kept = append(kept, l)
		}
	}
	return kept
}
