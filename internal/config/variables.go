package config

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// DeclaredType returns the type of a variable block, and the defaults of its optional attributes, which may be nil.
func DeclaredType(variable *Block) (cty.Type, *typeexpr.Defaults) {
	expr := variable.Attr("type")
	if expr == nil || expr.Syntax() == nil || isCostly(expr.Syntax()) {
		return cty.DynamicPseudoType, nil
	}
	if declared, defaults, problems := typeexpr.TypeConstraintWithDefaults(expr.Syntax()); !problems.HasErrors() {
		return declared, defaults
	}
	name := hcl.ExprAsKeyword(expr.Syntax())
	switch {
	case expr.Text() == "string": // the quoted types of Terraform 0.11
		return cty.String, nil
	case name == "list" || expr.Text() == "list":
		return cty.List(cty.DynamicPseudoType), nil
	case name == "map" || expr.Text() == "map":
		return cty.Map(cty.DynamicPseudoType), nil
	}
	return cty.DynamicPseudoType, nil
}

// ConvertToDeclared gives a value the type of a variable block. It reports false if the value does not fit.
func ConvertToDeclared(variable *Block, v cty.Value) (converted cty.Value, ok bool) {
	defer func() {
		if recover() != nil { // cty panics on some mixes of types
			converted, ok = cty.DynamicVal, false
		}
	}()
	declared, defaults := DeclaredType(variable)
	if defaults != nil && !v.IsNull() {
		v = defaults.Apply(v)
	}
	converted, err := convert.Convert(v, declared)
	if err != nil {
		return cty.DynamicVal, false
	}
	return converted, true
}

// Default returns the default of a variable block, in its declared type. It needs the source.
func Default(variable *Block) (cty.Value, bool) {
	expr := variable.Attr("default")
	if expr == nil || expr.Syntax() == nil {
		return cty.DynamicVal, false
	}
	if v, ok := expr.CtyConstant(); ok {
		return ConvertToDeclared(variable, v)
	}
	return cty.DynamicVal, false
}

// RootVariables returns the plan's variables with the defaults of those that were not set, sorted by name.
// The configuration may be nil.
func RootVariables(plan *planfile.Plan, cfg *Config) []planfile.Variable {
	variables := slices.Clone(plan.Variables)
	if cfg != nil {
		for name, block := range cfg.Root.Variables {
			if _, isSet := plan.Variable(name); isSet {
				continue
			}
			if v, ok := Default(block); ok {
				variables = append(variables, planfile.Variable{Name: name, Value: FromCty(v)})
			}
		}
	}
	slices.SortFunc(variables, func(a, b planfile.Variable) int { return strings.Compare(a.Name, b.Name) })
	return variables
}

// Conform converts a known value to a type as the language does, which also orders the elements of sets.
// A value that does not fit is returned as it is.
func Conform(v value.Value, t *value.Type) value.Value {
	text := v.AppendJSON(nil)
	target, err := ctyjson.UnmarshalType(t.AppendJSON(nil))
	if err != nil || target.HasDynamicTypes() {
		return v
	}
	converted, err := ctyjson.Unmarshal(text, target)
	if err != nil {
		return v
	}
	return FromCty(converted)
}
