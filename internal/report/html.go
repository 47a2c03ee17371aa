package report

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	_ "embed" // the page's parts
	"encoding/base64"
	"html/template"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/verbs"
	"github.com/planinspect/planinspect/internal/why"
)

var (
	//go:embed page.html
	pageTemplate string
	//go:embed page.css
	pageStyle string
	//go:embed page.js
	pageScript string
)

// writeHTML draws plans as one page that loads nothing.
// It can be read without its script, which adds search, filters and colour.
func writeHTML(w io.Writer, reports []Report, options Options) error {
	functions := template.FuncMap{"text": diag.EscapeInline, "line": diag.Escape, "listing": listing}
	layout, err := template.New("page").Funcs(functions).Parse(pageTemplate)
	if err != nil {
		return err
	}
	content, err := newPage(reports, options)
	if err != nil {
		return err
	}
	buffer := bufio.NewWriterSize(w, 1<<16)
	if err := layout.Execute(buffer, content); err != nil {
		return err
	}
	return buffer.Flush()
}

// page is what the template draws. Its strings are not yet escaped.
type page struct {
	Title, Headline, About string
	Style                  template.CSS
	Script                 template.JS
	ScriptHash             string
	Alerts                 []pageAlert
	Actions                []share
	Charts                 []chart
	Risks, Findings        []pageFinding
	Unjudged               string
	Unchecked              []string
	Plans                  []pagePlan
	Several, HasAlike      bool
}

type pageAlert struct {
	Level      diff.Level
	Plan, Text string
}

type pageFinding struct {
	placedFinding
	Plan string
	// Row is the id of the change that the finding is about.
	Row string
}

type pagePlan struct {
	Title, Verdict string
	Sections       []pageSection
	OutputsTitle   string
	Outputs        *pageDiff
}

type pageSection struct {
	Title, Kind string
	Rows        []*row
}

// row is one change.
type row struct {
	ID, Kind, Plan, Module, Type string
	Symbol, Address              string
	Predicate, Gist, Oddity      string
	Remarks                      []string
	// Edit is the ID of the first row with the same edit, and Alike counts them all.
	Edit     string
	Alike    int
	Findings []pageFinding
	Diff     pageDiff
	Why      []why.Step
	// Source is set in the first row of a block. The others name that row in SourceRow.
	Source    *Excerpt
	SourceRow string
}

// pageDiff is a difference as plain text, which a browser lays out far faster than an element for each line.
type pageDiff struct {
	Text template.HTML
	// Marks has one character for each line, from which the script colours it.
	Marks string
}

func newPage(reports []Report, options Options) (*page, error) {
	hash := sha256.Sum256([]byte(pageScript))
	p := &page{
		Headline: headline(reports, options), Several: options.hasSeveral(reports),
		Style: template.CSS(pageStyle), Script: template.JS(pageScript), ScriptHash: base64.StdEncoding.EncodeToString(hash[:]),
	}
	p.Title = diff.Count(len(reports), "plan")
	if !p.Several {
		p.Title, p.About = reports[0].Title, string(reports[0].Producer)+" "+reports[0].Version
	}
	for _, problem := range options.Problems {
		p.Alerts = append(p.Alerts, pageAlert{diff.Error, problem.Path, problemText(problem)})
	}
	for _, alert := range alertsOf(reports) {
		p.Alerts = append(p.Alerts, pageAlert{alert.Level, p.name(someOf(alert.titles)), alert.Text})
	}
	var rows []*row
	byAddress := make([]map[string]*row, len(reports))
	for i, report := range reports {
		p.addUnchecked(report)
		first := len(rows)
		plan, err := p.plan(report, folder{options.All}, &rows)
		if err != nil {
			return nil, err
		}
		p.Plans = append(p.Plans, plan)
		byAddress[i] = map[string]*row{}
		for _, r := range slices.Backward(rows[first:]) {
			byAddress[i][r.Address] = r
		}
	}
	for _, f := range slices.Concat(risksByRank(reports), findingsByUrgency(reports)) {
		finding := pageFinding{placedFinding: f, Plan: p.name(reports[f.report].Title)}
		for _, address := range f.Instances {
			if r := byAddress[f.report][address]; r != nil {
				finding.Row = cmp.Or(finding.Row, r.ID)
				r.Findings = append(r.Findings, finding)
			}
		}
		if f.IsRisk {
			p.Risks = append(p.Risks, finding)
		} else {
			p.Findings = append(p.Findings, finding)
		}
	}
	p.Unjudged = unjudged(reports)
	if remark := filteredOut(reports); remark != "" {
		p.Alerts = append(p.Alerts, pageAlert{Level: diff.Note, Text: remark})
	}
	p.Actions = shares(rows)
	if p.Several {
		p.Charts = append(p.Charts, newChart("plan", rows, func(r *row) string { return r.Plan }))
	}
	p.Charts = append(p.Charts,
		newChart("module", rows, func(r *row) string { return r.Module }),
		newChart("type", rows, func(r *row) string { return r.Type }))
	return p, nil
}

// name returns a report's title, if there are several.
func (p *page) name(title string) string {
	if p.Several {
		return title
	}
	return ""
}

func (p *page) addUnchecked(report Report) {
	for _, reason := range unchecked(report) {
		p.Unchecked = append(p.Unchecked, strings.TrimPrefix(p.name(report.Title)+": "+reason, ": "))
	}
}

// plan lays out one report, and appends its rows to those of the page.
func (p *page) plan(report Report, f folder, rows *[]*row) (pagePlan, error) {
	sections, err := f.sections(report.Plan)
	if err != nil {
		return pagePlan{}, err
	}
	plan := pagePlan{Title: report.Title, Verdict: verdict(report.Plan), OutputsTitle: outputsHeading(report.Plan)}
	blocks := map[string]*row{}
	for _, s := range sections {
		first := len(*rows)
		for _, e := range groupEdits(s.changes) {
			leader, oddity := "r"+strconv.Itoa(len(*rows)), e.oddity()
			p.HasAlike = p.HasAlike || len(e.members) > 1
			for _, resource := range e.members {
				r := newRow(resource, s, report)
				r.ID, r.Plan, r.Edit, r.Alike, r.Oddity = "r"+strconv.Itoa(len(*rows)), p.name(report.Title), leader, len(e.members), oddity
				block := r.Module + " " + blockName(resource)
				if owner := blocks[block]; owner == nil {
					blocks[block], r.Source = r, excerptOf(report, resource.Resource)
				} else if owner.Source != nil {
					r.SourceRow = owner.ID
				}
				*rows = append(*rows, r)
			}
		}
		plan.Sections = append(plan.Sections, pageSection{s.title, s.kind, slices.Clip((*rows)[first:])})
	}
	if len(report.Outputs) > 0 {
		outputs := newPageDiff(func(emit func(line)) { eachLine(f.outputs(report.Outputs), 0, false, emit) })
		plan.Outputs = &outputs
	}
	return plan, nil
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
		Address: subject(c.Resource), Predicate: s.predicate(c).One, Gist: c.gist(), Remarks: remarks(c.Resource),
		Diff: newPageDiff(c.lines),
	}
	if key := c.ModuleKey(); key != "" {
		r.Module = "module." + strings.ReplaceAll(key, ".", ".module.")
	}
	if c.Verb == verbs.Move {
		r.Remarks = append(r.Remarks, "from "+c.MovedFrom)
	}
	if report.Why != nil && s.kind != driftKind && s.kind != deferredKind {
		r.Why = report.Why(c.Resource)
	}
	return r
}

func newPageDiff(lines func(emit func(line))) pageDiff {
	var text, marks []byte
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
		text, marks = append(l.appendTo(text, false), '\n'), append(marks, mark)
	})
	return pageDiff{template.HTML(htmlText(string(text))), string(marks)}
}

// listing returns the lines of an excerpt with their numbers.
func listing(e Excerpt) template.HTML {
	var text strings.Builder
	width := len(strconv.Itoa(e.Line + len(e.Lines) - 1))
	for i, content := range e.Lines {
		number := strconv.Itoa(e.Line + i)
		text.WriteString("<i>" + strings.Repeat(" ", width-len(number)) + number + "</i>" + htmlText(diag.EscapeInline(content)) + "\n")
	}
	return template.HTML(text.String())
}
