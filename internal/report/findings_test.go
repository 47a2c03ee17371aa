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

func TestACriticalRiskIsAnnotatedBeforeOrdinaryWarnings(t *testing.T) {
	result := &check.Result{Plans: 1, Risks: []check.Finding{
		{Rule: "exposure", IsRisk: true, Rank: check.Critical, Message: "open"},
		{Rule: "access-gained", IsRisk: true, Rank: check.Routine, Message: "reads"},
	}, Findings: []check.Finding{{Rule: "r", Severity: check.Warning, Message: "w"}}}
	assert.Equal(t, "::warning title=exposure::open\n::warning title=r::w\n::notice title=access-gained::reads\n"+
		"1 warning and 2 risks in 1 plan.\n", findingsAs(t, "github", result))
}

func TestSARIFHasWhatCodeScanningReads(t *testing.T) {
	risk := check.Finding{
		Rule: "exposure", IsRisk: true, Rank: check.Serious, Message: "a.b: [open](x)", Instances: []string{"a.b"}, Fingerprint: "f",
		Location: check.Location{Path: "infra/main.tf", Line: 3, Column: 1, EndLine: 4, EndColumn: 9},
	}
	result := &check.Result{
		Plans: 1, Risks: []check.Finding{risk}, Waived: []check.Waiver{{Exception: "ignore outage", Count: 2}},
		Rules:   []check.Rule{{Name: "exposure", Summary: "It opens", Help: "Close it."}},
		Skipped: []check.Skipped{{Rule: "stale-plan", Plan: "x.plan", Reason: "why", Severity: check.Error}},
	}
	assert.JSONEq(t, `{"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [{
		"tool": {"driver": {"name": "planinspect", "rules": [{
			"id": "exposure", "shortDescription": {"text": "It opens"}, "fullDescription": {"text": "It opens. Close it."},
			"help": {"text": "Close it."}, "defaultConfiguration": {"level": "note"}}]}},
		"invocations": [{"executionSuccessful": false, "toolExecutionNotifications": [
			{"level": "error", "message": {"text": "x.plan: the rule stale-plan could not run: why"}}]}],
		"results": [{
			"ruleId": "exposure", "ruleIndex": 0, "level": "warning", "message": {"text": "a.b: [open] (x)"},
			"locations": [{
				"physicalLocation": {
					"artifactLocation": {"uri": "infra/main.tf"},
					"region": {"startLine": 3, "startColumn": 1, "endLine": 4, "endColumn": 9}},
				"logicalLocations": [{"fullyQualifiedName": "a.b"}]}],
			"partialFingerprints": {"planinspect/v1": "f:1"}}],
		"properties": {"waived": [{"exception": "ignore outage", "count": 2}]}}]}`, findingsAs(t, "sarif", result))
}
