package secrets

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestTheMatcherFindsWhatASearchForEachFinds(t *testing.T) {
	require.NoError(t, flag.Set("rapid.seed", "1"))
	rapid.Check(t, func(t *rapid.T) {
		wanted := rapid.SliceOf(rapid.StringMatching(`[ab]{4,7}`)).Draw(t, "secrets")
		text := rapid.StringMatching(`[abc]{0,30}`).Draw(t, "text")
		mask := &Mask{matcher: newMatcher(slices.Clone(wanted))}
		holds := func(text string) bool {
			return slices.ContainsFunc(wanted, func(secret string) bool { return strings.Contains(text, secret) })
		}
		assert.Equal(t, holds(text), mask.Holds(text))
		assert.False(t, len(text) >= minNamed && holds(mask.Text(text)))
	})
}

func FuzzURLPasswords(f *testing.F) {
	f.Add("see postgres://app:hunter2@db/x?sslmode=on and https://h/?a=b&token=t")
	f.Fuzz(func(t *testing.T, text string) {
		if start, end := findURLPassword(text); start >= 0 {
			assert.NotEmpty(t, text[start:end])
			assert.Contains(t, text[:start], "://")
		}
	})
}
