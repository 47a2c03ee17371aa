// Package unpack turns a plan's archive into files, and files back into an archive.
package unpack

import (
	"path"
	"slices"
	"strings"

	"github.com/planinspect/planinspect/internal/fsutil"
	"github.com/planinspect/planinspect/pathutil"
	"github.com/planinspect/planinspect/planfile"
)

// Members returns every member as a file of the same name.
func Members(archive *planfile.Archive) (files []fsutil.File, err error) {
	for _, member := range archive.Members() {
		content, err := archive.Read(member.Name)
		if err != nil {
			return nil, err
		}
		files = append(files, fsutil.File{Name: member.Name, Data: content})
	}
	return files, nil
}

// Config lays the configuration out as it was on the planning machine, and returns the root module's folder too.
// If a module lies above the root, the root is nested deeply enough for every relative source to stay inside.
func Config(archive *planfile.Archive) (files []fsutil.File, root string, err error) {
	modules, err := archive.Snapshot()
	if err != nil {
		return nil, "", err
	}
	dirs, climb := make([]string, len(modules)), 0
	for i, module := range modules {
		dirs[i] = relocated(module.Dir)
		climb = max(climb, strings.Count(dirs[i]+"/", "../"))
	}
	base := strings.Repeat("root/", climb)
	written := map[string]string{}
	add := func(name string, content []byte) {
		if old, exists := written[name]; !exists || old != string(content) { // two calls of one folder store it twice
			written[name], files = string(content), append(files, fsutil.File{Name: name, Data: content})
		}
	}
	for i, module := range modules {
		for _, file := range module.Files {
			// Not joined, so that a bad name stays bad.
			add(strings.TrimPrefix(path.Join(base, dirs[i])+"/"+file.Name, "./"), file.Content)
		}
	}
	root = path.Join(base, dirs[0])
	for _, extra := range [][2]string{
		{planfile.LockMember, planfile.LockMember}, {planfile.ManifestMember, ".terraform/modules/modules.json"},
	} {
		isDownloaded := func(dir string) bool { return strings.HasPrefix(dir, ".terraform/") }
		if !archive.Has(extra[0]) || extra[0] == planfile.ManifestMember && !slices.ContainsFunc(dirs, isDownloaded) {
			continue
		}
		content, err := archive.Read(extra[0])
		if err != nil {
			return nil, "", err
		}
		if extra[0] == planfile.ManifestMember { // editors and linters find downloaded modules through it
			content = []byte(strings.ReplaceAll(string(content), `\\`, "/"))
		}
		add(path.Join(root, extra[1]), content)
	}
	return files, root, nil
}

// relocated returns a module's folder as a relative path. An absolute one is moved under "external".
func relocated(dir string) string {
	if top, rest := pathutil.Windows.SplitRoot(dir); top != "" {
		return path.Join("external", path.Clean("/"+rest))
	}
	return path.Clean(dir)
}
