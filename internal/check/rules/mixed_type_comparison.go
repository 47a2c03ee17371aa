package rules

import (
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/eval"
	"github.com/planinspect/planinspect/planfile"
)

var mixedTypeComparison = check.Rule{
	Name: "mixed-type-comparison", Severity: check.Warning,
	Summary: "==, != or contains compares types that can never be equal",
	Help:    "Values of different types are never equal, so the result is fixed. Convert one side.",
	Run: func(p *check.Pass) error {
		switch {
		case p.Document != nil:
			return check.ErrNoSource
		case p.Config == nil:
			return check.ErrNoConfig
		}
		type instance struct {
			expr  hclsyntax.Expression
			owner planfile.Address
		}
		reported := map[instance]bool{}
		evaluator := eval.New(p.Plan.Plan, p.Config)
		evaluator.Visit([]string{"==", "!=", "contains"}, isComparison, func(site eval.Site) {
			if reported[instance{site.Expr, site.Owner}] {
				return
			}
			if c, isMixed := judge(site.Scope, site.Expr); isMixed && !isDeliberate(p, site, c) {
				reported[instance{site.Expr, site.Owner}] = true
				p.Report(describeComparison(p, site, c))
			}
		})
		return evaluator.Err()
	},
}

func isComparison(expr hclsyntax.Expression) bool {
	call, isCall := expr.(*hclsyntax.FunctionCallExpr)
	return eval.IsEquality(expr) ||
		isCall && config.FunctionName(call) == "contains" && len(call.Args) == 2 && !call.ExpandFinal
}

// side is one operand of a comparison. For the list of contains, it is one of its elements.
type side struct {
	eval.Term
	value cty.Value
}

type comparison [2]side

// judge evaluates the operands of a comparison, and reports whether their types can never be equal.
func judge(s eval.Scope, expr hclsyntax.Expression) (c comparison, isMixed bool) {
	for i, operand := range config.Children(expr) {
		c[i] = side{eval.Term{Scope: s, Expr: operand}, s.Value(operand)}
		const typesPerStep = 8
		if t := c[i].value.Type(); t == cty.DynamicPseudoType || t.IsTupleType() && !s.Spend(t.Length()/typesPerStep) {
			return c, false
		}
	}
	list := c[0].value
	t := list.Type()
	switch {
	case eval.IsEquality(expr):
		return c, (!list.IsNull() || !c[1].value.IsNull()) &&
			(neverEqual(t, c[1].value.Type()) || differsFromUntypedEmpty(list, c[1].value))
	case t.IsListType() || t.IsSetType():
		c[0].value = cty.UnknownVal(t.ElementType())
		return c, neverEqual(t.ElementType(), c[1].value.Type())
	case !t.IsTupleType() || !list.IsKnown() || list.IsNull():
		return c, false
	}
	for i, element := range t.TupleElementTypes() {
		item := list.Index(cty.NumberIntVal(int64(i)))
		switch {
		case item.IsNull() && !c[1].value.IsNull():
		case item.IsNull() || !neverEqual(element, c[1].value.Type()):
			return c, false
		case !isMixed:
			c[0].value, isMixed = item, true
		}
	}
	return c, isMixed
}

// neverEqual reports whether two types differ in a way that matters. Tuples of other lengths and objects
// with other attributes are just different values.
func neverEqual(a, b cty.Type) bool {
	switch {
	case a == cty.DynamicPseudoType || b == cty.DynamicPseudoType:
		return false
	case kindName(a) != kindName(b):
		return true
	case a.IsCollectionType():
		return neverEqual(a.ElementType(), b.ElementType())
	case a.IsTupleType() && a.Length() == b.Length():
		for i, element := range a.TupleElementTypes() {
			if neverEqual(element, b.TupleElementType(i)) {
				return true
			}
		}
	case a.IsObjectType() && len(a.AttributeTypes()) == len(b.AttributeTypes()):
		differs := false
		for name, attribute := range a.AttributeTypes() {
			if !b.HasAttribute(name) {
				return false
			}
			differs = differs || neverEqual(attribute, b.AttributeType(name))
		}
		return differs
	}
	return false
}

// differsFromUntypedEmpty covers tolist([]) and the like, whose element type is none that another list has.
func differsFromUntypedEmpty(a, b cty.Value) bool {
	isUntyped := func(v cty.Value) bool {
		return v.IsKnown() && !v.IsNull() && v.Type().ElementType() == cty.DynamicPseudoType && v.LengthInt() == 0
	}
	return a.Type().IsCollectionType() && b.Type().IsCollectionType() &&
		(isUntyped(a) && !b.Type().HasDynamicTypes() || isUntyped(b) && !a.Type().HasDynamicTypes())
}

// isDeliberate reports whether the code expects several types here, so that false is the answer it wants.
func isDeliberate(p *check.Pass, site eval.Site, c comparison) bool {
	for i, operand := range c {
		other := c[1-i]
		if isSentinel(other, operand.value) && originOf(p, operand.Term).varies {
			return true
		}
		if !eval.IsConstant(operand.Expr) && comparesOwnTypeToo(p, site, site.Logic, operand, other) {
			return true
		}
	}
	return false
}

// isSentinel reports whether a side is a constant such as "" or "auto", which stands for "no value of the other type".
func isSentinel(s side, other cty.Value) bool {
	if !eval.IsConstant(s.Expr) || !s.value.IsKnown() || s.value.IsNull() {
		return false
	}
	mine, theirs := s.value.Type(), other.Type()
	switch {
	case mine.IsPrimitiveType() != theirs.IsPrimitiveType():
		return true
	case mine == cty.String:
		return !spellsPrimitive(s.value.AsString())
	case mine == cty.Bool && theirs == cty.String:
		return s.value.False() && other.IsKnown() && !other.IsNull() && !spellsPrimitive(other.AsString())
	}
	return false
}

func spellsPrimitive(text string) bool { return spells(text, cty.Number) || spells(text, cty.Bool) }

// spells reports whether text, without its quotes, is of a type, which is a number or a bool.
func spells(text string, t cty.Type) bool {
	if t == cty.Bool {
		return text == "true" || text == "false"
	}
	_, err := strconv.ParseFloat(text, 64)
	return err == nil
}

// isSameExpr compares references and constants, and the shape around them.
func isSameExpr(a, b hclsyntax.Expression) bool {
	label := func(expr hclsyntax.Expression) string {
		switch expr := expr.(type) {
		case *hclsyntax.ScopeTraversalExpr:
			return config.FormatTraversal(expr.Traversal)
		case *hclsyntax.RelativeTraversalExpr:
			return config.FormatTraversal(expr.Traversal)
		case *hclsyntax.LiteralValueExpr:
			return spelling(expr.Val)
		case *hclsyntax.FunctionCallExpr:
			return expr.Name
		}
		return ""
	}
	return label(a) == label(b) && slices.EqualFunc(config.Children(a), config.Children(b), isSameExpr)
}

// comparesOwnTypeToo reports whether the same condition also compares an operand with the same value in its own type,
// as in x == true || x == "true".
func comparesOwnTypeToo(p *check.Pass, site eval.Site, within hclsyntax.Expression, operand, other side) bool {
	if eval.IsLogic(within) {
		return slices.ContainsFunc(config.Children(within), func(child hclsyntax.Expression) bool {
			return comparesOwnTypeToo(p, site, child, operand, other)
		})
	}
	if within == site.Expr || !isComparison(within) {
		return false
	}
	i := slices.IndexFunc(config.Children(within), func(child hclsyntax.Expression) bool {
		return isSameExpr(child, operand.Expr)
	})
	if i < 0 {
		return false
	}
	second, isMixed := judge(site.Scope, within)
	if isMixed || second[1-i].Expr == nil || second[1-i].value.IsNull() {
		return false
	}
	if mine, theirs := spelling(other.value), spelling(second[1-i].value); mine == theirs {
		return true
	}
	// Where the type is open, x == 1 || x == "yes" is as good. A test such as x != "" is not.
	return eval.IsEquality(site.Expr) && spelling(second[1-i].value) != "" && originOf(p, operand.Term).varies
}
