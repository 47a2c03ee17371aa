package schema

import (
	_ "embed"
	"sort"
	"strings"
	"sync"

	"github.com/planinspect/planinspect/planfile/schema/internal/table"
	"github.com/planinspect/planinspect/planfile/value"
)

//go:embed table.bin
var builtinTable string

// BuiltinRelease is one release of a provider in the built-in table.
type BuiltinRelease struct {
	Version string
	indexes [categoryCount]cursor
}

// Builtin returns the built-in releases of a provider, oldest first. Only the last part of the source counts,
// so that mirrors and forks are covered.
func Builtin(source string) (releases []BuiltinRelease) {
	name := source[strings.LastIndexByte(source, '/')+1:]
	name = strings.TrimSuffix(name, "-beta") // google-beta is a superset of google
	c := fixedAt(len(builtinTable) - table.FixedSize)
	entries := make([]releaseEntry, c.number())
	for i := range entries {
		entries[i].provider, entries[i].version = c.follow(), c.follow()
		for category := range entries[i].indexes {
			entries[i].indexes[category] = c.follow()
		}
	}
	// The names lie all over the table, and each that is read costs a page fault.
	first := sort.Search(len(entries), func(i int) bool { return entries[i].provider.text() >= name })
	for _, entry := range entries[first:] {
		if entry.provider.text() != name {
			break
		}
		releases = append(releases, BuiltinRelease{entry.version.text(), entry.indexes})
	}
	return releases
}

// releaseEntry is a row of the table's list of releases, which is sorted by provider.
type releaseEntry struct {
	provider, version cursor
	indexes           [categoryCount]cursor
}

// Lookup returns nil if the release has no such type.
func (r BuiltinRelease) Lookup(category Category, name string) *Schema {
	index := r.indexes[category]
	count := index.number()
	entry := func(i int) int { return int(index) + i*2*table.FixedSize }
	i, found := sort.Find(count, func(i int) int { return strings.Compare(name, fixedAt(entry(i)).text()) })
	if !found {
		return nil
	}
	decoded.Lock()
	defer decoded.Unlock()
	if decoded.blocks == nil {
		decoded.blocks, decoded.types = map[cursor]*Block{}, map[cursor]*value.Type{}
	}
	c := fixedAt(entry(i) + table.FixedSize)
	return &Schema{Version: int64(c.number()), Block: c.follow().block()}
}

// decoded keeps shared records shared: written out, some recursive schemas have millions of attributes.
var decoded struct {
	sync.Mutex
	blocks map[cursor]*Block
	types  map[cursor]*value.Type
}

// cursor is an offset in the table.
type cursor int

func fixedAt(i int) cursor {
	return cursor(builtinTable[i]) | cursor(builtinTable[i+1])<<8 | cursor(builtinTable[i+2])<<16
}

func (c *cursor) number() (n int) {
	for shift := 0; ; shift += 7 {
		b := builtinTable[*c]
		*c++
		n |= int(b&0x7f) << shift
		if b < 0x80 {
			return n
		}
	}
}

func (c *cursor) follow() cursor { return cursor(c.number()) }

func (c cursor) text() string {
	size := c.number()
	return builtinTable[c : int(c)+size]
}

func (c cursor) block() *Block {
	if block := decoded.blocks[c]; block != nil {
		return block
	}
	block := &Block{}
	decoded.blocks[c] = block
	block.Attributes = make([]Attribute, c.number())
	for i := range block.Attributes {
		block.Attributes[i] = c.follow().attribute()
	}
	return block
}

func (c cursor) attribute() Attribute {
	name, flags := c.follow().text(), c.number()
	attr := Attribute{
		Name: name, Nesting: Nesting(flags >> table.NestingShift), IsBlock: flags&table.IsBlock != 0,
		Sensitive: flags&table.Sensitive != 0, SensitiveElsewhere: flags&table.SensitiveElsewhere != 0,
		WriteOnly: flags&table.WriteOnly != 0, Computed: flags&table.Computed != 0,
	}
	if flags&table.Nested != 0 {
		attr.Nested = c.follow().block()
	} else {
		attr.Type = c.follow().valueType()
	}
	return attr
}

func (c cursor) valueType() *value.Type {
	if t := decoded.types[c]; t != nil {
		return t
	}
	t := &value.Type{}
	decoded.types[c] = t
	t.Kind = value.Kind(c.number())
	switch t.Kind {
	case value.List, value.Set, value.Map:
		t.Element = c.follow().valueType()
	case value.Object, value.Tuple:
		t.Fields = make([]value.Field, c.number())
		for i := range t.Fields {
			t.Fields[i] = value.Field{Name: c.follow().text(), Type: c.follow().valueType()}
		}
	}
	return t
}
