package fsutil

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unsafe"

	"github.com/spf13/afero"
	"golang.org/x/sys/windows"
)

// Windows ignores a mode, and a new file inherits who may read it from its folder. An access list that is
// set afterwards comes too late for a program that has opened the file by then, so it is given at creation.
// afero has no way to pass one, so only the real file system gets it.

func createPrivate(fsys afero.Fs, name string) (afero.File, error) {
	if !isDisk(fsys) {
		return fsys.OpenFile(name, createNew, privateFileMode)
	}
	var handle windows.Handle
	err := createForOwner(name, "", func(path *uint16, access *windows.SecurityAttributes) (err error) {
		const sharing = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE // as package os does
		handle, err = windows.CreateFile(
			path, windows.GENERIC_WRITE, sharing, access, windows.CREATE_NEW, windows.FILE_ATTRIBUTE_NORMAL, 0)
		return err
	})
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return os.NewFile(uintptr(handle), name), nil
}

func mkdirPrivate(fsys afero.Fs, name string) error {
	if !isDisk(fsys) {
		return fsys.Mkdir(name, privateFolderMode)
	}
	const inheritedByFilesAndFolders = "OICI"
	if err := createForOwner(name, inheritedByFilesAndFolders, windows.CreateDirectory); err != nil {
		return &fs.PathError{Op: "mkdir", Path: name, Err: err}
	}
	return nil
}

func isDisk(fsys afero.Fs) bool {
	switch fsys.(type) {
	case *afero.OsFs, afero.OsFs:
		return true
	}
	return false
}

// createForOwner calls create with an access list that inherits nothing and names only the current user.
func createForOwner(name, inheritance string, create func(*uint16, *windows.SecurityAttributes) error) error {
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return err
	}
	fullAccess := "(A;" + inheritance + ";FA;;;" + user.User.Sid.String() + ")"
	descriptor, err := windows.SecurityDescriptorFromString("D:P" + fullAccess)
	if err != nil {
		return err
	}
	path, err := windows.UTF16PtrFromString(withoutLengthLimit(name))
	if err != nil {
		return err
	}
	access := windows.SecurityAttributes{SecurityDescriptor: descriptor}
	access.Length = uint32(unsafe.Sizeof(access))
	return create(path, &access)
}

// withoutLengthLimit does for a long path what package os does for its own calls.
func withoutLengthLimit(name string) string {
	const longestFolder = 247
	full, err := filepath.Abs(name)
	switch {
	case err != nil, len(full) <= longestFolder, strings.HasPrefix(full, `\\?\`), strings.HasPrefix(full, `\\.\`):
		return name
	case strings.HasPrefix(full, `\\`):
		return `\\?\UNC` + full[1:]
	}
	return `\\?\` + full
}
