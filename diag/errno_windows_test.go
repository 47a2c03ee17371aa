package diag

import (
	"io/fs"
	"testing"

	"github.com/stretchr/testify/assert"
	"golang.org/x/sys/windows"
)

func TestAnExceededQuotaIsAFullDisk(t *testing.T) {
	assert.True(t, IsDiskFull(&fs.PathError{Op: "write", Err: windows.ERROR_DISK_QUOTA_EXCEEDED}))
	assert.False(t, IsDiskFull(windows.ERROR_ACCESS_DENIED))
}
