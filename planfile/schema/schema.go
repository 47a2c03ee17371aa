// Package schema says what a plan does not: which attributes are numbers, sets, blocks or secrets.
//
// Schemas come from the output of `providers schema -json` ([Parse]) or from a table of common providers that
// is built into the program ([Builtin]).
package schema

import (
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/planinspect/planinspect/planfile/value"
)

// Category is the sort of thing that a schema describes.
type Category uint8

// The categories. The name of a ProviderConfig is always "".
const (
	Managed Category = iota
	Data
	Ephemeral
	Identity
	ProviderConfig
	Action
	categoryCount
)

// Schema describes one resource type, identity or provider block.
type Schema struct {
	Version int64
	Block   *Block
	// Outdated is whether the schema is from an older major version of the provider than the plan is.
	Outdated bool
}

// Nesting says how many objects a nested block or attribute holds.
type Nesting uint8

// The nestings. A Group is a Single that is never null.
const (
	Single Nesting = iota
	Group
	List
	Set
	Map
)

// Attribute is an attribute or a nested block.
type Attribute struct {
	Name string
	// Type is nil where Nested is not.
	Type    *value.Type
	Nested  *Block
	Nesting Nesting
	// IsBlock is whether Nested is written in block syntax.
	IsBlock   bool
	Sensitive bool
	// SensitiveElsewhere is whether another release of the provider calls the attribute sensitive.
	SensitiveElsewhere bool
	WriteOnly          bool
	// Computed is whether the provider may choose the value.
	Computed bool
}

// IsSecret reports whether any release calls the attribute sensitive or write-only.
func (a *Attribute) IsSecret() bool { return a.Sensitive || a.SensitiveElsewhere || a.WriteOnly }

// Block is a set of attributes. A nil *Block knows none. It must not change once it is in use.
type Block struct {
	// Attributes are sorted by name.
	Attributes []Attribute

	once    sync.Once
	implied *value.Type
	// leadToSecrets are the attributes that are secret or have a secret below them.
	leadToSecrets []*Attribute
}

// Attribute returns the named attribute or nested block, or nil.
func (b *Block) Attribute(name string) *Attribute {
	if b == nil {
		return nil
	}
	i, found := sort.Find(len(b.Attributes), func(i int) int { return strings.Compare(name, b.Attributes[i].Name) })
	if !found {
		return nil
	}
	return &b.Attributes[i]
}

// Type returns the type of the block's values.
func (b *Block) Type() *value.Type {
	if b == nil {
		return nil
	}
	b.once.Do(b.summarize)
	return b.implied
}

// HasSecrets reports whether any attribute at any depth is secret.
func (b *Block) HasSecrets() bool { return b.Type() != nil && len(b.leadToSecrets) > 0 }

func (b *Block) summarize() {
	b.implied = &value.Type{Kind: value.Object, Fields: make([]value.Field, len(b.Attributes))}
	for i := range b.Attributes {
		attr := &b.Attributes[i]
		t := attr.Type
		if attr.Nested != nil {
			t = attr.Nested.Type()
			if attr.Nesting > Group {
				kinds := [...]value.Kind{List: value.List, Set: value.Set, Map: value.Map}
				t = &value.Type{Kind: kinds[attr.Nesting], Element: t}
			}
		}
		b.implied.Fields[i] = value.Field{Name: attr.Name, Type: t}
		if attr.IsSecret() || attr.Nested.HasSecrets() {
			b.leadToSecrets = append(b.leadToSecrets, attr)
		}
	}
}

// SecretPaths returns where v, a value of this block, has a secret attribute for which choose returns true.
func (b *Block) SecretPaths(v value.Value, choose func(*Attribute) bool) []value.Path {
	return b.appendSecretPaths(nil, nil, v, choose)
}

func (b *Block) appendSecretPaths(
	paths []value.Path, at value.Path, v value.Value, choose func(*Attribute) bool,
) []value.Path {
	if !b.HasSecrets() {
		return paths
	}
	for _, attr := range b.leadToSecrets {
		path := append(slices.Clip(at), value.Step{Name: attr.Name})
		switch member, present := v.At(path[len(at):]); {
		case !present:
		case attr.IsSecret() && choose(attr):
			paths = append(paths, path)
		case attr.Nesting <= Group && member.Kind().IsMapping():
			paths = attr.Nested.appendSecretPaths(paths, path, member, choose)
		default:
			for i, item := range member.Members() {
				step := value.Step{Kind: value.Index, Index: i}
				if member.Kind().IsMapping() {
					step = value.Step{Kind: value.Key, Name: item.Name}
				}
				paths = attr.Nested.appendSecretPaths(paths, append(slices.Clip(path), step), item.Value, choose)
			}
		}
	}
	return paths
}

// Release holds the schemas of one release of one provider, by category and name.
type Release [categoryCount]map[string]*Schema

// Lookup returns nil if the release has no such type.
func (r *Release) Lookup(category Category, name string) *Schema { return r[category][name] }

// Catalog holds one release for each provider source, such as "registry.terraform.io/hashicorp/aws".
type Catalog map[string]*Release

// Find returns the release for a source, or nil. Failing an exact match it takes the same namespace and name
// on another host, since Terraform and OpenTofu use different registries, and then the same name.
func (c Catalog) Find(source string) *Release {
	for ; source != ""; _, source, _ = strings.Cut(source, "/") {
		best := ""
		for known := range c {
			if strings.HasSuffix("/"+known, "/"+source) && (best == "" || known < best) {
				best = known
			}
		}
		if best != "" {
			return c[best]
		}
	}
	return nil
}
