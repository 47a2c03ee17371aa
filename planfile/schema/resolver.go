package schema

import (
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Ref names one schema of one provider.
type Ref struct {
	// Provider is a source, such as "registry.terraform.io/hashicorp/aws".
	Provider string
	Category Category
	Name     string
}

// Resolver chooses the schemas for one plan. Set its fields before the first Lookup; it is then safe for concurrent
// use.
type Resolver struct {
	// Catalogs are searched in order, before the built-in table.
	Catalogs []Catalog
	// Versions gives the locked version of each provider source.
	Versions map[string]string
	// Sample returns the attribute names of one value of a type, if there is one.
	// Without a locked version they choose among the built-in releases. It may be nil.
	Sample func(Ref) []string

	mutex  sync.RWMutex
	chosen map[Ref]Schema
}

// Lookup returns the best schema there is. Its Block is nil if there is none.
func (r *Resolver) Lookup(ref Ref) Schema {
	r.mutex.RLock()
	schema, known := r.chosen[ref]
	r.mutex.RUnlock()
	if known {
		return schema
	}
	schema = r.choose(ref)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.chosen == nil {
		r.chosen = map[Ref]Schema{}
	}
	r.chosen[ref] = schema
	return schema
}

func (r *Resolver) choose(ref Ref) (best Schema) {
	for _, catalog := range r.Catalogs {
		if release := catalog.Find(ref.Provider); release != nil {
			if schema := release.Lookup(ref.Category, ref.Name); schema != nil {
				return *schema
			}
		}
	}
	releases := Builtin(ref.Provider)
	if version := r.Versions[ref.Provider]; version != "" {
		distance := func(release BuiltinRelease) int {
			d := major(release.Version) - major(version)
			return max(2*d, -2*d+1) // a later release knows more
		}
		slices.SortFunc(releases, func(a, b BuiltinRelease) int { return distance(a) - distance(b) })
		for _, release := range releases {
			if schema := release.Lookup(ref.Category, ref.Name); schema != nil {
				schema.Outdated = major(release.Version) < major(version)
				return *schema
			}
		}
		return best
	}
	var sample []string
	if r.Sample != nil && len(releases) > 1 {
		sample = r.Sample(ref)
	}
	for _, release := range releases {
		schema := release.Lookup(ref.Category, ref.Name)
		if schema != nil && (best.Block == nil || misfit(schema.Block, sample) <= misfit(best.Block, sample)) {
			best = *schema
		}
	}
	return best
}

func major(version string) int {
	digits, _, _ := strings.Cut(version, ".")
	n, _ := strconv.Atoi(digits)
	return n
}

// misfit counts the names that only one side has. One that the schema lacks weighs most: releases mostly add.
func misfit(block *Block, sample []string) int {
	if len(sample) == 0 {
		return 0
	}
	missing := 0
	for _, name := range sample {
		if block.Attribute(name) == nil {
			missing++
		}
	}
	return 1000*missing + len(block.Attributes) - (len(sample) - missing)
}
