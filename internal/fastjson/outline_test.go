package fastjson

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const plan = `{"format_version": "1.2", "planned_values": {"a": [-1.5e+3, true, null, "}\"\\\u00e9"], "b": {}}}`

func TestOutlineFindsTheEnd(t *testing.T) {
	object, err := ReadOutline([]byte(plan+` {"more"`), 3)
	require.NoError(t, err)
	assert.Equal(t, len(plan), object.End)
	assert.True(t, object.IsPlan())
	assert.False(t, object.Has("a"))

	_, err = ReadOutline([]byte(plan), 2)
	assert.ErrorIs(t, err, ErrTooDeep)
	for _, bad := range []string{`{"a":1,}`, `{"a":[}}`, "{\"a\":\"b\nc\"}", `{"a" 1}`, `{"a":***}`, `[]`} {
		_, err = ReadOutline([]byte(bad), 9)
		assert.ErrorAs(t, err, new(*SyntaxError), bad)
	}
}

func TestOutlineSaysWhereTheTroubleIs(t *testing.T) {
	for _, before := range []string{`{"a":[1,{"b":`, `{"a":"b\u0`, `{"a":[tr`, `{"a":1.`, `{"a":1,"b\`} {
		object, err := ReadOutline([]byte(before+`?"}`), 9)
		assert.ErrorAs(t, err, new(*SyntaxError), before)
		assert.Equal(t, len(before), object.End, before)
		assert.True(t, object.Has("a"), before)
	}
}

func TestEveryPrefixIsTruncated(t *testing.T) {
	for n := 1; n < len(plan); n++ {
		_, err := ReadOutline([]byte(plan[:n]+"\n"), 9)
		assert.ErrorIs(t, err, ErrTruncated, plan[:n])
	}
}

func FuzzOutline(f *testing.F) {
	f.Add([]byte(plan))
	f.Fuzz(func(t *testing.T, data []byte) {
		object, err := ReadOutline(data, MaxDepth)
		require.LessOrEqual(t, object.End, len(data))
		if json.Valid(data) && data[0] == '{' {
			require.NoError(t, err)
			assert.Empty(t, bytes.TrimSpace(data[object.End:]))
		}
	})
}

func BenchmarkOutline(b *testing.B) {
	data, err := os.ReadFile("../../testdata/corpus/aws-stack/tf-1.15.5.json")
	require.NoError(b, err)
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		_, _ = ReadOutline(data, 512)
	}
}
