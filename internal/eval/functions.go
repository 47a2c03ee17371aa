package eval

import (
	"encoding/base64"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/planinspect/planinspect/internal/config"
)

// functions are those whose values are computed. Any other gives an unknown of its resultType.
var functions = sync.OnceValue(func() map[string]implementation {
	all := map[string]implementation{
		"alltrue":      quantifier(false),
		"anytrue":      quantifier(true),
		"coalesce":     coalesce,
		"element":      element,
		"index":        indexOf,
		"length":       length,
		"lookup":       lookup,
		"nonsensitive": identity,
		"one":          one,
		"replace":      replace,
		"sensitive":    identity,
		"sum":          sum,
	}
	for name, f := range map[string]function.Function{
		"abs":             stdlib.AbsoluteFunc,
		"base64decode":    textFunction(decodeBase64),
		"base64encode":    textFunction(encodeBase64),
		"ceil":            stdlib.CeilFunc,
		"chomp":           stdlib.ChompFunc,
		"chunklist":       stdlib.ChunklistFunc,
		"coalescelist":    stdlib.CoalesceListFunc,
		"compact":         stdlib.CompactFunc,
		"concat":          stdlib.ConcatFunc,
		"contains":        stdlib.ContainsFunc,
		"csvdecode":       stdlib.CSVDecodeFunc,
		"distinct":        stdlib.DistinctFunc,
		"endswith":        textTest(strings.HasSuffix),
		"flatten":         stdlib.FlattenFunc,
		"floor":           stdlib.FloorFunc,
		"format":          stdlib.FormatFunc,
		"formatdate":      stdlib.FormatDateFunc,
		"formatlist":      stdlib.FormatListFunc,
		"indent":          stdlib.IndentFunc,
		"join":            stdlib.JoinFunc,
		"jsondecode":      stdlib.JSONDecodeFunc,
		"jsonencode":      stdlib.JSONEncodeFunc,
		"keys":            stdlib.KeysFunc,
		"log":             stdlib.LogFunc,
		"lower":           stdlib.LowerFunc,
		"max":             stdlib.MaxFunc,
		"merge":           stdlib.MergeFunc,
		"min":             stdlib.MinFunc,
		"parseint":        stdlib.ParseIntFunc,
		"pow":             stdlib.PowFunc,
		"range":           stdlib.RangeFunc,
		"regex":           stdlib.RegexFunc,
		"regexall":        stdlib.RegexAllFunc,
		"reverse":         stdlib.ReverseListFunc,
		"setintersection": stdlib.SetIntersectionFunc,
		"setproduct":      stdlib.SetProductFunc,
		"setsubtract":     stdlib.SetSubtractFunc,
		"setunion":        stdlib.SetUnionFunc,
		"signum":          stdlib.SignumFunc,
		"slice":           stdlib.SliceFunc,
		"sort":            stdlib.SortFunc,
		"split":           stdlib.SplitFunc,
		"startswith":      textTest(strings.HasPrefix),
		"strcontains":     textTest(strings.Contains),
		"strrev":          stdlib.ReverseFunc,
		"substr":          stdlib.SubstrFunc,
		"timeadd":         stdlib.TimeAddFunc,
		"title":           stdlib.TitleFunc,
		"tobool":          stdlib.MakeToFunc(cty.Bool),
		"tolist":          stdlib.MakeToFunc(cty.List(cty.DynamicPseudoType)),
		"tomap":           stdlib.MakeToFunc(cty.Map(cty.DynamicPseudoType)),
		"tonumber":        stdlib.MakeToFunc(cty.Number),
		"toset":           stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)),
		"tostring":        stdlib.MakeToFunc(cty.String),
		"trim":            stdlib.TrimFunc,
		"trimprefix":      stdlib.TrimPrefixFunc,
		"trimspace":       stdlib.TrimSpaceFunc,
		"trimsuffix":      stdlib.TrimSuffixFunc,
		"upper":           stdlib.UpperFunc,
		"values":          stdlib.ValuesFunc,
		"zipmap":          stdlib.ZipmapFunc,
	} {
		all[name] = bounded(f)
	}
	return all
})

// resultType is what a function returns whatever its arguments are. That is all that is known of those that read files.
func resultType(name string) cty.Type {
	for _, known := range resultTypes {
		if slices.Contains(known.names, name) {
			return known.t
		}
	}
	return cty.DynamicPseudoType
}

var resultTypes = []struct {
	t     cty.Type
	names []string
}{
	{cty.String, []string{
		"abspath", "base64decode", "base64encode", "base64gunzip", "base64gzip", "base64sha256", "base64sha512",
		"basename", "bcrypt", "chomp", "cidrhost", "cidrnetmask", "cidrsubnet", "dirname", "file", "filebase64",
		"filebase64sha256", "filebase64sha512", "filemd5", "filesha1", "filesha256", "filesha512", "format",
		"formatdate", "indent", "join", "jsonencode", "lower", "md5", "pathexpand", "plantimestamp", "replace",
		"rsadecrypt", "sha1", "sha256", "sha512", "strrev", "substr", "textdecodebase64", "textencodebase64",
		"timeadd", "timestamp", "title", "tostring", "trim", "trimprefix", "trimspace", "trimsuffix", "upper",
		"urldecode", "urlencode", "uuid", "uuidv5", "yamlencode",
	}},
	{cty.Number, []string{
		"abs", "ceil", "floor", "index", "length", "log", "max", "min", "parseint", "pow", "signum", "sum", "timecmp",
		"tonumber",
	}},
	{cty.Bool, []string{
		"alltrue", "anytrue", "cidrcontains", "contains", "endswith", "fileexists", "issensitive", "startswith",
		"strcontains", "tobool",
	}},
	{cty.List(cty.String), []string{"cidrsubnets", "compact", "formatlist", "sort", "split"}},
	{cty.List(cty.Number), []string{"range"}},
	{cty.List(cty.DynamicPseudoType), []string{"chunklist", "distinct", "matchkeys", "regexall", "tolist"}},
	{cty.Set(cty.String), []string{"fileset"}},
	{cty.Set(cty.DynamicPseudoType), []string{"setintersection", "setsubtract", "setunion", "toset"}},
	{cty.Map(cty.DynamicPseudoType), []string{"tomap"}},
	{cty.Map(cty.List(cty.String)), []string{"transpose"}},
}

func textTest(test func(text, part string) bool) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{{Type: cty.String}, {Type: cty.String}}, Type: function.StaticReturnType(cty.Bool),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			return cty.BoolVal(test(args[0].AsString(), args[1].AsString())), nil
		},
	})
}

func textFunction(change func(string) (string, error)) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{{Type: cty.String}}, Type: function.StaticReturnType(cty.String),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			text, err := change(args[0].AsString())
			return cty.StringVal(text), err
		},
	})
}

func encodeBase64(text string) (string, error) {
	return base64.StdEncoding.EncodeToString([]byte(text)), nil
}

func decodeBase64(text string) (string, error) {
	decoded, err := base64.StdEncoding.DecodeString(text)
	if err != nil || !utf8.Valid(decoded) {
		return "", errFails
	}
	return string(decoded), nil
}

func identity(_ *Evaluator, _ string, args []cty.Value) (cty.Value, error) {
	if len(args) != 1 {
		return cty.DynamicVal, errFails
	}
	return args[0], nil
}

// replace takes a search string between slashes for a regular expression.
func replace(e *Evaluator, name string, args []cty.Value) (cty.Value, error) {
	if len(args) == 3 && args[1].Type() == cty.String && args[1].IsKnown() && !args[1].IsNull() {
		if search := args[1].AsString(); len(search) > 1 && search[0] == '/' && search[len(search)-1] == '/' {
			args[1] = cty.StringVal(search[1 : len(search)-1])
			return bounded(stdlib.RegexReplaceFunc)(e, regexReplace, args)
		}
	}
	return bounded(stdlib.ReplaceFunc)(e, name, args)
}

// length, lookup and element do not look through their collection, as cty's do: they are often called for each of its
// members.
func length(e *Evaluator, name string, args []cty.Value) (cty.Value, error) {
	switch {
	case len(args) != 1 || args[0].IsNull():
		return cty.DynamicVal, errFails
	case !args[0].IsKnown():
		return cty.DynamicVal, nil
	case args[0].Type() == cty.String:
		return bounded(stdlib.StrlenFunc)(e, name, args)
	case args[0].Type().IsSetType():
		return bounded(stdlib.LengthFunc)(e, name, args)
	case isIterable(args[0]):
		return cty.NumberIntVal(int64(args[0].LengthInt())), nil
	}
	return cty.DynamicVal, errFails
}

func lookup(e *Evaluator, _ string, args []cty.Value) (cty.Value, error) {
	if len(args) < 2 || args[0].IsNull() {
		return cty.DynamicVal, errFails
	}
	t := args[0].Type()
	if t != cty.DynamicPseudoType && !t.IsMapType() && !t.IsObjectType() {
		return cty.DynamicVal, errFails
	}
	v, err := member(args[0], args[1])
	if err == nil || len(args) == 2 {
		return v, err
	}
	if !t.IsMapType() {
		return args[2], nil
	}
	if _, ok := e.weighToConvert(args[2]); !ok {
		return cty.UnknownVal(t.ElementType()), nil
	}
	if v, err = convert.Convert(args[2], t.ElementType()); err != nil {
		return cty.DynamicVal, errFails
	}
	return v, nil
}

func element(_ *Evaluator, _ string, args []cty.Value) (cty.Value, error) {
	if len(args) != 2 || args[0].IsKnown() && (!isIterable(args[0]) || args[0].LengthInt() == 0) {
		return cty.DynamicVal, errFails
	}
	if step := config.StepOf(args[1]); step != config.Every && args[1].Type() == cty.Number && args[0].IsKnown() {
		return member(args[0], cty.NumberIntVal(int64(step.Index%args[0].LengthInt())))
	}
	return member(args[0], cty.DynamicVal)
}

// coalesce differs from cty's in passing over empty strings too.
func coalesce(e *Evaluator, _ string, args []cty.Value) (cty.Value, error) {
	if w, ok := e.weighToConvert(args...); !ok || w.vague {
		return cty.DynamicVal, nil
	}
	types := make([]cty.Type, len(args))
	for i, arg := range args {
		types[i] = arg.Type()
	}
	common, _ := convert.UnifyUnsafe(types)
	if common == cty.NilType {
		return cty.DynamicVal, errFails
	}
	for _, arg := range args {
		v, err := convert.Convert(arg, common)
		if err != nil {
			break
		}
		if !v.IsNull() && !v.RawEquals(cty.StringVal("")) {
			return v, nil
		}
	}
	return cty.DynamicVal, errFails
}

// items returns the members of the first argument. It reports false if they are not all known.
func (e *Evaluator) items(args []cty.Value) ([]cty.Value, bool) {
	if w, ok := e.weigh(args...); !ok || w.huge || len(args) == 0 || !isIterable(args[0]) || !args[0].IsWhollyKnown() {
		return nil, false
	}
	return args[0].AsValueSlice(), true
}

func one(_ *Evaluator, _ string, args []cty.Value) (cty.Value, error) {
	switch {
	case len(args) != 1 || args[0].IsKnown() && !isIterable(args[0]):
		return cty.DynamicVal, errFails
	case !args[0].IsKnown() || !args[0].Length().IsKnown():
		return anyRound(args[0].Type()).element, nil
	case args[0].LengthInt() == 0:
		return cty.NullVal(anyRound(args[0].Type()).element.Type()), nil
	case args[0].LengthInt() == 1:
		return args[0].AsValueSlice()[0], nil
	}
	return cty.DynamicVal, errFails
}

func sum(e *Evaluator, _ string, args []cty.Value) (cty.Value, error) {
	items, known := e.items(args)
	if !known {
		return cty.DynamicVal, nil
	}
	total := cty.Zero
	for _, item := range items {
		number, err := convert.Convert(item, cty.Number)
		if err != nil || number.IsNull() {
			return cty.DynamicVal, errFails
		}
		total = total.Add(number)
	}
	if len(items) == 0 {
		return cty.DynamicVal, errFails
	}
	return total, nil
}

func indexOf(e *Evaluator, _ string, args []cty.Value) (cty.Value, error) {
	items, known := e.items(args)
	if !known || len(args) != 2 || !args[1].IsWhollyKnown() {
		return cty.DynamicVal, nil
	}
	if i := slices.IndexFunc(items, func(item cty.Value) bool { return item.Equals(args[1]).True() }); i >= 0 {
		return cty.NumberIntVal(int64(i)), nil
	}
	return cty.DynamicVal, errFails
}

// quantifier returns alltrue or anytrue, by the value of an item that settles the result.
func quantifier(settling bool) implementation {
	return func(e *Evaluator, _ string, args []cty.Value) (cty.Value, error) {
		items, known := e.items(args)
		if !known {
			return cty.DynamicVal, nil
		}
		settled := slices.ContainsFunc(items, func(item cty.Value) bool {
			holds, _ := decide(item)
			return holds == settling
		})
		return cty.BoolVal(settled == settling), nil
	}
}
