package fastjson_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/planinspect/planinspect/internal/fastjson"
)

func FuzzSkipLikeAgreesWithSkip(f *testing.F) {
	const first = `{"a": 1, "b": [[]], "c": "x"}`
	for _, second := range []string{
		first, `{"a": 12, "b": [[]], "c": "x"}`, `{"a": 1}`, `{"a": 1, "b": [[]], "c": "x", "d": null }`, `{}`, `null`,
		`{"a": 1,}`, `{"a": 1, "b": [[]],`, `{"a": 1, "b": [[[]]], "c": "x"}`, `{"a": 1 "b": 2}`, `{"a": 01, "b": [[]]}`,
		`{"a": 1, "b": [[]], "c": "x"]`, `{"a": 1, "b": [[]], "c": "x"}}`,
	} {
		f.Add(first, second)
	}
	f.Fuzz(func(t *testing.T, first, second string) {
		const maxDepth = 3
		var precedent fastjson.Precedent
		for _, text := range []string{first, second, first} {
			plain, like := fastjson.Scan(text, maxDepth), fastjson.Scan(text, maxDepth)
			assert.Equal(t, plain.Skip(), like.SkipLike(&precedent))
			assert.Equal(t, plain.End(), like.End())
		}
	})
}
