package eval

import (
	"iter"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/planfile"
)

// binding gives values to the names that one scope of the configuration adds.
type binding struct {
	names config.Scope
	round
	// instance is the key of the instance, in the binding of a top-level block.
	instance planfile.Key
	outer    *binding
	depth    int
}

// round is one key of a collection with its element. Either may be unknown.
type round struct{ key, element cty.Value }

func (b *binding) level() int {
	if b == nil {
		return 0
	}
	return b.depth
}

// Names is the scope in which the configuration resolves names.
func (s Scope) Names() config.Scope {
	if s.bound == nil {
		return s.Module.Config.Scope()
	}
	return s.bound.names
}

func (s Scope) with(names config.Scope, r round) Scope {
	return Scope{s.Module, &binding{names: names, round: r, outer: s.bound, depth: s.bound.level() + 1}}
}

// bindingOf returns the binding of a reference to a loop or to self, and notes that the expression has read it.
func (s Scope) bindingOf(ref config.Reference) *binding {
	b := s.bound
	for b.outer != nil && (ref.Target == config.Self || b.names.Loop != ref.Loop) {
		b = b.outer
	}
	e := s.Module.evaluator
	e.outermost = min(e.outermost, b.depth)
	return b
}

// Within goes on into the loops that a scope of the configuration has inside s, in any of their rounds.
func (s Scope) Within(names config.Scope) Scope {
	if names.Loop == nil || names.Loop == s.Names().Loop {
		return s
	}
	outer := s.Within(names.Loop.Outer)
	collection := outer.Value(s.Module.evaluator.Syntax(names.Loop.Over))
	if names.Loop.Kind == config.Splat { // it also takes what is no collection
		collection = cty.DynamicVal
	}
	inner := outer.with(names, anyRound(collection.Type()))
	inner.bound.instance = planfile.Key{Kind: planfile.UnknownKey}
	return inner
}

// Anywhere returns the scope in which an expression has only the value that it has in every instance and round.
func (e *Evaluator) Anywhere(names config.Scope) Scope {
	return e.anyInstance(names.Module).Scope().Within(names)
}

func (e *Evaluator) anyInstance(module *config.Module) *Module {
	if module == e.root.Config {
		return e.root
	}
	if module.Parent == nil { // the plan holds it, but nothing calls it
		return &Module{Config: module, Address: module.Address(), evaluator: e, isAny: true}
	}
	step := planfile.ModuleStep{Name: module.Call.Name()}
	if module.Call.KeyKind() != planfile.NoKey {
		step.Key.Kind = planfile.UnknownKey
	}
	return e.anyInstance(module.Parent).child(step)
}

func (s Scope) inLoop(loop *hclsyntax.ForExpr, r round) Scope {
	return s.with(s.Names().InFor(loop), r)
}

func (s Scope) inDynamic(dynamic *config.Block, r round) Scope {
	return s.with(s.Names().InDynamic(dynamic), r)
}

func isIterable(v cty.Value) bool { return v.IsKnown() && !v.IsNull() && v.CanIterateElements() }

// anyRound stands for every round over a collection, with as much of the types as its own type tells.
func anyRound(t cty.Type) round {
	r := round{cty.DynamicVal, cty.DynamicVal}
	if t.IsCollectionType() {
		r.element = cty.UnknownVal(t.ElementType())
	}
	switch {
	case t.IsSetType():
		r.key = r.element
	case t.IsListType() || t.IsTupleType():
		r.key = cty.UnknownVal(cty.Number)
	case t.IsMapType() || t.IsObjectType():
		r.key = cty.UnknownVal(cty.String)
	}
	return r
}

// rounds goes over a collection while the budget lasts. For one that is unknown it gives anyRound.
func (e *Evaluator) rounds(collection cty.Value) iter.Seq[round] {
	return func(yield func(round) bool) {
		if !isIterable(collection) {
			yield(anyRound(collection.Type()))
			return
		}
		if t := collection.Type(); t.IsSetType() {
			if _, ok := e.weigh(collection); !ok {
				return
			}
		}
		for it := collection.ElementIterator(); it.Next() && e.spend(2); {
			if key, element := it.Element(); !yield(round{key, element}) {
				return
			}
		}
	}
}

func keyValue(key planfile.Key) cty.Value {
	if key.Kind == planfile.IntKey {
		return cty.NumberIntVal(key.Int)
	}
	return cty.StringVal(key.Text)
}
