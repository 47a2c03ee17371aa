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
		wanted := rapid.SliceOf(rapid.StringMatching(`[ab]{6,8}`)).Draw(t, "secrets")
		text := rapid.StringMatching(`[abc]{0,30}`).Draw(t, "text")
		mask := &Mask{known: &known{}}
		for _, secret := range wanted {
			mask.known.add(secret, everywhere)
		}
		holds := func(text string) bool {
			return slices.ContainsFunc(wanted, func(secret string) bool { return strings.Contains(text, secret) })
		}
		assert.Equal(t, holds(text), mask.Holds(text))
		assert.False(t, holds(mask.Text(text)))
	})
}
