package config

import (
	"math"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planinspect/planinspect/planfile/value"
)

// Expr is the expression of one attribute. Its methods accept nil, for an attribute that is not set.
type Expr struct {
	syntax   hclsyntax.Expression
	place    hcl.Range // set where the syntax does not tell it
	unparsed *unparsed // stands in for syntax in a file that was skimmed
	json     *jsonNode
	recorded value.Value // for JSON input, the object with constant_value and references
}

// ExprOf returns the expression for a node of native syntax.
func ExprOf(node hclsyntax.Expression) *Expr { return &Expr{syntax: node} }

// Syntax is native even for a .tf.json file. It is nil for JSON input.
// The first call may have to parse: a walk over all expressions should first ask MayContain or its like.
func (e *Expr) Syntax() hclsyntax.Expression {
	switch {
	case e == nil:
		return nil
	case e.unparsed != nil:
		return e.unparsed.parse()
	}
	return e.syntax
}

// Range has no lines for JSON input, but still tells expressions apart.
func (e *Expr) Range() hcl.Range {
	switch {
	case e == nil:
		return hcl.Range{}
	case e.place != hcl.Range{}:
		return e.place
	}
	return e.Syntax().Range()
}

// Constant returns the expression's value if it needs no variables and no functions.
// As for the producers, a string in a .tf.json file is its own text.
func (e *Expr) Constant() (value.Value, bool) {
	switch {
	case e == nil:
		return value.Value{}, false
	case e.Syntax() == nil:
		return e.recorded.At(value.Path{{Name: "constant_value"}})
	}
	v, ok := e.CtyConstant()
	return FromCty(v), ok
}

// CtyConstant is Constant for an expression that has Syntax.
func (e *Expr) CtyConstant() (v cty.Value, ok bool) {
	var expr hcl.Expression = e.Syntax()
	if e.json != nil {
		expr = e.json.source
	} else if isCostly(e.Syntax()) {
		return cty.DynamicVal, false
	}
	defer func() {
		if recover() != nil { // cty panics on some values, such as infinity minus infinity
			v, ok = cty.DynamicVal, false
		}
	}()
	if v, problems := expr.Value(nil); !problems.HasErrors() && v.IsWhollyKnown() {
		return v, true
	}
	return cty.DynamicVal, false
}

// maxConstantSteps bounds the work of nested loops over literals.
const maxConstantSteps = 1e7

func isCostly(expr hclsyntax.Expression) bool {
	var size loopSize
	_ = hclsyntax.Walk(expr, &size)
	return size.hugeNumber ||
		size.deepest > 1 && math.Pow(float64(size.longest), float64(size.deepest)) > maxConstantSteps
}

// loopSize measures how deeply loops nest, and the longest literal that they might run over.
type loopSize struct {
	depth, deepest, longest int
	hugeNumber              bool
}

func (s *loopSize) Enter(node hclsyntax.Node) hcl.Diagnostics {
	switch node := node.(type) {
	case *hclsyntax.ForExpr:
		s.depth++
		s.deepest = max(s.deepest, s.depth)
	case *hclsyntax.TupleConsExpr:
		s.longest = max(s.longest, len(node.Exprs))
	case *hclsyntax.ObjectConsExpr:
		s.longest = max(s.longest, len(node.Items))
	case *hclsyntax.LiteralValueExpr:
		s.hugeNumber = s.hugeNumber || IsHugeNumber(node.Val)
	}
	return nil
}

func (s *loopSize) Exit(node hclsyntax.Node) hcl.Diagnostics {
	if _, isLoop := node.(*hclsyntax.ForExpr); isLoop {
		s.depth--
	}
	return nil
}

// IsHugeNumber reports whether v is a number, such as 1e5000000, that would take seconds to write out.
func IsHugeNumber(v cty.Value) bool {
	if v.Type() != cty.Number || v.IsNull() || !v.IsKnown() {
		return false
	}
	exponent := v.AsBigFloat().MantExp(nil)
	return max(exponent, -exponent) > 1<<14
}

// FromCty converts a value of the expression evaluator. It drops marks.
func FromCty(v cty.Value) value.Value {
	v, _ = v.Unmark()
	switch t := v.Type(); {
	case !v.IsKnown() || IsHugeNumber(v):
		return value.NewUnknown(nil)
	case v.IsNull():
		return value.Value{}
	case t == cty.String:
		return value.NewString(v.AsString())
	case t == cty.Bool:
		return value.NewBool(v.True())
	case t == cty.Number:
		number, _ := value.ParseNumber(v.AsBigFloat().Text('f', -1))
		return number
	case t.IsMapType() || t.IsObjectType():
		var members []value.Member
		for name, member := range v.AsValueMap() {
			members = append(members, value.Member{Name: name, Value: FromCty(member)})
		}
		return value.NewMapping(kindOf(t), members...)
	case v.CanIterateElements():
		var items []value.Value
		for _, item := range v.AsValueSlice() {
			items = append(items, FromCty(item))
		}
		return value.NewSequence(kindOf(t), items...)
	}
	return value.Value{}
}

func kindOf(t cty.Type) value.Kind {
	switch {
	case t.IsMapType():
		return value.Map
	case t.IsObjectType():
		return value.Object
	case t.IsListType():
		return value.List
	case t.IsSetType():
		return value.Set
	}
	return value.Tuple
}

// Text returns a constant primitive's text, or "".
func (e *Expr) Text() string {
	v, _ := e.Constant()
	return v.Reveal()
}

// IsTrue reports whether the expression is the constant true.
func (e *Expr) IsTrue() bool { return e.Text() == "true" }

// Traversals returns each bare address in an attribute such as provider or depends_on, quoted or not.
func (e *Expr) Traversals() (found []string) {
	if e == nil || e.Syntax() == nil {
		return nil
	}
	items := []hclsyntax.Expression{e.Syntax()}
	if list, ok := e.Syntax().(*hclsyntax.TupleConsExpr); ok {
		items = list.Exprs
	}
	for _, item := range items {
		if index, ok := item.(*hclsyntax.IndexExpr); ok { // OpenTofu's provider instances
			item = index.Collection
		}
		if traversal, problems := hcl.AbsTraversalForExpr(item); !problems.HasErrors() {
			found = append(found, FormatTraversal(traversal))
		} else if text := ExprOf(item).Text(); text != "" {
			found = append(found, text)
		}
	}
	return found
}

// Traversal returns the one bare address in an attribute such as provider, or "".
func (e *Expr) Traversal() string { return strings.Join(e.Traversals(), "") }
