package diag

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMarshalledDiagnosticsEscapeBidiMarks(t *testing.T) {
	line, err := json.Marshal(&Diagnostic{Summary: "a\u202eb"})
	require.NoError(t, err)
	assert.Contains(t, string(line), `"a\u202eb"`)
}

func TestEscape(t *testing.T) {
	for in, want := range map[string]string{
		"":                      "",
		`C:\größe\日本語 ⚠️`:       `C:\größe\日本語 ⚠️`,
		"a\tb arn:aws:s3:::b":   "a\tb arn:aws:s3:::b",
		"a\r\nb\x00\x7f\u009b":  `a\r\nb\u0000\u007f\u009b`,
		" \t::stop-commands::x": " \t" + `\u003a:stop-commands::x`,
		"x ##[error] ##VSO[a]":  `x ##\u005berror] ##VSO\u005ba]`,
		"##teamcity[m] a[0]":    `##teamcity\u005bm] a[0]`,
		"\u202e\u200b\u00a0":    `\u202e\u200b\u00a0`,
		"\u3164\U000e0101":      `\u3164\U000e0101`,
		"\xff\ufffd":            `\xff` + "\ufffd",
	} {
		assert.Equal(t, want, Escape(in))
	}
	assert.Equal(t, "::/0", EscapeInline("::/0"))
}

func TestEscapeLeavesCleanTextUnallocated(t *testing.T) {
	assert.Zero(t, testing.AllocsPerRun(10, func() { Escape(`module.größe["a"] = 1`) }))
}

func FuzzPrinters(f *testing.F) {
	for _, seed := range []string{"a\n::error::b", "##[x]\x1b", "\U000e0001\xff", `\##vso[`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		d := &Diagnostic{Summary: "x" + s, Path: s, Resolved: s + "y", Hints: []string{s}}
		var text, line strings.Builder
		require.NoError(t, d.WriteText(&text))
		require.NoError(t, d.WriteJSON(&line))
		for _, out := range []string{text.String(), line.String(), Escape(s)} {
			assert.True(t, utf8.ValidString(out))
			assert.NotRegexp(t, `(?mi)^\s*::|##(vso)?\[|[\x00-\x08\x0b-\x1f\x7f-\x9f]`, out)
		}
		assert.Equal(t, 3, strings.Count(text.String(), "\n"))
		var back struct{ Path string }
		require.NoError(t, json.Unmarshal([]byte(line.String()), &back))
		if utf8.ValidString(s) {
			assert.Equal(t, s, back.Path)
		}
	})
}

func BenchmarkEscape(b *testing.B) {
	line := `      ~ cidr_blocks = ["10.0.0.0/8"] -> ["0.0.0.0/0"] # forces replacement`
	b.SetBytes(int64(len(line)))
	for b.Loop() {
		Escape(line)
	}
}
