package report

import (
	"cmp"
	"html/template"
	"strconv"
	"strings"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/verbs"
	"github.com/planinspect/planinspect/internal/why"
)

// outputKind is the kind of an output's row.
const outputKind = "output"

type pagePlan struct {
	pageHeading
	Sections []pageSection
	// HiddenDrift counts what changed outside and has no row.
	HiddenDrift string
	// byAddress has the rows of an instance: those of its change and its deposed objects, and then that of its drift.
	byAddress map[string][]*row
}

func (p *pagePlan) rows() (rows []*row) {
	for _, s := range p.Sections {
		rows = append(rows, s.Rows...)
	}
	return rows
}

type pageSection struct {
	Title, Kind string
	Rows        []*row
	// Shared stand before the Rows, which then have no other edit.
	Shared []pageSharedEdit
}

// pageSharedEdit is an edit that many types share. Key and Edit are as in a row.
type pageSharedEdit struct {
	Key, Paths, Title string
	Edit, Count       int
	Diff              pageDiff
}

// row is one change, or one output.
type row struct {
	// Key names the row in links. It is made of the address, so that a link outlives the report.
	Key string
	// Kind, Plan, Module, Type, Causes and Destroys are what the filters match.
	Kind, Plan, Module, Type string
	Causes                   []string
	Destroys                 bool

	Symbol, Address         string
	Predicate, Gist, Oddity string
	Remarks                 []string
	// Edit numbers the rows that have the same edit, and Alike counts them.
	Edit, Alike int
	// Shared are the numbers of the shared edits that it has.
	Shared []int
	// Tags are the weightiest risk or finding of each rule, and Risks are all its risks.
	Tags, Risks []*pageFinding
	Diff        pageDiff
	Why         []why.Step
	// Source is set in one row of a block. The others have that row's Key in SourceRow.
	Source    *Excerpt
	SourceRow string
}

// pageDiff is a difference as plain text, which a browser lays out far faster than an element for each line.
type pageDiff struct {
	Text template.HTML
	// Marks has one character for each line, from which the script colours it.
	Marks string
}

// planBuilder lays out one report.
type planBuilder struct {
	page   *page
	report Report
	plan   *pagePlan
	// blocks has the first row of each block of the configuration.
	blocks map[string]*row
	rows   map[*change]*row
}

func (p *page) newPlan(report Report, shortTitle string, f folder) (*pagePlan, error) {
	sections, err := f.sections(report.Plan)
	if err != nil {
		return nil, err
	}
	plan := &pagePlan{
		pageHeading: pageHeading{report.Title, shortTitle, verdict(report.Plan), caveatsOf(false, report)},
		HiddenDrift: driftRemark(report.Plan),
		byAddress:   map[string][]*row{},
	}
	b := planBuilder{p, report, plan, map[string]*row{}, map[*change]*row{}}
	for _, s := range f.withSharedEdits(sections) {
		rows := b.changeRows(s)
		plan.Sections = append(plan.Sections, pageSection{s.title, s.kind, rows, b.sharedEdits(s.shared)})
	}
	outputs := pageSection{Title: outputsHeading(report.Plan), Kind: outputKind}
	for _, output := range report.Outputs {
		outputs.Rows = append(outputs.Rows, b.place(newOutputRow(output, f)))
	}
	plan.Sections = append(plan.Sections, outputs)
	return plan, nil
}

func (b planBuilder) changeRows(s section) (rows []*row) {
	for _, e := range groupEdits(s.changes) {
		b.page.edits++
		b.page.HasAlike = b.page.HasAlike || len(e.members) > 1
		oddity := e.oddity()
		for _, c := range e.members {
			r := b.place(newRow(c, s, b.report))
			r.Edit, r.Alike, r.Oddity = b.page.edits, len(e.members), oddity
			b.addSource(r, c)
			b.rows[c] = r
			b.plan.byAddress[c.Address] = append(b.plan.byAddress[c.Address], r)
			rows = append(rows, r)
		}
	}
	return rows
}

// sharedEdits needs the rows of all their members, which their section follows or holds.
func (b planBuilder) sharedEdits(edits []*sharedEdit) (drawn []pageSharedEdit) {
	for _, e := range edits {
		b.page.edits++
		paths := someOf(e.paths)
		drawn = append(drawn, pageSharedEdit{
			Key: b.key(paths), Edit: b.page.edits, Paths: paths, Title: e.title(), Count: len(e.members),
			Diff: diffOfParts(e.body),
		})
		for _, c := range e.members {
			b.rows[c].Shared = append(b.rows[c].Shared, b.page.edits)
		}
	}
	return drawn
}

func (b planBuilder) key(name string) string {
	return b.page.keys.claim(b.page.ifSeveral(b.report.Title+":") + name)
}

// place gives a row its plan and its key.
func (b planBuilder) place(r *row) *row {
	name := r.Address
	if r.Kind == driftKind {
		name = driftKind + ":" + name
	}
	r.Plan, r.Key = b.page.ifSeveral(b.report.Title), b.key(name)
	return r
}

func (b planBuilder) addSource(r *row, c *change) {
	block := r.Module + " " + blockName(c)
	switch first := b.blocks[block]; {
	case first == nil:
		b.blocks[block], r.Source = r, excerptOf(b.report, c.Resource)
	case first.Source != nil:
		r.SourceRow = first.Key
	}
}

func excerptOf(report Report, r *diff.Resource) *Excerpt {
	if report.Source == nil {
		return nil
	}
	if excerpt := report.Source(r); len(excerpt.Lines) > 0 {
		return &excerpt
	}
	return nil
}

func newRow(c *change, s section, report Report) *row {
	r := &row{
		Kind: s.kind, Module: "root module", Type: c.Type, Symbol: cmp.Or(c.Verb.Symbol(c.Action), "→"),
		Address: subject(c.Resource), Predicate: s.predicate(c).One, Gist: c.gist(), Remarks: c.remarks(),
		Destroys: s.destroys && verbs.MayDestroy(c.Action), Diff: newPageDiff(c.lines),
	}
	if key := c.ModuleKey(); key != "" {
		r.Module = "module." + strings.ReplaceAll(key, ".", ".module.")
	}
	if c.Verb == verbs.Move {
		r.Remarks = append(r.Remarks, "from "+c.MovedFrom)
	}
	if report.Why != nil && r.isPlanned() {
		r.Why = report.Why(c.Resource)
	}
	return r
}

// isPlanned reports whether the row is of something that applying the plan does.
func (r *row) isPlanned() bool { return r.Kind != driftKind && r.Kind != deferredKind }

func newOutputRow(output diff.Output, f folder) *row {
	parts := f.outputs([]diff.Output{output})
	r := &row{
		Kind: outputKind, Symbol: opSymbols[diff.Edited], Address: "output." + output.Name,
		Diff: diffOfParts(parts),
	}
	if len(parts) != 1 {
		return r
	}
	r.Symbol = opSymbols[parts[0].op]
	if parts[0].shape == leafShape {
		const mostOfValue = 80
		old, now := parts[0].sides()
		r.Gist = diff.Shortened(old, mostOfValue) + arrow(old != "" && now != "") + diff.Shortened(now, mostOfValue)
	}
	return r
}

func diffOfParts(parts []part) pageDiff {
	return newPageDiff(func(emit func(line)) { eachLine(parts, 0, false, emit) })
}

func newPageDiff(lines func(emit func(line))) pageDiff {
	var text, marks, drawn []byte
	lines(func(l line) {
		mark := byte('.')
		switch {
		case l.alarm:
			mark = 'f'
		case l.text == "" && l.comment != "":
			mark = 'c'
		case l.symbol == "+":
			mark = 'a'
		case l.symbol == "-":
			mark = 'r'
		case l.symbol == "~":
			mark = 'u'
		}
		drawn = l.appendTo(drawn[:0], false)
		spare := min(len(drawn), 2*l.depth) // half of Terraform's indentation leaves a phone room for the values
		text = append(append(text, drawn[spare:]...), '\n')
		marks = append(marks, mark)
	})
	return pageDiff{template.HTML(htmlText(string(text))), string(marks)}
}

// listing returns the lines of an excerpt with their numbers.
func listing(e Excerpt) template.HTML {
	var text strings.Builder
	width := len(strconv.Itoa(e.Line + len(e.Lines) - 1))
	for i, content := range e.Lines {
		number := strconv.Itoa(e.Line + i)
		text.WriteString("<i>" + strings.Repeat(" ", width-len(number)) + number + "</i>")
		text.WriteString(htmlText(diag.EscapeInline(content)) + "\n")
	}
	return template.HTML(text.String())
}
