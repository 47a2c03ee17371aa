package firewall

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"
)

// point is a place on the line of peers, or on that of services.
//
// What has only a name, such as a security group, lies inside one agreed address or port. A range that takes in
// everything thus takes in every name too, and no other rule is needed for them.
type point struct {
	addr   netip.Addr
	number int
	name   string
}

func (p point) compare(q point) int {
	switch {
	case p.addr != q.addr:
		return p.addr.Compare(q.addr)
	case p.number != q.number:
		return cmp.Compare(p.number, q.number)
	}
	return strings.Compare(p.name, q.name)
}

// span reaches from a point to just before another.
type span struct{ from, to point }

// The marks that follow a name at the two ends of its span.
const nameStart, nameEnd = "\x00", "\x01"

// named returns the span of a name inside a point. It holds the span of every longer path.
func (p point) named(path ...string) span {
	name := strings.Join(path, nameStart)
	return span{point{p.addr, p.number, name + nameStart}, point{p.addr, p.number, name + nameEnd}}
}

func (s span) contains(other span) bool {
	return s.from.compare(other.from) <= 0 && other.to.compare(s.to) <= 0
}

// merged sorts spans in place, and joins those that touch.
func merged(spans []span) []span {
	slices.SortFunc(spans, func(a, b span) int { return a.from.compare(b.from) })
	joined := spans[:0]
	for _, s := range spans {
		last := len(joined) - 1
		switch {
		case last < 0 || joined[last].to.compare(s.from) < 0:
			joined = append(joined, s)
		case joined[last].to.compare(s.to) < 0:
			joined[last].to = s.to
		}
	}
	return joined
}

// subtract returns what is in spans and not in holes. Both must be merged.
func subtract(spans, holes []span) (rest []span) {
	for _, s := range spans {
		for len(holes) > 0 && holes[0].to.compare(s.from) <= 0 {
			holes = holes[1:]
		}
		for _, hole := range holes {
			if s.to.compare(hole.from) <= 0 {
				break
			}
			if s.from.compare(hole.from) < 0 {
				rest = append(rest, span{s.from, hole.from})
			}
			s.from = hole.to
		}
		if s.from.compare(s.to) < 0 {
			rest = append(rest, s)
		}
	}
	return rest
}
