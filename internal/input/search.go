package input

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/afero"

	"github.com/planinspect/planinspect/internal/fsutil"
)

// walk lists the files in a tree, entering each folder once.
type walk struct {
	*Finder
	*target
	folders []fs.FileInfo
	links   []place
	// linked is set once links are being followed; until then nothing can repeat.
	linked bool
}

func (f *Finder) search(root *file) *target {
	w := walk{Finder: f, target: &target{place: root.place, isFolder: true}}
	w.visit(root.place, root.info)
	// Links come last, so that a plan goes by its real name.
	w.linked = true
	for i := 0; i < len(w.links); i++ {
		link := w.links[i]
		if info, err := f.Fs.Stat(link.path); err == nil {
			w.visit(link, info)
		} else if namedLikePlan(link.name) || os.IsPermission(err) {
			w.unreadable = append(w.unreadable, f.cannotOpen(link.name, err))
		}
	}
	return w.target
}

func (w *walk) visit(at place, info fs.FileInfo) {
	if !info.IsDir() {
		// Never a pipe or device, which could block. Windows calls cloud placeholders irregular.
		if info.Mode().Type()&^fs.ModeIrregular == 0 {
			w.files = append(w.files, &file{place: at, info: info, searched: true})
		}
		return
	}
	info, err := w.Fs.Stat(at.path) // for its identity
	if err != nil {
		w.unreadable = append(w.unreadable, w.cannotOpen(at.name, err))
		return
	}
	if w.linked && slices.ContainsFunc(w.folders, func(seen fs.FileInfo) bool { return fsutil.SameFile(seen, info) }) {
		return
	}
	w.folders = append(w.folders, info)
	entries, err := afero.ReadDir(w.Fs, at.path)
	if err != nil {
		w.unreadable = append(w.unreadable, w.cannotOpen(at.name, err))
	}
	for _, entry := range entries {
		child := place{below(at.name, entry.Name()), below(at.path, entry.Name())}
		switch {
		case isForeign(filepath.Base(at.path), entry.Name()):
		case fsutil.IsLink(entry):
			w.links = append(w.links, child)
		default:
			w.visit(child, entry)
		}
	}
}

// isForeign reports whether name, in a folder called parent, holds nothing of the
// user's own: a plan in there would be somebody's test fixture.
func isForeign(parent, name string) bool {
	return name == ".git" || name == "__MACOSX" || fsutil.IsTemporary(name) ||
		parent == ".terraform" && (name == "providers" || name == "plugins" || name == "modules")
}

// namedLikePlan never makes a file a plan. It only decides whether a search may
// pass over a file that is not one without a word.
func namedLikePlan(name string) bool {
	name = strings.ToLower(filepath.Base(name))
	stem := strings.TrimSuffix(name, path.Ext(name))
	if !slices.Contains([]string{".json", ".out", ".bin", ".binary", ".gz", ".zip"}, path.Ext(name)) {
		stem = name
	}
	return stem == "tfplan" || stem == "plan" || path.Ext(stem) == ".tfplan" || path.Ext(stem) == ".plan"
}
