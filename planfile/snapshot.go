package planfile

import (
	"errors"
	"slices"
	"strings"

	"github.com/planinspect/planinspect/internal/fastjson"
	"github.com/planinspect/planinspect/internal/parallel"
)

// SourceModule is one module of the configuration that a plan embeds.
type SourceModule struct {
	// Key is the names of the module calls that lead here, joined by dots. It is empty for the root module.
	Key             string
	Source, Version string
	// Dir is the folder on the planning machine, with "/" between its parts whatever that machine used.
	Dir string
	// Files are sorted by name.
	Files []SourceFile
}

// SourceFile is one configuration file, byte for byte.
type SourceFile struct {
	// Name has no folder.
	Name    string
	Content []byte
}

// Member returns the name under which the archive holds one of the module's files.
func (m SourceModule) Member(file string) string { return modulePrefix + m.Key + "/" + file }

// Snapshot reads the embedded configuration. The modules are sorted by key, so the root comes first.
// For an archive without one, the error wraps [fs.ErrNotExist].
func (a *Archive) Snapshot() ([]SourceModule, error) {
	modules, err := a.readManifest()
	if err != nil {
		return nil, err
	}
	names := slices.DeleteFunc(slices.Sorted(slices.Values(a.order)), func(name string) bool {
		return !strings.HasPrefix(name, modulePrefix)
	})
	contents := make([][]byte, len(names))
	err = parallel.Each(len(names), func(i int) (err error) {
		contents[i], err = a.Read(names[i])
		return err
	})
	if err != nil {
		return nil, err
	}
	for n, name := range names {
		key, file, _ := strings.Cut(name[len(modulePrefix):], "/")
		i, found := slices.BinarySearchFunc(modules, key, func(m SourceModule, key string) int {
			return strings.Compare(m.Key, key)
		})
		if !found {
			return nil, &FormatError{Member: name, Err: errors.New("its module is not in " + ManifestMember)}
		}
		modules[i].Files = append(modules[i].Files, SourceFile{file, contents[n]})
	}
	return modules, nil
}

func (a *Archive) readManifest() (modules []SourceModule, err error) {
	data, err := a.Read(ManifestMember)
	if err != nil {
		return nil, err
	}
	s := fastjson.Scan(fastjson.Text(data), stateDepth)
	for range s.Array() {
		var module SourceModule
		for key := range s.Object() {
			switch key {
			case "Key":
				module.Key = s.String()
			case "Source":
				module.Source = s.String()
			case "Version":
				module.Version = s.String()
			case "Dir":
				module.Dir = strings.ReplaceAll(s.String(), `\`, "/")
			default:
				s.Skip()
			}
		}
		modules = append(modules, module)
	}
	slices.SortFunc(modules, func(a, b SourceModule) int { return strings.Compare(a.Key, b.Key) })
	err = s.End()
	if err == nil && (len(modules) == 0 || modules[0].Key != "") {
		err = errors.New("it lists no root module")
	}
	if err != nil {
		return nil, &FormatError{Member: ManifestMember, Err: err}
	}
	return modules, nil
}
