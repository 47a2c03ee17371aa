package fsutil

import (
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"strings"
)

// File is one file to extract.
type File struct {
	// Name is relative, with "/" between its parts. One that ends in "/" is a folder.
	Name string
	Data []byte
}

// placement is one file on its way into place.
type placement struct {
	data              []byte
	target, temporary string
	replaces          bool
}

// Extract writes files below dir, creating it if need be. It checks every name and
// everything in the way before it writes, follows no link below dir, and on a
// failure puts back what was there.
func (w Writer) Extract(dir string, files []File) error {
	folders, err := checkNames(files)
	if err != nil {
		return err
	}
	missing, err := w.missingFolders(dir, folders)
	if err != nil {
		return err
	}
	var placements []placement
	for _, file := range files {
		if strings.HasSuffix(file.Name, "/") {
			continue
		}
		p := placement{data: file.Data, target: filepath.Join(dir, file.Name)}
		if p.replaces, err = w.checkTarget(p.target); err != nil {
			return err
		}
		placements = append(placements, p)
	}

	change := w.Pending.begin()
	defer change.undo()
	for _, folder := range missing {
		err := change.step(func() error { return mkdirPrivate(w.Fs, folder) }, func() { _ = w.remove(folder) })
		if err != nil {
			return cannotWrite(folder, err)
		}
	}
	for i, p := range placements {
		placements[i].temporary, err = w.stage(change, p.target, p.replaces, func(to io.Writer) error {
			_, err := to.Write(p.data)
			return err
		})
		if err != nil {
			return err
		}
	}
	return w.place(change, dir, placements)
}

// missingFolders returns the folders to create, parents first. dir itself may be
// a link, since the user named it.
func (w Writer) missingFolders(dir string, below []string) ([]string, error) {
	if dir == "" {
		return nil, cannotWrite(dir, errors.New("the name is empty"))
	}
	var missing []string
	for folder := filepath.Clean(dir); ; folder = filepath.Dir(folder) {
		info, err := w.Fs.Stat(folder)
		if err == nil && info.IsDir() {
			break
		}
		if err == nil {
			return nil, notFolder(folder)
		}
		if !errors.Is(err, fs.ErrNotExist) || folder == filepath.Dir(folder) {
			return nil, cannotWrite(dir, err)
		}
		missing = append([]string{folder}, missing...)
	}
	for _, name := range below {
		folder := filepath.Join(dir, name)
		switch info, err := Lstat(w.Fs, folder); {
		case errors.Is(err, fs.ErrNotExist):
			missing = append(missing, folder)
		case err != nil:
			return nil, cannotWrite(folder, err)
		case IsLink(info) && !info.IsDir():
			return nil, refusal("link-in-the-way", folder,
				errors.New("it is a link, which could lead out of the folder"),
				"remove the link, or extract into a new folder")
		case !info.IsDir():
			return nil, notFolder(folder)
		}
	}
	return missing, nil
}

// place renames the staged files, keeping the old ones aside until all are in place.
func (w Writer) place(change *change, dir string, placements []placement) error {
	move := func(from, to string) error {
		return change.step(func() error { return w.rename(from, to) }, func() { _ = w.rename(to, from) })
	}
	var aside []string
	for _, p := range placements {
		if p.replaces {
			old := sibling(p.target)
			if err := move(p.target, old); err != nil {
				return cannotWrite(p.target, err)
			}
			aside = append(aside, old)
		} else if _, err := (Writer{Fs: w.Fs}).checkTarget(p.target); err != nil {
			return err // such as the 8.3 short name of a file placed just before
		}
		if err := move(p.temporary, p.target); err != nil {
			return cannotWrite(p.target, err)
		}
	}
	var litter error
	err := change.commit(func() error {
		for _, old := range aside {
			litter = errors.Join(litter, cannotWrite(old, w.remove(old)))
		}
		return nil
	})
	return errors.Join(cannotWrite(dir, err), litter)
}

// IsLink reports whether info, from [Lstat], may be a symbolic link or a Windows junction.
func IsLink(info fs.FileInfo) bool { return info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0 }

func notFolder(name string) error {
	return refusal("not-a-folder", name, errors.New("it is a file, and a folder is needed"),
		"remove it, or extract into a new folder")
}
