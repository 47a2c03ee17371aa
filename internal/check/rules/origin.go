package rules

import (
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/eval"
	"github.com/planinspect/planinspect/planfile/value"
)

// typeSource says where a value got its type.
type typeSource struct {
	// words go on from "x is a string".
	words string
	// varies is whether the type could be another with other data.
	varies bool
	// untyped names a variable on the way that could declare the type.
	untyped string
	// argument is the user's own argument to a downloaded module, if it decides the type.
	argument eval.Term
}

// mostHops is how many references a value is followed through.
const mostHops = 50

// originOf follows a value back for as long as it is passed on unchanged.
func originOf(p *check.Pass, term eval.Term) (o typeSource) {
	for range mostHops {
		term = term.Narrow()
		call, isCall := term.Expr.(*hclsyntax.FunctionCallExpr)
		o.varies = o.varies ||
			isCall && slices.Contains([]string{"try", "lookup", "jsondecode"}, config.FunctionName(call))
		source, found := term.Origin()
		if !found {
			return o
		}
		if source.Variable != nil {
			if declared, _ := config.DeclaredType(source.Variable); isSettled(declared, source.Path) {
				o.words = ", as declared at " + p.Position(source.Variable.Attr("type").Range())
				return o
			}
			o.varies = true
			if o.untyped == "" && len(source.Path) == 0 {
				o.untyped = "variable " + strconv.Quote(source.Variable.Name())
			}
		}
		place := p.Position(source.Term.Narrow().Place())
		switch source.Kind {
		case eval.Input:
			if source.Variable != nil {
				o.words = " in this plan: the variable at " + p.Position(source.Variable.Range) + " takes any type"
			}
			return o
		case eval.Resource:
			o.words = ", as " + source.Address.Type + " returns it"
			return o
		case eval.Key:
			if source.Name != "count.index" {
				o.words = ", as a key of the collection at " + place
			}
			return o
		case eval.Workspace, eval.Instances:
			return o
		case eval.Element:
			collection := source.Term.Scope.Value(source.Term.Expr).Type()
			o.words = ", as an element of the collection at " + place
			o.varies = o.varies || collection.IsTupleType() || collection.IsObjectType()
		case eval.Argument:
			o.words = ", passed at " + place
			if o.argument.Expr == nil && !source.Term.Scope.Module.Config.Downloaded {
				o.argument = source.Term.Narrow()
			}
		case eval.Default:
			o.words = ", from the default at " + place
		case eval.Local, eval.Output:
			o.words = ", set at " + place
		}
		term = source.Term
	}
	return o
}

// isSettled reports whether a declared type decides the type of a part.
func isSettled(declared cty.Type, path value.Path) bool {
	for _, step := range path {
		if declared.IsCollectionType() {
			declared = declared.ElementType()
		} else if declared.IsObjectType() && declared.HasAttribute(step.Name) {
			declared = declared.AttributeType(step.Name)
		}
	}
	return declared != cty.DynamicPseudoType
}
