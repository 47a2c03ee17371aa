package diff

import (
	"flag"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func assertScriptRebuildsBoth(t assert.TestingT, a, b []int) (kept int) {
	old, now := []int{}, []int{}
	for _, step := range script(align(a, b), len(a), len(b)) {
		if step.old >= 0 {
			old = append(old, a[step.old])
		}
		if step.now >= 0 {
			now = append(now, b[step.now])
		}
		if step.old >= 0 && step.now >= 0 && assert.Equal(t, a[step.old], b[step.now]) {
			kept++
		}
	}
	assert.Equal(t, a, old)
	assert.Equal(t, b, now)
	return kept
}

func TestAScriptLosesNothing(t *testing.T) {
	require.NoError(t, flag.Set("rapid.seed", "1"))
	rapid.Check(t, func(t *rapid.T) {
		numbers := rapid.SliceOf(rapid.IntRange(0, 4))
		assertScriptRebuildsBoth(t, numbers.Draw(t, "a"), numbers.Draw(t, "b"))
	})
}

func TestEditsFarApartInALongListStaySmall(t *testing.T) {
	a, b := span(0, 5000), span(0, 5000)
	b[10], b[2500], b[4990] = -1, b[4000], -2
	assert.Equal(t, 4997, assertScriptRebuildsBoth(t, a, b))
}
