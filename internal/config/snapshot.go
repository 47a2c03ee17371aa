package config

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/planinspect/planinspect/internal/fastjson"
	"github.com/planinspect/planinspect/internal/parallel"
	"github.com/planinspect/planinspect/internal/safehcl"
	"github.com/planinspect/planinspect/planfile"
)

// sourceShare is the part of the size limit that sources may fill: parsed, they take many times their size.
const sourceShare = 32

func fromSnapshot(archive *planfile.Archive, limits planfile.Limits) (*Config, error) {
	if archive == nil {
		return nil, &planfile.FormatError{Member: planfile.ManifestMember, Err: fs.ErrNotExist}
	}
	sources, err := archive.Snapshot()
	if err != nil {
		return nil, err
	}
	c := &Config{Modules: map[string]*Module{}, Files: map[string]*File{}, HasSource: true}
	var files []*File
	var size int64
	for _, source := range sources {
		module := &Module{Key: source.Key, Dir: relativeDir(sources[0].Dir, source.Dir)}
		module.Source, module.Version = source.Source, source.Version
		c.Modules[source.Key] = module
		for _, stored := range source.Files {
			name := path.Join(module.Dir, stored.Name)
			if other := c.Files[name]; other != nil && !bytes.Equal(other.Content, stored.Content) {
				name = source.Member(stored.Name)
			}
			if c.Files[name] == nil {
				c.Files[name] = &File{Path: name, Content: stored.Content, IsJSON: strings.HasSuffix(name, ".json")}
				files, size = append(files, c.Files[name]), size+int64(len(stored.Content))
			}
			module.Files = append(module.Files, c.Files[name])
		}
	}
	if size > max(limits.Size/sourceShare, 1<<20) {
		return nil, &planfile.FormatError{Member: "tfconfig", Err: fmt.Errorf(
			"sources may fill 1/%d of the size limit: %w",
			sourceShare, &planfile.LimitError{Limit: "size", Max: limits.Size})}
	}
	equal := byContent(files)
	if err := parallel.Each(len(equal), func(i int) error { return parseEqual(equal[i], limits) }); err != nil {
		return nil, err
	}
	for _, source := range sources {
		c.link(c.Modules[source.Key])
	}
	c.Root = c.Modules[""]
	return c, nil
}

// relativeDir matters for releases that took the root module's folder as an argument.
func relativeDir(root, dir string) string {
	if inside, found := strings.CutPrefix(path.Clean(dir)+"/", path.Clean(root)+"/"); found {
		return path.Clean(inside)
	}
	return path.Clean(dir)
}

func (c *Config) link(module *Module) {
	module.merge()
	module.index()
	dot := strings.LastIndexByte(module.Key, '.')
	parent := c.Modules[module.Key[:max(dot, 0)]]
	if name := module.Key[dot+1:]; parent != nil && parent != module && parent.Calls[name] != nil {
		module.Parent, module.Call, parent.Children[name] = parent, parent.Calls[name], module
		module.Downloaded = parent.Downloaded || !strings.HasPrefix(module.Source, ".")
	}
}

// byContent groups equal files. Each call of a downloaded module brings its own copy.
func byContent(files []*File) (groups [][]*File) {
	type key struct {
		content string
		isJSON  bool
	}
	positions := map[key]int{}
	for _, file := range files {
		k := key{fastjson.Text(file.Content), file.IsJSON}
		group, seen := positions[k]
		if !seen {
			group = len(groups)
			positions[k] = group
			groups = append(groups, nil)
		}
		groups[group] = append(groups[group], file)
	}
	return groups
}

// parseEqual skims only the first of some equal files.
func parseEqual(files []*File, limits planfile.Limits) error {
	if first := files[0]; !first.IsJSON {
		if blocks, ok := skim(first, limits.Depth); ok {
			first.Blocks = blocks
			for _, other := range files[1:] {
				other.Blocks = copiedTo(other, blocks)
			}
			return nil
		}
	}
	return parallel.Each(len(files), func(i int) error { return files[i].parse(limits) })
}

func (f *File) parse(limits planfile.Limits) error {
	if f.IsJSON {
		root, err := parseJSON(f.Content, f.Path, limits.Depth)
		if err != nil {
			return Fault(limits, "", "", err)
		}
		f.json, f.Blocks = root, root.body(&Block{}).Blocks
		return nil
	}
	body, err := safehcl.Native(f.Content, f.Path, limits.Depth)
	if err != nil {
		return Fault(limits, "", "", err)
	}
	f.Blocks = fromBody(body, &Block{}).Blocks
	return nil
}

func fromBody(body *hclsyntax.Body, block *Block) *Block {
	block.Attrs = make(map[string]*Expr, len(body.Attributes))
	for name, attr := range body.Attributes {
		block.Attrs[name] = ExprOf(attr.Expr)
	}
	for _, b := range body.Blocks {
		block.Blocks = append(block.Blocks, fromBody(b.Body, &Block{
			Type: b.Type, Labels: b.Labels, Range: b.DefRange(), Whole: b.Range(),
		}))
	}
	return block
}

func (f *File) isOverride() bool {
	name := strings.TrimSuffix(path.Base(f.Path), ".json")
	stem := strings.TrimSuffix(name, path.Ext(name))
	return stem == "override" || strings.HasSuffix(stem, "_override")
}

func (m *Module) merge() {
	var overrides []*Block
	for _, file := range m.Files {
		if file.isOverride() {
			overrides = append(overrides, file.Blocks...)
		} else {
			m.Blocks = append(m.Blocks, file.Blocks...)
		}
	}
	if len(overrides) == 0 {
		return
	}
	positions := map[blockName]int{}
	for i, block := range slices.Backward(m.Blocks) {
		positions[nameOf(block)] = i
	}
	isMerged := map[int]bool{}
	for _, override := range overrides {
		name := nameOf(override)
		if i, found := positions[name]; found && len(override.Labels) > 0 {
			if !isMerged[i] {
				m.Overridden = append(m.Overridden, m.Blocks[i])
			}
			isMerged[i] = true
			m.Overridden = append(m.Overridden, override)
			m.Blocks[i] = overridden(m.Blocks[i], override)
			continue
		}
		positions[name] = len(m.Blocks)
		m.Blocks = append(m.Blocks, override) // later locals and settings win where they are read
	}
}

// blockName is what an override has in common with the block that it overrides.
type blockName struct{ blockType, labels, alias string }

func nameOf(block *Block) blockName {
	name := blockName{blockType: block.Type, labels: fmt.Sprintf("%q", block.Labels)}
	if block.Type == "provider" { // elsewhere, alias is an argument like any other
		name.alias = block.Attr("alias").Text()
	}
	return name
}

// overridden replaces attributes by name, and all nested blocks of each type that the override has.
func overridden(base, override *Block) *Block {
	merged := *base
	merged.Attrs = maps.Clone(base.Attrs)
	maps.Copy(merged.Attrs, override.Attrs)
	merged.Blocks = slices.DeleteFunc(slices.Clone(base.Blocks), func(old *Block) bool {
		return override.Attrs[old.Makes()] != nil ||
			slices.ContainsFunc(override.Blocks, func(b *Block) bool { return b.Makes() == old.Makes() })
	})
	for _, block := range override.Blocks {
		if old := base.Nested("lifecycle"); block.Type == "lifecycle" && len(old) > 0 {
			block = overridden(old[0], block)
		}
		if override.Attrs[block.Makes()] == nil {
			delete(merged.Attrs, block.Makes())
		}
		merged.Blocks = append(merged.Blocks, block)
	}
	return &merged
}

// Makes returns the type of the blocks that b stands for, which differs from its own for a dynamic block.
func (b *Block) Makes() string {
	if b.Type == "dynamic" {
		return b.Name()
	}
	return b.Type
}
