// Package report draws the tree of package diff, one file for each format. Text from a plan stays text in all of them.
package report

import (
	"strings"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/planfile"
)

// line is one line of a difference. Its text is not yet escaped.
type line struct {
	depth  int
	symbol string // "+", "-", "~", "-/+" and so on, or ""
	text   string
	// comment is what follows a #. Where it tells of a replacement, alarm is set.
	comment string
	alarm   bool
}

// appendTo appends the line in Terraform's layout, without a line end.
func (l line) appendTo(dst []byte, colors palette) []byte {
	if l.symbol == "" && l.text == "" && l.comment == "" {
		return dst
	}
	dst = append(appendBlanks(dst, max(0, 4*l.depth+3-len(l.symbol))), colors.symbol(l.symbol)...)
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

func appendBlanks(dst []byte, count int) []byte {
	const blanks = "                                "
	for ; count > len(blanks); count -= len(blanks) {
		dst = append(dst, blanks...)
	}
	return append(dst, blanks[:count]...)
}

var opSymbols = [...]string{diff.Added: "+", diff.Removed: "-", diff.Edited: "~"}

// maxNameWidth keeps one long key from pushing all values off the screen.
const maxNameWidth = 60

// eachLine calls emit for every line of the members of one container.
func eachLine(nodes []diff.Node, depth int, isList bool, emit func(line)) {
	width := 0
	for i := range nodes {
		if nodes[i].Form != diff.Block && len(nodes[i].Name) <= maxNameWidth {
			width = max(width, len(nodes[i].Name))
		}
	}
	for i := range nodes {
		node := &nodes[i]
		if node.Form == diff.Block && i > 0 && (nodes[i-1].Form != diff.Block || nodes[i-1].Name != node.Name) {
			emit(line{})
		}
		nodeLines(node, depth, width, isList, emit)
	}
}

func nodeLines(node *diff.Node, depth, width int, isList bool, emit func(line)) {
	first := line{depth: depth, symbol: opSymbols[node.Op], comment: node.Note, alarm: node.Forces}
	if node.Forces {
		first.comment = strings.TrimSuffix("forces replacement; "+node.Note, "; ")
	}
	var name, padding, equals, comma string
	if node.Name != "" {
		name, padding, equals = node.Name, strings.Repeat(" ", max(0, width-len(node.Name))), " = "
	}
	if isList {
		comma = ","
	}
	switch node.Form {
	case diff.Fold:
		emit(line{depth: depth, comment: "(" + node.New + ")"})
	case diff.Line:
		first.text = node.New
		emit(first)
	case diff.Leaf:
		first.text = name + padding + equals + node.Old + arrow(node.Old != "" && node.New != "") + node.New + comma
		emit(first)
	default:
		brackets := [...][2]string{
			diff.Object: {"{", "}"}, diff.List: {"[", "]"}, diff.Block: {" {", "}"}, diff.JSON: {"jsonencode(", ")"}, diff.Text: {"<<-EOT", "EOT"},
		}[node.Form]
		if node.Form == diff.Block {
			padding, equals = "", ""
		}
		first.text = name + padding + equals + node.Old + arrow(node.Old != "") + brackets[0]
		emit(first)
		eachLine(node.Children, depth+1, node.Form == diff.List, emit)
		emit(line{depth: depth, text: brackets[1] + arrow(node.New != "") + node.New + comma})
	}
}

func arrow(wanted bool) string {
	if wanted {
		return " -> "
	}
	return ""
}

// resourceLines calls emit for a resource's block.
func resourceLines(r *diff.Resource, emit func(line)) {
	emit(line{symbol: symbolOf(r), text: r.Keyword + ` "` + r.Type + `" "` + r.Name + `" {`})
	eachLine(r.Body, 1, false, emit)
	emit(line{text: "}"})
}

func symbolOf(r *diff.Resource) string {
	switch r.Action {
	case planfile.DeleteThenCreate:
		return "-/+"
	case planfile.CreateThenDelete:
		return "+/-"
	case planfile.ForgetThenCreate:
		return "./+"
	case planfile.CreateThenForget:
		return "+/."
	}
	return [diff.VerbCount]string{diff.Unrecognised: "?", diff.Delete: "-", diff.Forget: ".", diff.Update: "~", diff.Create: "+", diff.Read: "<="}[r.Verb]
}
