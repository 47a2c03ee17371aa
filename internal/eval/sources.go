package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// SourceKind says what a reference leads to.
type SourceKind uint8

// The kinds. Input, Argument and Default are the ways in which a variable gets its value.
const (
	Input SourceKind = iota
	Argument
	Default
	Local
	Output
	Resource
	// Element and Key are those of one round of count, for_each, a dynamic block or a loop.
	Element
	Key
	// Instances is which instances a resource or a module call has.
	Instances
	Workspace
)

// Source is something that a term reads.
type Source struct {
	Kind SourceKind
	// Name is as it is written, such as "var.size" or "each.value". It is empty for a resource.
	Name string
	// Term is what the name stands for: for a Key, the keys of the collection. An Input and a Resource have none.
	Term Term
	// Variable is the block of a variable.
	Variable *config.Block
	// Address is that of a resource instance. Its Key is an UnknownKey if any instance may be meant.
	Address planfile.Address
	// Path is the part of the variable or the resource that is read. For a Key, it is the key.
	Path value.Path
	// direct is whether the term's value is the source's own, rather than computed from it.
	direct bool
}

// Sources returns what a term reads, one reference deep. It leaves out the members, branches and
// instances that evaluation shows to play no part.
func (t Term) Sources() []Source {
	if t.Expr == nil {
		return nil
	}
	tr := tracer{Evaluator: t.Scope.Module.evaluator}
	tr.term(t, true)
	return tr.found
}

// Origin returns the source whose value the term passes on unchanged, if there is one.
func (t Term) Origin() (Source, bool) {
	sources := t.Sources()
	if i := slices.IndexFunc(sources, func(source Source) bool { return source.direct }); i >= 0 {
		return sources[i], true
	}
	return Source{}, false
}

type tracer struct {
	*Evaluator
	found []Source
}

func (tr *tracer) whole(s Scope, exprs ...hclsyntax.Expression) {
	for _, expr := range exprs {
		tr.term(Term{Scope: s, Expr: expr}, false)
	}
}

func (tr *tracer) term(t Term, direct bool) {
	if t = t.Narrow(); t.Expr == nil || !tr.spend(1) {
		return
	}
	s := t.Scope
	switch expr := t.Expr.(type) {
	case *hclsyntax.ScopeTraversalExpr, *hclsyntax.RelativeTraversalExpr, *hclsyntax.IndexExpr, *hclsyntax.AnonSymbolExpr:
		a, _ := s.access(expr) // a key that fails stands for every member
		if path := slices.Concat(a.path, t.Path); a.base != nil {
			tr.term(Term{s, a.base, path}, direct)
		} else {
			tr.reference(s, a.name, path[:min(len(path), maxPath)], direct)
		}
		tr.whole(s, a.keys...)
	case *hclsyntax.ParenthesesExpr, *hclsyntax.TemplateWrapExpr:
		tr.term(Term{s, Children(expr)[0], t.Path}, direct)
	case *hclsyntax.ConditionalExpr:
		holds, known := decide(s.Value(expr.Condition))
		if holds || !known {
			tr.term(Term{s, expr.TrueResult, t.Path}, direct && known)
		}
		if !holds {
			tr.term(Term{s, expr.FalseResult, t.Path}, direct && known)
		}
		tr.whole(s, expr.Condition)
	case *hclsyntax.ForExpr:
		tr.loop(t, expr, direct)
	case *hclsyntax.SplatExpr:
		step, rest := first(t.Path)
		r := round{cty.DynamicVal, cty.DynamicVal}
		if step.Kind == value.Index && !IsWild(step) {
			r.key = cty.NumberIntVal(int64(step.Index))
		}
		tr.term(Term{s.inSplat(expr, r), expr.Each, rest}, direct && len(t.Path) > 0)
	case *hclsyntax.FunctionCallExpr:
		tr.call(t, expr, direct)
	case *hclsyntax.TupleConsExpr, *hclsyntax.ObjectConsExpr:
		step, rest := first(t.Path)
		_, isObject := expr.(*hclsyntax.ObjectConsExpr)
		for i, child := range Children(expr) {
			if isValue := isObject && i%2 == 1; !isValue || step != Keys {
				tr.term(Term{s, child, rest}, false)
			}
		}
	default:
		tr.whole(s, Children(expr)...)
	}
}

func first(path value.Path) (value.Step, value.Path) {
	if len(path) == 0 {
		return Every, nil
	}
	return path[0], path[1:]
}

func (tr *tracer) loop(t Term, loop *hclsyntax.ForExpr, direct bool) {
	s := t.Scope
	step, rest := first(t.Path)
	if !IsWild(step) && !loop.Group {
		if r, found := s.roundsByResult(loop)[stepText(step)]; found {
			tr.term(Term{s.inLoop(loop, r), loop.ValExpr, rest}, direct)
			return
		}
	}
	before := len(tr.found)
	inner := s.inLoop(loop, round{cty.DynamicVal, cty.DynamicVal})
	if step != Keys || loop.KeyExpr == nil {
		tr.term(Term{inner, loop.ValExpr, rest}, false)
	}
	tr.whole(inner, loop.KeyExpr, loop.CondExpr)
	if !slices.ContainsFunc(tr.found[before:], func(source Source) bool { return source.Term.Expr == loop.CollExpr }) {
		tr.whole(s, loop.CollExpr)
	}
}

// roundsByResult says which round of a loop makes which member of its result.
func (s Scope) roundsByResult(loop *hclsyntax.ForExpr) map[string]round {
	if rounds, found := s.Module.loops[loop]; found && s.bound == nil {
		return rounds
	}
	yields, _, _ := s.yields(loop)
	rounds := make(map[string]round, len(yields))
	for _, y := range yields {
		rounds[stepText(y.step)] = y.round
	}
	if s.bound == nil {
		store(&s.Module.loops, loop, rounds)
	}
	return rounds
}

func (tr *tracer) call(t Term, call *hclsyntax.FunctionCallExpr, direct bool) {
	s, args := t.Scope, call.Args
	switch name := FunctionName(call); {
	case call.ExpandFinal || len(args) == 0:
	case name == "sensitive" || name == "nonsensitive" || name == "tomap" || name == "tolist":
		tr.term(Term{s, args[0], t.Path}, direct && name != "tomap" && name != "tolist")
		return
	case name == "length" || name == "keys":
		tr.term(Term{s, args[0], value.Path{Keys}}, false)
		return
	case name == "merge" && slices.Equal(t.Path, value.Path{Keys}):
		for _, arg := range args {
			tr.term(Term{s, arg, t.Path}, false)
		}
		return
	case name == "one":
		tr.term(Term{s, args[0], slices.Concat(value.Path{Every}, t.Path)}, direct)
		return
	case name == "try" || name == "coalesce":
		for _, arg := range args {
			v, err := s.eval(arg)
			if err != nil {
				continue
			}
			isTaken := name == "try" || !v.IsNull() && !v.RawEquals(cty.StringVal(""))
			if tr.term(Term{s, arg, t.Path}, direct && isTaken); isTaken && v.IsKnown() {
				break
			}
		}
		return
	case (name == "lookup" || name == "element") && len(args) > 1:
		collection, key := s.Value(args[0]), s.Value(args[1])
		step := stepOf(key)
		if name == "element" && (step.Kind != value.Index || !isIterable(collection) || collection.LengthInt() == 0) {
			step = Every
		} else if name == "element" && step != Every {
			step.Index %= collection.LengthInt()
		}
		_, missing := member(collection, key)
		if missing != nil && len(args) > 2 {
			tr.term(Term{s, args[2], t.Path}, direct && !collection.Type().IsMapType())
		}
		tr.term(Term{s, args[0], slices.Concat(value.Path{step}, t.Path)}, direct)
		tr.whole(s, args[1])
		return
	case name == "merge" && len(t.Path) > 0 && !IsWild(t.Path[0]):
		for _, arg := range slices.Backward(args) {
			v := s.Value(arg)
			if _, missing := member(v, cty.StringVal(t.Path[0].Name)); missing == nil {
				if tr.term(Term{s, arg, t.Path}, direct); v.IsKnown() {
					return
				}
			}
		}
	case name == recordedCall && len(args) == 1:
		// JSON does not say what is done with a reference, but a resource without an attribute is used as it is.
		if a, _ := s.access(args[0]); len(a.path) == 1 {
			if block, _ := s.Module.resourceBlock(a.name, a.path); block != nil && keyKind(block) != planfile.NoKey {
				tr.term(Term{s, args[0], t.Path}, false)
				return
			}
		}
	}
	tr.whole(s, args...)
}

func (tr *tracer) reference(s Scope, root string, path value.Path, direct bool) {
	add := func(source Source) {
		source.direct = direct
		tr.found = append(tr.found, source)
	}
	m := s.Module
	if b := s.lookUp(root); b != nil {
		if source := b.source(path); root == splatItem {
			tr.term(source.Term, direct)
		} else {
			add(source)
		}
		return
	}
	if len(path) == 0 {
		return
	}
	switch name, rest := path[0].Name, path[1:]; root {
	case "var":
		add(m.variableSource(name, rest))
	case "local":
		add(Source{Kind: Local, Name: "local." + name, Term: m.Scope().Term(m.Config.Locals[name], rest)})
	case "module":
		if term, _ := m.Repetition(m.Config.Calls[name]); term.Expr != nil && slices.Equal(rest, value.Path{Keys}) {
			add(Source{Kind: Instances, Name: "module." + name, Term: term})
			return
		}
		for _, source := range m.outputSources(name, rest) {
			add(source)
		}
	case "terraform", "tofu":
		if name == "workspace" {
			add(Source{Kind: Workspace, Name: "terraform.workspace"})
		}
	default:
		if block, rest := m.resourceBlock(root, path); block != nil {
			if term, _ := m.Repetition(block); term.Expr != nil && slices.Equal(rest, value.Path{Keys}) {
				add(Source{Kind: Instances, Name: block.Address().String(), Term: term})
				return
			}
			key, rest := takeKey(block, rest)
			add(Source{Kind: Resource, Address: m.addressOf(block, key), Path: rest})
		}
	}
}

func (b *binding) source(path value.Path) Source {
	name, isKey := b.name, b.role == bindsKey || b.role == bindsCount
	switch {
	case b.role == bindsSelf:
		return Source{Kind: Resource, Address: b.self, Path: path}
	case (b.role == bindsPair || b.role == bindsCount) && len(path) > 0:
		name, isKey, path = name+"."+path[0].Name, path[0].Name != "value", path[1:]
	}
	if isKey {
		return Source{Kind: Key, Name: name, Term: Term{b.over.Scope, b.over.Expr, value.Path{Keys}}, Path: value.Path{stepOf(b.key)}}
	}
	return Source{Kind: Element, Name: name, Term: Term{b.over.Scope, b.over.Expr, slices.Concat(value.Path{stepOf(b.key)}, path)}}
}

func (m *Module) variableSource(name string, path value.Path) Source {
	source := Source{Kind: Default, Name: "var." + name, Variable: m.Config.Variables[name], Path: path}
	switch argument := m.Config.Call.Attr(name); {
	case m.Call.Module == nil:
		source.Kind = Input
	case argument != nil && (source.Variable.Attr("nullable").Text() != "false" || !m.Call.Value(argument.Syntax).IsNull()):
		source.Kind, source.Term = Argument, m.Call.Term(argument, path)
	default:
		source.Term = m.Scope().Term(source.Variable.Attr("default"), path)
	}
	return source
}

func (m *Module) outputSources(name string, path value.Path) (sources []Source) {
	cfg := m.Config.Children[name]
	if cfg == nil {
		return nil
	}
	key, path := takeKey(cfg.Call, path)
	keys := []planfile.Key{key}
	if key.Kind == planfile.UnknownKey {
		keys = m.expand(name).keys
	}
	output, path := first(path)
	outputs := []*config.Block{cfg.Outputs[output.Name]}
	if outputs[0] == nil {
		outputs = cfg.BlocksOfType("output")
	}
	for _, key := range keys {
		if !m.evaluator.spend(instanceSteps * len(outputs)) {
			break
		}
		child := m.child(planfile.ModuleStep{Name: name, Key: key})
		for _, block := range outputs {
			sources = append(sources, Source{Kind: Output, Name: child.Qualify(block.Name()), Term: child.Scope().Term(block.Attr("value"), path)})
		}
	}
	return sources
}
