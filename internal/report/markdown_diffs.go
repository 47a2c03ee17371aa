package report

import (
	"slices"
	"strconv"
	"strings"

	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/verbs"
)

func openDetails(summary string) string { return "\n<details><summary>" + summary + "</summary>\n" }

const closeDetails = "\n</details>\n"

// changes adds one folded difference for each edit of a report.
func (m *markdown) changes(index int) {
	report := m.reports[index]
	plan := &frame{open: "\n### Changes" + m.inPlan(index) + "\n"}
	for _, s := range m.sections[index] {
		if s.shared != nil {
			m.sharedEdits(plan, s.shared)
			continue
		}
		within := &frame{outer: plan, open: "\n#### " + counted(s.title, len(s.changes)) + "\n"}
		for i, e := range s.edits {
			m.add(within, editWordings(e, s.predicate(e.first()).For(len(e.members)), s.ranks(i, e))...)
		}
	}
	if len(report.Outputs) > 0 {
		var lines []line
		eachLine(folder{all: m.options.All}.outputs(report.Outputs), 0, false, func(l line) {
			lines = append(lines, l)
		})
		open := openDetails(diff.Count(len(report.Outputs), "output"))
		short, dropped := abridged(lines)
		wordings := []wording{{open + fencedDiff(short) + closeDetails, changedDiff, lostDiff, 1}}
		if dropped > 0 {
			wordings = append(wordings, wording{open + fencedDiff(lines) + closeDetails, restOfDiff, lostLine, dropped})
		}
		m.add(&frame{outer: plan, open: "\n#### " + outputsHeading(report.Plan) + "\n"}, wordings...)
	}
	if remark := driftRemark(report.Plan); remark != "" {
		remark = prose(remark, code)
		if m.several {
			remark = code(report.Title) + ": " + remark
		}
		m.add(nil, wording{"\n" + remark + "\n", lesserFinding, lostDetail, 1})
	}
}

// sharedEdits adds one folded difference for each edit that many types share, with the addresses.
func (m *markdown) sharedEdits(plan *frame, edits []*sharedEdit) {
	within := &frame{outer: plan, open: "\n#### " + counted("Shared edits", len(edits)) + "\n"}
	for _, e := range edits {
		m.add(within, e.wordings()...)
	}
}

func (e *sharedEdit) wordings() []wording {
	title := func(asCode func(string) string) string { return e.title() + ": " + asCode(someOf(e.paths)) }
	members, others := e.listed()
	var lines []line
	eachLine(e.body, 0, false, func(l line) { lines = append(lines, l) })
	if others != "" && len(members) == 0 {
		lines = append(lines, line{comment: "(" + others + ")"})
	}
	open := openDetails(title(htmlCode)) + fencedDiff(lines)
	var full []string
	namedOnlyHere := 0
	for _, c := range members {
		full = append(full, withComment(subject(c.Resource), c.besideShared()))
		if c.shared[0] == e {
			namedOnlyHere++
		}
	}
	wordings := []wording{
		{"\n- " + title(code) + "\n", changedName, lostChange, namedOnlyHere},
		{open + closeDetails, changedDiff, lostDiff, 1},
	}
	if len(members) == 0 {
		return wordings
	}
	listing := func(addresses []string) string {
		if others != "" {
			addresses = append(addresses, "# ("+others+")")
		}
		return open + fenced("", addresses) + closeDetails
	}
	return append(wordings,
		wording{listing(keyLines(members)), groupAddresses, lostAddress, len(members)},
		wording{listing(full), spelledOut, lostSpelling, 1})
}

// editRanks are those of an edit's name and of its difference.
type editRanks struct{ name, diff rank }

func (s section) ranks(position int, e *edit) editRanks {
	// So many names are worth more than a difference; thousands must not crowd out every one.
	const earlyNames = 200
	switch {
	case s.kind == verbs.Delete.String():
		return editRanks{destroyedName, destroyedDiff}
	case s.destroys:
		return editRanks{destroyedName, riskyDiff}
	case e.usual != nil && position < earlyNames:
		return editRanks{changedName, riskyDiff}
	case s.kind == verbs.Update.String() || s.kind == verbs.Forget.String():
		return editRanks{changedName, changedDiff}
	case position < earlyNames:
		return editRanks{otherName, otherDiff}
	}
	return editRanks{lateName, otherDiff}
}

// label returns the address of a lone member, and otherwise how many there are of what.
func (e *edit) label(asCode func(string) string) string {
	if len(e.members) == 1 {
		return asCode(subject(e.first().Resource))
	}
	return strconv.Itoa(len(e.members)) + " instances of " + asCode(e.pattern())
}

func editWordings(e *edit, predicate string, ranks editRanks) (wordings []wording) {
	title := func(asCode func(string) string) string {
		text := e.label(asCode) + " " + prose(predicate, asCode)
		attributes := e.first().attributes(func(names []string) string { return asCode(someOf(names)) })
		if oddity := e.oddity(); oddity != "" {
			text += ", <b>" + prose(oddity, asCode) + "</b>"
		} else if attributes != "" {
			text += ": " + attributes
		}
		if undoing := e.first().undoing(); undoing != "" {
			text += "; <b>" + prose(undoing, asCode) + "</b>"
		}
		return joinRemarks(text, e.first().whichOne(asCode))
	}
	namedAbove := ranks.name == destroyedName
	if !namedAbove {
		wordings = append(wordings, wording{"\n- " + title(code) + "\n", ranks.name, lostChange, len(e.members)})
	}
	open, lines := openDetails(title(htmlCode)), editLines(e)
	short, dropped := abridged(lines)
	body, members := fencedDiff(short), ""
	add := func(r rank, lost loss, count int) {
		wordings = append(wordings, wording{open + body + members + closeDetails, max(r, ranks.diff), lost, count})
	}
	many := len(e.members) > mostUnfolded
	if len(e.members) > 1 && !many {
		members = fenced("", memberLines(e.members))
	}
	add(ranks.diff, lostDiff, 1)
	if many && !namedAbove {
		members = fenced("", keyLines(e.members))
		add(groupAddresses, lostAddress, len(e.members))
	}
	if dropped > 0 {
		body = fencedDiff(lines)
		add(restOfDiff, lostLine, dropped)
	}
	if many && !namedAbove {
		members = fenced("", memberLines(e.members))
		isPlain := func(c *change) bool { return particulars(c) == "" }
		if remarked := len(slices.DeleteFunc(slices.Clone(e.members), isPlain)); remarked > 0 {
			add(spelledOut, lostDetail, remarked)
		} else {
			add(spelledOut, lostSpelling, 1)
		}
	}
	return wordings
}

// editLines returns the remarks on an edit and its difference.
func editLines(e *edit) (lines []line) {
	r := e.first()
	body, varies := e.body()
	if len(e.members) > 1 {
		lines = append(lines, line{comment: "shown for " + subject(r.Resource)})
	}
	if r.Verb == verbs.Move {
		lines = append(lines, line{comment: "(moved from " + r.MovedFrom + ")"})
	}
	for _, remark := range remarks(r.Resource) {
		lines = append(lines, line{comment: "(" + remark + ")"})
	}
	eachLine(body, 0, false, func(l line) { lines = append(lines, l) })
	if varies {
		lines[0].comment += "; a line marked " + strconv.Quote(variesNote) + " differs in the others"
	}
	return lines
}

// abridged shortens a long difference, keeping what forces a replacement. It counts the lines that it drops or clips.
func abridged(lines []line) (kept []line, cut int) {
	const mostLines, mostCharacters = 30, 400
	for _, l := range lines {
		if !l.alarm && len(lines) > mostLines && (l.isMinor || len(kept) >= mostLines) {
			cut++
			continue
		}
		if characters(l.text) > mostCharacters {
			l.text = string([]rune(l.text)[:mostCharacters]) + "…"
			cut++
		}
		kept = append(kept, l)
	}
	if dropped := len(lines) - len(kept); dropped > 0 {
		kept = append(kept, line{comment: "(" + diff.Count(dropped, "line") + " cut to fit)"})
	}
	return kept, cut
}

// fencedDiff puts the symbols in the first column, where GitHub colours them. Its sign for a change is "!".
func fencedDiff(lines []line) string {
	texts := make([]string, len(lines))
	for i, l := range lines {
		indent := strings.Repeat("  ", l.depth)
		switch {
		case l.text == "" && l.symbol == "" && l.comment != "":
			texts[i] = "# " + indent + l.comment
			continue
		case l.symbol == "" && l.text == "":
		case l.symbol == "":
			texts[i] = "  " + indent + l.text
		default:
			texts[i] = strings.Replace(l.symbol, "~", "!", 1) + " " + indent + l.text
		}
		if l.comment != "" {
			texts[i] += " # " + l.comment
		}
	}
	return fenced("diff", texts)
}

func memberLine(r *change) string { return withComment(subject(r.Resource), particulars(r)) }

func withComment(text, comment string) string {
	if comment == "" {
		return text
	}
	return text + "  # " + comment
}

func memberLines(members []*change) (lines []string) {
	for _, r := range members {
		lines = append(lines, memberLine(r))
	}
	return lines
}

// keyLines writes a run of addresses that differ only in their keys as the first and the keys of the others.
func keyLines(members []*change) (lines []string) {
	const width = 100
	previous := ""
	for _, r := range members {
		stem := strings.TrimPrefix(r.Module+"."+blockName(r), ".")
		last := len(lines) - 1
		if r.Key != "" && r.DeposedKey == "" && stem == previous && len(lines[last])+len(r.Key) <= width {
			lines[last] += " " + r.Key
		} else {
			lines = append(lines, subject(r.Resource))
		}
		previous = stem
	}
	return lines
}
