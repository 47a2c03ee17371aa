package eval

import (
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"github.com/planinspect/planinspect/planfile/value"
)

// toCty converts a value of the plan. Unless a schema or the plan gave it its type, it may be ambiguous:
// a sequence could be a list, a set or a tuple, and "0.1" a string or a number.
func (e *Evaluator) toCty(v value.Value, isTyped bool) cty.Value {
	if !e.spend(1) {
		return cty.DynamicVal
	}
	isTyped = isTyped || v.IsDynamic()
	switch text := v.Reveal(); v.Kind() {
	case value.Bool:
		return cty.BoolVal(text == "true")
	case value.Number:
		if !spellsHugeNumber(text) {
			if number, err := cty.ParseNumberVal(text); err == nil {
				return number
			}
		}
		return cty.UnknownVal(cty.Number)
	case value.String:
		if !isTyped {
			_, isNumber := value.ParseNumber(text)
			if _, err := strconv.ParseInt(text, 10, 64); isNumber && err != nil {
				return cty.DynamicVal
			}
		}
		return cty.StringVal(text)
	}
	switch {
	case !isTyped:
		return cty.DynamicVal
	case v.Kind() == value.Null:
		return cty.NullVal(toCtyType(v.Type()))
	case v.Kind() == value.Unknown:
		return cty.UnknownVal(toCtyType(v.Type()))
	case v.Kind().IsMapping():
		return e.mappingToCty(v)
	}
	return e.sequenceToCty(v)
}

func (e *Evaluator) mappingToCty(v value.Value) cty.Value {
	members := make(map[string]cty.Value, v.Len())
	for _, member := range v.Members() {
		members[member.Name] = e.toCty(member.Value, true)
	}
	switch {
	case v.Kind() == value.Object:
		return cty.ObjectVal(members)
	case len(members) == 0:
		return cty.MapValEmpty(toCtyType(v.Type().Element))
	case cty.CanMapVal(members):
		return cty.MapVal(members)
	}
	return cty.DynamicVal
}

func (e *Evaluator) sequenceToCty(v value.Value) cty.Value {
	items := make([]cty.Value, v.Len())
	for i, member := range v.Members() {
		items[i] = e.toCty(member.Value, true)
	}
	switch isSet := v.Kind() == value.Set; {
	case v.Kind() == value.Tuple:
		return cty.TupleVal(items)
	case len(items) == 0 && isSet:
		return cty.SetValEmpty(toCtyType(v.Type().Element))
	case len(items) == 0:
		return cty.ListValEmpty(toCtyType(v.Type().Element))
	case !cty.CanListVal(items):
		return cty.DynamicVal
	case isSet:
		return cty.SetVal(items)
	}
	return cty.ListVal(items)
}

// asList makes a list of a tuple whose items have one primitive type, which cty would take quadratic time to find out.
func (e *Evaluator) asList(v cty.Value) cty.Value {
	if !v.Type().IsTupleType() || !isIterable(v) || v.LengthInt() == 0 || !e.spend(v.LengthInt()) {
		return v
	}
	types := v.Type().TupleElementTypes()
	if slices.ContainsFunc(types, func(t cty.Type) bool { return !t.IsPrimitiveType() || t != types[0] }) {
		return v
	}
	return cty.ListVal(v.AsValueSlice())
}

func toCtyType(t *value.Type) cty.Type {
	if t == nil {
		return cty.DynamicPseudoType
	}
	switch t.Kind {
	case value.Bool:
		return cty.Bool
	case value.Number:
		return cty.Number
	case value.String:
		return cty.String
	case value.List:
		return cty.List(toCtyType(t.Element))
	case value.Set:
		return cty.Set(toCtyType(t.Element))
	case value.Map:
		return cty.Map(toCtyType(t.Element))
	case value.Tuple:
		items := make([]cty.Type, len(t.Fields))
		for i, field := range t.Fields {
			items[i] = toCtyType(field.Type)
		}
		return cty.Tuple(items)
	case value.Object:
		members := make(map[string]cty.Type, len(t.Fields))
		for _, field := range t.Fields {
			members[field.Name] = toCtyType(field.Type)
		}
		return cty.Object(members)
	}
	return cty.DynamicPseudoType
}
