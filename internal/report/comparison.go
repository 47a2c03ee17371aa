package report

import (
	"io"
	"strings"

	"github.com/planinspect/planinspect/internal/compare"
	"github.com/planinspect/planinspect/internal/diff"
)

// Comparison draws how plan B differs from plan A.
func Comparison(w io.Writer, nameA, nameB string, result *compare.Result, color bool) error {
	t := newTerminal(w, color)
	t.say("", "A (-): "+nameA)
	t.say("", "B (+): "+nameB)
	t.differences("Differences:", result.Differences)
	t.differences("Context, which counts only with --strict:", result.Context)
	if len(result.NotCompared) > 0 {
		t.paragraph("", "Not compared:")
	}
	for _, what := range result.NotCompared {
		t.say("", "  "+what)
	}
	switch {
	case len(result.Differences) > 0:
		t.paragraph(bold+";"+red, "The plans are not the same: "+diff.Count(len(result.Differences), "difference")+".")
	case len(result.NotCompared) > 0:
		t.paragraph(bold, "The plans are the same in all that could be compared.")
	default:
		t.paragraph(bold, "The plans are the same.")
	}
	return t.Flush()
}

func (t *terminal) differences(title string, differences []compare.Difference) {
	if len(differences) > 0 {
		t.paragraph("", title)
	}
	for _, d := range differences {
		t.say(bold, "  # "+strings.Join(without([]string{d.Plan, d.Address, d.Message}, []string{""}), ": "))
		eachLine(d.Detail, 1, false, t.line)
	}
}

// DetailLines returns the lines under a difference, for JSON.
func DetailLines(nodes []diff.Node) (lines []string) {
	eachLine(nodes, 0, false, func(l line) { lines = append(lines, string(l.appendTo(nil, false))) })
	return lines
}
