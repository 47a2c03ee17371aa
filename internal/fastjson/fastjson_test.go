package fastjson_test

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/fastjson"
)

// walk reads a value through the methods that Skip goes around.
func walk(s *fastjson.Scanner) {
	switch s.Peek() {
	case '{':
		for range s.Object() {
			walk(s)
		}
	case '[':
		for range s.Array() {
			walk(s)
		}
	case '"':
		_ = s.String()
	case 't', 'f', 'n':
		s.Bool()
	default:
		s.Number()
	}
}

func FuzzScannerAgreesWithTheStandardLibrary(f *testing.F) {
	for _, seed := range []string{`{"a":[1,-2.5e+3,true,null,"\u00e9\n"],"b":{}}`, `[1,]`, `{"a" 1}`, `01`, `"\x"`, "\"\t\"", "   [\n        1 ]  ", `1.`, `{"a":1}x`, ``} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		skipper, walker := fastjson.Scan(text, 10_000), fastjson.Scan(text, 10_000)
		skipper.Skip()
		walk(walker)
		assert.Equal(t, json.Valid([]byte(text)), skipper.End() == nil)
		assert.Equal(t, json.Valid([]byte(text)), walker.End() == nil)
	})
}

func FuzzStringsSurviveAndAreInert(f *testing.F) {
	f.Add("a\"\\\n\x1b[2J <b> & ###[error] \u0085 \u2028 東京")
	f.Fuzz(func(t *testing.T, text string) {
		encoded := string(fastjson.AppendString(nil, text))
		var decoded string
		require.NoError(t, json.Unmarshal([]byte(encoded), &decoded))
		if utf8.ValidString(text) {
			assert.Equal(t, text, decoded)
		}
		assert.Equal(t, decoded, fastjson.Rescan(encoded).String())
		assert.NotContains(t, encoded, "##")
		assert.False(t, strings.ContainsAny(encoded, "<>&\x1b\n\u0085"))
	})
}

func TestEscapesReadAsInTheStandardLibrary(t *testing.T) {
	for _, quoted := range []string{`"\"\\\/\b\f\n\r\t"`, `"a\n\u00e9\ud83d\ude00"`, `"é\n"`, "\"\xff\\n\"", `"\\u0041"`} {
		var want string
		require.NoError(t, json.Unmarshal([]byte(quoted), &want))
		assert.Equal(t, want, fastjson.Rescan(quoted).String(), quoted)
	}
}

func TestBidiMarksAreEscaped(t *testing.T) {
	const escaped = `"a\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069שלום"`
	text := fastjson.Rescan(escaped).String()
	assert.Equal(t, escaped, string(fastjson.AppendString(nil, text)))
	assert.Equal(t, escaped, string(fastjson.Inert([]byte(`"`+text+`"`))))
}

func TestDepthIsBounded(t *testing.T) {
	for depth, want := range map[int]error{3: nil, 2: fastjson.ErrTooDeep} {
		skipper, walker := fastjson.Scan(`[{"a":[]}]`, depth), fastjson.Scan(`[{"a":[]}]`, depth)
		skipper.Skip()
		walk(walker)
		assert.Equal(t, want, skipper.End())
		assert.Equal(t, want, walker.End())
	}
}

func TestParallelItemsKeepTheirOrder(t *testing.T) {
	for _, count := range []int{0, 1, 64, 65, 20_000} {
		var out strings.Builder
		w := fastjson.NewWriter(&out)
		w.Array(func() { w.ParallelItems(count, func(w *fastjson.Writer, i int) { w.Int(int64(i)) }) })
		require.NoError(t, w.Flush())
		var got []int
		require.NoError(t, json.Unmarshal([]byte(out.String()), &got))
		assert.Len(t, got, count)
		assert.IsIncreasing(t, got)
	}
}

func TestAPanicInAParallelItemIsAnError(t *testing.T) {
	w := fastjson.NewWriter(&strings.Builder{})
	w.Array(func() { w.ParallelItems(100, func(*fastjson.Writer, int) { panic("broken") }) })
	assert.Error(t, w.Flush())
}

func TestSkipIfTrustsOnlyTheVeryObject(t *testing.T) {
	for next, want := range map[string]bool{`{"a":1},`: true, `{"a":12}`: false, `{"a":1`: false} {
		assert.Equal(t, want, fastjson.Rescan(next).SkipIf(`{"a":1}`), next)
	}
	assert.False(t, fastjson.Rescan("12").SkipIf("1"))
}
