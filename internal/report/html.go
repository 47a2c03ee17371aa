package report

import (
	"bufio"
	"crypto/sha256"
	_ "embed" // the page's parts
	"encoding/base64"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/diff"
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
	pageHeading
	About           string
	Style           template.CSS
	Script          template.JS
	ScriptHash      string
	Alerts          []pageAlert
	Risks, Findings findingList
	Unjudged        string
	Unchecked       []string
	Causes          chart
	Actions         []share
	// Destructive counts the rows of all kinds that destroy an object.
	Destructive       share
	Charts            []chart
	Plans             []*pagePlan
	Several, HasAlike bool

	// keys and causeNames go into links, so each is used once.
	keys, causeNames uniqueNames
	// edits counts those that were numbered.
	edits int
}

// pageHeading heads the page, or one plan of several.
type pageHeading struct {
	// Short is the end of the Title, enough to tell it from the others.
	Title, Short, Verdict string
	Caveats               []caveat
}

// TabTitle starts with the caveats, since a tab shows only a few letters.
func (h pageHeading) TabTitle() string {
	var title strings.Builder
	for _, c := range h.Caveats {
		title.WriteString(c.Word + " · ")
	}
	return title.String() + h.Short + ": " + h.Verdict
}

// caveat says in one word why totals are not the whole story. An alert has the rest.
type caveat struct {
	Level diff.Level
	Word  string
}

// caveatsOf returns each caveat that applies to any of the reports.
func caveatsOf(hasProblems bool, reports ...Report) (caveats []caveat) {
	isFailed := func(r Report) bool { return r.Errored }
	isTargeted := func(r Report) bool { return r.Targeted }
	isIncomplete := func(r Report) bool { return !r.Complete && !r.Errored && !r.Targeted }
	if slices.ContainsFunc(reports, isFailed) {
		caveats = append(caveats, caveat{diff.Error, "FAILED"})
	}
	if slices.ContainsFunc(reports, isTargeted) {
		caveats = append(caveats, caveat{diff.Warning, "TARGETED"})
	}
	switch {
	case hasProblems:
		caveats = append(caveats, caveat{diff.Error, "INCOMPLETE"})
	case slices.ContainsFunc(reports, isIncomplete):
		caveats = append(caveats, caveat{diff.Warning, "INCOMPLETE"})
	}
	return caveats
}

type pageAlert struct {
	Level      diff.Level
	Plan, Text string
}

func newPage(reports []Report, options Options) (*page, error) {
	hash := sha256.Sum256([]byte(pageScript))
	p := &page{
		Style: template.CSS(pageStyle), Script: template.JS(pageScript),
		ScriptHash: base64.StdEncoding.EncodeToString(hash[:]),
		Several:    options.hasSeveral(reports), Unjudged: unjudged(reports),
		keys: uniqueNames{}, causeNames: uniqueNames{},
	}
	titles := make([]string, len(reports))
	for i, report := range reports {
		titles[i] = report.Title
	}
	short := shortTitles(titles)
	var rows []*row
	for _, report := range reports {
		plan, err := p.newPlan(report, short[report.Title], newFolder(report, options))
		if err != nil {
			return nil, err
		}
		p.Plans = append(p.Plans, plan)
		rows = append(rows, plan.rows()...)
	}
	p.addHeading(reports, options)
	p.addAlerts(reports, options.Problems, short)
	p.addFindings(reports)
	p.addCauses(reports)
	p.addOverview(rows)
	return p, nil
}

func (p *page) addHeading(reports []Report, options Options) {
	if !p.Several {
		p.pageHeading, p.About = p.Plans[0].pageHeading, string(reports[0].Producer)+" "+reports[0].Version
		return
	}
	title := diff.Count(len(reports), "plan")
	p.pageHeading = pageHeading{
		Title: title, Short: title, Verdict: "Total of " + title + ": " + grandTotal(reports).String() + ".",
		Caveats: caveatsOf(len(options.Problems) > 0, reports...),
	}
}

func (p *page) addAlerts(reports []Report, problems []*diag.Diagnostic, short map[string]string) {
	for _, problem := range problems {
		p.Alerts = append(p.Alerts, pageAlert{diff.Error, problem.Path, problemText(problem)})
	}
	for _, alert := range alertsOf(reports) {
		var names []string
		for _, title := range alert.titles {
			names = append(names, short[title])
		}
		p.Alerts = append(p.Alerts, pageAlert{alert.Level, p.ifSeveral(someOf(names)), alert.Text})
	}
	if remark := filteredOut(reports); remark != "" {
		p.Alerts = append(p.Alerts, pageAlert{Level: diff.Note, Text: remark})
	}
}

// ifSeveral drops text that only serves to tell plans apart, if there is one plan.
func (p *page) ifSeveral(text string) string {
	if p.Several {
		return text
	}
	return ""
}
