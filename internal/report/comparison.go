package report

import (
	"io"
	"strings"

	"github.com/planinspect/planinspect/internal/compare"
	"github.com/planinspect/planinspect/internal/diff"
)

// Comparison is how plan B differs from plan A.
type Comparison struct {
	NameA, NameB string
	*compare.Result
}

func writeComparison(w io.Writer, result Comparison, options Options) error {
	t := newTerminal(w, options)
	t.say("", "A (-): "+result.NameA)
	t.say("", "B (+): "+result.NameB)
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
		eachLine(detailParts(d.Detail), 1, false, t.line)
	}
}

func detailParts(details []compare.Detail) (parts []part) {
	for _, detail := range details {
		parts = append(parts, folder{}.named(detail.Values)...)
		parts = append(parts, folder{}.lines(detail.Lines, false)...)
		if detail.Note != "" {
			parts = append(parts, remark(detail.Note))
		}
	}
	return parts
}

// DetailLines draws what a difference has below its message.
func DetailLines(d compare.Difference) (lines []string) {
	eachLine(detailParts(d.Detail), 0, false, func(l line) { lines = append(lines, string(l.appendTo(nil, false))) })
	return lines
}

func writeComparisonJSON(w io.Writer, result Comparison, _ Options) error {
	type difference struct {
		compare.Difference
		Lines []string `json:"detail,omitempty"`
	}
	withLines := func(differences []compare.Difference) []difference {
		drawn := make([]difference, len(differences))
		for i, d := range differences {
			drawn[i] = difference{d, DetailLines(d)}
		}
		return drawn
	}
	return WriteJSON(w, struct {
		Differences []difference `json:"differences"`
		Context     []difference `json:"context"`
		NotCompared []string     `json:"not_compared"`
	}{withLines(result.Differences), withLines(result.Context), result.NotCompared})
}
