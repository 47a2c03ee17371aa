package eval

import (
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
	for len(t.Path) > 0 && !config.IsWild(t.Path[0]) {
		var part hclsyntax.Expression
		switch expr := t.Expr.(type) {
		case *hclsyntax.TupleConsExpr:
			if step := t.Path[0]; step.Kind == value.Index && step.Index < len(expr.Exprs) {
				part = expr.Exprs[step.Index]
			}
		case *hclsyntax.ObjectConsExpr:
			part = t.Scope.item(expr, config.StepText(t.Path[0]))
		}
		if part == nil {
			break
		}
		t.Expr, t.Path = part, t.Path[1:]
	}
	return t
}

// objectKeys says which item of an object expression has which key.
type objectKeys struct {
	constant map[string]int
	// computed are the items whose keys depend on the scope.
	computed []int
}

// item returns the value of the last item with a key, or nil.
func (s Scope) item(object *hclsyntax.ObjectConsExpr, name string) hclsyntax.Expression {
	keys := s.keysOf(object)
	last, found := keys.constant[name]
	for _, i := range keys.computed {
		if key, known := s.keyText(object.Items[i]); known && key == name {
			last = max(last, i)
			found = true
		}
	}
	if !found {
		return nil
	}
	return object.Items[last].ValueExpr
}

func (s Scope) keysOf(object *hclsyntax.ObjectConsExpr) objectKeys {
	e := s.Module.evaluator
	if keys, found := e.objectKeys[object]; found {
		return keys
	}
	keys := objectKeys{constant: make(map[string]int, len(object.Items))}
	for i, item := range object.Items {
		if !IsConstant(item.KeyExpr) {
			keys.computed = append(keys.computed, i)
		} else if key, known := s.keyText(item); known {
			keys.constant[key] = i
		}
	}
	return store(&e.objectKeys, object, keys)
}

func (s Scope) keyText(item hclsyntax.ObjectConsItem) (text string, known bool) {
	key, err := asText(s.Value(item.KeyExpr))
	if err != nil || !key.IsKnown() {
		return "", false
	}
	return key.AsString(), true
}

// Place is where the term is written. It is empty for JSON input.
func (t Term) Place() hcl.Range {
	if t.Expr == nil {
		return hcl.Range{}
	}
	return t.Expr.Range()
}

// Settings is config.Scope.Settings, as terms.
func (s Scope) Settings(block *config.Block, path value.Path) (terms []Term) {
	for _, origin := range s.Names().Settings(block, path) {
		terms = append(terms, s.Within(origin.Scope).Term(origin.Expr, origin.Path))
	}
	return terms
}
