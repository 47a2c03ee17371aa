package why

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// showLine puts into a step the whole line that a lead points to:
// the one that holds the new value, or else its only one.
func (x *Explainer) showLine(step *Step, end lead, e *evidence) {
	at := writtenAt{end.place, end.place.Start.Line}
	switch {
	case end.suspect.terms == nil:
		return
	case end.rank == matching:
		longest := slices.MaxFunc(e.shared(end.suspect), func(a, b string) int { return len(a) - len(b) })
		at = end.suspect.words.lines[longest]
	case !end.showsCode || end.place.End.Line != at.line:
		return
	}
	lines := x.linesAt(at.expr)
	i := at.line - at.expr.Start.Line
	if i >= len(lines) {
		return
	}
	if len(lines) == 1 && len(strings.TrimSpace(lines[0])) > codeWidth { // the expression might be cut off
		lines = []string{x.codeAt(at.expr)}
	}
	step.File, step.Line, step.Code = x.plan.Mask.Text(at.expr.Filename), at.line, oneLine(lines[i])
}

func (x *Explainer) linesAt(place hcl.Range) []string {
	if x.lines[place] == nil {
		x.lines[place] = x.source.Lines(place)
	}
	return x.lines[place]
}
