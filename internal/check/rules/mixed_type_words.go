package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/eval"
)

// describeComparison names types and source text, and never a value: that could be derived from a secret.
func describeComparison(p *check.Pass, site eval.Site, c comparison) check.Hit {
	h := check.Hit{Address: site.Owner, Module: site.Module.Config, Place: site.Expr.Range()}
	binary, isBinary := site.Expr.(*hclsyntax.BinaryOpExpr)
	names := [2]string{typeName(c[0].value.Type()), typeName(c[1].value.Type())}
	switch {
	case !isBinary:
		h.Message = "contains looks for " + withArticle(names[1]) + " among elements of type " +
			names[0] + ", so it is always false"
	case binary.Op == hclsyntax.OpEqual:
		h.Message = "== compares " + withArticle(names[0]) + " with " +
			withArticle(names[1]) + ", so it is always false"
	default:
		h.Message = "!= compares " + withArticle(names[0]) + " with " + withArticle(names[1]) + ", so it is always true"
	}
	origins := [2]typeSource{originOf(p, c[0].Term), originOf(p, c[1].Term)}
	for i, operand := range c {
		name := names[i]
		if !isBinary && i == 0 {
			name = typeName(site.Value(operand.Expr).Type())
		}
		h.Details = append(h.Details, p.Code(operand.Expr)+" is "+withArticle(name)+origins[i].words)
	}
	h.Fix = comparisonFix(p, c, origins, isBinary)
	if h.Module.Downloaded {
		for i, o := range origins {
			if o.argument.Expr != nil && (h.Module.Downloaded || c[i].value.Type() == cty.String) {
				h.Module, h.Place = o.argument.Scope.Module.Config, o.argument.Place()
				h.Fix = "pass " + withArticle(kindName(c[1-i].value.Type())) + " here"
				if !isBinary && i == 0 {
					h.Fix = "pass elements of type " + names[1] + " here"
				}
			}
		}
	}
	if h.Module != site.Module.Config {
		h.Details = append(h.Details,
			"the module compares them at "+p.Position(site.Expr.Range())+": "+p.Code(site.Expr))
	}
	return h
}

func comparisonFix(p *check.Pass, c comparison, origins [2]typeSource, isBinary bool) string {
	// The side to change is a constant, else the one that a person can retype, else the string.
	reluctance := func(i int) int {
		isString := c[i].value.Type() == cty.String
		switch {
		case eval.IsConstant(c[i].Expr) && origins[1-i].untyped == "":
			return 0
		case isString && origins[i].untyped != "":
			return 1
		case isString:
			return 2
		}
		return 3
	}
	i := 0
	if reluctance(1) <= reluctance(0) {
		i = 1
	}
	mine, theirs := c[i].value.Type(), c[1-i].value.Type()
	isEmpty := func(s side) bool {
		return eval.IsConstant(s.Expr) && !s.value.Type().IsPrimitiveType() && spelling(s.value) == ""
	}
	switch {
	case isBinary && (isEmpty(c[0]) || isEmpty(c[1]) || differsFromUntypedEmpty(c[0].value, c[1].value)):
		tested := c[0]
		if isEmpty(c[0]) {
			tested = c[1]
		}
		return "compare length(" + p.Code(tested.Expr) + ") with 0"
	case !isBinary && i == 0:
		return "give the elements the type " + typeName(theirs) + ", or convert the value with to" +
			conversionName(mine)
	case mine.IsPrimitiveType() != theirs.IsPrimitiveType():
		return "compare with " + withArticle(kindName(theirs)) + ", or with null to test for no value"
	case !mine.IsPrimitiveType() && kindName(mine) == kindName(theirs):
		return "give the elements the same types on both sides"
	case !mine.IsPrimitiveType():
		to := conversionName(theirs)
		if mine.IsSetType() {
			to = "set"
		}
		return "convert both sides with to" + to
	case mine != cty.String && theirs != cty.String, // no function converts between a number and a bool
		mine == cty.String && eval.IsConstant(c[i].Expr) && !spells(spelling(c[i].value), theirs):
		return "compare with " + withArticle(kindName(theirs)) + ", or with null to test for no value"
	case eval.IsConstant(c[i].Expr) && mine == cty.String:
		return "take the quotes off " + p.Code(c[i].Expr)
	case eval.IsConstant(c[i].Expr):
		return "put quotes around " + p.Code(c[i].Expr) + ", or convert the other side with to" + kindName(mine)
	case origins[i].untyped != "":
		return "declare type = " + kindName(theirs) + " in " + origins[i].untyped + ", or write to" +
			kindName(theirs) + "(" + p.Code(c[i].Expr) + ")"
	}
	return "write to" + kindName(theirs) + "(" + p.Code(c[i].Expr) + ")"
}

func conversionName(t cty.Type) string {
	return cmp.Or(map[string]string{"tuple": "list", "object": "map"}[kindName(t)], kindName(t))
}

func kindName(t cty.Type) string {
	switch {
	case t.IsListType():
		return "list"
	case t.IsSetType():
		return "set"
	case t.IsMapType():
		return "map"
	case t == cty.DynamicPseudoType:
		return "any"
	}
	return t.FriendlyName()
}

// typeName leaves out the names of an object's attributes, which can come from data.
func typeName(t cty.Type) string {
	var members []cty.Type
	switch {
	case t.IsCollectionType():
		return kindName(t) + "(" + typeName(t.ElementType()) + ")"
	case t.IsTupleType():
		members = t.TupleElementTypes()
	case t.IsObjectType():
		for _, member := range t.AttributeTypes() {
			members = append(members, member)
		}
	}
	var names []string
	for _, member := range members {
		if name := kindName(member); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	if names == nil {
		return kindName(t)
	}
	return kindName(t) + "(" + strings.Join(names, ", ") + ")"
}

func withArticle(noun string) string {
	if noun[0] == 'o' {
		return "an " + noun
	}
	return "a " + noun
}

// spelling returns what a value looks like whatever its type is, to compare and never to print.
// It is "" for one that is empty.
func spelling(v cty.Value) string {
	converted := config.FromCty(v)
	if converted.IsEmpty() || converted.Kind().IsPrimitive() {
		return converted.Reveal()
	}
	return converted.String()
}
