package report

import (
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/why"
)

func TestHTMLIsMaskedAndRepeatable(t *testing.T) {
	reports := []Report{reportOf(t, stackPlan), reportOf(t, "corpus/secrets/tf-1.15.5.plan")}
	page := htmlOf(t, reports...)
	assert.Equal(t, page, htmlOf(t, reports...))
	assert.NotContains(t, page, "CANARY")
	assert.Contains(t, page, "(sensitive value)")
	assert.Contains(t, page, "default-src 'none'")
	assert.NotRegexp(t, `https?://|url\(|@import`, pageTemplate+pageStyle+pageScript)
}

func TestTextStaysTextInHTML(t *testing.T) {
	tagsOf := func(page string) []string {
		_, body, _ := strings.Cut(page, "</head>")
		body = regexp.MustCompile(`="[^"<>]*"`).ReplaceAllString(body, "")
		return regexp.MustCompile(`<[^>]*>`).FindAllString(body, -1)
	}
	pageWith := func(text string) string {
		report := reportWithText(text)
		report.Risks = []check.Finding{{Rule: "risk", IsRisk: true,
			Message: text + ": " + text, Subjects: text, Fact: text, Instances: []string{text}}}
		report.Causes = []why.Cause{{Text: text, File: text, Line: 1, Code: text, Addresses: []string{text}}}
		options := Options{Problems: []*diag.Diagnostic{{Path: text, Summary: text}}}
		var page strings.Builder
		require.NoError(t, writeHTML(&page, []Report{report, report}, options))
		return page.String()
	}
	plain := tagsOf(pageWith("plain"))
	for _, text := range awkwardTexts {
		page := pageWith(text)
		if !strings.Contains(text, "\n") {
			assert.Equal(t, plain, tagsOf(page), text)
		}
		assert.False(t,
			regexp.MustCompile(`(?m)^\s*::|##(vso)?\[|[\x00-\x08\x0b-\x1f\x{202e}]`).MatchString(page), text)
	}
}

func TestChartsPutWhatIsDestroyedFirst(t *testing.T) {
	created := &row{Kind: "create", Module: "a"}
	rows := []*row{
		created, created, {Kind: "update", Module: "a"}, created,
		{Kind: "delete", Module: "b", Destroys: true}, {Kind: outputKind},
	}
	assert.Equal(t, []bar{
		{Facet: "module", Name: "b", Label: "b", Count: 1, Percent: 25,
			Shares: []share{{"delete", "Destroy", 1}}, destroyed: 1},
		{Facet: "module", Name: "a", Label: "a", Count: 4, Percent: 100,
			Shares: []share{{"update", "Update", 1}, {"create", "Create", 3}}},
	}, newChart("module", barsBy(rows, func(r *row) string { return r.Module }), byDanger).Top)
}

func TestShortTitlesTellPlansApart(t *testing.T) {
	want := map[string]string{
		"envs/prod.plan": "envs/prod.plan",
		"infrastructure/live/production/eu-central-1/dns/tfplan": "…/eu-central-1/dns/tfplan",
		`C:\builds\infrastructure\live\production\shop\x.plan`:   `…\live\production\shop\x.plan`,
		"live/blue/eu-west-1/payments/network/tfplan":            "…/blue/eu-west-1/payments/network/tfplan",
		"live/green/eu-west-1/payments/network/tfplan":           "…/green/eu-west-1/payments/network/tfplan",
		"plan-of-the-payments-platform-in-production-7.bin":      "…-platform-in-production-7.bin",
	}
	assert.Equal(t, want, shortTitles(slices.Collect(maps.Keys(want))))
}

func TestKeysAreUnique(t *testing.T) {
	keys := uniqueNames{}
	claimed := []string{keys.claim("a"), keys.claim("a (2)"), keys.claim("a"), keys.claim("a")}
	assert.Equal(t, []string{"a", "a (2)", "a (2) (2)", "a (3)"}, claimed)
}

func TestRoutineRisksAreFolded(t *testing.T) {
	risks := func(count int, rank check.Rank, severity check.Severity) []pageFinding {
		risk := check.Finding{IsRisk: true, Rank: rank, Severity: severity}
		return slices.Repeat([]pageFinding{{placedFinding: placedFinding{Finding: risk}}}, count)
	}
	notable, routine, failing :=
		risks(1, check.Notable, ""), risks(2, check.Routine, ""), risks(1, check.Routine, check.Error)
	assert.Equal(t, findingList{4, slices.Concat(failing, notable), routine, "2 routine risks"},
		newRiskList(slices.Concat(notable, routine, failing)))
	many := slices.Concat(risks(21, check.Serious, ""), routine)
	assert.Equal(t, findingList{23, many[:20], many[20:], "3 more risks"}, newRiskList(many))
	many = slices.Concat(risks(9, check.Critical, ""), risks(3, check.Notable, ""))
	assert.Equal(t, findingList{12, many[:10], many[10:], "2 more risks"}, newRiskList(many))
}

func BenchmarkHTML(b *testing.B) {
	reports := []Report{reportOf(b, largePlan)}
	for b.Loop() {
		require.NoError(b, writeHTML(io.Discard, reports, Options{}))
	}
}

func TestARowIsUnderEachOfItsCauses(t *testing.T) {
	first, second := &row{Kind: "update"}, &row{Kind: "update"}
	p := &page{
		causeNames: uniqueNames{},
		Plans:      []*pagePlan{{byAddress: map[string][]*row{"x_y.a": {first}, "x_y.b": {second}}}},
	}
	p.addCauses([]Report{{Causes: []why.Cause{
		{Text: "var.tag", Addresses: []string{"x_y.a", "x_y.b"}},
		{Text: "var.size", Addresses: []string{"x_y.b"}},
	}}})
	assert.Len(t, p.Causes.Choices, 2)
	assert.Equal(t, []string{"var.tag"}, first.Causes)
	assert.Equal(t, []string{"var.tag", "var.size"}, second.Causes)
}
