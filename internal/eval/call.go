package eval

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/planinspect/planinspect/internal/config"
)

var collectionFunctions = []string{
	"tolist", "toset", "sort", "distinct", "compact", "join", "setunion", "setintersection", "setsubtract",
}

var opaqueFunctions = []string{"templatefile", "timestamp", "plantimestamp", "uuid", "bcrypt", "abspath", "pathexpand"}

// OpaqueCall returns the name of a function in an expression that reads a file, the clock or chance, or "".
func OpaqueCall(expr hclsyntax.Expression) string {
	if call, ok := expr.(*hclsyntax.FunctionCallExpr); ok {
		name := config.FunctionName(call)
		if strings.HasPrefix(name, "file") || slices.Contains(opaqueFunctions, name) {
			return name
		}
	}
	for _, child := range config.Children(expr) {
		if name := OpaqueCall(child); name != "" {
			return name
		}
	}
	return ""
}

func (s Scope) call(call *hclsyntax.FunctionCallExpr) (cty.Value, error) {
	name := config.FunctionName(call)
	switch {
	case name == "try" && !call.ExpandFinal:
		return s.try(call.Args)
	case name == "can" && len(call.Args) == 1:
		v, err := s.eval(call.Args[0])
		_, isReference := call.Args[0].(*hclsyntax.ScopeTraversalExpr)
		if err != nil || v.IsKnown() && (isReference || v.IsWhollyKnown()) {
			return cty.BoolVal(err == nil), nil
		}
		return cty.UnknownVal(cty.Bool), nil
	}
	unknown := cty.UnknownVal(resultType(name))
	implementation := functions()[name]
	if name == "contains" && s.Module.evaluator.comparesData {
		implementation = containsData
	}
	if implementation == nil {
		return unknown, nil
	}
	args, err := s.evalAll(call.Args)
	if err != nil {
		return cty.DynamicVal, err
	}
	if last := len(args) - 1; call.ExpandFinal && last >= 0 {
		if !isIterable(args[last]) || !s.Module.evaluator.spend(args[last].LengthInt()) {
			return unknown, nil
		}
		args = append(args[:last], args[last].AsValueSlice()...)
	}
	v, err := implementation(s.Module.evaluator, name, args)
	if err == nil && !v.IsKnown() && v.Type() == cty.DynamicPseudoType {
		return unknown, nil
	}
	return unlessHuge(v), err
}

// try gives the first argument that does not fail. An unknown may yet fail, so its type counts only if the later ones
// agree.
func (s Scope) try(args []hclsyntax.Expression) (cty.Value, error) {
	for i, arg := range args {
		v, err := s.eval(arg)
		if err != nil {
			continue
		}
		if v.IsKnown() {
			return v, nil
		}
		if later, err := s.try(args[i+1:]); err == nil && !later.IsNull() && !later.Type().Equals(v.Type()) {
			return cty.DynamicVal, nil
		}
		return v, nil
	}
	return cty.DynamicVal, errFails
}

// implementation is a function of the language. It may return cty.DynamicVal for "not known".
type implementation func(e *Evaluator, name string, args []cty.Value) (cty.Value, error)

// bounded runs a function of cty's library if its work fits the budget.
func bounded(f function.Function) implementation {
	return func(e *Evaluator, name string, args []cty.Value) (cty.Value, error) {
		if slices.Contains(collectionFunctions, name) {
			for i, arg := range args {
				args[i] = e.asList(arg)
			}
		}
		w, ok := e.weighToConvert(args...)
		// These pick one type for many values, so one of unknown type could change them all.
		unifies := strings.HasPrefix(name, "set") ||
			slices.Contains([]string{"tolist", "toset", "tomap", "concat", "distinct", "chunklist"}, name)
		if !ok || w.vague && unifies {
			return cty.DynamicVal, nil
		}
		parameters := f.Params()
		for i, arg := range args {
			parameter := f.VarParam()
			if i < len(parameters) {
				parameter = &parameters[i]
			}
			if parameter == nil {
				return cty.DynamicVal, errFails
			}
			var err error
			if args[i], err = convert.Convert(arg, parameter.Type); err != nil {
				return cty.DynamicVal, errFails
			}
		}
		if !e.spend(int(min(growth(name, args, float64(w.steps)), math.MaxInt32))) {
			return cty.DynamicVal, nil
		}
		v, err := f.Call(args)
		if _, panicked := errors.AsType[function.PanicError](err); panicked || err != nil && w.vague {
			return cty.DynamicVal, nil
		} else if err != nil {
			return cty.DynamicVal, errFails
		}
		return e.built(v), nil
	}
}

// growth estimates the steps of a function whose work or result can be far larger than its arguments.
func growth(name string, args []cty.Value, steps float64) float64 {
	size := func(i int) float64 {
		switch {
		case i >= len(args) || !args[i].IsKnown() || args[i].IsNull():
			return 0
		case args[i].Type() == cty.String:
			return float64(len(args[i].AsString()))
		case args[i].Type() == cty.Number:
			n, _ := args[i].AsBigFloat().Float64()
			return math.Abs(n)
		case isIterable(args[i]):
			return float64(args[i].LengthInt())
		}
		return 0
	}
	switch name {
	case "setproduct":
		product := 1.0
		for i := range args {
			product = min(product*max(size(i), 1), math.MaxInt32)
		}
		return product * (float64(len(args))*8 + steps/max(product, 1))
	case "distinct":
		return size(0) * steps / 8
	case "format", "formatlist":
		rows := 1.0
		for i := range args {
			if name == "formatlist" && isIterable(args[i]) {
				rows = max(rows, size(i))
			}
		}
		if size(0) > 0 {
			format := args[0].AsString()
			return rows*(size(0)+widths(format))/bytesPerStep +
				float64(strings.Count(format, "%"))*(steps+rows*longestText(args[1:])/bytesPerStep)
		}
	case "indent", "join":
		return size(0) * (size(1) + size(2) + 1) / bytesPerStep * float64(max(len(args)-2, 1))
	case "replace":
		return size(0) * (size(2) + 1) / bytesPerStep
	case regexReplace:
		return (size(0)/bytesPerStep+1)*patternSize(args[1]) + size(0)*(size(2)+1)/bytesPerStep
	case "regex", "regexall":
		if size(0) > 0 {
			return (size(1)/bytesPerStep+1)*patternSize(args[0]) + size(1)
		}
	case "split", "jsondecode", "csvdecode":
		if name == "jsondecode" && size(0) > 0 { // cty reads each level of a document again
			return size(0) / 8 * float64(nesting(args[0].AsString()))
		}
		return (size(0) + size(1)) / 4
	case "parseint":
		return size(0) * size(0) / 1024
	}
	return 0
}

// regexReplace names replace with a regular expression.
const regexReplace = "replace/"

// patternSize estimates the program of a regular expression, in which a count repeats a part up to a thousand times.
func patternSize(pattern cty.Value) float64 {
	text, repeats := pattern.AsString(), 1.0
	for _, count := range strings.Split(text, "{")[1:] {
		count, _, _ = strings.Cut(count, "}")
		n, _ := strconv.ParseUint(count[strings.LastIndexByte(count, ',')+1:], 10, 16) // braces can be plain text too
		repeats = min(repeats*float64(max(n, 1)), 1000)
	}
	return float64(len(text)) * repeats
}

// widths adds up the numbers in the verbs of a format.
func widths(format string) (total float64) {
	for _, verb := range strings.Split(format, "%")[1:] {
		verb = verb[:len(verb)-len(strings.TrimLeft(verb, "0123456789.+-# []"))]
		for _, digits := range strings.FieldsFunc(verb, func(r rune) bool { return r < '0' || r > '9' }) {
			width, _ := strconv.ParseFloat(digits, 64) // too many digits give infinity
			total += width
		}
	}
	return total
}

func longestText(values []cty.Value) (longest float64) {
	for _, v := range values {
		if v.Type() == cty.String && v.IsKnown() && !v.IsNull() {
			longest = max(longest, float64(len(v.AsString())))
		}
	}
	return longest
}

// nesting returns how deep the brackets of a document go, not counting those in its strings.
func nesting(document string) (deepest int) {
	depth, inString := 0, false
	for i := 0; i < len(document); i++ {
		switch c := document[i]; {
		case c == '\\':
			i++
		case c == '"':
			inString = !inString
		case !inString && (c == '[' || c == '{'):
			depth++
			deepest = max(deepest, depth)
		case !inString && (c == ']' || c == '}'):
			depth--
		}
	}
	return deepest
}
