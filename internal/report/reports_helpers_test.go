package report

import (
	"strconv"
	"strings"
	"testing"

	"github.com/spf13/afero"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/check/rules"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/internal/secrets"
	"github.com/planinspect/planinspect/internal/why"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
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
	differ := &diff.Differ{Plan: plan.Plan, Mask: plan.Mask}
	result, err := check.Run([]*loaded.Plan{plan}, &check.Settings{Rules: rules.All()})
	require.NoError(t, err)
	source := plan.Source()
	return Report{
		Title: name, Plan: differ.View(diff.Options{}), Risks: result.Risks, Skipped: result.Skipped,
		Source: func(r *diff.Resource) Excerpt {
			if _, block := plan.Config.Resource(differ.ChangeOf(r).Address); block != nil {
				return Excerpt{block.Whole.Filename, block.Whole.Start.Line, source.Lines(block.Whole)}
			}
			return Excerpt{}
		},
	}
}

// viewOf shows changes with nothing hidden.
func viewOf(changes ...*planfile.ResourceChange) *diff.Plan {
	return (&diff.Differ{Plan: plantest.New("", changes...), Mask: secrets.Reveal()}).View(diff.Options{})
}

func foldedOf(t testing.TB, changes ...*planfile.ResourceChange) []*change {
	t.Helper()
	folded, err := folder{}.changes(viewOf(changes...).Changes)
	require.NoError(t, err)
	return folded
}

func replacing(change *planfile.ResourceChange, forcing ...string) *planfile.ResourceChange {
	change.Action = planfile.DeleteThenCreate
	for _, name := range forcing {
		change.ReplacePaths = append(change.ReplacePaths, value.Path{{Name: name}})
	}
	return change
}

// reportWithText puts text in every place that a plan or a file's name can reach.
func reportWithText(text string) Report {
	side := func(own, lastLine string) value.Lazy {
		return value.Ready(value.NewMapping(value.Object,
			value.Member{Name: "name", Value: value.NewString(text + lastLine[:min(1, len(lastLine))])},
			value.Member{Name: "key " + text, Value: value.NewString(own)},
			value.Member{Name: "script", Value: value.NewString("a\n" + text + "\nb\n" + lastLine)}))
	}
	var changes []*planfile.ResourceChange
	for _, action := range []planfile.Action{planfile.Delete, planfile.DeleteThenCreate, planfile.Update, planfile.Create} {
		for i := range mostUnfolded + 2 {
			change := &planfile.ResourceChange{Address: planfile.Address{Mode: planfile.ManagedResource, Type: "thing", Name: "this"}}
			change.Action, change.ReplacePaths = action, []value.Path{{{Name: "key " + text}}}
			if action != planfile.Create {
				change.Before = side(text, "")
			}
			if action != planfile.Delete {
				change.After = side(strconv.FormatBool(i == 0), "c"+text)
			}
			changes = append(changes, change)
		}
	}
	plan := viewOf(changes...)
	plan.Alerts = []diff.Alert{{Level: diff.Warning, Text: text}}
	plan.Outputs = []diff.Output{{Nodes: diff.Values(text, value.Value{}, value.NewString(text), secrets.Reveal())}}
	for _, r := range plan.Changes {
		r.Address, r.Module, r.MovedFrom, r.Because = text, text, text, text
	}
	return Report{
		Title: text, Plan: plan, Skipped: []check.Skipped{{Rule: "rule", Reason: text}},
		Findings: []check.Finding{{
			Rule: "rule", Severity: check.Warning, Message: text, Instances: []string{text}, File: text, Line: 1,
			Excerpt: []string{text}, Details: []string{text}, Fix: text + "\n" + text,
		}},
		Causes: []why.Cause{{Text: text, File: text, Line: 1, Code: text, Addresses: []string{text, text}}},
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
	require.NoError(t, writeMarkdown(&out, reports, options))
	return out.String()
}

func htmlOf(t testing.TB, reports ...Report) string {
	var out strings.Builder
	require.NoError(t, writeHTML(&out, reports, Options{}))
	return out.String()
}
