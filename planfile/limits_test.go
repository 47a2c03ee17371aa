package planfile_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/planinspect/planinspect/planfile"
)

func TestLimitsKeepWhatIsSet(t *testing.T) {
	got := planfile.Limits{Depth: 3}.OrDefault()
	assert.Equal(t, planfile.Limits{Size: 1 << 30, Members: 50_000, Layers: 8, Depth: 3}, got)
}
