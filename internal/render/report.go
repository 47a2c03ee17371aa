package render

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/planinspect/planinspect/internal/diff"
)

// Report is one plan, ready to draw. All its text is masked. Only Markdown and HTML use what follows the plan.
type Report struct {
	// Title tells the plan from the others.
	Title string
	*diff.Plan
	Findings []Finding
	// Unchecked says which rules could not run, and why.
	Unchecked []string
	// Source, if set, returns the block that declares a resource. It has no lines if there is none.
	Source func(*diff.Resource) Excerpt
	// Why, if set, returns the causes of a change, the nearest first.
	Why func(*diff.Resource) []Cause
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

// Finding is what a rule has to say.
type Finding struct {
	// Severity is "error", "warning" or "note".
	Rule, Severity, Message string
	Address                 string
	Source                  Excerpt
	// Details explain the message, and Fix may have several lines.
	Details []string
	Fix     string
}

// Cause is one link in the chain that leads to a change.
type Cause struct {
	Text   string
	Source Excerpt
	// Inferred is set if the plan does not prove it.
	Inferred bool
	Causes   []Cause
}

// urgency is lowest for possible data loss, and then follows the severity.
func (f Finding) urgency() int {
	if f.Rule == "data-loss" {
		return 0
	}
	return cmp.Or(map[string]int{"warning": 2, "note": 3}[f.Severity], 1)
}

// placedFinding is a finding with the index of its report.
type placedFinding struct {
	Finding
	report int
}

func findingsByUrgency(reports []Report) (all []placedFinding) {
	for i, report := range reports {
		for _, finding := range report.Findings {
			all = append(all, placedFinding{finding, i})
		}
	}
	slices.SortStableFunc(all, func(a, b placedFinding) int { return a.urgency() - b.urgency() })
	return all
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
