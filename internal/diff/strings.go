package diff

import (
	"slices"
	"strings"

	"github.com/planinspect/planinspect/internal/document"
	"github.com/planinspect/planinspect/internal/secrets"
	"github.com/planinspect/planinspect/internal/slab"
	"github.com/planinspect/planinspect/planfile/value"
)

// lens is how values are looked at.
type lens struct {
	mask *secrets.Mask
	// showsKeys is whether a hidden value is taken apart as far as its keys.
	showsKeys bool
	// isPolicy is set within a policy whose single strings were made sets.
	isPolicy bool
	// layers counts the documents around a value. Each can be much larger than the string that holds it.
	layers int
	// nodes, if set, holds the parts of mappings.
	nodes *slab.Slab[Node]
}

const maxLayers, gzipLayers = 8, 3

// inside returns the place of what a string holds, which no schema and no path describes.
func (p place) inside(encoding document.Encoding) place {
	inner := *p.lens
	inner.isPolicy = false
	inner.layers++
	if encoding == document.Gzip {
		inner.layers += gzipLayers - 1
	}
	return place{lens: &inner}
}

// masked searches what was decoded once more, now that its keys and escapes have been read.
func (p place) masked(decoded value.Value) *value.Value { return new(p.mask.Value(decoded)) }

func hasLines(text string) bool { return strings.Contains(strings.TrimRight(text, "\r\n"), "\n") }

// decode returns the text within base64, or else the text itself as Plain.
func (p place) decode(text string) (string, document.Encoding) {
	if p.layers >= maxLayers {
		return text, document.Plain
	}
	decoded, encoding, err := document.Decode(secrets.Encoded(text))
	if err != nil {
		return text, document.Plain
	}
	return decoded, encoding
}

// isWorthDecoding tells a script or a document from a short word or a certificate, which read no better decoded.
func isWorthDecoding(decoded string) bool {
	isDocument := hasLines(decoded) || strings.HasPrefix(decoded, "{")
	return isDocument && !strings.HasPrefix(decoded, "-----BEGIN") || secrets.HasCut(decoded)
}

// openString takes apart a string that is not compared. YAML stays lines, which keep its order and its comments.
func (p place) openString(op Op, text string) (Form, []Node) {
	if decoded, encoding := p.decode(text); encoding != document.Plain && isWorthDecoding(decoded) {
		return Document, within(encoding, encoding, p.inside(encoding).only(op, new(value.NewString(decoded))))
	}
	if parsed, isJSON := document.ParseJSON(text); isJSON && p.layers < maxLayers {
		return Document, within(document.JSON, document.JSON, p.inside(document.JSON).only(op, p.masked(parsed.Value)))
	}
	if !hasLines(text) {
		return Leaf, nil
	}
	var lines []Node
	for line := range strings.SplitSeq(strings.TrimSuffix(text, "\n"), "\n") {
		lines = append(lines, lineNode(op, line))
	}
	return Text, lines
}

// within notes on the parts of a Document how the old and the new string hold them.
func within(was, is document.Encoding, parts ...Node) []Node {
	for i := range parts {
		parts[i].encodings = [2]document.Encoding{was, is}
	}
	return parts
}

func (p place) compareStrings(n *Node) {
	before, after := n.old.Reveal(), n.now.Reveal()
	if p.compareEncoded(n, before, after) || p.compareDocuments(n, before, after) {
		return
	}
	n.Invisible |= unseenInText(before, after)
	if strings.HasSuffix(before, "\n") == strings.HasSuffix(after, "\n") || n.Invisible == 0 {
		before, after = strings.TrimSuffix(before, "\n"), strings.TrimSuffix(after, "\n")
	}
	if hasLines(n.old.Reveal()) || hasLines(n.now.Reveal()) {
		n.compareTexts(strings.Split(before, "\n"), strings.Split(after, "\n"))
	} else if excerpts := excerptsOf(before, after); excerpts != nil {
		n.setParts(Text, excerpts)
		n.IsExcerpt = true
	}
}

func (p place) compareEncoded(n *Node, before, after string) (isEncoded bool) {
	old, was := p.decode(before)
	now, is := p.decode(after)
	switch {
	case was == document.Plain && is == document.Plain:
		return false
	case was == document.Plain && !hasLines(old), is == document.Plain && !hasLines(now):
		return false
	}
	parts := p.inside(max(was, is)).appendPair(nil, new(value.NewString(old)), new(value.NewString(now)))
	n.setParts(Document, within(was, is, parts...))
	switch {
	case was != is: // whatever reads it gets other bytes
	case old == now:
		n.Invisible = Packing
	default:
		n.Invisible = invisibleInAll(parts)
	}
	return true
}

// compareDocuments compares two strings by their values, if both are documents and those show what differs.
// Where only the layout does, it says so and leaves the strings to be shown as they are.
func (p place) compareDocuments(n *Node, before, after string) (isCompared bool) {
	if p.layers >= maxLayers {
		return false
	}
	old, wasDocument := parseWhole(before)
	if !wasDocument {
		return false
	}
	now, isDocument := parseWhole(after)
	if !isDocument || !old.ComparesWith(now) {
		return false
	}
	if old.Value.Equal(now.Value) {
		if unseenInText(before, after) == 0 && old.Encoding == now.Encoding {
			n.Invisible = YAMLLayout
		}
		return false
	}
	oldPolicy, wasPolicy := document.AsPolicy(old.Value)
	newPolicy, isPolicy := document.AsPolicy(now.Value)
	var parts []Node
	if wasPolicy && isPolicy {
		inner := p.inside(now.Encoding)
		inner.isPolicy = true
		parts = inner.appendPair(nil, p.masked(oldPolicy), p.masked(newPolicy))
	}
	isSamePolicy := parts != nil && !slices.ContainsFunc(parts, func(part Node) bool { return part.hasEdits() })
	if parts == nil || isSamePolicy {
		parts = p.inside(now.Encoding).appendPair(nil, p.masked(old.Value), p.masked(now.Value))
	}
	n.setParts(Document, within(old.Encoding, now.Encoding, parts...))
	n.Invisible = invisibleInAll(parts)
	if isSamePolicy && n.Invisible == 0 {
		n.Invisible = PolicyLayout
	}
	return true
}

// withoutSetsOfOne lets one action or resource of a policy read as a string, unless the other side has several.
func (p place) withoutSetsOfOne(old, now *value.Value) (*value.Value, *value.Value) {
	isOne := func(v *value.Value) bool {
		return v == nil || v.Kind() == value.Set && v.Len() == 1 && v.Members()[0].Value.Len() == 0
	}
	if p.lens == nil || !p.isPolicy || !isOne(old) || !isOne(now) {
		return old, now
	}
	element := func(set *value.Value) *value.Value {
		if set == nil {
			return nil
		}
		return &set.Members()[0].Value
	}
	return element(old), element(now)
}

// hasEdits looks past the sets whose elements only stand in another order.
func (n *Node) hasEdits() bool {
	if n.Op == Edited && n.Side == BothSides && (n.form == Mapping || n.form == Sequence) {
		return anyPart(n.parts, (*Node).hasEdits)
	}
	return n.Op != Same
}

// parseWhole takes a text for YAML only if it has several lines, since many a sentence has a colon.
func parseWhole(text string) (document.Document, bool) {
	if hasLines(text) {
		return document.Parse(text)
	}
	return document.ParseJSON(text)
}

// compareKeys compares two hidden values by their keys, and keeps every value hidden.
func (p place) compareKeys(n *Node) {
	old, was := p.keysOf(*n.old)
	now, is := p.keysOf(*n.now)
	if !old.Kind().IsMapping() && !old.Kind().IsSequence() || !alike(old, now) || old.Equal(now) {
		return
	}
	opened := p.inside(is).appendPair(nil, &old, &now)
	if is == document.Plain {
		n.setParts(opened[0].form, opened[0].parts)
	} else {
		n.setParts(Document, within(was, is, opened...))
	}
}

// keysOf returns the mapping or sequence that a hidden value is or holds, with the mark moved to its members.
func (p place) keysOf(hidden value.Value) (value.Value, document.Encoding) {
	encoding := document.Plain
	text, _ := p.decode(hidden.Reveal())
	if parsed, isDocument := parseWhole(text); isDocument && p.layers < maxLayers {
		hidden, encoding = parsed.Value, parsed.Encoding
	}
	return p.mask.Keys(hidden), encoding
}
