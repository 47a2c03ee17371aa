package report

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/why"
)

// Report is one plan, ready to draw. All its text is masked. Only Markdown and HTML use what follows the plan.
type Report struct {
	// Title tells the plan from the others.
	Title string
	*diff.Plan
	Findings []check.Finding
	Skipped  []check.Skipped
	// FindingsFilteredOut counts the findings that are only about what a filter left out.
	FindingsFilteredOut int
	// Source, if set, returns the block that declares a resource. It has no lines if there is none.
	Source func(*diff.Resource) Excerpt
	// Why, if set, returns the causes of a change, the nearest first.
	Why func(*diff.Resource) []why.Step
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

func (f placedFinding) IsDataLoss() bool { return f.Rule == "data-loss" }

func (f placedFinding) Source() Excerpt { return Excerpt{f.File, f.Line, f.Excerpt} }

// FixLines returns the advice, followed by any code that goes with it.
func (f placedFinding) FixLines() []string {
	return strings.FieldsFunc(f.Fix, func(r rune) bool { return r == '\n' })
}

// findingsByUrgency puts possible data loss first, and then follows the severity.
func findingsByUrgency(reports []Report) (all []placedFinding) {
	for i, report := range reports {
		for _, finding := range report.Findings {
			all = append(all, placedFinding{finding, i})
		}
	}
	urgency := func(f placedFinding) int {
		if f.IsDataLoss() {
			return -1
		}
		return slices.Index([]check.Severity{check.Error, check.Warning, check.Note}, f.Severity)
	}
	slices.SortStableFunc(all, func(a, b placedFinding) int { return urgency(a) - urgency(b) })
	return all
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
		remark += " " + diff.Count(findings, "finding") + " about other resources hidden."
	}
	return strings.TrimSpace(remark)
}

// section is the changes of a plan that go under one title.
type section struct {
	title string
	// kind is the verb, "deferred" or "drift".
	kind      string
	resources []*diff.Resource
	// destroys is whether objects are, or could be, destroyed.
	destroys bool
}

// sectionsOf returns those that are not empty, the most dangerous first.
func sectionsOf(plan *diff.Plan) (all []section) {
	for verb, resources := range byVerb(plan) {
		all = append(all, section{verbTitles[verb], diff.Verb(verb).String(), resources, diff.Verb(verb) <= diff.Replace})
	}
	all = append(all,
		section{title: "Deferred", kind: "deferred", resources: pointers(plan.Deferred)},
		section{title: "Changed outside of " + string(plan.Producer), kind: "drift", resources: pointers(plan.Drift)})
	return slices.DeleteFunc(all, func(s section) bool { return len(s.resources) == 0 })
}

// predicate says what happens to a resource of the section.
func (s section) predicate(r *diff.Resource, plan *diff.Plan) string {
	switch {
	case s.kind != "drift" || r.Verb == diff.Move:
		return predicate(r, plan.Producer)
	case r.Verb == diff.Delete:
		return "has been deleted"
	}
	return "has changed"
}

// headline is the verdict on one plan, or the total of several. It holds no text from a plan.
func headline(reports []Report, options Options) string {
	if len(reports) == 1 && options.Problems == 0 {
		return verdict(reports[0].Plan)
	}
	return overall(reports, options.Problems)
}
