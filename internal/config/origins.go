package config

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/planinspect/planinspect/planfile/value"
)

// OriginKind is a way in which a name gets its value.
type OriginKind uint8

// The kinds.
const (
	// FromInput is a root variable's value in the plan. It has no expression.
	FromInput OriginKind = iota
	// FromArgument is an argument of the module's call.
	FromArgument
	// FromDefault is a variable's default, which applies unless an input is given.
	FromDefault
	// FromNonNullDefault is the default of a variable that is not nullable. It also replaces a null that is given.
	FromNonNullDefault
	// FromUnusedDefault is a default that the call's argument overrides.
	FromUnusedDefault
	// FromOptionalDefault is the second argument of an optional() in a variable's type.
	FromOptionalDefault
	FromLocal
	FromOutput
	// FromCollection is what a loop runs over. Its Path starts with Every for an element, and is Keys for a key.
	FromCollection
	// FromSetting is an argument of a resource, which sets the attribute of that name.
	FromSetting
)

// Origin is a place that may supply a part of the value of a reference.
type Origin struct {
	Kind OriginKind
	// Name is that of the variable, the optional attribute, the local, the output or the argument.
	Name string
	// Scope is where to go on: the scope that Expr is written in.
	Scope Scope
	// Expr is nil only for FromInput.
	Expr *Expr
	// Path is the part of the expression's value that is read.
	Path value.Path
	// Block is the variable or the output, or the block that holds a setting.
	Block *Block
	// Fills is the part of the variable that an optional() default stands in for.
	Fills value.Path
}

// Origins returns every place that may supply the value, one reference deep. It evaluates nothing, so which of them
// does is for the caller to judge. What a provider computes has no origin.
func (r Reference) Origins() []Origin {
	switch r.Target {
	case Variable:
		return r.variableOrigins()
	case Local:
		m := r.Scope.Module
		return written(Origin{Kind: FromLocal, Name: r.Name, Scope: m.Scope(), Expr: m.Locals[r.Name], Path: r.Path})
	case ModuleCall:
		return r.outputOrigins()
	case Resource, Self:
		return r.Scope.Module.Inside(r.Block).Settings(r.Block, r.Path)
	case Element:
		return r.Loop.origin(slices.Concat(value.Path{Every}, r.Path))
	case Key:
		return r.Loop.origin(value.Path{Keys})
	case Round:
		return r.Loop.origin(nil)
	}
	return nil
}

func written(origin Origin) []Origin {
	if origin.Expr == nil {
		return nil
	}
	return []Origin{origin}
}

func (l *Loop) origin(path value.Path) []Origin {
	if l.Kind == Count {
		path = nil
	}
	return written(Origin{Kind: FromCollection, Scope: l.Outer, Expr: l.Over, Path: path})
}

func (r Reference) variableOrigins() (origins []Origin) {
	module := r.Scope.Module
	add := func(kind OriginKind, scope Scope, expr *Expr) {
		origin := Origin{Kind: kind, Name: r.Name, Scope: scope, Expr: expr, Path: r.Path, Block: r.Block}
		origins = append(origins, origin)
	}
	argument := module.Call.Attr(r.Name)
	if module.Key == "" {
		add(FromInput, module.Scope(), nil)
	} else if argument != nil {
		add(FromArgument, module.Parent.Inside(module.Call), argument)
	}
	switch fallback := r.Block.Attr("default"); {
	case fallback == nil:
	case !r.Block.IsNullable() && (argument != nil || module.Key == ""):
		add(FromNonNullDefault, module.Scope(), fallback)
	case argument == nil:
		add(FromDefault, module.Scope(), fallback)
	case fallback.Syntax() == nil: // JSON input does not say whether a variable is nullable
		add(FromNonNullDefault, module.Scope(), fallback)
	default:
		add(FromUnusedDefault, module.Scope(), fallback)
	}
	if declared := r.Block.Attr("type"); declared != nil {
		origins = r.appendOptionals(origins, declared.Syntax(), nil, r.Path)
	}
	return origins
}

// appendOptionals walks down the type of the part of a variable at fills, where wanted is the rest of the path.
func (r Reference) appendOptionals(origins []Origin, node hclsyntax.Expression, fills, wanted value.Path) []Origin {
	call, isCall := node.(*hclsyntax.FunctionCallExpr)
	if !isCall || len(call.Args) == 0 {
		return origins
	}
	step, rest := First(wanted)
	descend := func(member value.Step, node hclsyntax.Expression) {
		if IsWild(step) || StepText(step) == StepText(member) {
			origins = r.appendOptionals(origins, node, append(slices.Clip(fills), member), rest)
		}
	}
	switch call.Name {
	case "optional":
		if len(call.Args) > 1 && len(fills) > 0 {
			origins = append(origins, Origin{
				Kind: FromOptionalDefault, Name: fills[len(fills)-1].Name, Scope: r.Scope.Module.Scope(),
				Expr: ExprOf(call.Args[1]), Path: wanted, Block: r.Block, Fills: fills,
			})
		}
		return r.appendOptionals(origins, call.Args[0], fills, wanted)
	case "list", "set", "map":
		descend(step, call.Args[0])
	case "tuple":
		for i, item := range Children(call.Args[0]) {
			descend(value.Step{Kind: value.Index, Index: i}, item)
		}
	case "object":
		if object, ok := call.Args[0].(*hclsyntax.ObjectConsExpr); ok {
			for _, item := range object.Items {
				descend(value.Step{Name: hcl.ExprAsKeyword(item.KeyExpr)}, item.ValueExpr)
			}
		}
	}
	return origins
}

func (r Reference) outputOrigins() (origins []Origin) {
	child := r.Child()
	step, rest := First(r.Path)
	outputs := []*Block{child.Outputs[step.Name]}
	if outputs[0] == nil {
		outputs = child.BlocksOfType("output")
	}
	for _, block := range outputs {
		origin := Origin{
			Kind: FromOutput, Name: block.Name(), Block: block,
			Scope: child.Scope(), Expr: block.Attr("value"), Path: rest,
		}
		origins = append(origins, written(origin)...)
	}
	return origins
}

// Settings returns the arguments that set a part of a block's value. For a nested block they are its attributes.
// An index selects among nested blocks only if the path has one: those of a set have no order.
func (s Scope) Settings(block *Block, path value.Path) (origins []Origin) {
	setting := func(name string, path value.Path) Origin {
		return Origin{Kind: FromSetting, Name: name, Scope: s, Expr: block.Attrs[name], Path: path, Block: block}
	}
	if len(path) == 0 || IsWild(path[0]) {
		for _, name := range block.AttrNames() {
			origins = append(origins, setting(name, nil))
		}
		for _, nested := range block.Blocks {
			origins = append(origins, s.nestedSettings(nested, nil)...)
		}
		return origins
	}
	name, path := path[0].Name, path[1:]
	if block.Attr(name) != nil {
		return []Origin{setting(name, path)}
	}
	nested := block.Making(name)
	if len(path) > 0 && path[0].Kind == value.Index {
		isStatic := !slices.ContainsFunc(nested, func(b *Block) bool { return b.Type == "dynamic" })
		if i := path[0].Index; isStatic && 0 <= i && i < len(nested) {
			nested = nested[i : i+1]
		}
		path = path[1:]
	}
	for _, b := range nested {
		origins = append(origins, s.nestedSettings(b, path)...)
	}
	return origins
}

func (s Scope) nestedSettings(block *Block, path value.Path) (origins []Origin) {
	if block.Type != "dynamic" {
		return s.Settings(block, path)
	}
	inner := s.InDynamic(block)
	if len(path) == 0 {
		origins = inner.Loop.origin(nil)
	}
	for _, content := range block.Nested("content") {
		origins = append(origins, inner.Settings(content, path)...)
	}
	return origins
}
