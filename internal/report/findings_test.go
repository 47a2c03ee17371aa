package report

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/check"
)

func TestTextFromAPlanStaysTextInFindings(t *testing.T) {
	const hostile = "::error::a\n\x1b[2J 100% ##[group]"
	result := &check.Result{Plans: 2, Findings: []check.Finding{{
		Rule: "data-loss", Severity: check.Note, Message: hostile, Plan: hostile, File: "a,b c:d.tf", Line: 3, Column: 1,
		Excerpt: []string{hostile}, Details: []string{hostile}, Fix: hostile,
		Location: check.Location{Path: "infra/a,b c:d.tf", Line: 3, Column: 1},
	}}}
	assert.NotRegexp(t, `(?m)^\s*::|\x1b|##\[`, findingsAs(t, "text", result))
	assert.Regexp(t,
		`^::notice file=infra/a%2Cb c%3Ad.tf,line=3,col=1,title=data-loss::[^\n\x1b]*100%25[^\n\x1b]*\n1 note in 2 plans.\n$`,
		findingsAs(t, "github", result))
	assert.Contains(t, findingsAs(t, "sarif", result), `"uri": "infra/a,b%20c:d.tf"`)
}

func findingsAs(t *testing.T, format string, result *check.Result) string {
	t.Helper()
	var out strings.Builder
	require.NoError(t, Named(format).Check(&out, result, Options{}))
	return out.String()
}

func TestAnnotationsFitWhatGitHubKeeps(t *testing.T) {
	result := &check.Result{Plans: 1}
	for i := range 25 {
		result.Findings = append(result.Findings, check.Finding{Rule: "r", Severity: check.Error, Message: fmt.Sprint("m", i)})
	}
	result.Findings[0].Details = []string{strings.Repeat("x", 5000) + "end"}
	for i := range mostAnnotations {
		result.Findings = append(result.Findings, check.Finding{Rule: "r", Severity: check.Warning, Message: fmt.Sprint("w", i)})
	}
	out := findingsAs(t, "github", result)

	assert.Equal(t, 10, strings.Count(out, "::error "))
	assert.Equal(t, 10, strings.Count(out, "::warning "))
	assert.Contains(t, out, "::m8\n::error title=planinspect::16 more errors; the log has them.\n")
	assert.Contains(t, out, "xend\nerror: m9\n")
	assert.Contains(t, out, "error: m24\n")
	first, _, _ := strings.Cut(strings.TrimPrefix(out, "::error title=r::"), "\n")
	assert.Len(t, strings.ReplaceAll(first, "%0A", "\n"), annotationSize)
	assert.True(t, strings.HasSuffix(first, "The log has the rest."))
}

func TestSARIFNamesEveryInstanceAndDoublesBraces(t *testing.T) {
	f := check.Finding{
		Rule: "r", Message: "a[0]: moved { }", Instances: []string{"a[0]", "a[1]"}, Unnamed: []string{"a[1]"}, Fingerprint: "f",
	}
	var log sarifLog
	require.NoError(t, json.Unmarshal([]byte(findingsAs(t, "sarif", &check.Result{Findings: []check.Finding{f, f}})), &log))
	results := log.Runs[0].Results
	assert.Equal(t, "a[0]: moved {{ }}\nalso a[1]", results[0].Message.Text)
	assert.Equal(t, []sarifName{{"a[0]"}, {"a[1]"}}, results[0].Locations[0].Logical)
	assert.NotEqual(t, results[0].Fingerprints, results[1].Fingerprints)
}
