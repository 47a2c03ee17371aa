package report

import (
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/diff"
)

// marker is the hidden last line, by which a script finds the comment that it posted before.
const marker = "\n<!-- planinspect -->\n"

// writeMarkdown draws plans for a pull request, within Options.MaxSize if that is set.
// If even what is never cut does not fit, it writes nothing and returns a *SizeError.
func writeMarkdown(w io.Writer, reports []Report, options Options) error {
	limit := options.MaxSize
	if limit == 0 {
		limit = math.MaxInt
	}
	m := markdown{reports: reports, options: options, several: options.hasSeveral(reports)}
	for _, report := range reports {
		f := newFolder(report, options)
		sections, err := f.sections(report.Plan)
		if err != nil {
			return err
		}
		var grouped []groupedSection
		for _, s := range f.withSharedEdits(sections) {
			grouped = append(grouped, groupedSection{s, groupEdits(s.changes)})
		}
		m.sections = append(m.sections, grouped)
	}
	room := limit - len(marker)
	size := m.compose(m.destroyedInGroups, room)
	if m.lost[lostDestroyed] > 0 {
		size = m.compose(m.destroyedBare, room)
	}
	if size > room {
		return &SizeError{Needed: size + len(marker)}
	}
	_, err := io.WriteString(w, m.String()+marker)
	return err
}

type groupedSection struct {
	section
	edits []*edit
}

type markdown struct {
	draft
	reports []Report
	// sections are by report.
	sections [][]groupedSection
	options  Options
	several  bool
}

// compose lays the report out afresh, cuts it, and returns its size.
func (m *markdown) compose(destroyed func(*frame, groupedSection), limit int) int {
	m.draft = draft{}
	m.add(nil, wording{text: "## " + headline(m.reports, m.options) + "\n"})
	m.alerts()
	m.risks()
	m.planTable()
	m.causes()
	for i := range m.reports {
		for _, s := range m.sections[i] {
			if s.destroys {
				destroyed(&frame{open: "\n### " + counted(s.title, len(s.changes)) + m.inPlan(i) + "\n"}, s)
			}
		}
	}
	m.findings()
	for i := range m.reports {
		m.changes(i)
	}
	return m.fit(limit)
}

// inPlan names a report, if there are several.
func (m *markdown) inPlan(report int) string {
	if !m.several {
		return ""
	}
	return " in " + code(m.reports[report].Title)
}

func (m *markdown) alerts() {
	for _, problem := range m.options.Problems {
		where := ""
		if problem.Path != "" {
			where = " in " + code(problem.Path)
		}
		text := "\n> **Error**" + where + ": " + prose(problemText(problem), code) + "\n"
		m.add(nil, wording{text, seriousFinding, lostDetail, 1})
	}
	for _, alert := range alertsOf(m.reports) {
		where := ""
		if m.several {
			where = " in " + code(someOf(alert.titles))
		}
		m.add(nil, wording{text: "\n> **" + string(alert.Level) + "**" + where + ": " + prose(alert.Text, code) + "\n"})
	}
	if remark := filteredOut(m.reports); remark != "" {
		m.add(nil, wording{text: "\n" + remark + "\n"})
	}
}

func (m *markdown) planTable() {
	if !m.several {
		return
	}
	table := &frame{open: "\n| Plan | Add | Change | Destroy | |\n|---|--:|--:|--:|---|\n"}
	for _, report := range m.reports {
		t, destroy := report.Totals, "0"
		if t.Destroy > 0 {
			destroy = fmt.Sprintf("**%d**", t.Destroy)
		}
		remark := t.Unusual()
		if report.Errored {
			remark = "**Planning failed**"
		} else if t == (diff.Totals{}) {
			remark = verdict(report.Plan)
		}
		row := fmt.Sprintf("| %s | %d | %d | %s | %s |\n", cellCode(report.Title), t.Add, t.Change, destroy, remark)
		m.add(table, wording{row, planRow, lostPlan, 1})
	}
}

// mostUnfolded is the most addresses of one edit that are worth showing at once.
const mostUnfolded = 10

// destroyedInGroups names each object with the reason, and folds those that are many and alike.
func (m *markdown) destroyedInGroups(within *frame, s groupedSection) {
	list := &frame{outer: within, open: "\n"}
	var large []*edit
	for _, e := range s.edits {
		if len(e.members) > mostUnfolded {
			large = append(large, e)
			continue
		}
		for _, r := range e.members {
			item := "- " + code(subject(r.Resource))
			wordings := []wording{{item + "\n", destroyedName, lostDestroyed, 1}}
			reason := prose(joinRemarks(r.cause(), joinRemarks(r.remarks()...), e.oddity()), code)
			reason = joinRemarks(reason, r.whichOne(code))
			if reason != "" {
				wordings = append(wordings, wording{item + ": " + reason + "\n", destroyReason, lostDetail, 1})
			}
			m.add(list, wordings...)
		}
	}
	for _, e := range large {
		summary := e.label(htmlCode)
		if r := e.first(); len(r.forcing) > 0 {
			summary += ": forced by " + htmlCode(someOf(r.forcing))
		}
		m.addresses(&frame{outer: within, open: openDetails(summary), close: closeDetails}, e.members)
	}
}

// destroyedBare spends as little as possible on anything but the names.
func (m *markdown) destroyedBare(within *frame, s groupedSection) { m.addresses(within, s.changes) }

func (m *markdown) addresses(within *frame, destroyed []*change) {
	fence := "```"
	block := &frame{outer: within}
	for _, r := range destroyed {
		name := diag.Escape(subject(r.Resource))
		wordings := []wording{{name + "\n", destroyedName, lostDestroyed, 1}}
		if full := diag.Escape(memberLine(r)); full != name {
			wordings = append(wordings, wording{full + "\n", spelledOut, lostDetail, 1})
		}
		fence = backticks(wordings[len(wordings)-1].text, len(fence))
		m.add(block, wordings...)
	}
	block.open, block.close = "\n"+fence+"\n", fence+"\n"
}

func (m *markdown) findings() {
	all := findingsByUrgency(m.reports)
	title := "Findings"
	if len(all) > 0 {
		title = counted(title, len(all))
	}
	list := &frame{open: "\n### " + title + "\n\n"}
	for _, f := range all {
		importance := lesserFinding
		if f.Severity == check.Error {
			importance = seriousFinding
		}
		m.finding(list, f, importance)
	}
	for i, report := range m.reports {
		for _, reason := range unchecked(report) {
			m.add(list, wording{
				"- **Not checked**" + m.inPlan(i) + ": " + prose(reason, code) + "\n", seriousFinding, lostFinding, 1,
			})
		}
	}
}

func (m *markdown) finding(list *frame, f placedFinding, importance rank) {
	label := strings.ReplaceAll(f.Tag(), "-", " ")
	if f.Hazard != "" {
		label = "possible " + label
	}
	if f.IsRisk && f.Severity == check.Error {
		label += ", an error"
	}
	item := "- **" + strings.ToUpper(label[:1]) + label[1:] + "**" + m.inPlan(f.report) + ": "
	item += prose(f.Message, code) + " (" + code(f.Rule)
	if place := f.Source().Place(); place != "" {
		item += ", " + code(place)
	}
	item += ")\n"
	lost := lostFinding
	if f.IsRisk {
		lost = lostRisk
	}
	wordings := []wording{{item, importance, lost, 1}}
	if detail := findingDetails(f); detail != "" {
		wordings = append(wordings, wording{item + detail, findingDetail, lostDetail, 1})
	}
	m.add(list, wordings...)
}

// findingDetails returns the lines that go under a finding's list item.
func findingDetails(f placedFinding) (text string) {
	for _, detail := range f.Details {
		text += "  <br>" + prose(detail, code) + "\n"
	}
	fix := f.FixLines()
	if len(fix) > 0 {
		text += "  <br>Fix: " + prose(fix[0], code) + "\n"
	}
	if len(fix) > 1 {
		text += "  " + strings.ReplaceAll(strings.Trim(fenced("hcl", fix[1:]), "\n"), "\n", "\n  ") + "\n"
	}
	return text
}
