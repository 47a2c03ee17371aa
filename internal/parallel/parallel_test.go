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

func TestPanicBecomesAnInternalError(t *testing.T) {
	err := Each(8, func(int) error { panic("boom") })
	assert.Equal(t, diag.CodeInternal, diag.From(err)[0].Code)
}
