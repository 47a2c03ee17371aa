package eval

import (
	"cmp"
	"iter"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// binding gives a name to one round of something that repeats.
type binding struct {
	name string
	role role
	round
	// over is what repeats.
	over Term
	// self is the resource instance, in a binding of that name.
	self  planfile.Address
	outer *binding
	depth int
}

// round is one key of a collection with its element. Either may be unknown.
type round struct{ key, element cty.Value }

type role uint8

const (
	bindsElement role = iota
	bindsKey
	// bindsPair is each, or the iterator of a dynamic block.
	bindsPair
	bindsCount
	bindsSelf
)

// splatItem is the name of the element in a splat expression.
const splatItem = "*"

func (b *binding) level() int {
	if b == nil {
		return 0
	}
	return b.depth
}

func (b *binding) value() cty.Value {
	switch b.role {
	case bindsKey:
		return b.key
	case bindsPair:
		return cty.ObjectVal(map[string]cty.Value{"key": b.key, "value": b.element})
	case bindsCount:
		return cty.ObjectVal(map[string]cty.Value{"index": b.key})
	}
	return b.element
}

func (s Scope) with(b binding) Scope {
	b.outer, b.depth = s.bound, s.bound.level()+1
	return Scope{s.Module, &b}
}

func (s Scope) lookUp(name string) *binding {
	for b := s.bound; b != nil; b = b.outer {
		if b.name == name {
			s.Module.evaluator.outermost = min(s.Module.evaluator.outermost, b.depth)
			return b
		}
	}
	return nil
}

func (s Scope) inLoop(loop *hclsyntax.ForExpr, r round) Scope {
	over := Term{Scope: s, Expr: loop.CollExpr}
	if loop.KeyVar != "" {
		s = s.with(binding{name: loop.KeyVar, role: bindsKey, round: r, over: over})
	}
	return s.with(binding{name: loop.ValVar, round: r, over: over})
}

func (s Scope) inDynamic(dynamic *config.Block, r round) Scope {
	name := cmp.Or(dynamic.Attr("iterator").Traversal(), dynamic.Name())
	return s.with(binding{name: name, role: bindsPair, round: r, over: s.Term(dynamic.Attr("for_each"), nil)})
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

// Steps of a path that select no one member.
var (
	// Every stands for every member.
	Every = value.Step{Kind: value.Index, Index: -1}
	// Keys stands for which members there are, whatever their values.
	Keys = value.Step{Kind: value.Index, Index: -2}
)

// IsWild reports whether a step is Every or Keys.
func IsWild(step value.Step) bool { return step.Index < 0 }

func stepOf(key cty.Value) value.Step {
	switch {
	case !key.IsKnown() || key.IsNull():
	case key.Type() == cty.String:
		return value.Step{Kind: value.Key, Name: key.AsString()}
	case key.Type() == cty.Number:
		if n, _ := key.AsBigFloat().Int64(); n >= 0 {
			return value.Step{Kind: value.Index, Index: int(n)}
		}
	}
	return Every
}

func keyValue(key planfile.Key) cty.Value {
	if key.Kind == planfile.IntKey {
		return cty.NumberIntVal(key.Int)
	}
	return cty.StringVal(key.Text)
}
