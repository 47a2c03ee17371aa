package diff

import (
	"strings"

	"github.com/planinspect/planinspect/planfile/value"
)

// maxJSONDepth is how deep JSON inside a string is taken apart. Deeper JSON is shown as text.
const maxJSONDepth = 64

// parseJSON reads a string that holds a JSON object or array.
func parseJSON(text string) (value.Value, bool) {
	if trimmed := strings.TrimLeft(text, " \t\r\n"); trimmed == "" || trimmed[0] != '{' && trimmed[0] != '[' {
		return value.Value{}, false
	}
	document, err := value.FromJSON(text, nil, maxJSONDepth)
	return document, err == nil && document.Len() > 0
}

func hasLines(text string) bool { return strings.Contains(strings.TrimRight(text, "\r\n"), "\n") }

// mayHaveParts is a cheap test for a string that holds a document or several lines.
func mayHaveParts(v *value.Value) bool { return v.Kind() == value.String && mayOpen(v.Reveal()) }

func mayOpen(text string) bool {
	return text != "" && (text[0] == '{' || text[0] == '[' || strings.Contains(text, "\n"))
}

// inside returns the place of what a string holds, which no schema and no path describes.
func (p place) inside() place { return place{mask: p.mask} }

func (p place) openString(op Op, text string) (Form, []Node) {
	if !mayOpen(text) {
		return Leaf, nil
	}
	if document, isJSON := parseJSON(text); isJSON {
		return JSON, []Node{p.inside().only(op, new(p.mask.Value(document)))}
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

func (p place) compareStrings(n *Node) {
	before, after := n.old.Reveal(), n.now.Reveal()
	oldDocument, wasJSON := parseJSON(before)
	newDocument, isJSON := parseJSON(after)
	if wasJSON && isJSON && !oldDocument.Equal(newDocument) {
		n.setParts(JSON, p.inside().appendPair(nil, new(p.mask.Value(oldDocument)), new(p.mask.Value(newDocument))))
		n.Invisible = invisibleInAll(n.parts)
		return
	}
	n.Invisible = unseenInText(before, after)
	if !hasLines(before) && !hasLines(after) {
		return
	}
	if strings.HasSuffix(before, "\n") == strings.HasSuffix(after, "\n") || n.Invisible == 0 {
		before, after = strings.TrimSuffix(before, "\n"), strings.TrimSuffix(after, "\n")
	}
	n.setParts(Text, CompareLines(strings.Split(before, "\n"), strings.Split(after, "\n")))
}

// CompareLines returns a node for each line of two texts that hold no secret.
func CompareLines(old, now []string) (nodes []Node) {
	for _, step := range script(align(old, now), len(old), len(now)) {
		switch {
		case step.now < 0:
			nodes = append(nodes, lineNode(Removed, old[step.old]))
		case step.old < 0:
			nodes = append(nodes, lineNode(Added, now[step.now]))
		default:
			nodes = append(nodes, lineNode(Same, now[step.now]))
		}
	}
	return nodes
}

func lineNode(op Op, line string) Node {
	n := place{}.only(op, new(value.NewString(line)))
	n.setParts(Leaf, nil)
	return n
}
