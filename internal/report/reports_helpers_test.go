package report

import (
	"strconv"
	"strings"
	"testing"

	"github.com/spf13/afero"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/why"
	"github.com/planinspect/planinspect/planfile"
)

const (
	stackPlan = "corpus/aws-stack/tf-1.15.5.plan"
	largePlan = "large/aws-10000.plan"
)

// reportOf opens a plan in testdata, with its findings and sources.
func reportOf(t testing.TB, name string) Report {
	t.Helper()
	data, err := afero.ReadFile(afero.NewOsFs(), "../../testdata/"+name)
	require.NoError(t, err)
	plan, err := loaded.Open(loaded.Input{Name: name}, data, loaded.Options{})
	require.NoError(t, err)
	report, source := Report{Title: name}, plan.Source()
	report.Plan, err = diff.Build(plan.Plan, plan.Mask, diff.Options{})
	require.NoError(t, err)
	report.Findings, report.Skipped, err = check.Defaults(plan)
	require.NoError(t, err)
	report.Source = func(r *diff.Resource) Excerpt {
		if _, block := plan.Config.Resource(r.Ref); block != nil {
			return Excerpt{block.Whole.Filename, block.Whole.Start.Line, source.Lines(block.Whole)}
		}
		return Excerpt{}
	}
	return report
}

func instanceOf(resourceType string, index int, verb diff.Verb, body ...diff.Node) diff.Resource {
	actions := map[diff.Verb]planfile.Action{diff.Create: planfile.Create, diff.Update: planfile.Update, diff.Delete: planfile.Delete, diff.Replace: planfile.DeleteThenCreate}
	return diff.Resource{
		Address: resourceType + ".this[" + strconv.Itoa(index) + "]", Keyword: "resource", Type: resourceType, Name: "this", Verb: verb, Action: actions[verb], Body: body,
	}
}

func editedNode(name, old, now string) diff.Node {
	return diff.Node{Name: name, Op: diff.Edited, Old: strconv.Quote(old), New: strconv.Quote(now)}
}

func addedNode(name, text string) diff.Node {
	return diff.Node{Name: name, Op: diff.Added, New: strconv.Quote(text)}
}

func removedNode(name, text string) diff.Node {
	return diff.Node{Name: name, Op: diff.Removed, Old: strconv.Quote(text), New: "null"}
}

func keptNode(name, text string) diff.Node { return diff.Node{Name: name, New: strconv.Quote(text)} }

// reportWithText puts text in every place that a plan or a file's name can reach.
func reportWithText(text string) Report {
	plan := &diff.Plan{
		Producer: "Terraform", Complete: true, HasChanges: true, OutputsAreChanges: true, Totals: diff.Totals{Add: 1},
		Alerts:  []diff.Alert{{Level: "Warning", Text: text}},
		Outputs: []diff.Node{addedNode(text, text)},
	}
	for _, verb := range []diff.Verb{diff.Delete, diff.Replace, diff.Update, diff.Create} {
		for i := range mostUnfolded + 2 {
			lines := diff.Node{Name: "script", Op: diff.Edited, Form: diff.Text, Children: []diff.Node{{Form: diff.Line, New: text}, {Op: diff.Added, Form: diff.Line, New: text}}}
			r := instanceOf("thing", i, verb, addedNode("name", text), editedNode(text, text, strconv.FormatBool(i == 0)), lines)
			r.Address, r.Module, r.MovedFrom, r.Because, r.Changed, r.Forcing = text, text, text, text, []string{text}, []string{text}
			plan.Changes = append(plan.Changes, r)
		}
	}
	return Report{
		Title: text, Plan: plan, Skipped: []check.Skipped{{Rule: "rule", Reason: text}},
		Findings: []check.Finding{{
			Rule: "rule", Severity: check.Warning, Message: text, Instances: []string{text}, File: text, Line: 1, Excerpt: []string{text}, Details: []string{text}, Fix: text + "\n" + text,
		}},
		Source: func(*diff.Resource) Excerpt { return Excerpt{text, 1, []string{text}} },
		Why:    func(*diff.Resource) []why.Step { return []why.Step{{Text: text, File: text, Line: 1, Code: text}} },
	}
}

var awkwardTexts = []string{
	"`", "```", "`` a ```` b", "~~~", "a|b", `a\|b`, `a\`, "@octocat", "(@org/team)", "#12", "GH-12", "deadbeef1", ":smile:", "www.example.com", "https://example.com", "me@example.com",
	"<script>alert(1)</script>", "</details></summary></code></pre>", `"><img src=x onerror=alert(1)>`, "<!--", "&lt;", "**a** _b_ ~~c~~", "![a](b) [c](d)", "$a$", "[^1]",
	"a\n\n# b", "a\r::error::b", "::error::a", "  ::add-mask::a", "##[error]a", "##vso[task.complete]", "/close", "\x1b[2J\u202e", " ", "- [ ] a", "---", `"a b" "c`,
}

func markdownOf(t require.TestingT, options Options, reports ...Report) string {
	var out strings.Builder
	require.NoError(t, Markdown(&out, reports, options))
	return out.String()
}

func htmlOf(t testing.TB, reports ...Report) string {
	var out strings.Builder
	require.NoError(t, HTML(&out, reports, Options{}))
	return out.String()
}
