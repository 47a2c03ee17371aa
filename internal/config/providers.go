package config

import (
	"cmp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/planinspect/planinspect/planfile"
)

// Requirement is an entry of required_providers.
type Requirement struct {
	Source, Version string
	// Aliases are the configurations that the caller must pass, such as "aws.west".
	Aliases []string
}

func (m *Module) requirements() map[string]Requirement {
	found := map[string]Requirement{}
	for _, settings := range m.BlocksOfType("terraform") {
		for _, block := range settings.Nested("required_providers") {
			for name, expr := range block.Attrs {
				fields := expr.Fields()
				requirement := Requirement{
					fields["source"].Text(), fields["version"].Text(), fields["configuration_aliases"].Traversals(),
				}
				if fields == nil {
					requirement.Version = expr.Text()
				}
				found[name] = requirement
			}
		}
	}
	return found
}

// Fields returns the members of an object expression whose keys are plain, or nil for any other expression.
func (e *Expr) Fields() map[string]*Expr {
	if e == nil {
		return nil
	}
	object, ok := e.Syntax().(*hclsyntax.ObjectConsExpr)
	if !ok {
		return nil
	}
	fields := map[string]*Expr{}
	for _, item := range object.Items {
		fields[KeyName(item.KeyExpr)] = ExprOf(item.ValueExpr)
	}
	return fields
}

// KeyName returns the text of a key in an object expression, or "" if it is computed.
func KeyName(key hclsyntax.Expression) string {
	if traversal, problems := hcl.AbsTraversalForExpr(key); !problems.HasErrors() {
		return FormatTraversal(traversal)
	}
	return ExprOf(key).Text()
}

// ProviderOf returns the provider configuration that a resource names or implies, such as "aws" or "aws.west".
func ProviderOf(resource *Block) string {
	if resource.provider != "" {
		return resource.provider
	}
	if named := resource.Attr("provider").ProviderName(); named != "" {
		return named
	}
	implied, _, _ := strings.Cut(resource.Address().Type, "_")
	return implied
}

// ProviderName returns the provider configuration that an expression names, without OpenTofu's instance key.
func (e *Expr) ProviderName() string {
	name, _, _ := strings.Cut(e.Traversal(), "[")
	return name
}

// ProviderBlock returns the block that configures the provider which the module knows by a name such as "aws.west".
// It is in the module itself, or in the one that passes it down. Both are nil if there is none.
func (m *Module) ProviderBlock(name string) (*Module, *Block) {
	for ; m != nil; m = m.Parent {
		local, alias, _ := strings.Cut(name, ".")
		for _, block := range m.BlocksOfType("provider") {
			isProxy := m.Parent != nil && len(block.Arguments()) == 0
			if block.Name() == local && block.Attr("alias").Text() == alias && !isProxy {
				return m, block
			}
		}
		name = cmp.Or(m.Call.Attr("providers").Fields()[name].ProviderName(), name)
	}
	return nil, nil
}

// ProviderSource returns the full source of the provider that the module knows by a local name, with or without an
// alias.
func (m *Module) ProviderSource(name string, producer planfile.Producer) string {
	name, _, _ = strings.Cut(name, ".")
	source := strings.ToLower(m.Requirements[name].Source)
	switch strings.Count(source, "/") {
	case 0:
		if source != "" {
			name = source
		}
		return producer.ImpliedSource(name)
	case 1:
		host, _, _ := strings.Cut(producer.ImpliedSource(""), "/")
		return host + "/" + source
	}
	return source
}
