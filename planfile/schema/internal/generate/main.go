// Command generate builds the built-in schema table from files named PROVIDER-VERSION.json,
// each the output of `providers schema -json`. See docs/providers.md.
package main

import (
	"cmp"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/afero"

	"github.com/planinspect/planinspect/planfile/schema"
)

type release struct {
	provider, version string
	schemas           *schema.Release
}

func main() {
	if len(os.Args) < 3 {
		log.Fatal("usage: generate TABLE PROVIDER-VERSION.json...")
	}
	if err := generate(afero.NewOsFs(), os.Args[1], os.Args[2:]); err != nil {
		log.Fatal(err)
	}
}

func generate(fs afero.Fs, target string, paths []string) (err error) {
	releases := make([]release, len(paths))
	for i, path := range paths {
		if releases[i], err = load(fs, path); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	slices.SortFunc(releases, func(a, b release) int {
		return cmp.Or(cmp.Compare(a.provider, b.provider), cmp.Compare(a.major(), b.major()))
	})
	shareSecrets(releases)
	return afero.WriteFile(fs, target, encode(releases), 0o644)
}

func (r release) major() int {
	major, _, _ := strings.Cut(r.version, ".")
	n, _ := strconv.Atoi(major)
	return n
}

func load(fs afero.Fs, path string) (r release, err error) {
	data, err := afero.ReadFile(fs, path)
	if err != nil {
		return r, err
	}
	catalog, err := schema.Parse(data)
	if err != nil {
		return r, err
	}
	r.provider, r.version, _ = strings.Cut(strings.TrimSuffix(filepath.Base(path), ".json"), "-")
	r.schemas = catalog.Find(r.provider)
	if r.schemas == nil {
		return r, fmt.Errorf("holds no provider named %q", r.provider)
	}
	return r, nil
}

// shareSecrets lets "sensitive" in any release of a provider win in all of them.
func shareSecrets(releases []release) {
	for _, from := range releases {
		for _, to := range releases {
			if from.provider != to.provider || from == to {
				continue
			}
			for category, schemas := range from.schemas {
				for name, source := range schemas {
					if target := to.schemas[category][name]; target != nil {
						copySecrets(source.Block, target.Block)
					}
				}
			}
		}
	}
}

func copySecrets(from, to *schema.Block) {
	for _, source := range from.Attributes {
		target := to.Attribute(source.Name)
		switch {
		case target == nil && source.Sensitive:
			// A release between the two may have the attribute.
			source.Sensitive, source.SensitiveElsewhere = false, true
			to.Attributes = append(to.Attributes, source)
			slices.SortFunc(to.Attributes, func(a, b schema.Attribute) int { return cmp.Compare(a.Name, b.Name) })
		case target == nil || target.Sensitive:
		case source.Sensitive:
			target.SensitiveElsewhere = true
		case source.Nested != nil && target.Nested != nil:
			copySecrets(source.Nested, target.Nested)
		}
	}
}
