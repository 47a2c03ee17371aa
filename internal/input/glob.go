package input

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/afero"

	"github.com/planinspect/planinspect/internal/fsutil"
	"github.com/planinspect/planinspect/pathutil"
)

const wildcards = "*?["

func isPattern(arg string) bool {
	_, rest := pathutil.Host().SplitRoot(arg)
	return strings.ContainsAny(rest, wildcards)
}

// glob returns what pattern matches, in order. Unlike afero.Glob it knows "**",
// ignores case on Windows, and reports a folder that it cannot read.
func (f *Finder) glob(pattern string) ([]*file, error) {
	if !isPattern(pattern) {
		return nil, nil
	}
	root, rest := pathutil.Host().SplitRoot(pattern)
	parts := strings.FieldsFunc(filepath.ToSlash(rest), func(r rune) bool { return r == '/' })
	matches, err := f.match(root, parts)
	slices.SortFunc(matches, func(a, b *file) int { return strings.Compare(a.name, b.name) })
	return slices.CompactFunc(matches, func(a, b *file) bool { return a.name == b.name }), err
}

func (f *Finder) match(name string, parts []string) ([]*file, error) {
	if len(parts) > 0 && !strings.ContainsAny(parts[0], wildcards) {
		return f.match(below(name, parts[0]), parts[1:])
	}
	if name == "" {
		name = "."
	}
	here, err := f.stat(name)
	switch {
	case isMissing(err):
		return nil, nil
	case err != nil:
		return nil, err
	case len(parts) == 0:
		return []*file{here}, nil
	case here.info == nil || !here.info.IsDir():
		return nil, nil
	case len(parts) == 1 && parts[0] == "**":
		return []*file{here}, nil // a folder is searched in depth anyway
	}
	entries, err := afero.ReadDir(f.Fs, here.path)
	if err != nil {
		return nil, err
	}
	var matches []*file
	if parts[0] == "**" {
		if matches, err = f.match(name, parts[1:]); err != nil {
			return nil, err
		}
	}
	for _, entry := range entries {
		if left, ok := consume(parts, entry); ok {
			more, err := f.match(below(name, entry.Name()), left)
			if err != nil {
				return nil, err
			}
			matches = append(matches, more...)
		}
	}
	return matches, nil
}

// consume returns the parts that are left to match below entry.
func consume(parts []string, entry fs.FileInfo) (left []string, ok bool) {
	if parts[0] == "**" {
		return parts, entry.IsDir() && !fsutil.IsLink(entry)
	}
	fold := pathutil.Host().Fold
	matched, _ := filepath.Match(fold(parts[0]), fold(entry.Name())) // a bad pattern matches nothing
	return parts[1:], matched || parts[0] == entry.Name()
}
