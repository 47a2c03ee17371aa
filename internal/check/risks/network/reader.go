package network

import (
	"slices"
	"strconv"
	"strings"

	"github.com/planinspect/planinspect/internal/check/risks/firewall"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/planfile/value"
)

// reading is what one side of one resource says.
type reading struct {
	rules  []*firewall.Rule
	doubts []doubt
	// isOpen is whether all that no rule matches is allowed.
	isOpen            bool
	isMoot, isPrivate bool
}

// doubt is a rule with parts that cannot be read.
type doubt struct {
	parts []block
	// services and rest are what could be read of it.
	services, rest string
}

// equal reports whether a rule that cannot be read is sure to stay the same.
func (d doubt) equal(other doubt) bool {
	return d.rest == other.rest && slices.EqualFunc(d.parts, other.parts, func(a, b block) bool {
		return a.IsKnown() && a.Equal(b.Value)
	})
}

// block is a part of a resource, with its dotted path.
type block struct {
	diff.Value
	path string
}

// reader reads the masked values of one side of a resource.
type reader struct {
	reading
	*part
	holder *holder
	top    block
	// unread are the parts of the current rule that are hidden, unknown or malformed.
	unread []block
}

// walk calls visit for each value at a path that is not empty, in every element of the sequences on the way.
// It stops short at what is hidden or unknown.
func walk(b block, path string, visit func(block)) {
	switch {
	case b.IsEmpty() && (path != "" || !b.Kind().IsMapping()):
	case b.IsHidden() || b.Kind() == value.Unknown:
		visit(b)
	case b.Kind().IsSequence():
		for _, element := range b.Members() {
			walk(block{element, b.path}, path, visit)
		}
	case path == "":
		visit(b)
	default:
		name, rest, _ := strings.Cut(path, ".")
		if member := b.Get(name); !member.IsEmpty() {
			walk(block{member, join(b.path, name)}, rest, visit)
		}
	}
}

func (b block) isClear() bool { return b.Kind() != value.Unknown && !b.IsHidden() }

// doubt puts the current rule in doubt for a value that is not clear, unless that is only left to the provider.
func (r *reader) doubt(b block) {
	if b.Kind() != value.Unknown || !r.holder.links.isUnset(r.change, b.path) {
		r.unread = append(r.unread, b)
	}
}

// blocks returns the readable values at a path.
func (r *reader) blocks(b block, path string) (found []block) {
	walk(b, path, func(b block) {
		if b.isClear() {
			found = append(found, b)
		} else {
			r.doubt(b)
		}
	})
	return found
}

// texts returns the readable primitives at some paths. An empty path has none.
func (r *reader) texts(b block, paths ...string) (texts []string) {
	for _, path := range paths {
		if path == "" {
			continue
		}
		for _, found := range r.blocks(b, path) {
			texts = append(texts, found.Text())
		}
	}
	return texts
}

func (r *reader) text(b block, path string) string {
	if texts := r.texts(b, path); len(texts) > 0 {
		return texts[0]
	}
	return ""
}

func (r *reader) number(b block, path string, otherwise int) int {
	text := r.text(b, path)
	if text == "" {
		return otherwise
	}
	number, err := strconv.Atoi(text)
	if err != nil {
		r.malformed(b, path)
	}
	return number
}

func (r *reader) malformed(b block, path string) {
	r.unread = append(r.unread, block{b.Value, join(b.path, path)})
}

func (r *reader) holds(c *condition) (holds bool) {
	if c != nil {
		walk(r.top, c.path, func(b block) { holds = holds || b.isClear() && c.test(b.Value) })
	}
	return holds
}

// settle ends the current rule. If it is in doubt, known has what could be read of it.
func (r *reader) settle(known doubt) {
	if r.unread != nil {
		known.parts, r.unread = r.unread, nil
		r.doubts = append(r.doubts, known)
	}
}

// add records a rule for each peer.
func (r *reader) add(rule firewall.Rule, peers ...firewall.Peer) {
	for _, rule.Peer = range peers {
		r.rules = append(r.rules, r.holder.intern(rule))
	}
}
