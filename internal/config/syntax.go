package config

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Children returns the expressions directly within one.
func Children(expr hclsyntax.Expression) []hclsyntax.Expression {
	type list = []hclsyntax.Expression
	switch expr := expr.(type) {
	case *hclsyntax.RelativeTraversalExpr:
		return list{expr.Source}
	case *hclsyntax.IndexExpr:
		return list{expr.Collection, expr.Key}
	case *hclsyntax.ParenthesesExpr:
		return list{expr.Expression}
	case *hclsyntax.TemplateWrapExpr:
		return list{expr.Wrapped}
	case *hclsyntax.TemplateJoinExpr:
		return list{expr.Tuple}
	case *hclsyntax.TemplateExpr:
		return expr.Parts
	case *hclsyntax.ObjectConsKeyExpr:
		if _, isBare := expr.Wrapped.(*hclsyntax.ScopeTraversalExpr); !isBare || expr.ForceNonLiteral {
			return list{expr.Wrapped}
		}
	case *hclsyntax.ConditionalExpr:
		return list{expr.Condition, expr.TrueResult, expr.FalseResult}
	case *hclsyntax.BinaryOpExpr:
		return list{expr.LHS, expr.RHS}
	case *hclsyntax.UnaryOpExpr:
		return list{expr.Val}
	case *hclsyntax.SplatExpr:
		return list{expr.Source, expr.Each}
	case *hclsyntax.FunctionCallExpr:
		return expr.Args
	case *hclsyntax.TupleConsExpr:
		return expr.Exprs
	case *hclsyntax.ObjectConsExpr:
		var parts list
		for _, item := range expr.Items {
			parts = append(parts, item.KeyExpr, item.ValueExpr)
		}
		return parts
	case *hclsyntax.ForExpr:
		parts := list{expr.CollExpr}
		for _, part := range (list{expr.CondExpr, expr.KeyExpr, expr.ValExpr}) {
			if part != nil {
				parts = append(parts, part)
			}
		}
		return parts
	}
	return nil
}

// FunctionName returns the name of a call without the namespace that built-in functions may be given.
func FunctionName(call *hclsyntax.FunctionCallExpr) string {
	return strings.TrimPrefix(call.Name, "core::")
}
