package network

import (
	"slices"
	"strings"

	"github.com/planinspect/planinspect/internal/check/risks/firewall"
	"github.com/planinspect/planinspect/planfile"
)

// holder is one firewall, whose rules may come from many resources.
type holder struct {
	*registry
	// own is the firewall's own resource, if the plan has it.
	own                     *part
	shares                  []*share
	isNew, isGone, isEdited bool
	// isRenamed is whether a new firewall has just the rules of one that is destroyed.
	isRenamed bool
	// model, if set, is an earlier firewall with the same rules, and so with the same risks.
	model *holder
	// interned has each rule once, so that equal rules are one pointer wherever they are written.
	interned map[string]*firewall.Rule
	// mirrored has the inline rules that the plan leaves in the state.
	mirrored map[*firewall.Rule]bool
}

// share is what one resource gives to a firewall.
type share struct {
	*part
	gives [2]bool
	sides [2]reading
	outcome
}

func (h *holder) join(p *part, givesBefore, givesAfter bool) {
	h.shares = append(h.shares, &share{part: p, gives: [2]bool{givesBefore, givesAfter}})
	h.isEdited = h.isEdited || p.isEdited
}

func (h *holder) intern(rule firewall.Rule) *firewall.Rule {
	text := rule.String()
	if h.interned[text] == nil {
		h.interned[text] = new(rule)
	}
	return h.interned[text]
}

func (h *holder) read() {
	h.interned = map[string]*firewall.Rule{}
	for _, s := range h.shares {
		if s.row.hasRules() {
			s.readSides(h)
		}
	}
	switch last := h.shares[len(h.shares)-1]; {
	case last.row.takesOver:
		h.handOver(last)
	case h.own != nil && last.part != h.own:
		h.dropMirror()
	}
}

func (s *share) readSides(h *holder) {
	old, now := h.links.Sides(s.change)
	if s.gives[after] {
		s.sides[after] = s.read(h, now)
	}
	switch {
	case !s.gives[before]:
	case s.gives[after] && !s.isEdited:
		s.sides[before] = s.sides[after]
	default:
		s.sides[before] = s.read(h, old)
	}
}

// isInDoubt reports whether a rule changes, or may change, that cannot be read.
func (s *share) isInDoubt() bool {
	return s.isEdited && !slices.EqualFunc(s.sides[before].doubts, s.sides[after].doubts, doubt.equal)
}

// dropMirror takes out of the inline rules those that only repeat a separate resource's. Providers read all of a
// firewall's rules into its state, and a plan leaves them there even if it destroys their resources.
func (h *holder) dropMirror() {
	inline := &h.shares[0].sides
	mirrored, remaining := setOf(inline[before].rules), setOf(inline[after].rules)
	isRewritten := h.own.change.Action == planfile.Update && !h.shares[0].isInDoubt()
	separate := map[*firewall.Rule]bool{}
	for _, s := range h.shares[1:] {
		// An update of the inline rules revokes the separate ones that they leave out.
		if isRewritten && !s.isEdited {
			s.drop(func(rule *firewall.Rule) bool { return mirrored[rule] && !remaining[rule] })
		}
		for _, rule := range s.sides[before].rules {
			separate[rule] = mirrored[rule]
		}
	}
	h.shares[0].drop(func(rule *firewall.Rule) bool { return separate[rule] })
	h.mirrored = remaining
}

// handOver lets a member stand for the inline rules before it exists, and for no rules at all after it.
func (h *holder) handOver(member *share) {
	inline := reading{isOpen: true}
	if own := h.shares[0]; own.part == h.own {
		inline = own.sides[before]
		if !own.isEdited || own.change.Action != planfile.Update {
			own.sides = [2]reading{{isMoot: own.sides[before].isMoot}, {isMoot: own.sides[after].isMoot}}
		}
	}
	for side, otherwise := range []reading{inline, {isOpen: true}} {
		if !slices.ContainsFunc(h.shares, func(s *share) bool { return s.row.takesOver && s.gives[side] }) {
			member.sides[side] = otherwise
		}
	}
}

// repeatsInline reports whether the configuration also has a rule inline that a separate resource gave.
func (h *holder) repeatsInline(rule *firewall.Rule) bool {
	if !h.mirrored[rule] {
		return false
	}
	_, block := h.links.configured(h.own.change)
	return slices.ContainsFunc(h.own.row.rules, func(l layout) bool {
		return l.covers(rule.Direction) && (block.Attr(l.in) != nil || len(block.Making(l.in)) > 0)
	})
}

func (s *share) drop(picks func(*firewall.Rule) bool) {
	for side := range s.sides {
		s.sides[side].rules = slices.DeleteFunc(slices.Clone(s.sides[side].rules), picks)
	}
}

func setOf(rules []*firewall.Rule) map[*firewall.Rule]bool {
	set := make(map[*firewall.Rule]bool, len(rules))
	for _, rule := range rules {
		set[rule] = true
	}
	return set
}

// namedPeer returns the peer for an id or a name. A group of the plan is named by its resource.
func (h *holder) namedPeer(text string) firewall.Peer {
	h.links.consulted++
	h.index()
	if group := h.byID[strings.ToLower(text)]; group != nil {
		return h.resourcePeer(group.own.change)
	}
	return firewall.Named(text)
}

func (h *holder) resourcePeer(change *planfile.ResourceChange) firewall.Peer {
	if h.byResource[change] == h {
		return itself
	}
	return firewall.Named(h.links.Name(change.Address))
}

// awaitedPeer returns the peer for an id that is not known yet, if the configuration says whose it is.
func (h *holder) awaitedPeer(change *planfile.ResourceChange, path string) (firewall.Peer, bool) {
	awaited, found := h.links.awaitedBy(change, path)
	if !found {
		// In a new firewall there is nothing to compare it with, and an object is never the internet.
		return firewall.Named("another new resource"), h.isNew && !h.links.isUnset(change, path)
	}
	// A replaced object keeps the name that the old rules have for it.
	old, _ := h.links.Sides(awaited.change)
	if name, _ := old.At(awaited.path); name.Text() != "" {
		return h.namedPeer(name.Text()), true
	}
	return h.resourcePeer(awaited.change), true
}

// dismissRenamed marks each new firewall that takes the place of a destroyed one with the same rules.
func dismissRenamed(holders []*holder) {
	gone := map[string]int{}
	for _, h := range holders {
		if h.isGone {
			gone[h.content(before)]++
		}
	}
	for _, h := range holders {
		if !h.isNew || len(gone) == 0 || slices.ContainsFunc(h.shares, (*share).isInDoubt) {
			continue
		}
		if content := h.content(after); gone[content] > 0 {
			gone[content]--
			h.isRenamed = true
		}
	}
}

// content is the same for sides with the same rules.
func (h *holder) content(side int) string {
	var texts []string
	for _, s := range h.shares {
		for _, rule := range s.sides[side].rules {
			texts = append(texts, rule.String())
		}
	}
	slices.Sort(texts)
	return strings.Join(slices.Compact(texts), "\n")
}
