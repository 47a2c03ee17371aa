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

// HTML draws plans as one page that loads nothing. It can be read without its script, which adds search, filters and colour.
func HTML(w io.Writer, reports []Report, options Options) error {
	layout, err := template.New("page").Funcs(template.FuncMap{"text": diag.EscapeInline, "line": diag.Escape, "listing": listing}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	buffer := bufio.NewWriterSize(w, 1<<16)
	if err := layout.Execute(buffer, newPage(reports, options)); err != nil {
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
	Findings               []pageFinding
	Unchecked              []string
	Plans                  []pagePlan
	Several, HasAlike      bool
}

type pageAlert struct{ Level, Plan, Text string }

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

func newPage(reports []Report, options Options) *page {
	hash := sha256.Sum256([]byte(pageScript))
	p := &page{
		Headline: headline(reports, options), Several: len(reports) > 1 || options.Problems > 0,
		Style: template.CSS(pageStyle), Script: template.JS(pageScript), ScriptHash: base64.StdEncoding.EncodeToString(hash[:]),
	}
	p.Title = diff.Count(len(reports), "plan")
	if !p.Several {
		p.Title, p.About = reports[0].Title, string(reports[0].Producer)+" "+reports[0].Version
	}
	var rows []*row
	byAddress := make([]map[string]*row, len(reports))
	for i, report := range reports {
		p.addAlerts(report)
		first := len(rows)
		p.Plans = append(p.Plans, p.plan(report, &rows))
		byAddress[i] = map[string]*row{}
		for _, r := range slices.Backward(rows[first:]) {
			byAddress[i][r.Address] = r
		}
	}
	for _, f := range findingsByUrgency(reports) {
		finding := pageFinding{placedFinding: f, Plan: p.name(reports[f.report])}
		for _, address := range f.Instances {
			if r := byAddress[f.report][address]; r != nil {
				finding.Row = cmp.Or(finding.Row, r.ID)
				r.Findings = append(r.Findings, finding)
			}
		}
		p.Findings = append(p.Findings, finding)
	}
	if remark := filteredOut(reports); remark != "" {
		p.Alerts = append(p.Alerts, pageAlert{Level: "Note", Text: remark})
	}
	p.Actions = shares(rows)
	if p.Several {
		p.Charts = append(p.Charts, newChart("plan", rows, func(r *row) string { return r.Plan }))
	}
	p.Charts = append(p.Charts,
		newChart("module", rows, func(r *row) string { return r.Module }),
		newChart("type", rows, func(r *row) string { return r.Type }))
	return p
}

// name returns a report's title, if there are several.
func (p *page) name(report Report) string {
	if p.Several {
		return report.Title
	}
	return ""
}

func (p *page) addAlerts(report Report) {
	for _, alert := range report.Alerts {
		p.Alerts = append(p.Alerts, pageAlert{alert.Level, p.name(report), alert.Text})
	}
	for _, reason := range unchecked(report) {
		p.Unchecked = append(p.Unchecked, strings.TrimPrefix(p.name(report)+": "+reason, ": "))
	}
}

// plan lays out one report, and appends its rows to those of the page.
func (p *page) plan(report Report, rows *[]*row) pagePlan {
	plan := pagePlan{Title: report.Title, Verdict: verdict(report.Plan), OutputsTitle: outputsHeading(report.Plan)}
	blocks := map[string]*row{}
	for _, s := range sectionsOf(report.Plan) {
		first := len(*rows)
		for _, e := range groupEdits(s.resources) {
			leader, oddity := "r"+strconv.Itoa(len(*rows)), e.oddity()
			p.HasAlike = p.HasAlike || len(e.members) > 1
			for _, resource := range e.members {
				r := newRow(resource, s, report)
				r.ID, r.Plan, r.Edit, r.Alike, r.Oddity = "r"+strconv.Itoa(len(*rows)), p.name(report), leader, len(e.members), oddity
				block := r.Module + " " + blockName(resource)
				if owner := blocks[block]; owner == nil {
					blocks[block], r.Source = r, excerptOf(report, resource)
				} else if owner.Source != nil {
					r.SourceRow = owner.ID
				}
				*rows = append(*rows, r)
			}
		}
		plan.Sections = append(plan.Sections, pageSection{s.title, s.kind, slices.Clip((*rows)[first:])})
	}
	if len(report.Outputs) > 0 {
		outputs := newPageDiff(func(emit func(line)) { eachLine(report.Outputs, 0, false, emit) })
		plan.Outputs = &outputs
	}
	return plan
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

func newRow(resource *diff.Resource, s section, report Report) *row {
	r := &row{
		Kind: s.kind, Module: "root module", Type: resource.Type, Symbol: cmp.Or(symbolOf(resource), "→"), Address: subject(resource),
		Predicate: s.predicate(resource, report.Plan), Gist: gist(resource), Remarks: remarks(resource),
		Diff: newPageDiff(func(emit func(line)) { resourceLines(resource, emit) }),
	}
	if key := resource.Ref.ModuleKey(); key != "" { // names only: an instance key could be a secret
		r.Module = "module." + strings.ReplaceAll(key, ".", ".module.")
	}
	if resource.Verb == diff.Move {
		r.Remarks = append(r.Remarks, "from "+resource.MovedFrom)
	}
	if report.Why != nil && s.kind != "drift" && s.kind != "deferred" {
		r.Why = report.Why(resource)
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
