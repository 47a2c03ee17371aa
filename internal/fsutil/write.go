// Package fsutil writes files so that a failure or a signal leaves either the
// old state or the new one, and no litter. It also checks the names and the layout of archives.
package fsutil

import (
	"bufio"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/spf13/afero"
)

const (
	createNew = os.O_WRONLY | os.O_CREATE | os.O_EXCL

	privateFileMode   = 0o600
	privateFolderMode = 0o700
	sharedFileMode    = 0o666 // less the umask
)

// Writer writes files. Its errors are diagnostics.
type Writer struct {
	Fs afero.Fs
	// Force allows existing files to be replaced.
	Force bool
	// Shared gives files ordinary permissions. Otherwise only their owner may read them, since plans hold secrets.
	Shared bool
	// Inputs are files that are never replaced, even with Force.
	Inputs []string
	// Pending, if set, lets another goroutine undo unfinished writes.
	Pending *Pending
}

// WriteFile gives write a buffered temporary sibling of name, and renames it into
// place if write and everything else succeeded. An error of write's own is returned
// as it is. A device or pipe is written to directly; a link to a file is replaced.
func (w Writer) WriteFile(name string, write func(io.Writer) error) error {
	if stream, err := w.isStream(name); err != nil {
		return err
	} else if stream {
		return w.writeStream(name, write)
	}
	if _, err := w.checkTarget(name); err != nil {
		return err
	}
	change := w.Pending.begin()
	defer change.undo()
	temporary, err := w.stage(change, name, true, write)
	if err != nil {
		return err
	}
	// Writing may have taken a while, and rename would replace a newcomer.
	if _, err := w.checkTarget(name); err != nil {
		return err
	}
	return cannotWrite(name, change.commit(func() error { return w.rename(temporary, name) }))
}

// checkTarget refuses a name that must not be written, and says whether it exists.
func (w Writer) checkTarget(name string) (exists bool, err error) {
	info, err := Lstat(w.Fs, name)
	switch {
	case name == "":
		return false, cannotWrite(name, errors.New("the name is empty"))
	case os.IsPathSeparator(name[len(name)-1]), err == nil && info.IsDir():
		return false, isFolder(name)
	case errors.Is(err, fs.ErrNotExist):
		return false, nil
	case err != nil:
		return false, cannotWrite(name, err)
	}
	for _, input := range w.Inputs {
		if same, err := w.sameFile(name, input); err != nil {
			return true, cannotWrite(name, err)
		} else if same {
			return true, isInput(name)
		}
	}
	if !w.Force {
		return true, alreadyExists(name)
	}
	return true, nil
}

func (w Writer) sameFile(a, b string) (bool, error) {
	infoA, errA := w.Fs.Stat(a)
	infoB, errB := w.Fs.Stat(b)
	for _, err := range []error{errA, errB} {
		if errors.Is(err, fs.ErrNotExist) {
			return false, nil
		} else if err != nil {
			return false, err
		}
	}
	return SameFile(infoA, infoB) || filepath.Clean(a) == filepath.Clean(b), nil
}

// SameFile is os.SameFile for file systems that may give every file one identity,
// as some shares do. Pass results of Stat: a folder listing may hold no identity.
func SameFile(a, b fs.FileInfo) bool {
	return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}

// stage writes a temporary sibling of name and returns its path.
func (w Writer) stage(change *change, name string, durable bool, write func(io.Writer) error) (string, error) {
	temporary := sibling(name)
	var file afero.File
	err := change.step(func() (err error) {
		file, err = w.create(temporary)
		return err
	}, func() {
		_ = file.Close() // Windows cannot remove an open file
		_ = w.remove(temporary)
	})
	if err != nil {
		return "", cannotWrite(name, err)
	}
	if err := fill(file, name, write); err != nil {
		return "", err
	}
	if durable {
		// Some network and virtual file systems cannot sync.
		if err := file.Sync(); err != nil && !errors.Is(err, errors.ErrUnsupported) && !errors.Is(err, syscall.EINVAL) {
			return "", cannotWrite(name, err)
		}
	}
	return temporary, cannotWrite(name, file.Close())
}

func (w Writer) create(name string) (afero.File, error) {
	if w.Shared {
		return w.Fs.OpenFile(name, createNew, sharedFileMode)
	}
	return createPrivate(w.Fs, name)
}

func fill(file io.Writer, name string, write func(io.Writer) error) error {
	buffer := bufio.NewWriterSize(file, 64<<10)
	err := write(buffer)
	// The buffer remembers a failed write, whether or not write noticed it.
	if failed := buffer.Flush(); failed != nil {
		return cannotWrite(name, failed)
	}
	return err
}

const temporaryPrefix, temporarySuffix = ".planinspect-", ".tmp"

// sibling does not clean name, since "link/.." is not ".".
func sibling(name string) string {
	folder, _ := filepath.Split(name)
	return folder + temporaryPrefix + rand.Text()[:10] + temporarySuffix
}

// IsTemporary reports whether a file of this base name is a write in progress.
func IsTemporary(name string) bool {
	return strings.HasPrefix(name, temporaryPrefix) && strings.HasSuffix(name, temporarySuffix)
}

// Lstat describes name itself rather than what it links to, where fsys has links.
func Lstat(fsys afero.Fs, name string) (fs.FileInfo, error) {
	if links, ok := fsys.(afero.Lstater); ok {
		info, _, err := links.LstatIfPossible(name)
		return info, err
	}
	return fsys.Stat(name)
}
