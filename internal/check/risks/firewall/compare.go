package firewall

import (
	"errors"
	"slices"
)

// Opening is traffic that one firewall drops and another allows.
type Opening struct {
	// Cause is an allow that only the second firewall has, or a deny that only the first has.
	Cause    *Rule
	Services Services
	// Peer and Targets are as the rules have them, so some of their addresses may have been allowed before.
	Peer    Peer
	Targets []Peer
	// IsPublic is whether so many public addresses gain access that they are anyone's.
	IsPublic bool
	// Replaced are the first few peers for which only the first firewall has an allow of these services.
	Replaced []Peer
}

// ErrTooComplex means that the rules overlap in too many ways to compare in linear time.
var ErrTooComplex = errors.New("the rules overlap in too many ways")

const (
	stepsPerRule = 1000
	mostReplaced = 8
)

// Opened returns what now allows and old does not. A rule that both have should be one pointer: it is then
// never a cause, and the traffic that only such rules match costs nothing.
func Opened(old, now []*Rule) ([]*Opening, error) {
	c := comparison{budget: stepsPerRule * (len(old) + len(now)), index: map[openingKey]*Opening{}}
	sides := make(map[*Rule]side, len(now))
	for _, rule := range old {
		sides[rule] |= inOld
	}
	for _, rule := range now {
		sides[rule] |= inNew
	}
	var byDirection [2][]piece
	for _, rule := range slices.Concat(old, now) {
		if sides[rule] == 0 {
			continue
		}
		whole := piece{rule: rule, side: sides[rule]}
		byDirection[rule.Direction] = whole.appendOver(byDirection[rule.Direction], rule.Services.spans)
		delete(sides, rule)
	}
	for _, pieces := range byDirection {
		c.sweep(pieces, c.compareServices)
	}
	if c.budget < 0 {
		return nil, ErrTooComplex
	}
	for _, opening := range c.openings {
		opening.Services.spans = merged(opening.Services.spans)
	}
	return c.openings, nil
}

type side uint8

const (
	inOld side = 1 << iota
	inNew
)

// piece is a rule's extent on the line that is being swept: that of services, then of targets, then of peers.
type piece struct {
	*span
	rule *Rule
	side side
	// target is the one that the piece was cut from, and targetSpan its extent.
	target     *Peer
	targetSpan *span
}

func (p piece) appendOver(pieces []piece, spans []span) []piece {
	for i := range spans {
		p.span = &spans[i]
		pieces = append(pieces, p)
	}
	return pieces
}

// opens reports whether the piece is of an allow that is added, or of a deny that is removed.
func (p piece) opens() bool {
	return p.side == inNew && !p.rule.Denies || p.side == inOld && p.rule.Denies
}

type comparison struct {
	budget   int
	openings []*Opening
	index    map[openingKey]*Opening
}

type openingKey struct {
	cause    *Rule
	peer     string
	isPublic bool
}

// sweep cuts a line at the ends of all pieces, and visits each part where something may open.
func (c *comparison) sweep(pieces []piece, visit func(part span, matching []piece)) {
	c.budget -= len(pieces)
	slices.SortStableFunc(pieces, func(a, b piece) int { return a.from.compare(b.from) })
	var matching []piece
	var at point
	for len(pieces)+len(matching) > 0 && c.budget >= 0 {
		if len(matching) == 0 {
			at = pieces[0].from
		}
		for len(pieces) > 0 && pieces[0].from == at {
			matching = append(matching, pieces[0])
			pieces = pieces[1:]
		}
		end := slices.MinFunc(matching, func(a, b piece) int { return a.to.compare(b.to) }).to
		if len(pieces) > 0 && pieces[0].from.compare(end) < 0 {
			end = pieces[0].from
		}
		c.budget -= len(matching)
		if slices.ContainsFunc(matching, piece.opens) {
			visit(span{at, end}, matching)
		}
		at = end
		matching = slices.DeleteFunc(matching, func(p piece) bool { return p.to == end })
	}
}

// everyTarget needs only one span, since a rule without targets cannot tell IPv4 from IPv6.
var everyTarget = []Peer{{spans: []span{{Anywhere.spans[0].from, Anywhere.spans[1].to}}}}

func (c *comparison) compareServices(services span, matching []piece) {
	pieces := make([]piece, 0, len(matching))
	for _, p := range matching {
		targets := p.rule.Targets
		if len(targets) == 0 {
			targets = everyTarget
		}
		for i := range targets {
			p.target = &targets[i]
			pieces = p.appendOver(pieces, p.target.spans)
		}
	}
	c.sweep(pieces, func(_ span, matching []piece) { c.comparePeers(services, matching) })
}

// gain is what one cause opens to one peer, within one part of the services and of the targets.
type gain struct {
	cause, peerOf *Rule
	target        *Peer
}

func (c *comparison) comparePeers(services span, matching []piece) {
	var replaced []Peer
	pieces := make([]piece, 0, len(matching))
	for _, p := range matching {
		p.targetSpan = p.span
		pieces = p.appendOver(pieces, p.rule.Peer.spans)
		if p.side == inOld && !p.rule.Denies && len(replaced) < mostReplaced {
			replaced = append(replaced, p.rule.Peer)
		}
	}
	var gains []gain
	sizes := map[gain]float64{}
	var total, largest float64
	c.sweep(pieces, func(peers span, matching []piece) {
		found := gainsOf(matching)
		if len(found) == 0 {
			return
		}
		size := publicSize(peers)
		total += size
		for _, g := range found {
			if _, seen := sizes[g]; !seen {
				gains = append(gains, g)
			}
			sizes[g] += size
			largest = max(largest, sizes[g])
		}
	})
	addsUp := total > 1 && largest <= 1
	for _, g := range gains {
		c.record(g, services, sizes[g] > 1 || addsUp && sizes[g] > 0, replaced)
	}
}

// gainsOf decides the packets that exactly these pieces match. It names every cause, not only the first.
func gainsOf(matching []piece) (gains []gain) {
	before, after := deciding(matching, inOld), deciding(matching, inNew)
	if after.rule == nil || after.rule.Denies || before.rule != nil && !before.rule.Denies {
		return nil
	}
	// A deny that goes is a cause if it held an allow back. A new allow is then one only if it would have got past.
	isOldAllow := func(p piece) bool { return p.side&inOld != 0 && !p.rule.Denies }
	var firstDeny *Rule
	if before.side == inOld && slices.ContainsFunc(matching, isOldAllow) {
		firstDeny = before.rule
		gains = append(gains, lifted(before, after))
	}
	for _, p := range matching {
		if p.side&inNew != 0 && p.rule.Denies && p.rule.precedes(firstDeny) {
			firstDeny = p.rule
		}
	}
	for _, p := range matching {
		if p.side == inNew && !p.rule.Denies && p.rule.precedes(firstDeny) {
			gains = append(gains, gain{p.rule, p.rule, p.target})
		}
	}
	return gains
}

// lifted is the gain from a deny that goes. The narrower of it and the allow says what opens.
func lifted(deny, allow piece) gain {
	g := gain{deny.rule, deny.rule, deny.target}
	if !allow.contains(*deny.span) {
		g.peerOf = allow.rule
	}
	if !allow.targetSpan.contains(*deny.targetSpan) {
		g.target = allow.target
	}
	return g
}

func deciding(matching []piece, s side) (first piece) {
	for _, p := range matching {
		if p.side&s != 0 && p.rule.precedes(first.rule) {
			first = p
		}
	}
	return first
}

func (c *comparison) record(g gain, services span, isPublic bool, replaced []Peer) {
	key := openingKey{g.cause, g.peerOf.Peer.text, isPublic}
	opening := c.index[key]
	if opening == nil {
		opening = &Opening{Cause: g.cause, Peer: g.peerOf.Peer, IsPublic: isPublic}
		c.index[key] = opening
		c.openings = append(c.openings, opening)
	}
	opening.Services.spans = append(opening.Services.spans, services)
	if g.target != &everyTarget[0] {
		c.budget -= len(opening.Targets)
		opening.Targets = appendNew(opening.Targets, *g.target)
	}
	for _, peer := range replaced {
		if len(opening.Replaced) < mostReplaced && peer.text != opening.Peer.text {
			opening.Replaced = appendNew(opening.Replaced, peer)
		}
	}
}

func appendNew(peers []Peer, peer Peer) []Peer {
	if slices.ContainsFunc(peers, func(other Peer) bool { return other.text == peer.text }) {
		return peers
	}
	return append(peers, peer)
}
