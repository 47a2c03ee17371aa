package config

import (
	"cmp"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/planinspect/planinspect/planfile"
)

// Scope is a place where names have a meaning. It stands for every instance and every round at once.
type Scope struct {
	Module *Module
	// Loop is the innermost thing that repeats around the place, or nil.
	Loop *Loop
	// self is the resource or removed block around the place, or nil.
	self *Block
}

// Loop is something that repeats and names its rounds: count, for_each, a dynamic block, a for or a splat expression.
type Loop struct {
	Kind LoopKind
	// Over is the collection or the count, and Outer the scope that it is written in.
	Over  *Expr
	Outer Scope

	// name is the name of a round, and keyName that of its key in a for expression.
	name, keyName string
}

// LoopKind is how a loop is written.
type LoopKind uint8

// The kinds. Count and ForEach make the instances of a block.
const (
	Count LoopKind = iota
	ForEach
	Dynamic
	For
	Splat
)

// SplatItem is the name of the element in a splat expression, where the syntax has none.
const SplatItem = "*"

// Scope is the module's top level, where locals, outputs, count and for_each are written.
func (m *Module) Scope() Scope { return Scope{Module: m} }

// Inside is the scope of the body of a top-level block, which may be nil.
func (m *Module) Inside(block *Block) Scope {
	s := m.Scope()
	switch block.KeyKind() {
	case planfile.IntKey:
		s = s.in(Loop{Kind: Count, Over: block.Attr("count"), name: "count"})
	case planfile.StringKey:
		s = s.in(Loop{Kind: ForEach, Over: block.Attr("for_each"), name: "each"})
	}
	if block != nil && (block.IsResource() || block.Type == "removed") {
		s.self = block
	}
	return s
}

// InDynamic is the scope of the content and the labels of a dynamic block.
func (s Scope) InDynamic(dynamic *Block) Scope {
	name := cmp.Or(dynamic.Attr("iterator").Traversal(), dynamic.Name())
	return s.in(Loop{Kind: Dynamic, Over: dynamic.Attr("for_each"), name: name})
}

// InFor is the scope of the key, the value and the condition of a for expression.
func (s Scope) InFor(loop *hclsyntax.ForExpr) Scope {
	return s.in(Loop{Kind: For, Over: ExprOf(loop.CollExpr), name: loop.ValVar, keyName: loop.KeyVar})
}

// InSplat is the scope of what follows the star in a splat expression.
func (s Scope) InSplat(splat *hclsyntax.SplatExpr) Scope {
	return s.in(Loop{Kind: Splat, Over: ExprOf(splat.Source), name: SplatItem})
}

func (s Scope) in(loop Loop) Scope {
	loop.Outer = s
	s.Loop = &loop
	return s
}

// Depth counts the loop and those around it. The loop may be nil.
func (l *Loop) Depth() (depth int) {
	for ; l != nil; l = l.Outer.Loop {
		depth++
	}
	return depth
}
