package access

import (
	"slices"
	"strings"

	"github.com/planinspect/planinspect/internal/check/risks/judge"
	"github.com/planinspect/planinspect/internal/check/risks/policy"
)

// difference is a grant that a holder gains or loses.
type difference struct {
	*policy.Grant
	kind   judge.Kind
	holder *holder
	provenance
	isGain bool
}

// provenance is where a statement comes from.
type provenance struct {
	entry *entry
	layer layer
	// defined is the definition's own entry, if the first only uses it.
	defined *entry
}

// cause returns the resource to report a difference at. What is unknown is that of the resource that holds the text.
func (d difference) cause() *resource {
	if d.kind == judge.NotJudged && d.defined != nil {
		return d.defined.from
	}
	return d.provenance.cause()
}

// cause returns the resource whose edit brings or takes the statement.
func (p provenance) cause() *resource {
	if p.defined != nil && p.defined.from.isEdited && (!p.entry.from.isEdited || p.entry.isRepeated) {
		return p.defined.from
	}
	return p.entry.from
}

func (r *run) differences() (all []difference) {
	for _, h := range r.ordered {
		if h.needsComparing() {
			all = append(all, h.differences()...)
		}
	}
	return all
}

func (h *holder) needsComparing() bool {
	if h.kind.class == definition { // those who use it speak for it
		isSpokenFor := h.isUsed[after] && (h.isUsed[before] || h.isCreated()) && !h.isOpaque()
		return h.isEdited && !isSpokenFor && !h.isDestroyed()
	}
	usesEdited := func(e entry) bool { return e.uses != nil && e.uses.isEdited }
	return h.isEdited || slices.ContainsFunc(h.entries[after], usesEdited)
}

// isOpaque reports whether nothing is known of a definition's permissions.
func (h *holder) isOpaque() bool {
	hasAny := func(e entry) bool { return len(e.statements) > 0 }
	return !slices.ContainsFunc(h.entries[before], hasAny) && !slices.ContainsFunc(h.entries[after], hasAny)
}

// reduced is a holder's statements, by side and layer.
type reduced struct {
	statements [len(sides)][layers][]policy.Statement
	// origins are by Statement.Origin.
	origins []provenance
}

func (h *holder) reduce() *reduced {
	if slices.ContainsFunc(h.entries[before], entry.isIndirect) {
		h.markRepeated()
		h.dropMirrors()
	}
	r := &reduced{}
	for _, side := range sides {
		for i := range h.entries[side] {
			r.addEntry(side, &h.entries[side][i])
		}
	}
	return r
}

func (r *reduced) add(side side, from provenance, s policy.Statement) {
	s.Origin = len(r.origins)
	r.origins = append(r.origins, from)
	r.statements[side][from.layer] = append(r.statements[side][from.layer], s)
}

func (r *reduced) addEntry(side side, e *entry) {
	r.statements[side][e.layer] = slices.Grow(r.statements[side][e.layer], len(e.statements))
	for _, s := range e.statements {
		if e.uses == nil || e.uses.isOpaque() {
			r.add(side, provenance{entry: e, layer: e.layer}, s)
			continue
		}
		for i, defined := range e.uses.entries[side] {
			for _, inner := range defined.statements {
				r.add(side, provenance{e, defined.layer, &e.uses.entries[side][i]}, framed(inner, s))
			}
		}
	}
}

// framed returns a statement of a definition as it applies where it is used.
func framed(inner, frame policy.Statement) policy.Statement {
	inner.Principals = frame.Principals
	inner.Conditions = slices.Concat(frame.Conditions, inner.Conditions)
	if !slices.Equal(frame.Resources.Patterns, []string{"*"}) {
		inner.Resources = frame.Resources
	}
	return inner
}

func (e entry) isIndirect() bool { return e.isMirror || e.uses != nil }

// markRepeated finds the indirect entries that their resource has on both sides.
func (h *holder) markRepeated() {
	type identity struct {
		from *resource
		uses *holder
		slot slot
		key  string
	}
	var found [len(sides)]map[identity]bool
	identify := func(e entry) identity { return identity{e.from, e.uses, e.slot, policy.Key(e.statements)} }
	for _, side := range sides {
		found[side] = map[identity]bool{}
		for _, e := range h.entries[side] {
			if e.isIndirect() {
				found[side][identify(e)] = true
			}
		}
	}
	for _, side := range sides {
		for i, e := range h.entries[side] {
			h.entries[side][i].isRepeated = e.isIndirect() && found[side.opposite()][identify(e)]
		}
	}
}

// dropMirrors leaves a mirror only where no other resource speaks for its slot. One that a resource will overwrite
// stays on the old side, as that resource's own.
func (h *holder) dropMirrors() {
	var taken [len(sides)]map[slot]*resource
	for _, side := range sides {
		taken[side] = map[slot]*resource{}
		for _, e := range h.entries[side] {
			if !e.isMirror && e.slot != (slot{}) {
				taken[side][e.slot] = e.from
			}
		}
	}
	successor := func(s slot) *resource {
		for _, c := range h.claims[after] {
			if taken[after][s] == nil && c.takes(s) {
				return c.from
			}
		}
		return taken[after][s]
	}
	h.entries[after] = slices.DeleteFunc(h.entries[after], func(e entry) bool {
		return e.isMirror && e.isRepeated && (taken[before][e.slot] != nil || successor(e.slot) != nil)
	})
	h.entries[before] = slices.DeleteFunc(h.entries[before], func(e entry) bool {
		return e.isMirror && taken[before][e.slot] != nil
	})
	for i, e := range h.entries[before] {
		if e.isMirror && e.isRepeated && successor(e.slot) != nil {
			h.entries[before][i].from = successor(e.slot)
		}
	}
}

func (c claim) takes(s slot) bool {
	return c.from.isEdited && (c.group == s.group || c.group == everything) && !slices.Contains(c.keeps, s.name)
}

func (h *holder) differences() []difference {
	r := h.reduce()
	var gained, lost []difference
	for layer := spelledOut; layer < layers; layer++ {
		old, now := r.statements[before][layer], r.statements[after][layer]
		change := compare(old, now)
		if change.TooLarge {
			r.giveUp()
		}
		for i, g := range change.Gained {
			d := difference{&change.Gained[i], judge.AccessGained, h, r.origins[g.Origin], true}
			if h.kind.class != private && isPublic(g, now) {
				d.kind = judge.Exposure
			}
			gained = append(gained, d)
		}
		for i, g := range change.Lost {
			lost = append(lost, difference{&change.Lost[i], judge.AccessLost, h, r.origins[g.Origin], false})
		}
	}
	gained = trade(gained, lost)
	lost = slices.DeleteFunc(trade(lost, gained), isTransportGuard)
	lost = slices.DeleteFunc(lost, isTopicDefault)
	switch {
	case h.isCreated():
		return gained
	case h.isDestroyed() && h.kind.class == identity:
		return lost
	case h.isDestroyed(): // other rules report that
		return nil
	}
	return append(gained, lost...)
}

func (r *reduced) giveUp() {
	for _, from := range r.origins {
		if cause := from.cause(); cause.isEdited {
			cause.doubt = doubt{reason: "the policy" + isTooLarge}
		}
	}
}

// compare is policy.Compare for a new side that may be foreseen. What may turn out to stay is not lost.
func compare(old, now []policy.Statement) policy.Change {
	if len(old)+len(now) == 0 {
		return policy.Change{}
	}
	change := policy.Compare(old, now)
	if !slices.ContainsFunc(now, isVague) {
		return change
	}
	widest := slices.Clone(now)
	for i := range widest {
		widest[i] = widened(widest[i])
	}
	sure := policy.Compare(old, widest)
	isByAllow := func(g policy.Grant) bool { return g.Cause == policy.ByAllow }
	isByDeny := func(g policy.Grant) bool { return g.Cause != policy.ByAllow }
	return policy.Change{
		Gained:   append(slices.DeleteFunc(change.Gained, isByDeny), slices.DeleteFunc(sure.Gained, isByAllow)...),
		Lost:     append(slices.DeleteFunc(change.Lost, isByAllow), slices.DeleteFunc(sure.Lost, isByDeny)...),
		TooLarge: change.TooLarge || sure.TooLarge,
	}
}

func hasUnknown(lists ...[]string) bool {
	isUnknown := func(name string) bool { return strings.Contains(name, unknownName) }
	return slices.ContainsFunc(lists, func(names []string) bool { return slices.ContainsFunc(names, isUnknown) })
}

func isVagueCondition(c policy.Condition) bool {
	return hasUnknown(c.Values, []string{c.Operator, c.Key})
}

func isVague(s policy.Statement) bool {
	return slices.ContainsFunc(s.Conditions, isVagueCondition) || hasUnknown(
		s.Principals.Patterns, s.Principals.Except, s.Actions.Patterns, s.Actions.Except,
		s.Resources.Patterns, s.Resources.Except,
	)
}

func (d difference) isVague() bool { return isVague(d.Statement()) }

// widened returns the most that a foreseen statement may turn out to match.
func widened(s policy.Statement) policy.Statement {
	for _, set := range []*policy.Set{&s.Principals, &s.Actions, &s.Resources} {
		if hasUnknown(set.Patterns) {
			set.Patterns = []string{"*"}
		}
	}
	s.Conditions = slices.DeleteFunc(slices.Clone(s.Conditions), isVagueCondition)
	return s
}
