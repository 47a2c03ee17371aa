package fsutil

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/afero"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/pathutil"
)

// isStream reports whether name is a device or pipe, which must not be renamed over.
func (w Writer) isStream(name string) (bool, error) {
	if runtime.GOOS == "windows" {
		device, ok := pathutil.DeviceName(name)
		if ok && !strings.HasSuffix(filepath.FromSlash(strings.TrimSuffix(name, ":")), device) {
			return false, reservedName(name, device)
		}
		return ok, nil
	}
	if w.leadsToDescriptor(name) {
		return true, nil
	}
	info, err := w.Fs.Stat(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, cannotWrite(name, err)
	}
	return err == nil && !info.Mode().IsRegular() && !info.IsDir(), nil
}

// leadsToDescriptor recognizes /dev/stdout and its like by name, because they
// look like regular files while they are redirected to one.
func (w Writer) leadsToDescriptor(name string) bool {
	const maxLinks = 40
	for range maxLinks {
		folder := filepath.Dir(name)
		inProc, _ := filepath.Match("/proc/*/fd", folder)
		if name == "/dev/stdout" || name == "/dev/stderr" || folder == "/dev/fd" || inProc {
			return true
		}
		links, ok := w.Fs.(afero.LinkReader)
		if !ok {
			break
		}
		target, err := links.ReadlinkIfPossible(name)
		if err != nil {
			break
		}
		name = pathutil.POSIX.Join(folder, target)
	}
	return false
}

func (w Writer) writeStream(name string, write func(io.Writer) error) error {
	flag := os.O_WRONLY
	if runtime.GOOS != "windows" {
		flag |= os.O_APPEND // keeps what a redirected descriptor already holds
	}
	file, err := w.Fs.OpenFile(name, flag, 0)
	if err != nil {
		return cannotWrite(name, err)
	}
	if err := fill(ignoreClosedPipe{file}, name, write); err != nil {
		_ = file.Close()
		return err
	}
	return cannotWrite(name, file.Close())
}

type ignoreClosedPipe struct{ io.Writer }

func (w ignoreClosedPipe) Write(p []byte) (int, error) {
	n, err := w.Writer.Write(p)
	if diag.IsClosedPipe(err) {
		return len(p), nil
	}
	return n, err
}
