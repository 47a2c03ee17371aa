package input

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"golang.org/x/sys/windows"
)

func TestFileHeldByAnotherProgram(t *testing.T) {
	f := inFolder(t, tree{"x.plan": planA})
	name := must(windows.UTF16PtrFromString(filepath.Join(f.Dir, "x.plan")))
	const noSharing = 0
	handle := must(windows.CreateFile(name, windows.GENERIC_READ, noSharing, nil, windows.OPEN_EXISTING, 0, 0))
	defer func() { assert.NoError(t, windows.CloseHandle(handle)) }()
	assert.Equal(t, []string{"file-held x.plan"}, outcome(f, "x.plan"))
}

func TestPatternsIgnoreCase(t *testing.T) {
	assert.Equal(t, []string{"X.PLAN"}, outcome(inFolder(t, tree{"X.PLAN": planA}), "*.plan"))
}
