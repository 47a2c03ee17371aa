package showjson

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/planfile"
)

// providerTable holds every provider configuration that a module declares, implies, inherits or is passed, by key.
type providerTable map[string]providerEntry

type providerEntry struct {
	name, source, module, constraint string
	block                            *config.Block
	// origin is the key of the ancestor's entry that this one stands for.
	origin string
}

func providerKey(module *config.Module, name string) string {
	return strings.TrimPrefix(module.Address()+":"+name, ":")
}

func (t providerTable) ownKeys() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(t)), func(key string) bool { return t[key].origin != "" })
}

func (t providerTable) resolve(module *config.Module, name string) string {
	return cmp.Or(t[providerKey(module, name)].origin, providerKey(module, name))
}

// originIn returns the key that a parent module's provider leads to, if that is the same provider.
func (t providerTable) originIn(parent *config.Module, name, source string) string {
	if parent == nil || t[providerKey(parent, name)].source != source {
		return ""
	}
	return t.resolve(parent, name)
}

func (t providerTable) addModule(module *config.Module, producer planfile.Producer) {
	sourceOf := func(name string) string { return module.ProviderSource(name, producer) }
	constraints := map[string][]string{}
	for name, requirement := range module.Requirements {
		constraints[sourceOf(name)] = append(constraints[sourceOf(name)], requirement.Version)
	}
	for _, block := range module.BlocksOfType("provider") {
		constraints[sourceOf(block.Name())] = append(constraints[sourceOf(block.Name())], block.Attr("version").Text())
	}
	add := func(key string, entry providerEntry) {
		if _, exists := t[providerKey(module, key)]; !exists || entry.block != nil {
			entry.module = module.Address()
			t[providerKey(module, key)] = entry
		}
	}
	for _, block := range module.BlocksOfType("provider") {
		name, source := block.Name(), sourceOf(block.Name())
		add(strings.TrimSuffix(name+"."+block.Attr("alias").Text(), "."), providerEntry{
			name: name, source: source, constraint: normalConstraint(constraints[source]), block: block,
		})
	}
	for name, requirement := range module.Requirements {
		entry := providerEntry{
			name: name, source: sourceOf(name), constraint: normalConstraint(constraints[sourceOf(name)]),
		}
		for _, alias := range requirement.Aliases {
			add(alias, providerEntry{name: alias, source: entry.source, constraint: entry.constraint})
		}
		entry.origin = t.originIn(module.Parent, name, entry.source)
		add(name, entry)
	}
	for _, block := range slices.Concat(slices.Collect(maps.Values(module.Resources)), module.BlocksOfType("action")) {
		constraints[sourceOf(config.ProviderOf(block))] = nil
	}
	for _, source := range slices.Sorted(maps.Keys(constraints)) { // each provider in use is also listed under its type
		add(path.Base(source), providerEntry{
			name: path.Base(source), source: source, origin: t.originIn(module.Parent, path.Base(source), source),
		})
	}
	for name, child := range module.Children {
		for inChild, passed := range module.Calls[name].Attr("providers").Fields() {
			source := sourceOf(passed.ProviderName())
			t[providerKey(child, inChild)] = providerEntry{
				name: inChild, source: source, module: child.Address(),
				origin: t.originIn(module, passed.ProviderName(), source),
			}
		}
		t.addModule(child, producer)
	}
}

// normalConstraint joins version constraints as the producers print them: complete, sorted and without repeats.
func normalConstraint(constraints []string) string {
	type term struct {
		version []int
		rank    int
		text    string
	}
	var terms []term
	for text := range strings.SplitSeq(strings.Join(constraints, ","), ",") {
		version := strings.TrimSpace(strings.TrimLeft(text, " <>=!~v"))
		if version == "" {
			continue
		}
		operator, _, _ := strings.Cut(text, version)
		operator = strings.TrimPrefix(strings.Trim(operator, " v"), "=")
		numbers, suffix := version, ""
		if i := strings.IndexAny(version, "-+"); i >= 0 {
			numbers, suffix = version[:i], version[i:]
		}
		parts := strings.Split(numbers, ".")
		t := term{rank: slices.Index([]string{">", ">=", "", "~>", "~> minor", "<=", "<", "!="}, operator)}
		shown := 3
		if operator == "~>" && len(parts) < 3 {
			t.rank, shown = t.rank+1, 2
		}
		parts = append(parts, "0", "0")[:3]
		for _, part := range parts {
			n, _ := strconv.Atoi(part)
			t.version = append(t.version, n)
		}
		t.text = strings.TrimSpace(operator + " " + strings.Join(parts[:shown], ".") + suffix)
		terms = append(terms, t)
	}
	slices.SortFunc(terms, func(a, b term) int {
		return cmp.Or(slices.Compare(a.version, b.version), a.rank-b.rank, cmp.Compare(a.text, b.text))
	})
	var texts []string
	for _, t := range terms {
		texts = append(texts, t.text)
	}
	return strings.Join(slices.Compact(texts), ", ")
}
