package sniff

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const plan = `{"format_version": "1.2", "planned_values": {"a": [-1.5e+3, true, null, "}\"\\"], "b": {}}}`

func TestScanFindsTheEnd(t *testing.T) {
	object, err := Scan([]byte(plan+` {"more"`), 3)
	require.NoError(t, err)
	assert.Equal(t, len(plan), object.End)
	assert.True(t, object.IsPlan())
	assert.False(t, object.Has("a"))

	_, err = Scan([]byte(plan), 2)
	assert.ErrorIs(t, err, ErrTooDeep)
	for _, bad := range []string{`{"a":1,}`, `{"a":[}}`, "{\"a\":\"b\nc\"}", `{"a" 1}`, `{"a":***}`, `[]`} {
		_, err = Scan([]byte(bad), 9)
		assert.ErrorIs(t, err, ErrSyntax, bad)
	}
}

func TestEveryPrefixIsTruncated(t *testing.T) {
	for n := 1; n < len(plan); n++ {
		_, err := Scan([]byte(plan[:n]+"\n"), 9)
		assert.ErrorIs(t, err, ErrTruncated, plan[:n])
	}
}

func FuzzScan(f *testing.F) {
	f.Add([]byte(plan))
	f.Fuzz(func(t *testing.T, data []byte) {
		object, err := Scan(data, DeepestPossible)
		require.LessOrEqual(t, object.End, len(data))
		if json.Valid(data) && data[0] == '{' {
			require.NoError(t, err)
			assert.Empty(t, bytes.TrimSpace(data[object.End:]))
		}
	})
}

func BenchmarkScan(b *testing.B) {
	data, err := os.ReadFile("../../testdata/corpus/aws-stack/tf-1.15.5.json")
	require.NoError(b, err)
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		_, _ = Scan(data, 512)
	}
}
