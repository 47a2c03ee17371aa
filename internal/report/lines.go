package report

import (
	"strings"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/diff"
)

// line is one line of a difference. Its text is not yet escaped.
type line struct {
	depth  int
	symbol string // "+", "-", "~", "-/+" and so on, or ""
	text   string
	// comment is what follows a #. Where it tells of a replacement, alarm is set.
	comment string
	alarm   bool
	// isMinor marks an attribute that is noise, or stays the same and does not say which object this is.
	isMinor bool
}

// appendTo appends the line in Terraform's layout, without a line end.
func (l line) appendTo(dst []byte, colors palette) []byte {
	if l.symbol == "" && l.text == "" && l.comment == "" {
		return dst
	}
	dst = append(appendSpaces(dst, max(0, 4*l.depth+3-len(l.symbol))), colors.symbol(l.symbol)...)
	dst = append(dst, ' ')
	if l.symbol == "" { // only here can the text be the first thing on its line
		dst = append(dst, diag.Escape(l.text)...)
	} else {
		dst = append(dst, diag.EscapeInline(l.text)...)
	}
	if l.comment == "" {
		return dst
	}
	if l.text != "" {
		dst = append(dst, ' ')
	}
	color := faint
	if l.alarm {
		color = red
	}
	return append(dst, colors.paint(color, "# "+diag.EscapeInline(l.comment))...)
}

func appendSpaces(dst []byte, count int) []byte {
	const spaces = "                                "
	for ; count > len(spaces); count -= len(spaces) {
		dst = append(dst, spaces...)
	}
	return append(dst, spaces[:count]...)
}

var opSymbols = [...]string{diff.Added: "+", diff.Removed: "-", diff.Edited: "~"}

// maxNameWidth keeps one long key from pushing all values off the screen.
const maxNameWidth = 60

func arrow(wanted bool) string {
	if wanted {
		return " -> "
	}
	return ""
}

// eachLine calls emit for every line of the members of one container.
func eachLine(parts []part, depth int, isList bool, emit func(line)) {
	width := 0
	for i := range parts {
		if parts[i].shape != blockShape && len(parts[i].label) <= maxNameWidth {
			width = max(width, len(parts[i].label))
		}
	}
	comma := ""
	if isList {
		comma = ","
	}
	for i := range parts {
		p := &parts[i]
		if p.shape == blockShape && i > 0 && (parts[i-1].shape != blockShape || parts[i-1].name != p.name) {
			emit(line{})
		}
		p.lines(depth, width, comma, emit)
	}
}

var brackets = [...]struct{ open, close string }{
	objectShape: {"{", "}"}, listShape: {"[", "]"}, blockShape: {" {", "}"},
	documentShape: {"(", ")"}, textShape: {"<<-EOT", "EOT"},
}

func (p *part) lines(depth, width int, comma string, emit func(line)) {
	first := line{depth: depth, symbol: opSymbols[p.op], comment: p.comment(), alarm: p.forces}
	var padding, equals string
	if p.label != "" && p.shape != blockShape {
		padding, equals = strings.Repeat(" ", max(0, width-len(p.label))), " = "
	}
	switch p.shape {
	case remarkShape:
		emit(line{depth: depth, comment: "(" + p.note + ")"})
	case lineShape:
		first.text = p.lineText()
		emit(first)
	case leafShape:
		old, now := p.sides()
		first.text = p.label + padding + equals + old + arrow(old != "" && now != "") + now + comma
		first.isMinor = p.label != "" && (p.op == diff.Same && !p.identifies || p.noise != 0)
		emit(first)
	default:
		old, now := p.sides()
		first.text = p.label + padding + equals + old + arrow(old != "") + p.encoder + brackets[p.shape].open
		emit(first)
		eachLine(p.children, depth+1, p.shape == listShape, emit)
		emit(line{depth: depth, text: brackets[p.shape].close + arrow(now != "") + now + comma})
	}
}

const variesNote = "varies"

func (p *part) comment() string {
	comment := p.note
	if p.forces {
		comment = joinRemarks("forces replacement", comment)
	}
	if p.waitsFor != "" {
		comment = joinRemarks(comment, p.waitsFor)
	}
	if p.varies {
		comment = joinRemarks(comment, variesNote)
	}
	return comment
}

// lines calls emit for the resource's block.
func (c *change) lines(emit func(line)) {
	emit(line{symbol: c.Verb.Symbol(c.Action), text: c.Keyword + ` "` + c.Type + `" "` + c.Name + `" {`})
	eachLine(c.body, 1, false, emit)
	emit(line{text: "}"})
}
