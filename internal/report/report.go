// Package report holds the writer of every format. What it is given is masked already, and stays text in all of them.
//
// A resource's tree from package diff is folded into parts, which become lines. Markdown and HTML also group the
// instances whose parts are alike into one edit.
package report

import (
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/why"
)

// Report is one plan, ready to draw. All its text is masked. A Format says which fields it needs.
type Report struct {
	// Title tells the plan from the others.
	Title string
	*diff.Plan
	// Targeted is whether -target or -exclude left changes out of the plan.
	Targeted bool
	// Findings leave out those that are among the Risks.
	Findings, Risks []check.Finding
	Unjudged        check.Unjudged
	Skipped         []check.Skipped
	// FindingsFilteredOut counts the findings and risks that are only about what a filter left out.
	FindingsFilteredOut int
	// RunRules, if set, fills the five fields above in place. The text view calls it while it draws the changes.
	RunRules func()
	// Source, if set, returns the block that declares a resource. It has no lines if there is none.
	Source func(*diff.Resource) Excerpt
	// Why, if set, returns the causes of a change, the nearest first.
	Why func(*diff.Resource) []why.Step
	// Causes group the Changes by root cause, largest first. They are filled for Markdown and HTML.
	Causes []why.Cause
	// Document writes the plan as `show -json` does.
	Document func(io.Writer) error
}

// HasErrors reports whether any finding or risk is an error.
func (r Report) HasErrors() bool {
	isError := func(f check.Finding) bool { return f.Severity == check.Error }
	return slices.ContainsFunc(r.Findings, isError) || slices.ContainsFunc(r.Risks, isError)
}

// Excerpt is a run of lines of the configuration.
type Excerpt struct {
	File string
	// Line is the number of the first of Lines.
	Line  int
	Lines []string
}

// Place returns "file:line", or "" if the file is not known.
func (e Excerpt) Place() string {
	if e.File == "" || e.Line == 0 {
		return e.File
	}
	return e.File + ":" + strconv.Itoa(e.Line)
}

// placedFinding is a finding with the index of its report.
type placedFinding struct {
	check.Finding
	report int
}

func (f placedFinding) Source() Excerpt { return Excerpt{f.File, f.Line, f.Excerpt} }

// Tag is the word or two that a finding or a risk is listed under.
func (f placedFinding) Tag() string {
	switch {
	case f.Hazard != "":
		return f.Hazard
	case f.IsRisk:
		return f.Rule
	}
	return string(f.Severity)
}

// FixLines returns the advice, followed by any code that goes with it.
func (f placedFinding) FixLines() []string {
	return strings.FieldsFunc(f.Fix, func(r rune) bool { return r == '\n' })
}

// findingsByUrgency merges the findings of all reports.
func findingsByUrgency(reports []Report) (all []placedFinding) {
	for i, report := range reports {
		for _, finding := range report.Findings {
			all = append(all, placedFinding{finding, i})
		}
	}
	slices.SortStableFunc(all, func(a, b placedFinding) int { return check.ByUrgency(a.Finding, b.Finding) })
	return all
}

// risksByRank merges the risks of all reports.
func risksByRank(reports []Report) (all []placedFinding) {
	for i, report := range reports {
		for _, risk := range report.Risks {
			all = append(all, placedFinding{risk, i})
		}
	}
	slices.SortStableFunc(all, func(a, b placedFinding) int { return check.ByRank(a.Finding, b.Finding) })
	return all
}

// unjudged counts the changes of all reports that no risk rule knows. It may be empty.
func unjudged(reports []Report) string {
	all := check.Unjudged{}
	for _, report := range reports {
		all.Add(report.Unjudged)
	}
	return all.String()
}

// unchecked says which rules could not run, in one sentence for each reason.
func unchecked(report Report) (sentences []string) {
	rules := map[string][]string{}
	for _, skipped := range report.Skipped {
		rules[skipped.Reason] = append(rules[skipped.Reason], skipped.Rule)
	}
	for _, reason := range slices.Sorted(maps.Keys(rules)) {
		sentences = append(sentences, strings.Join(rules[reason], ", ")+" could not run: "+reason)
	}
	return sentences
}

// filteredOut says what a filter hides of the reports, if anything.
func filteredOut(reports []Report) string {
	changes, findings := 0, 0
	for _, report := range reports {
		changes, findings = changes+report.FilteredOut, findings+report.FindingsFilteredOut
	}
	remark := filterRemark(&diff.Plan{FilteredOut: changes})
	if findings > 0 {
		remark += " Risks and findings about other resources hidden: " + strconv.Itoa(findings) + "."
	}
	return strings.TrimSpace(remark)
}

// headline is the verdict on one plan, or the total of several. It holds no text from a plan.
func headline(reports []Report, options Options) string {
	if len(reports) == 1 && len(options.Problems) == 0 {
		return verdict(reports[0].Plan)
	}
	return overall(reports, len(options.Problems))
}

// problemText returns what went wrong and its cause, without the file's name.
func problemText(problem *diag.Diagnostic) string {
	return (&diag.Diagnostic{Summary: problem.Summary, Cause: problem.Cause}).Error()
}

// sharedAlert is an alert with the titles of the plans that have it.
type sharedAlert struct {
	diff.Alert
	titles []string
}

// alertsOf counts equal alerts as one, so that a run over many plans does not repeat itself.
func alertsOf(reports []Report) (all []sharedAlert) {
	index := map[diff.Alert]int{}
	for _, report := range reports {
		for _, alert := range report.Alerts {
			if _, seen := index[alert]; !seen {
				index[alert] = len(all)
				all = append(all, sharedAlert{Alert: alert})
			}
			shared := &all[index[alert]]
			shared.titles = append(shared.titles, report.Title)
		}
	}
	return all
}
