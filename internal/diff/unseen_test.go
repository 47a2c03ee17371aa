package diff_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/internal/secrets"
)

func TestUnseen(t *testing.T) {
	const visible = 0
	for _, c := range []struct {
		before, after string
		want          diff.Invisible
	}{
		{`null`, `[]`, diff.NullOrEmpty},
		{`{"a":""}`, `{"a":null}`, diff.NullOrEmpty},
		{`{}`, `{"a":null}`, diff.NullOrEmpty},
		{`"8080"`, `8080`, diff.TypeOnly},
		{`"a\nb"`, `"a\r\nb"`, diff.LineEnds},
		{`"a\n"`, `"a\r\n"`, diff.LineEnds},
		{`"a \nb"`, `"a\nb\n"`, diff.TrailingSpace},
		{`"a b"`, `"\ufeffa\u00a0b"`, diff.HiddenCharacters},
		{`"admin-1"`, `"\u0430dmin\u20131"`, diff.LookAlike},
		{`"\u00e9"`, `"e\u0301"`, diff.LookAlike},
		{`"{\"a\":1,\"b\":2}"`, `"{ \"b\": 2, \"a\": 1 }"`, diff.JSONLayout},
		{`"[1,2]"`, `"[2,1]"`, diff.Order},
		{`[["a",null],"b"]`, `["b",["a",""]]`, diff.Order | diff.NullOrEmpty},
		{`[]`, `[{}]`, visible},
		{`null`, `false`, visible},
		{`null`, `0`, visible},
		{`"a"`, `"?"`, visible},
		{`"a b"`, `"ab"`, visible},
		{`"x2"`, `"x\u00b2"`, visible},
		{`[1,1,2]`, `[1,2,2]`, visible},
		{`{"a":null,"b":1}`, `{"a":[],"b":2}`, visible},
	} {
		before, after := plantest.Value(t, c.before), plantest.Value(t, c.after)
		assert.Equal(t, c.want, diff.Values("", before, after, secrets.Reveal())[0].Invisible, "%s -> %s", c.before, c.after)
		hidden := diff.Values("", before.Mark(), after.Mark(), secrets.Reveal())
		assert.Equal(t, c.want, hidden[0].Invisible, "hidden: %s -> %s", c.before, c.after)
	}
}
