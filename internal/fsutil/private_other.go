//go:build !windows

package fsutil

import "github.com/spf13/afero"

func createPrivate(fsys afero.Fs, name string) (afero.File, error) {
	return fsys.OpenFile(name, createNew, privateFileMode)
}

func mkdirPrivate(fsys afero.Fs, name string) error { return fsys.Mkdir(name, privateFolderMode) }
