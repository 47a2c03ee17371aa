package planfile

import (
	"io/fs"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheNilArchiveOfAJSONPlanIsEmpty(t *testing.T) {
	var archive *Archive
	archive.Set(PlanMember, []byte("x"))
	archive.Remove(StateMember)
	assert.Empty(t, archive.Members())
	assert.False(t, archive.Has(PlanMember))
	_, err := archive.Read(PlanMember)
	assert.ErrorIs(t, err, fs.ErrNotExist)
	_, err = archive.Snapshot()
	assert.ErrorIs(t, err, fs.ErrNotExist)

	got, err := archive.Bytes()
	require.NoError(t, err)
	want, err := new(Archive).Bytes()
	require.NoError(t, err)
	assert.Equal(t, want, got)
}
