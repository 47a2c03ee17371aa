package report

import (
	"errors"
	"flag"
	"fmt"
	"html"
	"io"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldmarkhtml "github.com/yuin/goldmark/renderer/html"
	"pgregory.net/rapid"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/internal/verbs"
	"github.com/planinspect/planinspect/planfile"
)

// parsedGFM returns the HTML that a parser of GitHub's dialect makes, with raw HTML let through.
func parsedGFM(t require.TestingT, markdown string) string {
	var out strings.Builder
	parser := goldmark.New(goldmark.WithExtensions(extension.GFM, extension.Footnote), goldmark.WithRendererOptions(goldmarkhtml.WithUnsafe()))
	require.NoError(t, parser.Convert([]byte(markdown), &out))
	return out.String()
}

// skeletonOf returns the tags of a page outside code, and the text outside code.
func skeletonOf(page string) (tags []string, text string) {
	page = regexp.MustCompile(`<pre><code[^>]*>[^<]*</code></pre>`).ReplaceAllString(page, "<pre></pre>")
	page = regexp.MustCompile(`<code>[^<]*</code>`).ReplaceAllString(page, "")
	tag := regexp.MustCompile(`<[^>]*>`)
	return tag.FindAllString(page, -1), html.UnescapeString(tag.ReplaceAllString(page, ""))
}

func assertStaysText(t require.TestingT, text string) {
	for _, limit := range []int{0, 2500, 1200} {
		var out strings.Builder
		err := writeMarkdown(&out, []Report{reportWithText(text), reportWithText(text)}, Options{MaxSize: limit})
		if tooSmall := new(SizeError); limit > 0 && errors.As(err, &tooSmall) {
			continue
		}
		require.NoError(t, err)
		page := parsedGFM(t, out.String())
		tags, words := skeletonOf(page)
		assert.NotRegexp(t, "[@#$`|<>*_~/\\\\\\[\\]&]|:\\w|\\.\\w|[a-zA-Z]-?[0-9]", words, "%q is outside code", text)
		assert.Equal(t, strings.Count(page, "<details>"), strings.Count(page, "</details>"), text)
		assert.NotRegexp(t, `(?m)^\s*::|##(vso|teamcity)?\[|[\x00-\x08\x0b-\x1f\x{202e}]`, out.String())
		if limit == 0 {
			plain, _ := skeletonOf(parsedGFM(t, markdownOf(t, Options{}, reportWithText("plain"), reportWithText("plain"))))
			assert.Len(t, tags, len(plain), "%q changes the structure", text)
			assert.Subset(t, plain, tags)
			assert.Contains(t, html.UnescapeString(page), diag.EscapeInline(strconv.Quote(text)))
		}
	}
}

func TestTextStaysTextInMarkdown(t *testing.T) {
	for _, text := range awkwardTexts {
		if !strings.Contains(text, "\n") { // a line end in a fix starts a block of code, by design
			assertStaysText(t, text)
		}
	}
	report := reportWithText("a\n\n# b\n::error::c")
	assert.NotRegexp(t, `(?m)^\s*::`, markdownOf(t, Options{}, report))
	assert.NotContains(t, parsedGFM(t, markdownOf(t, Options{}, report)), "<h1")
}

func TestCodeReadsBackAsItWasGiven(t *testing.T) {
	require.NoError(t, flag.Set("rapid.seed", "1"))
	rapid.Check(t, func(t *rapid.T) {
		text := "x" + rapid.StringOf(rapid.RuneFrom([]rune("`|\\<>&*_[]@ a\""))).Draw(t, "text")
		text = rapid.SampledFrom([]string{"", " ", "`"}).Draw(t, "start") + text
		for _, markdown := range []string{"a " + code(text), "| a |\n|---|\n| " + cellCode(text) + " |\n", "<details><summary>" + htmlCode(text)} {
			found := regexp.MustCompile(`<code>([^<]*)</code>`).FindStringSubmatch(parsedGFM(t, markdown))
			require.NotNil(t, found, markdown)
			require.Equal(t, text, html.UnescapeString(found[1]), markdown)
		}
	})
}

func TestMarkdownPutsTheMostImportantFirst(t *testing.T) {
	out := markdownOf(t, Options{MaxSize: 65536}, reportOf(t, stackPlan))
	require.True(t, strings.HasPrefix(out, "## Plan: 6 to add, 6 to change, 4 to destroy.\n"), out)
	rest := out
	for _, want := range []string{
		"- **Possible data loss**: `aws_dynamodb_table.orders`",
		"- `aws_ssm_parameter.dropped`: because", "- `aws_dynamodb_table.orders`: forced by `hash_key`",
		"<summary><code>aws_security_group.web</code> will be updated in-place: <code>ingress</code></summary>", `"10.0.0.0/8" -> "0.0.0.0/0"`,
	} {
		var found bool
		_, rest, found = strings.Cut(rest, want)
		require.True(t, found, want)
	}
	assert.NotContains(t, out, "CANARY")
	assert.NotContains(t, strings.ToLower(out), "cut to fit")
}

func TestMarkdownKeepsToEveryBudget(t *testing.T) {
	reports := []Report{reportOf(t, "corpus/errored/tf-1.15.5.plan"), reportOf(t, stackPlan), reportOf(t, "large/aws-1000.plan")}
	var destroyed []string
	for _, report := range reports {
		for _, r := range report.Changes {
			if r.Verb <= verbs.Replace {
				destroyed = append(destroyed, r.Address)
			}
		}
	}
	var tooSmall *SizeError
	var nothing strings.Builder
	problems := []*diag.Diagnostic{{Path: "a.plan", Summary: "the file is empty"}}
	require.ErrorAs(t, writeMarkdown(&nothing, reports, Options{MaxSize: 50, Problems: problems}), &tooSmall)
	assert.Empty(t, nothing.String())
	require.Error(t, writeMarkdown(io.Discard, reports, Options{MaxSize: tooSmall.Needed - 1, Problems: problems}))

	whole := markdownOf(t, Options{Problems: problems}, reports...)
	assert.Equal(t, whole, markdownOf(t, Options{MaxSize: characters(whole), Problems: problems}, reports...))
	for limit := tooSmall.Needed; limit < characters(whole); limit += limit / 9 {
		out := markdownOf(t, Options{MaxSize: limit, Problems: problems}, reports...)
		require.LessOrEqual(t, characters(out), limit)
		require.Contains(t, out, "INCOMPLETE: 1 error")
		require.Contains(t, out, "Planning failed. This plan is partial")
		page := parsedGFM(t, out)
		require.Equal(t, strings.Count(page, "<details>"), strings.Count(page, "</details>"))
		require.Contains(t, page, "<p><strong>Cut to fit.</strong>", "a fence is left open at %d", limit)
		missing := 0
		for _, address := range destroyed {
			if !strings.Contains(out, address) {
				missing++
			}
		}
		if missing > 0 {
			require.Contains(t, out, diff.Count(missing, "DESTROYED or replaced resource"))
			require.NotRegexp(t, `<details|### Findings|### Changes|\| Plan`, out)
			require.Less(t, limit-characters(out), 150, "room is left for a name")
		}
	}
}

func TestAHugeDifferenceDoesNotCrowdOutTheOthers(t *testing.T) {
	before, after := `{"blob":""`, `{"blob":"`+strings.Repeat("é", 100_000)+`"`
	for i := range 5000 {
		before += `,"a` + strconv.Itoa(i) + `":"x"`
		after += `,"a` + strconv.Itoa(i) + `":"y"`
	}
	changes := []*planfile.ResourceChange{
		replacing(plantest.Change(t, "huge.a", before+"}", after+"}"), "a3999"),
		plantest.Change(t, "rule.a", `{"cidr":"10.0.0.0/8"}`, `{"cidr":"0.0.0.0/0"}`),
	}
	for i := range 5000 {
		changes = append(changes, plantest.Change(t, fmt.Sprintf("record.a[%d]", i), "null", fmt.Sprintf(`{"value":%d}`, i)))
	}
	out := markdownOf(t, Options{MaxSize: 65536}, Report{Plan: viewOf(changes...)})
	assert.LessOrEqual(t, characters(out), 65536)
	assert.Contains(t, out, `"0.0.0.0/0"`)
	assert.Contains(t, out, `a3999 = "x" -> "y" # forces replacement`)
	assert.Regexp(t, `Left out: \d+ other changes, \d+ diffs, 4970 diff lines\.`, out)
}

func TestMarkdownOrdersFindingsAcrossPlansAndSaysWhatDidNotRun(t *testing.T) {
	out := markdownOf(t, Options{},
		Report{Title: "a", Plan: &diff.Plan{}, Findings: []check.Finding{{Rule: "x", Severity: check.Note, Message: "third"}, {Rule: "x", Severity: check.Error, Message: "second"}}},
		Report{Title: "b", Plan: &diff.Plan{}, Findings: []check.Finding{{Rule: "x", Hazard: "data loss", Severity: check.Warning, Message: "first"}},
			Skipped: []check.Skipped{{Rule: "one", Reason: "no source"}, {Rule: "two", Reason: "no source"}}})
	assert.Regexp(t, "(?s)first.*second.*third.*Not checked\\*\\* in `b`: one, two could not run: no source", out)
}

func TestKeyLines(t *testing.T) {
	var changes []*planfile.ResourceChange
	for _, address := range []string{"a.this[0]", "a.this[5]", "module.m.a.this[1]"} {
		changes = append(changes, plantest.Change(t, address, "null", "{}"))
	}
	assert.Equal(t, []string{"a.this[0] [5]", "module.m.a.this[1]"}, keyLines(foldedOf(t, changes...)))
}

func BenchmarkMarkdown(b *testing.B) {
	reports := []Report{reportOf(b, largePlan)}
	for b.Loop() {
		require.NoError(b, writeMarkdown(io.Discard, reports, Options{MaxSize: 65536}))
	}
}

func TestEqualAlertsCountAsOne(t *testing.T) {
	var reports []Report
	for i := range 5000 {
		plan := &diff.Plan{Alerts: []diff.Alert{{Level: diff.Warning, Text: "This is a destroy plan."}}}
		reports = append(reports, Report{Title: "p" + strconv.Itoa(i), Plan: plan})
	}
	out := markdownOf(t, Options{MaxSize: 65536}, reports...)
	assert.Contains(t, out, "> **Warning** in `p0, p1, p2, p3, p4 and 4995 others`: This is a destroy plan.\n")
	assert.Equal(t, 1, strings.Count(out, "destroy plan"))
}

func TestABracketThatClosesARemarkIsNoCode(t *testing.T) {
	assert.Equal(t, "(was `10.0.0.0/8`); `f(x)`", prose("(was 10.0.0.0/8); f(x)", code))
}
