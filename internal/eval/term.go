package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/planfile/value"
)

// Term is a part of the value of an expression. Its Expr is nil if there is none.
type Term struct {
	Scope Scope
	Expr  hclsyntax.Expression
	Path  value.Path
}

// maxPath ends a cycle of references that grows the path on each round.
const maxPath = 16

// Term returns a part of an attribute, which may be nil.
func (s Scope) Term(expr *config.Expr, path value.Path) Term {
	return Term{s, s.Module.evaluator.Syntax(expr), path[:min(len(path), maxPath)]}
}

// TermKey tells terms apart.
type TermKey struct {
	scope Scope
	expr  hclsyntax.Expression
	path  string
}

// Key returns the same for equal terms.
func (t Term) Key() TermKey { return TermKey{t.Scope, t.Expr, t.Path.String()} }

// Narrow follows the path into the objects and tuples that are written out.
func (t Term) Narrow() Term {
	for len(t.Path) > 0 && !IsWild(t.Path[0]) {
		var part hclsyntax.Expression
		switch expr := t.Expr.(type) {
		case *hclsyntax.TupleConsExpr:
			if step := t.Path[0]; step.Kind == value.Index && step.Index < len(expr.Exprs) {
				part = expr.Exprs[step.Index]
			}
		case *hclsyntax.ObjectConsExpr:
			for _, item := range expr.Items {
				if key, err := asText(t.Scope.Value(item.KeyExpr)); err == nil && key.IsKnown() && key.AsString() == stepText(t.Path[0]) {
					part = item.ValueExpr
				}
			}
		}
		if part == nil {
			break
		}
		t.Expr, t.Path = part, t.Path[1:]
	}
	return t
}

// Place is where the term is written. It is empty for JSON input.
func (t Term) Place() hcl.Range {
	if t.Expr == nil {
		return hcl.Range{}
	}
	return t.Expr.Range()
}

// Settings returns the terms that set a part of a block's value. For a nested block they are its attributes.
// An index selects among nested blocks only if the path has one: those of a set have no order.
func (s Scope) Settings(block *config.Block, path value.Path) (terms []Term) {
	if len(path) == 0 {
		for _, name := range block.AttrNames() {
			terms = append(terms, s.Term(block.Attrs[name], nil))
		}
		for _, nested := range block.Blocks {
			terms = append(terms, s.nestedSettings(nested, nil)...)
		}
		return terms
	}
	if attr := block.Attr(path[0].Name); attr != nil {
		return []Term{s.Term(attr, path[1:])}
	}
	nested := slices.DeleteFunc(slices.Clone(block.Blocks), func(b *config.Block) bool { return b.Makes() != path[0].Name })
	if path = path[1:]; len(path) > 0 && path[0].Kind == value.Index {
		isStatic := !slices.ContainsFunc(nested, func(b *config.Block) bool { return b.Type == "dynamic" })
		if i := path[0].Index; isStatic && 0 <= i && i < len(nested) {
			nested = nested[i : i+1]
		}
		path = path[1:]
	}
	for _, b := range nested {
		terms = append(terms, s.nestedSettings(b, path)...)
	}
	return terms
}

func (s Scope) nestedSettings(block *config.Block, path value.Path) []Term {
	if block.Type != "dynamic" {
		return s.Settings(block, path)
	}
	var terms []Term
	collection := s.Term(block.Attr("for_each"), nil)
	if len(path) == 0 {
		terms = append(terms, collection)
	}
	for _, content := range block.Nested("content") {
		terms = append(terms, s.inDynamic(block, anyRound(s.Value(collection.Expr).Type())).Settings(content, path)...)
	}
	return terms
}
