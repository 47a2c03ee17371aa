package fsutil

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/spf13/afero"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/faultfs"
)

var disk = afero.NewOsFs()

type tree = map[string]string

// enter makes a new working folder that holds files.
func enter(t *testing.T, files tree) {
	t.Chdir(t.TempDir())
	for name, text := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o700))
		if !strings.HasSuffix(name, "/") {
			require.NoError(t, os.WriteFile(name, []byte(text), 0o600))
		}
	}
}

func snapshot(t *testing.T) tree {
	files := tree{}
	require.NoError(t, fs.WalkDir(os.DirFS("."), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		if !entry.Type().IsRegular() {
			files[name+"/"] = ""
			return nil
		}
		data, err := os.ReadFile(name)
		files[name] = string(data)
		return err
	}))
	return files
}

func writeNew(w io.Writer) error {
	_, _ = io.WriteString(w, "new") // unchecked on purpose
	return nil
}

func code(t *testing.T, err error) string {
	t.Helper()
	require.Error(t, err)
	return diag.From(err)[0].Code
}

func link(t *testing.T, target, name string) {
	_ = os.Symlink(target, name)
	if _, err := os.Readlink(name); err != nil {
		t.Skip("cannot make symbolic links here")
	}
}

func TestEveryFaultLeavesTheOldState(t *testing.T) {
	before := tree{"in": "input", "out/": "", "out/a": "old"}
	for name, c := range map[string]struct {
		write func(Writer) error
		after tree
	}{
		"file": {
			func(w Writer) error { return w.WriteFile("out/a", writeNew) },
			tree{"in": "input", "out/": "", "out/a": "new"},
		},
		"extract": {
			func(w Writer) error {
				return w.Extract("out", []File{{"a", []byte("A")}, {"d/b", []byte("B")}, {"e/", nil}})
			},
			tree{"in": "input", "out/": "", "out/a": "A", "out/d/": "", "out/d/b": "B", "out/e/": ""},
		},
	} {
		t.Run(name, func(t *testing.T) {
			for n := 1; ; n++ {
				enter(t, before)
				faulty := faultfs.New(disk, n)
				err := c.write(Writer{Fs: faulty, Force: true, Inputs: []string{"in"}})
				if faulty.Failed() == "" {
					require.NoError(t, err)
					assert.Equal(t, c.after, snapshot(t))
					assert.Greater(t, n, 5)
					return
				}
				require.ErrorIs(t, err, faultfs.ErrInjected, faulty.Failed())
				if strings.HasPrefix(faulty.Failed(), "remove") { // the old copy, after all is in place
					assert.Subset(t, snapshot(t), c.after)
				} else {
					assert.Equal(t, before, snapshot(t), faulty.Failed())
				}
			}
		})
	}
}

func TestWriteFileRefusals(t *testing.T) {
	before := tree{"a": "old", "d/": ""}
	enter(t, before)
	forced := Writer{Fs: disk, Force: true, Inputs: []string{"gone", "d/../a"}}
	absolute, err := filepath.Abs("a")
	require.NoError(t, err)
	assert.Equal(t, "output-exists", code(t, Writer{Fs: disk}.WriteFile("a", writeNew)))
	assert.Equal(t, "output-is-input", code(t, forced.WriteFile(absolute, writeNew)))
	assert.Equal(t, "output-is-folder", code(t, forced.WriteFile("d", writeNew)))
	assert.Equal(t, "output-is-folder", code(t, forced.WriteFile("e/", writeNew)))
	assert.Equal(t, "write-failed", code(t, forced.WriteFile("e/a", writeNew)))
	assert.Equal(t, io.EOF, forced.WriteFile("b", func(io.Writer) error { return io.EOF }))
	assert.Panics(t, func() { _ = forced.WriteFile("b", func(io.Writer) error { panic("boom") }) })
	assert.Equal(t, before, snapshot(t))
}

func TestAbandonRemovesTheTemporaryFile(t *testing.T) {
	enter(t, tree{"a": "old"})
	w := Writer{Fs: disk, Force: true, Pending: &Pending{}}
	assert.Error(t, w.WriteFile("a", func(io.Writer) error {
		assert.Len(t, snapshot(t), 2)
		w.Pending.Abandon()
		assert.Len(t, snapshot(t), 1)
		return nil
	}))
	assert.Error(t, w.WriteFile("b", writeNew))
	assert.Equal(t, tree{"a": "old"}, snapshot(t))
}

func TestDevicesAreWrittenNotReplaced(t *testing.T) {
	enter(t, nil)
	// A stand-in refuses the rename, so that a bug cannot replace the real device.
	w := Writer{Fs: noRename{disk.(*afero.OsFs)}}
	require.NoError(t, w.WriteFile(os.DevNull, writeNew))
	if runtime.GOOS == "windows" {
		assert.Equal(t, "device-name", code(t, w.WriteFile("aux.txt", writeNew)))
		return
	}
	redirected, err := os.Create("log")
	require.NoError(t, err)
	defer redirected.Close()
	_, err = redirected.WriteString("old ")
	require.NoError(t, err)
	link(t, fmt.Sprint("/dev/fd/", redirected.Fd()), "out")
	require.NoError(t, w.WriteFile("out", writeNew))
	assert.Equal(t, "old new", snapshot(t)["log"])
}

type noRename struct{ *afero.OsFs }

func (noRename) Rename(string, string) error { return fs.ErrPermission }

func TestOnlyTheOwnerMayRead(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no modes")
	}
	enter(t, nil)
	require.NoError(t, Writer{Fs: disk}.WriteFile("a", writeNew))
	info, err := os.Stat("a")
	require.NoError(t, err)
	assert.Equal(t, fs.FileMode(0o600), info.Mode())
}

func TestReplacingWaitsForABriefReader(t *testing.T) {
	enter(t, tree{"a": "old"})
	held, err := os.Open("a")
	require.NoError(t, err)
	defer held.Close()
	require.NoError(t, Writer{Fs: disk, Force: true}.WriteFile("a", func(w io.Writer) error {
		time.AfterFunc(30*time.Millisecond, func() { _ = held.Close() })
		return writeNew(w)
	}))
	assert.Equal(t, tree{"a": "new"}, snapshot(t))
}

func TestExtractChecksEveryNameFirst(t *testing.T) {
	enter(t, nil)
	for want, names := range map[string][]string{
		"unsafe-name": {"../x", `a/..\..\x`, "/x", "C:/x", "C:x", `\\h\s`, "a/NUL", "aux.tf/x", "x.", "a//x", "./x", "ab:c", ""},
		"name-clash":  {"d/é", "d/É", "d/e\u0301", "D/x", "d", "d/é/x"},
	} {
		for _, name := range names {
			err := Writer{Fs: disk}.Extract("new/out", []File{{Name: "d/é"}, {Name: name}})
			assert.Equal(t, want, code(t, err), name)
			assert.ErrorContains(t, err, name)
		}
	}
	assert.Empty(t, snapshot(t))
}

func TestExtractRespectsWhatIsThere(t *testing.T) {
	enter(t, tree{"out/a": "old", "outside/x": "precious"})
	assert.Equal(t, "output-exists", code(t, Writer{Fs: disk}.Extract("out", []File{{Name: "b"}, {Name: "a"}})))
	forced := Writer{Fs: disk, Force: true}
	assert.Equal(t, "not-a-folder", code(t, forced.Extract("out", []File{{Name: "a/b"}})))
	assert.NoFileExists(t, "out/b")
	require.NoError(t, forced.Extract("new/deep", []File{{Name: "b"}}))
	assert.FileExists(t, "new/deep/b")

	link(t, "../outside", "out/folder")
	link(t, "../outside/x", "out/file")
	assert.Equal(t, "link-in-the-way", code(t, forced.Extract("out", []File{{Name: "folder/x"}})))
	require.NoError(t, forced.Extract("out", []File{{"file", []byte("new")}}))
	assert.Subset(t, snapshot(t), tree{"out/file": "new", "outside/x": "precious"})
}
