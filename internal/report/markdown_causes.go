package report

import (
	"slices"
	"strconv"

	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/why"
)

// mostCauses is how many root causes a comment names.
const mostCauses = 5

// placedCause is a root cause with the index of its report.
type placedCause struct {
	why.Cause
	report int
}

// causes names the largest root causes of all plans, and counts the others.
// The cause of a single change would only repeat what its diff says.
func (m *markdown) causes() {
	var all []placedCause
	for i, report := range m.reports {
		for _, cause := range report.Causes {
			all = append(all, placedCause{cause, i})
		}
	}
	slices.SortStableFunc(all, func(a, b placedCause) int { return len(b.Addresses) - len(a.Addresses) })
	list := &frame{open: "\n### Largest causes\n\n"}
	named := 0
	for ; named < min(len(all), mostCauses) && len(all[named].Addresses) > 1; named++ {
		m.add(list, wording{m.causeItem(all[named]), destroyReason, lostDetail, 1})
	}
	if more := len(all) - named; named > 0 && more > 0 {
		item := "- and " + diff.Count(more, "other cause") + ", which `planinspect why` lists\n"
		m.add(list, wording{item, destroyReason, lostDetail, 1})
	}
}

func (m *markdown) causeItem(cause placedCause) string {
	item := "- **" + diff.Count(len(cause.Addresses), "change") + "**" + m.inPlan(cause.report)
	if cause.Inferred {
		item += " probably"
	}
	item += " come from " + prose(cause.Text, code)
	if place := (Excerpt{File: cause.File, Line: cause.Line}).Place(); place != "" {
		item += " (" + code(place) + ")"
	}
	if cause.Code != "" {
		item += ": " + code(cause.Code)
	}
	if cause.Shifted > 0 {
		item += "; the count index moves in " + strconv.Itoa(cause.Shifted)
	}
	return item + "\n"
}
