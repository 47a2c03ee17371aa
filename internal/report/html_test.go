package report

import (
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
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
		return regexp.MustCompile(`<[^>]*>`).FindAllString(regexp.MustCompile(`="[^"<>]*"`).ReplaceAllString(body, ""), -1)
	}
	plain := tagsOf(htmlOf(t, reportWithText("plain"), reportWithText("plain")))
	for _, text := range awkwardTexts {
		page := htmlOf(t, reportWithText(text), reportWithText(text))
		if !strings.Contains(text, "\n") {
			assert.Equal(t, plain, tagsOf(page), text)
		}
		assert.False(t, regexp.MustCompile(`(?m)^\s*::|##(vso)?\[|[\x00-\x08\x0b-\x1f\x{202e}]`).MatchString(page), text)
	}
}

func TestChartsPutWhatIsDestroyedFirst(t *testing.T) {
	rows := []*row{{Kind: "create", Module: "a"}, {Kind: "create", Module: "a"}, {Kind: "update", Module: "a"}, {Kind: "create", Module: "a"}, {Kind: "delete", Module: "b"}}
	assert.Equal(t, []bar{
		{"module", "b", 1, 25, []share{{"delete", "Destroy", 1}}},
		{"module", "a", 4, 100, []share{{"update", "Update", 1}, {"create", "Create", 3}}},
	}, newChart("module", rows, func(r *row) string { return r.Module }).Top)
}

func BenchmarkHTML(b *testing.B) {
	reports := []Report{reportOf(b, largePlan)}
	for b.Loop() {
		require.NoError(b, writeHTML(io.Discard, reports, Options{}))
	}
}
