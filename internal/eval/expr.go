package eval

import (
	"errors"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/planinspect/planinspect/internal/config"
)

// compute walks the syntax itself, because HCL's evaluator can be neither bounded nor made lazy.
// It still leaves the meaning of each operator to HCL.
func (s Scope) compute(expr hclsyntax.Expression) (v cty.Value, err error) {
	defer func() {
		if recover() != nil { // cty panics on some unknowns, mixes of types and infinities
			v, err = cty.DynamicVal, nil
		}
		if errors.Is(err, errFails) {
			err = &failure{s, expr}
		}
	}()
	switch expr := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		return unlessHuge(expr.Val), nil
	case *hclsyntax.ScopeTraversalExpr, *hclsyntax.RelativeTraversalExpr, *hclsyntax.IndexExpr,
		*hclsyntax.AnonSymbolExpr:
		return s.evalAccess(expr)
	case *hclsyntax.ParenthesesExpr:
		return s.eval(expr.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return s.eval(expr.Wrapped)
	case *hclsyntax.ObjectConsKeyExpr:
		if name, isBare := expr.Wrapped.(*hclsyntax.ScopeTraversalExpr); isBare && !expr.ForceNonLiteral {
			return cty.StringVal(name.Traversal.RootName()), nil
		}
		return s.eval(expr.Wrapped)
	case *hclsyntax.ConditionalExpr:
		return s.conditional(expr)
	case *hclsyntax.BinaryOpExpr:
		return s.binary(expr)
	case *hclsyntax.ForExpr:
		return s.loop(expr)
	case *hclsyntax.SplatExpr:
		return s.splat(expr)
	case *hclsyntax.FunctionCallExpr:
		return s.call(expr)
	}
	parts, err := s.evalAll(config.Children(expr))
	if err != nil {
		return cty.DynamicVal, err
	}
	e := s.Module.evaluator
	switch expr := expr.(type) {
	case *hclsyntax.UnaryOpExpr:
		return checked((&hclsyntax.UnaryOpExpr{Op: expr.Op, Val: operand(parts[0])}).Value(nil))
	case *hclsyntax.TupleConsExpr:
		return e.built(cty.TupleVal(parts)), nil
	case *hclsyntax.ObjectConsExpr:
		return e.object(parts)
	case *hclsyntax.TemplateExpr:
		return e.join(parts)
	case *hclsyntax.TemplateJoinExpr:
		if !isIterable(parts[0]) {
			return cty.UnknownVal(cty.String), nil
		}
		return e.join(parts[0].AsValueSlice())
	}
	return cty.DynamicVal, nil
}

// IsConstant reports whether an expression is written out, with no reference and no call.
func IsConstant(expr hclsyntax.Expression) bool {
	switch expr.(type) {
	case *hclsyntax.ScopeTraversalExpr, *hclsyntax.FunctionCallExpr:
		return false
	}
	varies := func(child hclsyntax.Expression) bool { return !IsConstant(child) }
	return !slices.ContainsFunc(config.Children(expr), varies)
}

func (s Scope) evalAll(exprs []hclsyntax.Expression) (values []cty.Value, err error) {
	values = make([]cty.Value, len(exprs))
	for i, expr := range exprs {
		if values[i], err = s.eval(expr); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// built pays for a new collection. Its parts may be shared, so it can be far larger than the work that made it.
func (e *Evaluator) built(v cty.Value) cty.Value {
	if _, ok := e.weigh(v); !ok {
		return cty.DynamicVal
	}
	return v
}

func unlessHuge(v cty.Value) cty.Value {
	if config.IsHugeNumber(v) {
		return cty.UnknownVal(cty.Number)
	}
	return v
}

func operand(v cty.Value) hclsyntax.Expression {
	if isHuge(v) {
		return literal(cty.UnknownVal(v.Type()))
	}
	return literal(v)
}

// asText converts a primitive to a string, which may be unknown.
func asText(v cty.Value) (cty.Value, error) {
	if config.IsHugeNumber(v) {
		return cty.UnknownVal(cty.String), nil
	}
	text, err := convert.Convert(v, cty.String)
	if err != nil || text.IsNull() {
		return cty.DynamicVal, errFails
	}
	return text, nil
}

func (e *Evaluator) join(parts []cty.Value) (cty.Value, error) {
	var joined strings.Builder
	for _, part := range parts {
		if !e.spend(digitSteps(part)) {
			return cty.UnknownVal(cty.String), nil
		}
		text, err := asText(part)
		if err != nil {
			return cty.DynamicVal, err
		}
		if !text.IsKnown() || !e.spend(len(text.AsString())/bytesPerStep) || !e.fits(joined.Len()/bytesPerStep) {
			return cty.UnknownVal(cty.String), nil
		}
		joined.WriteString(text.AsString())
	}
	return cty.StringVal(joined.String()), nil
}

// object takes keys and values in turn.
func (e *Evaluator) object(parts []cty.Value) (cty.Value, error) {
	members := make(map[string]cty.Value, len(parts)/2)
	for i := 0; i < len(parts); i += 2 {
		key, err := asText(parts[i])
		if err != nil || !key.IsKnown() {
			return cty.DynamicVal, err
		}
		members[key.AsString()] = parts[i+1]
	}
	return e.built(cty.ObjectVal(members)), nil
}

// decide returns the value of a condition, and whether it is known.
func decide(v cty.Value) (holds, known bool) {
	v, err := convert.Convert(v, cty.Bool)
	if err != nil || !v.IsKnown() || v.IsNull() {
		return false, false
	}
	return v.True(), true
}

func (s Scope) binary(expr *hclsyntax.BinaryOpExpr) (cty.Value, error) {
	left, err := s.eval(expr.LHS)
	if err != nil {
		return cty.DynamicVal, err
	}
	holds, known := decide(left)
	if known && (holds && expr.Op == hclsyntax.OpLogicalOr || !holds && expr.Op == hclsyntax.OpLogicalAnd) {
		return cty.BoolVal(holds), nil
	}
	right, err := s.eval(expr.RHS)
	switch {
	case err != nil && left.IsKnown():
		return cty.DynamicVal, err
	case IsEquality(expr) && left.IsKnown() && right.IsKnown() && (left.IsNull() || right.IsNull()):
		return cty.BoolVal((left.IsNull() == right.IsNull()) == (expr.Op == hclsyntax.OpEqual)), nil
	}
	if w, ok := s.Module.evaluator.weigh(left, right); !ok || w.huge {
		return cty.UnknownVal(expr.Op.Type), nil
	}
	if IsEquality(expr) && s.Module.evaluator.comparesData {
		return sameData(left, right).Equals(cty.BoolVal(expr.Op == hclsyntax.OpEqual)), nil
	}
	v, err := checked((&hclsyntax.BinaryOpExpr{LHS: literal(left), Op: expr.Op, RHS: literal(right)}).Value(nil))
	return unlessHuge(v), err
}

// IsEquality reports whether an expression is an == or a !=.
func IsEquality(expr hclsyntax.Expression) bool {
	binary, ok := expr.(*hclsyntax.BinaryOpExpr)
	return ok && (binary.Op == hclsyntax.OpEqual || binary.Op == hclsyntax.OpNotEqual)
}

// conditional needs both results, because the one that is not taken still has a say in the type.
func (s Scope) conditional(expr *hclsyntax.ConditionalExpr) (cty.Value, error) {
	condition, err := s.eval(expr.Condition)
	if err != nil {
		return cty.DynamicVal, err
	}
	holds, known := decide(condition)
	taken, takenErr := s.eval(expr.TrueResult)
	other, otherErr := s.eval(expr.FalseResult)
	if known && !holds {
		taken, takenErr, other, otherErr = other, otherErr, taken, takenErr
	}
	switch {
	case known && (takenErr != nil || otherErr != nil || taken.Type() == cty.String ||
		other.IsNull() && other.Type() == cty.DynamicPseudoType):
		return taken, takenErr
	case known && taken.Type().IsCollectionType() && taken.Type().Equals(other.Type()) &&
		!taken.Type().HasDynamicTypes():
		return taken, nil
	}
	if w, ok := s.Module.evaluator.weighToConvert(taken, other); !ok || w.vague {
		return cty.DynamicVal, nil
	}
	condition = cty.True
	if !known {
		condition = cty.UnknownVal(cty.Bool)
	}
	v, _ := checked((&hclsyntax.ConditionalExpr{
		Condition: literal(condition), TrueResult: literal(taken), FalseResult: literal(other),
	}).Value(nil))
	return v, nil
}
