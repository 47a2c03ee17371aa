// Package config gives the configuration of a plan as an outline of blocks and expressions.
//
// A saved plan fills it from the embedded sources, in either syntax and with overrides merged.
// A `show -json` document fills the same outline, but has no syntax, locals or positions.
//
// [Load] finds every syntax error, but an expression is parsed only when its [Expr.Syntax] is first needed.
//
// # Names
//
// This package alone knows what a name means. Given
//
//	module "db" {
//	  for_each = local.databases
//	  login    = { user = each.value.owner }
//	}
//
//	variable "login" { # in the module
//	  type = object({ user = string, password = optional(string, "changeme") })
//	}
//
// [Scope.Resolve] of var.login.password in the module gives a [Reference] to the [Variable], with the path password.
// Its [Reference.Origins] are the two places that may supply the value:
//
//	FromArgument         { user = each.value.owner }   path password   in the scope of the call
//	FromOptionalDefault  "changeme"                    no path         in the scope of the module
//
// A caller goes on in the origin's scope. There each.value.owner is an [Element], whose origin is local.databases with
// the path [Every].owner. Nothing is evaluated and no plan is read: each caller walks and prunes in its own way.
package config

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// Config is a tree of modules.
type Config struct {
	Root *Module
	// Modules are by key: the names of the calls that lead to one, joined by dots.
	Modules map[string]*Module
	// Files are by path. It is empty for JSON input.
	Files map[string]*File
	// HasSource is false for JSON input.
	HasSource bool
}

// File is one source file.
type File struct {
	// Path is relative to the root module, with "/". It is the Filename of the ranges in the file.
	Path    string
	Content []byte
	IsJSON  bool
	json    *jsonNode
	// Blocks are as written, before overrides.
	Blocks []*Block
}

// Module is the configuration behind one module call. Calls of the same folder share their blocks.
type Module struct {
	Key string
	// Dir is the module's folder, relative to the root module.
	Dir    string
	Parent *Module
	// Call is the block in Parent that calls the module.
	Call *Block
	// Source is where the module comes from, credentials and all. Version is the one that a registry gave,
	// or for JSON input the constraint.
	Source, Version string
	// Downloaded is whether the module came from a registry or a repository, so that its user cannot edit it.
	Downloaded bool
	Files      []*File
	// Blocks are all top-level blocks, with overrides merged.
	Blocks []*Block
	// Overridden are the blocks of the files that were merged into others: each original, and each of its overrides.
	Overridden []*Block

	Variables, Outputs, Calls map[string]*Block
	// Resources are by address within the module, such as "data.aws_ami.this".
	Resources map[string]*Block
	Locals    map[string]*Expr
	Children  map[string]*Module
	// Requirements are by the provider's local name.
	Requirements map[string]Requirement

	byType map[string][]*Block
}

// Block is a block with its body.
type Block struct {
	Type   string
	Labels []string
	Attrs  map[string]*Expr
	Blocks []*Block
	// Range is the block's header, and Whole reaches to its closing brace.
	Range, Whole hcl.Range

	provider string // for JSON input, the local name of a resource's provider
	// plannedKey is how the plan keys a resource. JSON input omits a count or a for_each that refers to nothing.
	plannedKey planfile.KeyKind
}

// Load reads the configuration of a plan.
func Load(plan *planfile.Plan) (*Config, error) {
	if plan.Document != nil {
		return fromDocument(plan)
	}
	return fromSnapshot(plan.Archive, plan.Limits)
}

// Fault returns the error for a place in a plan that a parser refused, in the form that package planfile gives its own.
func Fault(limits planfile.Limits, member, address string, err error) error {
	if errors.Is(err, value.ErrTooDeep) {
		err = &planfile.LimitError{Limit: "depth", Max: int64(limits.Depth)}
	}
	return &planfile.FormatError{Member: member, Address: address, Err: err}
}

// Sorted returns the modules by key, so that a parent comes before its children.
func (c *Config) Sorted() []*Module {
	return slices.SortedFunc(maps.Values(c.Modules), func(a, b *Module) int { return strings.Compare(a.Key, b.Key) })
}

// Resource returns the block that declares a resource, and its module. Either is nil if it is not configured.
func (c *Config) Resource(address planfile.Address) (*Module, *Block) {
	module := c.Modules[address.ModuleKey()]
	if module == nil {
		return nil, nil
	}
	return module, module.Resource(address)
}

// Resource returns the block in this module for an address, whatever its module and key, or nil.
func (m *Module) Resource(address planfile.Address) *Block {
	return m.Resources[planfile.Address{Mode: address.Mode, Type: address.Type, Name: address.Name}.String()]
}

// Address returns the module's address without instance keys, such as "module.a.module.b".
func (m *Module) Address() string {
	if m.Key == "" {
		return ""
	}
	return "module." + strings.ReplaceAll(m.Key, ".", ".module.")
}

// BlocksOfType returns the top-level blocks of one type, such as "moved".
func (m *Module) BlocksOfType(blockType string) []*Block {
	return slices.Clip(m.byType[blockType])
}

func (m *Module) index() {
	m.Variables, m.Outputs = map[string]*Block{}, map[string]*Block{}
	m.Calls, m.Resources = map[string]*Block{}, map[string]*Block{}
	m.Locals, m.Children = map[string]*Expr{}, map[string]*Module{}
	m.byType = map[string][]*Block{}
	for _, block := range m.Blocks {
		m.byType[block.Type] = append(m.byType[block.Type], block)
		switch block.Type {
		case "variable":
			m.Variables[block.Name()] = block
		case "output":
			m.Outputs[block.Name()] = block
		case "module":
			m.Calls[block.Name()] = block
		case "locals":
			maps.Copy(m.Locals, block.Attrs)
		case "resource", "data", "ephemeral":
			m.Resources[block.Address().String()] = block
		case "check":
			for _, data := range block.Nested("data") {
				m.Resources[data.Address().String()] = data
			}
		}
	}
	m.Requirements = m.requirements()
}

// IsResource reports whether the block declares a managed resource, a data source or an ephemeral resource.
func (b *Block) IsResource() bool {
	return b.Type == "resource" || b.Type == "data" || b.Type == "ephemeral"
}

// IsNullable reports whether a variable block, which may be nil, accepts null in the place of its default.
func (b *Block) IsNullable() bool { return b.Attr("nullable").Text() != "false" }

// KeyKind says how the instances of a block, which may be nil, are told apart.
func (b *Block) KeyKind() planfile.KeyKind {
	switch {
	case b.Attr("count") != nil:
		return planfile.IntKey
	case b.Attr("for_each") != nil:
		return planfile.StringKey
	}
	return planfile.NoKey
}

// Making returns the nested blocks of one type, and the dynamic blocks that make them. The block may be nil.
func (b *Block) Making(blockType string) (found []*Block) {
	if b == nil {
		return nil
	}
	for _, nested := range b.Blocks {
		if nested.Makes() == blockType {
			found = append(found, nested)
		}
	}
	return found
}

// Name returns the block's last label.
func (b *Block) Name() string {
	if len(b.Labels) == 0 {
		return ""
	}
	return b.Labels[len(b.Labels)-1]
}

// Address returns the address of a resource, data or ephemeral block within its module.
func (b *Block) Address() planfile.Address {
	address := planfile.Address{Mode: planfile.ResourceMode(b.Type), Name: b.Name()}
	if b.Type == "resource" {
		address.Mode = planfile.ManagedResource
	}
	if len(b.Labels) > 0 {
		address.Type = b.Labels[0]
	}
	return address
}

// Attr returns the named attribute, or nil. The block may be nil.
func (b *Block) Attr(name string) *Expr {
	if b == nil {
		return nil
	}
	return b.Attrs[name]
}

// AttrNames returns the names of the attributes, sorted.
func (b *Block) AttrNames() []string { return slices.Sorted(maps.Keys(b.Attrs)) }

// Nested returns the nested blocks of one type. The block may be nil.
// In a JSON file, a provider's blocks look like attributes; this reads the attribute of that name as blocks.
func (b *Block) Nested(blockType string) (found []*Block) {
	if b == nil {
		return nil
	}
	for _, block := range b.Blocks {
		if block.Type == blockType {
			found = append(found, block)
		}
	}
	if expr := b.Attrs[blockType]; expr != nil && expr.json != nil {
		found = append(found, expr.json.blocks(blockType, 0)...)
	}
	return found
}

// EachExpr calls visit for each attribute at any depth, in a stable order.
func (b *Block) EachExpr(visit func(owner *Block, name string, expr *Expr)) {
	for _, name := range b.AttrNames() {
		visit(b, name, b.Attrs[name])
	}
	for _, nested := range b.Blocks {
		nested.EachExpr(visit)
	}
}

// Arguments returns, sorted, the names of the attributes and nested blocks that go to a provider or a module.
// It leaves out those that the language itself reads, and dynamic blocks.
func (b *Block) Arguments() []string {
	names := slices.Collect(maps.Keys(b.Attrs))
	for _, nested := range b.Blocks {
		if nested.Type != "dynamic" {
			names = append(names, nested.Type)
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), b.isMeta)
}

func (b *Block) isMeta(name string) bool {
	var meta []string
	switch {
	case len(b.Labels) == 0: // a provider's own block may have any name
	case b.IsResource():
		meta = []string{"count", "for_each", "provider", "depends_on", "lifecycle", "provisioner", "connection"}
	case b.Type == "module":
		meta = []string{"source", "version", "count", "for_each", "providers", "depends_on", "lifecycle"}
	case b.Type == "provider":
		meta = []string{"alias", "version", "for_each"}
	case b.Type == "provisioner":
		meta = []string{"when", "on_failure", "connection"}
	}
	return slices.Contains(meta, name)
}
