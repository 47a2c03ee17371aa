package parallel

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/planinspect/planinspect/diag"
)

func TestEachRunsEveryJobAndReturnsTheFirstError(t *testing.T) {
	runs := make([]int, 100)
	err := Each(len(runs), func(i int) error {
		runs[i]++
		if i%10 == 7 {
			return fmt.Errorf("job %d", i)
		}
		return nil
	})
	assert.EqualError(t, err, "job 7")
	assert.Equal(t, slices.Repeat([]int{1}, 100), runs)
	assert.NoError(t, Each(0, nil))
}

func TestNestedJobsAllRunAndGiveBackTheirProcessors(t *testing.T) {
	runs := make([]int, 100)
	half := func(start int) func() {
		return func() {
			assert.NoError(t, Each(50, func(i int) error {
				runs[start+i]++
				return nil
			}))
		}
	}
	assert.NoError(t, Do(half(0), half(50)))
	assert.Equal(t, slices.Repeat([]int{1}, 100), runs)
	assert.Zero(t, busy.Load())
}

func TestPanicBecomesAnInternalError(t *testing.T) {
	err := Each(8, func(int) error { panic("boom") })
	assert.Equal(t, diag.CodeInternal, diag.From(err)[0].Code)
}
