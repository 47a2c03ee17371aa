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
	switch r.Peek() {
	case '"':
		return NewString(r.String())
	case 't', 'f':
		return NewBool(r.Bool())
	case '[':
		v.kind, v.typ = t.shape(Tuple)
		for i := range r.Array() {
			member := r.read(v.typ.member(i, ""))
			r.pending = append(r.pending, Member{Value: member})
		}
	case '{':
		v.kind, v.typ = t.shape(Object)
		for name := range r.Object() {
			member := r.read(v.typ.member(len(r.pending)-start, name))
			r.pending = append(r.pending, Member{name, member})
		}
	default:
		if r.Null() {
			return untypedOr(Null, t)
		}
		return Value{kind: Number, text: plainDigits(r.Number())}
	}
	v.members, r.pending = slices.Clone(r.pending[start:]), r.pending[:start]
	// A real object has its keys sorted, so "value" before "type" is the pair of a dynamic value.
	if r.withTypes && len(v.members) == 2 && v.members[0].Name == "value" && v.members[1].Name == "type" {
		if own, err := ParseType(string(v.members[1].Value.AppendJSON(nil))); err == nil {
			v = v.members[0].Value.retyped(own)
			v.dynamic = true
			return v
		}
	}
	sorted(v.members)
	return v
}

// retyped returns a freshly read value with the kinds that t gives it.
func (v Value) retyped(t *Type) Value {
	switch {
	case v.dynamic:
	case v.kind == Null:
		return untypedOr(Null, t)
	case v.kind.IsSequence():
		v.kind, v.typ = t.shape(Tuple)
	case v.kind.IsMapping():
		v.kind, v.typ = t.shape(Object)
	}
	for i := 0; i < len(v.members) && !v.dynamic; i++ {
		v.members[i].Value = v.members[i].Value.retyped(v.typ.member(i, v.members[i].Name))
	}
	return v
}
