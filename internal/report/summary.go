package report

import (
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/planinspect/planinspect/internal/diff"
)

// Summary draws one line for each change, grouped by action, the most dangerous first.
func Summary(w io.Writer, reports []Report, options Options) error {
	return sections(w, reports, options, (*terminal).summary)
}

var verbTitles = [diff.VerbCount]string{
	"UNKNOWN action", "Destroy", "Replace", "Forget", "Update", "Create", "Import", "Move", "Read", "Invoke",
}

func byVerb(plan *diff.Plan) (groups [diff.VerbCount][]*diff.Resource) {
	for _, resources := range [][]diff.Resource{plan.Changes, plan.Invocations} {
		for i := range resources {
			groups[resources[i].Verb] = append(groups[resources[i].Verb], &resources[i])
		}
	}
	return groups
}

func pointers(resources []diff.Resource) (all []*diff.Resource) {
	for i := range resources {
		all = append(all, &resources[i])
	}
	return all
}

func counted(title string, count int) string { return title + " (" + strconv.Itoa(count) + ")" }

func (t *terminal) summary(plan *diff.Plan) {
	for verb, resources := range byVerb(plan) {
		t.group(verbTitles[verb], resources)
	}
	t.group("Deferred", pointers(plan.Deferred))
	t.group("Changed outside of "+string(plan.Producer), pointers(plan.Drift))
	if len(plan.Outputs) > 0 && plan.OutputsAreChanges {
		t.paragraph(bold, counted("Outputs", len(plan.Outputs)))
		for _, output := range plan.Outputs {
			t.line(line{symbol: opSymbols[output.Op], text: output.Name})
		}
	}
	t.paragraph("", filterRemark(plan))
	t.paragraph(bold, verdict(plan))
}

func (t *terminal) group(title string, resources []*diff.Resource) {
	if len(resources) > 0 {
		t.paragraph(bold, counted(title, len(resources)))
	}
	for _, r := range resources {
		t.line(line{symbol: symbolOf(r), text: subject(r), comment: gist(r)})
	}
}

// gist says in a few words what changes in a resource, and why.
func gist(r *diff.Resource) string {
	var parts []string
	switch {
	case r.Verb == diff.Unrecognised:
		parts = append(parts, string(r.Action))
	case r.Verb == diff.Move:
		parts = append(parts, "from "+r.MovedFrom)
	case len(r.Forcing) > 0:
		parts = append(parts, "forced by "+strings.Join(r.Forcing, ", "))
	case r.Verb == diff.Replace && r.Reason != "":
		parts = append(parts, map[string]string{
			"replace_because_tainted": "tainted", "replace_by_request": "as requested", "replace_by_triggers": "replace_triggered_by",
		}[r.Reason])
	}
	if others := without(r.Changed, r.Forcing); len(others) > 0 {
		parts = append(parts, strings.Join(others, ", "))
	}
	return strings.Join(without(append(parts, remarks(r)...), []string{""}), "; ")
}

func without(names, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(unwanted, name) })
}
