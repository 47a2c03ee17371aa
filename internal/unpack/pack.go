package unpack

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/afero"

	"github.com/planinspect/planinspect/planfile"
)

// Pack returns the files below dir as a plan file, once it has checked that they are a whole plan.
// It also returns the paths of those files.
func Pack(fsys afero.Fs, dir string, limits planfile.Limits) (data []byte, paths []string, err error) {
	limits = limits.OrDefault()
	names, err := listFiles(fsys, dir, limits)
	if err != nil {
		return nil, nil, err
	}
	archive := &planfile.Archive{}
	for _, name := range names {
		paths = append(paths, filepath.Join(dir, filepath.FromSlash(name)))
		content, err := afero.ReadFile(fsys, paths[len(paths)-1])
		if err != nil {
			return nil, nil, err
		}
		archive.Set(name, content)
	}
	for _, needed := range []string{planfile.PlanMember, planfile.StateMember, planfile.ManifestMember} {
		if !archive.Has(needed) {
			return nil, nil, errors.New("it has no file " + needed)
		}
	}
	if data, err = archive.Bytes(); err != nil {
		return nil, nil, err
	}
	return data, paths, planfile.Validate(data, limits)
}

// listFiles returns member names in the order that the producers write them.
func listFiles(fsys afero.Fs, dir string, limits planfile.Limits) (names []string, err error) {
	var size int64
	err = afero.Walk(fsys, dir+string(filepath.Separator), func(path string, info fs.FileInfo, err error) error {
		if err != nil || info.IsDir() {
			return err
		}
		name, err := filepath.Rel(dir, path)
		size += info.Size()
		switch {
		case !info.Mode().IsRegular():
			return fmt.Errorf("%s is a link or a device, and could pull in a file from elsewhere", name)
		case size > limits.Size:
			return &planfile.LimitError{Limit: "size", Max: limits.Size}
		case len(names) == limits.Members:
			return &planfile.LimitError{Limit: "members", Max: int64(limits.Members)}
		}
		names = append(names, filepath.ToSlash(name))
		return err
	})
	rank := func(name string) int {
		i := slices.Index([]string{planfile.PlanMember, planfile.StateMember, planfile.PreviousStateMember}, name)
		if i >= 0 {
			return i
		}
		if strings.HasPrefix(name, "tfconfig/") {
			return 3
		}
		return 4
	}
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(rank(a)-rank(b), strings.Compare(a, b)) })
	return names, err
}
