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
	t = t.Narrow()
	if t.Expr == nil || !tr.spend(1) {
		return
	}
	s := t.Scope
	switch expr := t.Expr.(type) {
	case *hclsyntax.ScopeTraversalExpr, *hclsyntax.RelativeTraversalExpr, *hclsyntax.IndexExpr,
		*hclsyntax.AnonSymbolExpr:
		a, _ := s.access(expr) // a key that fails stands for every member
		if path := slices.Concat(a.path, t.Path); a.base != nil {
			tr.term(Term{s, a.base, path}, direct)
		} else {
			tr.reference(s, a.name, path[:min(len(path), maxPath)], direct)
		}
		tr.whole(s, a.keys...)
	case *hclsyntax.ParenthesesExpr, *hclsyntax.TemplateWrapExpr:
		tr.term(Term{s, config.Children(expr)[0], t.Path}, direct)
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
		step, rest := config.First(t.Path)
		r := round{cty.DynamicVal, cty.DynamicVal}
		if step.Kind == value.Index && !config.IsWild(step) {
			r.key = cty.NumberIntVal(int64(step.Index))
		}
		tr.term(Term{s.inSplat(expr, r), expr.Each, rest}, direct && len(t.Path) > 0)
	case *hclsyntax.FunctionCallExpr:
		tr.call(t, expr, direct)
	case *hclsyntax.TupleConsExpr, *hclsyntax.ObjectConsExpr:
		step, rest := config.First(t.Path)
		_, isObject := expr.(*hclsyntax.ObjectConsExpr)
		for i, child := range config.Children(expr) {
			if isValue := isObject && i%2 == 1; !isValue || step != config.Keys {
				tr.term(Term{s, child, rest}, false)
			}
		}
	default:
		tr.whole(s, config.Children(expr)...)
	}
}

func (tr *tracer) loop(t Term, loop *hclsyntax.ForExpr, direct bool) {
	s := t.Scope
	step, rest := config.First(t.Path)
	if !config.IsWild(step) && !loop.Group {
		if r, found := s.roundsByResult(loop)[config.StepText(step)]; found {
			tr.term(Term{s.inLoop(loop, r), loop.ValExpr, rest}, direct)
			return
		}
	}
	before := len(tr.found)
	inner := s.inLoop(loop, round{cty.DynamicVal, cty.DynamicVal})
	if step != config.Keys {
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
		rounds[config.StepText(y.step)] = y.round
	}
	if s.bound == nil {
		store(&s.Module.loops, loop, rounds)
	}
	return rounds
}

func (tr *tracer) call(t Term, call *hclsyntax.FunctionCallExpr, direct bool) {
	s, args := t.Scope, call.Args
	switch name := config.FunctionName(call); {
	case call.ExpandFinal || len(args) == 0:
	case name == "sensitive" || name == "nonsensitive" || name == "tomap" || name == "tolist":
		tr.term(Term{s, args[0], t.Path}, direct && name != "tomap" && name != "tolist")
		return
	case name == "length" || name == "keys":
		tr.term(Term{s, args[0], value.Path{config.Keys}}, false)
		return
	case name == "merge" && slices.Equal(t.Path, value.Path{config.Keys}):
		for _, arg := range args {
			tr.term(Term{s, arg, t.Path}, false)
		}
		return
	case name == "one":
		tr.term(Term{s, args[0], slices.Concat(value.Path{config.Every}, t.Path)}, direct)
		return
	case name == "try" || name == "coalesce":
		for _, arg := range args {
			v, err := s.eval(arg)
			if err != nil {
				continue
			}
			isTaken := name == "try" || !v.IsNull() && !v.RawEquals(cty.StringVal(""))
			tr.term(Term{s, arg, t.Path}, direct && isTaken)
			if isTaken && v.IsKnown() {
				break
			}
		}
		return
	case (name == "lookup" || name == "element") && len(args) > 1:
		collection, key := s.Value(args[0]), s.Value(args[1])
		step := config.StepOf(key)
		if name == "element" && (step.Kind != value.Index || !isIterable(collection) || collection.LengthInt() == 0) {
			step = config.Every
		} else if name == "element" && step != config.Every {
			step.Index %= collection.LengthInt()
		}
		_, missing := member(collection, key)
		if missing != nil && len(args) > 2 {
			tr.term(Term{s, args[2], t.Path}, direct && !collection.Type().IsMapType())
		}
		tr.term(Term{s, args[0], slices.Concat(value.Path{step}, t.Path)}, direct)
		tr.whole(s, args[1])
		return
	case name == "merge" && len(t.Path) > 0 && !config.IsWild(t.Path[0]):
		for _, arg := range slices.Backward(args) {
			v := s.Value(arg)
			if _, missing := member(v, cty.StringVal(t.Path[0].Name)); missing == nil {
				tr.term(Term{s, arg, t.Path}, direct)
				if v.IsKnown() {
					return
				}
			}
		}
	case name == RecordedCall && len(args) == 1:
		// JSON does not say what is done with a reference, but a resource without an attribute is used as it is.
		a, _ := s.access(args[0])
		ref := s.Names().Resolve(a.name, a.path)
		if ref.Target == config.Resource && len(ref.Steps) == 0 && ref.Key.Kind == planfile.UnknownKey {
			tr.term(Term{s, args[0], t.Path}, false)
			return
		}
	}
	tr.whole(s, args...)
}

func (tr *tracer) reference(s Scope, root string, path value.Path, direct bool) {
	ref := s.Names().Resolve(root, path)
	for _, source := range s.sources(ref) {
		if ref.Loop != nil && ref.Loop.Kind == config.Splat { // its item has no name to show
			tr.term(source.Term, direct)
			continue
		}
		source.direct = direct
		tr.found = append(tr.found, source)
	}
}

// sources narrows the origins of a reference to the instance and the round of the scope.
func (s Scope) sources(ref config.Reference) []Source {
	m := s.Module
	if ref.AsksForInstances() {
		term, _ := m.Repetition(ref.Block)
		return []Source{{Kind: Instances, Name: ref.String(), Term: term}}
	}
	switch ref.Target {
	case config.Variable:
		return []Source{m.variableSource(ref)}
	case config.Local:
		return []Source{{Kind: Local, Name: ref.String(), Term: m.Scope().Term(m.Config.Locals[ref.Name], ref.Path)}}
	case config.ModuleCall:
		return m.outputSources(ref)
	case config.Resource:
		return []Source{{Kind: Resource, Address: m.addressOf(ref.Block, ref.Key), Path: ref.Path}}
	case config.Self:
		return []Source{{Kind: Resource, Address: m.addressOf(ref.Block, s.bindingOf(ref).instance), Path: ref.Path}}
	case config.Element, config.Key, config.Round:
		return []Source{s.loopSource(ref)}
	case config.Workspace:
		return []Source{{Kind: Workspace, Name: "terraform.workspace"}}
	}
	return nil
}

func (s Scope) loopSource(ref config.Reference) Source {
	b := s.bindingOf(ref)
	over := Scope{s.Module, b.outer}.Term(ref.Loop.Over, nil)
	key := value.Path{config.StepOf(b.key)}
	if ref.Target == config.Key || ref.Loop.Kind == config.Count {
		over.Path = value.Path{config.Keys}
		return Source{Kind: Key, Name: ref.String(), Term: over, Path: key}
	}
	over.Path = key
	if ref.Target == config.Element {
		over.Path = slices.Concat(key, ref.Path)
	}
	return Source{Kind: Element, Name: ref.String(), Term: over}
}

// variableSource picks the origin that supplies the variable's value.
func (m *Module) variableSource(ref config.Reference) Source {
	ref.Path = m.throughSets(ref)
	source := Source{Kind: Default, Name: ref.String(), Variable: ref.Block, Path: ref.Path}
	source.Term = m.Scope().Term(nil, ref.Path)
	for _, origin := range ref.Origins() {
		term := m.Scope().Term(origin.Expr, origin.Path)
		switch origin.Kind {
		case config.FromInput:
			source.Kind = Input
			source.Term = Term{}
			return source
		case config.FromArgument:
			source.Kind = Argument
			source.Term = m.Call.Term(origin.Expr, origin.Path)
		case config.FromDefault:
			source.Term = term
		case config.FromNonNullDefault:
			if !ref.Block.IsNullable() && m.Call.Value(source.Term.Expr).IsNull() {
				source.Kind = Default
				source.Term = term
			}
		case config.FromOptionalDefault:
			if m.isFilledIn(ref, origin) {
				source.Kind = Default
				source.Term = term
			}
		}
	}
	return source
}

// throughSets returns the path that a reference reads of what a variable is given. The keys of a set are its elements.
func (m *Module) throughSets(ref config.Reference) value.Path {
	last := len(ref.Path) - 1
	if last < 0 || ref.Path[last] != config.Keys {
		return ref.Path
	}
	if v, _ := part(m.variable(ref.Name), ref.Path[:last]); v.Type().IsSetType() {
		return ref.Path[:last]
	}
	return ref.Path
}

// isFilledIn reports whether an optional() default surely supplies all of the part that a reference reads.
func (m *Module) isFilledIn(ref config.Reference, origin config.Origin) bool {
	if len(origin.Fills) > len(ref.Path) || slices.ContainsFunc(ref.Path[:len(origin.Fills)], config.IsWild) {
		return false
	}
	given, err := part(m.given(ref.Block), origin.Fills)
	return err != nil || given.IsNull()
}

func (m *Module) outputSources(ref config.Reference) (sources []Source) {
	keys := []planfile.Key{ref.Key}
	if ref.Key.Kind == planfile.UnknownKey {
		keys = m.expand(ref.Name).keys
	}
	origins := ref.Origins()
	for _, key := range keys {
		if !m.evaluator.spend(instanceSteps * len(origins)) {
			break
		}
		child := m.child(planfile.ModuleStep{Name: ref.Name, Key: key})
		for _, origin := range origins {
			term := child.Scope().Term(origin.Expr, origin.Path)
			sources = append(sources, Source{Kind: Output, Name: child.Qualify(origin.Name), Term: term})
		}
	}
	return sources
}
