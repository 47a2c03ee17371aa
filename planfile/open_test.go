package planfile_test

import (
	"io/fs"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/planfile"
)

func TestOpenFile(t *testing.T) {
	plan, err := planfile.OpenFile(plantest.Path("lifecycle/tf-1.15.5.plan"), planfile.Options{})
	require.NoError(t, err)
	assert.Equal(t, planfile.ReasonTainted, changeAt(t, plan, "null_resource.tainted").Reason)

	_, err = planfile.OpenFile(plantest.Path("none.plan"), planfile.Options{})
	assert.ErrorIs(t, err, fs.ErrNotExist)
}
