package report

import (
	"strconv"
	"strings"

	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/planfile/value"
)

// shape is how a part is drawn.
type shape uint8

// All but a leaf, a line and a remark have children.
const (
	leafShape shape = iota
	lineShape
	// remarkShape stands for what is left out, or says what the values cannot.
	remarkShape
	objectShape
	listShape
	blockShape
	documentShape
	textShape
)

var shapes = [...]shape{
	diff.Leaf: leafShape, diff.Mapping: objectShape, diff.Sequence: listShape, diff.Document: documentShape,
	diff.Text: textShape,
}

// part is a node of the difference that is left after folding.
type part struct {
	// name is that of an attribute or a key, as label spells it. An element of a list has none.
	name, label string
	// old and now are the values to write, where they exist. Beside children, they stand before and after them.
	old, now diff.Value
	children []part
	// encoder is the function that a document is drawn in.
	encoder string
	// note names a difference that the eye would miss. It is the text of a remark.
	note string
	// waitsFor says what a configured value is unknown for.
	waitsFor string
	// empties counts the differences of null against empty here, if there are no others.
	empties int

	op    diff.Op
	shape shape
	// noise says why the difference may be folded.
	noise  diff.Noise
	forces bool
	// varies is whether other instances with the same edit have something else here.
	varies bool
	// spellOut is whether letters outside ASCII are escaped, and mayQuote whether a line is if that shows more.
	spellOut, mayQuote bool
	// identifies is whether the part is in view because it says which object this is.
	identifies bool
}

var null = diff.Masked(value.Value{})

func remark(text string) part { return part{shape: remarkShape, note: text} }

func appendFold(parts []part, count int, noun string) []part {
	if count == 0 {
		return parts
	}
	return append(parts, remark(diff.Count(count, "unchanged "+noun)+" hidden"))
}

func labelOf(step value.Step) string {
	switch step.Kind {
	case value.Key:
		return strconv.Quote(step.Name)
	case value.Index:
		return ""
	}
	return value.QuoteName(step.Name)
}

func (p *part) becomesUnknown() bool { return p.now.Kind() == value.Unknown }

func (p *part) hasForcing() bool {
	for i := range p.children {
		if p.children[i].hasForcing() {
			return true
		}
	}
	return p.forces
}

// sides spells the part's own values. Two that read alike are written once.
func (p *part) sides() (old, now string) {
	old, now = p.spell(p.old), p.spell(p.now)
	if p.shape == leafShape && p.op == diff.Edited && old == now {
		return "", now
	}
	return old, now
}

func (p *part) spell(v diff.Value) string {
	switch {
	case !v.Exists():
		return ""
	case p.spellOut && isText(v):
		return strconv.QuoteToASCII(v.Text())
	}
	return v.String()
}

// lineText returns a line of a text, in quotes if the eye could miss what is in it.
func (p *part) lineText() string {
	text := p.now.Text()
	if !p.mayQuote {
		return text
	}
	quoted := p.spell(p.now)
	endsInSpace := strings.TrimRight(text, " \t\r") != text
	if endsInSpace || strings.Contains(quoted, `\u`) && !strings.Contains(text, `\u`) {
		return quoted
	}
	return text
}

// isText reports whether a value is a string that is shown, and is not empty.
func isText(v diff.Value) bool { return v.Kind() == value.String && v.Text() != "" }
