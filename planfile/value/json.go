package value

import (
	"slices"
	"sync"

	"github.com/planinspect/planinspect/internal/fastjson"
)

// FromJSON reads a value from JSON, with exact numbers. The type may be nil or out of date: it only tells
// lists from sets and maps from objects.
func FromJSON(text string, t *Type, maxDepth int) (Value, error) {
	return readJSON(jsonReader{Scanner: fastjson.Scan(text, maxDepth)}, t)
}

// FromStateJSON is [FromJSON] for attributes in a state, where a dynamically typed value has its type beside it.
func FromStateJSON(text string, t *Type, maxDepth int) (Value, error) {
	return readJSON(jsonReader{Scanner: fastjson.Scan(text, maxDepth), withTypes: true}, t)
}

var scratchMembers = sync.Pool{New: func() any { return new([]Member) }}

func readJSON(r jsonReader, t *Type) (Value, error) {
	scratch := scratchMembers.Get().(*[]Member)
	r.pending = *scratch
	v := r.read(t)
	*scratch = r.pending
	scratchMembers.Put(scratch)
	if err := r.End(); err != nil {
		return Value{}, err
	}
	return v, nil
}

type jsonReader struct {
	*fastjson.Scanner
	withTypes bool
	pending   []Member // members of the open containers, so that each is allocated once at its size
}

func (r *jsonReader) read(t *Type) (v Value) {
	start := len(r.pending)
	var kind Kind
	switch r.Peek() {
	case '"':
		return NewString(r.String())
	case 't', 'f':
		return NewBool(r.Bool())
	case '[':
		kind, t = t.shape(Tuple)
		for i := range r.Array() {
			member := r.read(t.member(i, ""))
			r.pending = append(r.pending, Member{Value: member})
		}
	case '{':
		kind, t = t.shape(Object)
		for name := range r.Object() {
			member := r.read(t.member(len(r.pending)-start, name))
			r.pending = append(r.pending, Member{name, member})
		}
	default:
		if r.Null() {
			return untypedOr(Null, t)
		}
		return newPrimitive(Number, plainDigits(r.Number()))
	}
	members := slices.Clone(r.pending[start:])
	r.pending = r.pending[:start]
	// A real object has its keys sorted, so "value" before "type" is the pair of a dynamic value.
	if r.withTypes && len(members) == 2 && members[0].Name == "value" && members[1].Name == "type" {
		if own, err := ParseType(string(members[1].Value.AppendJSON(nil))); err == nil {
			v = members[0].Value.retyped(own)
			v.dynamic = true
			return v
		}
	}
	return newTyped(kind, sorted(members), t)
}

// retyped returns a freshly read value with the kinds that t gives it.
func (v Value) retyped(t *Type) Value {
	switch {
	case v.dynamic || v.kind.IsPrimitive():
		return v
	case v.kind == Null:
		return untypedOr(Null, t)
	case v.kind.IsSequence():
		v.kind, t = t.shape(Tuple)
	default:
		v.kind, t = t.shape(Object)
	}
	members := v.Members()
	for i := range members {
		members[i].Value = members[i].Value.retyped(t.member(i, members[i].Name))
	}
	return newTyped(v.kind, members, t)
}
