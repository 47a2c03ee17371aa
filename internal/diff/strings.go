package diff

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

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

// isStructured reports whether a value is a string that may be drawn on several lines.
func isStructured(v value.Value) bool {
	text := v.Reveal()
	return v.Kind() == value.String && !v.IsSensitive() && text != "" && (text[0] == '{' || text[0] == '[' || strings.Contains(text, "\n"))
}

// quote returns a string in quotes, with everything escaped that does not print as itself.
func quote(text string) string {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			return strconv.Quote(text)
		}
	}
	return `"` + text + `"`
}

func (c *comparer) wholeString(op Op, name, text string) Node {
	node := Node{Name: name, Op: op}
	if document, ok := parseJSON(text); ok {
		node.Form, node.Children = JSON, []Node{c.whole(op, "", c.mask.Value(document), place{})}
		return node
	}
	switch {
	case hasLines(text):
		node.Form = Text
		for line := range strings.SplitSeq(strings.TrimSuffix(text, "\n"), "\n") {
			node.Children = append(node.Children, Node{Op: op, Form: Line, New: line})
		}
	case op == Removed:
		node.Old = quote(text)
	default:
		node.New = quote(text)
	}
	return node
}

func (c *comparer) strings(name, before, after string) Node {
	node := Node{Name: name, Op: Edited}
	oldDocument, oldOK := parseJSON(before)
	if newDocument, newOK := parseJSON(after); oldOK && newOK && !oldDocument.Equal(newDocument) {
		node.Form, node.Children = JSON, c.pair(nil, "", c.mask.Value(oldDocument), c.mask.Value(newDocument), place{})
		return node
	}
	unseen := unseenInText(before, after)
	c.visible, node.Note = c.visible || unseen == 0, unseen.String()
	show := quote
	if unseen&(LookAlike|HiddenCharacters) != 0 {
		show = strconv.QuoteToASCII
	}
	if !hasLines(before) && !hasLines(after) {
		node.Old, node.New = show(before), show(after)
		return node
	}
	if strings.HasSuffix(before, "\n") == strings.HasSuffix(after, "\n") || unseen == 0 {
		before, after = strings.TrimSuffix(before, "\n"), strings.TrimSuffix(after, "\n")
	}
	node.Form, node.Children = Text, c.lines(before, after, show)
	return node
}

// lines compares two texts line by line. A changed line is quoted with show if the eye could miss what is in it.
func (c *comparer) lines(before, after string, show func(string) string) []Node {
	const context = 3
	old, now := strings.Split(before, "\n"), strings.Split(after, "\n")
	changed := func(op Op, line string) Node {
		if quoted := show(line); strings.TrimRight(line, " \t\r") != line || strings.Contains(quoted, `\u`) && !strings.Contains(line, `\u`) {
			line = quoted
		}
		return Node{Op: op, Form: Line, New: line}
	}
	steps := script(align(old, now), len(old), len(now))
	return foldSteps(steps, func(s match) bool { return s.old >= 0 && s.now >= 0 }, c.context(context), "line", func(nodes []Node, s match) []Node {
		switch {
		case s.now < 0:
			return append(nodes, changed(Removed, old[s.old]))
		case s.old < 0:
			return append(nodes, changed(Added, now[s.now]))
		}
		return append(nodes, Node{Form: Line, New: now[s.now]})
	})
}

// Lines compares two texts line by line. An empty text has no lines.
func Lines(before, after string) []Node {
	return slices.DeleteFunc((&comparer{}).lines(before, after, quote), func(n Node) bool { return n.New == "" && (before == "" || after == "") })
}

// Shortened cuts a text to most characters, and says so with dots.
func Shortened(text string, most int) string {
	if utf8.RuneCountInString(text) > most {
		return fmt.Sprintf("%.*s...", most, text)
	}
	return text
}
