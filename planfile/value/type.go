package value

import (
	"slices"
	"strings"

	"github.com/planinspect/planinspect/internal/fastjson"
)

// Type is the type of a value. A nil *Type is one that is not known.
type Type struct {
	Kind Kind
	// Element is the type of each member of a List, Set or Map.
	Element *Type
	// Fields are the attributes of an Object, sorted by name, or the items of a Tuple.
	Fields []Field
}

// Field is one attribute of an object type or, with no name, one item of a tuple type.
type Field struct {
	Name string
	Type *Type
}

var simpleTypes = [...]Type{
	Bool: {Kind: Bool}, Number: {Kind: Number}, String: {Kind: String}, Dynamic: {Kind: Dynamic},
}

// ParseType reads a type in the JSON form that plans, states and schemas use, such as ["list","string"].
func ParseType(text string) (*Type, error) {
	s := fastjson.Scan(text, maxTypeDepth)
	t := scanType(s)
	return t, s.End()
}

// maxTypeDepth only protects the stack; the depth of values is limited where they are checked.
const maxTypeDepth = 100_000

func scanType(s *fastjson.Scanner) *Type {
	kindNamed := func() Kind { return Kind(max(0, slices.Index(kindNames[:], s.String()))) }
	if s.Peek() == '"' {
		if kind := kindNamed(); kind.IsPrimitive() || kind == Dynamic {
			return &simpleTypes[kind]
		}
		s.Fail("a type")
	}
	t, complete := &Type{}, false
	for i := range s.Array() {
		switch {
		case i == 0:
			t.Kind = kindNamed()
		case i > 1:
			s.Skip() // names of optional attributes
		case t.Kind == Object:
			for name := range s.Object() {
				t.Fields = append(t.Fields, Field{name, scanType(s)})
			}
			slices.SortFunc(t.Fields, func(a, b Field) int { return strings.Compare(a.Name, b.Name) })
		case t.Kind == Tuple:
			for range s.Array() {
				t.Fields = append(t.Fields, Field{Type: scanType(s)})
			}
		default:
			t.Element = scanType(s)
		}
		complete = i > 0 && (t.Kind.IsSequence() || t.Kind.IsMapping())
	}
	if !complete {
		s.Fail("a type")
	}
	return t
}

// AppendJSON appends the type in the form that [ParseType] reads. A nil type is "dynamic".
func (t *Type) AppendJSON(dst []byte) []byte {
	if t == nil {
		t = &simpleTypes[Dynamic]
	}
	if !t.Kind.IsSequence() && !t.Kind.IsMapping() {
		return fastjson.AppendString(dst, t.Kind.String())
	}
	w := fastjson.Writer{Buf: dst}
	w.Array(func() {
		w.Item().String(t.Kind.String())
		w.Item()
		switch t.Kind {
		case Object:
			w.Object(func() {
				for _, field := range t.Fields {
					w.Buf = field.Type.AppendJSON(w.Key(field.Name).Buf)
				}
			})
		case Tuple:
			w.Array(func() {
				for _, field := range t.Fields {
					w.Buf = field.Type.AppendJSON(w.Item().Buf)
				}
			})
		default:
			w.Buf = t.Element.AppendJSON(w.Buf)
		}
	})
	return w.Buf
}

// String names the type briefly, as in "list(string)" or "object".
func (t *Type) String() string {
	switch {
	case t == nil || t.Kind == Dynamic:
		return "any"
	case t.Element != nil:
		return t.Kind.String() + "(" + t.Element.String() + ")"
	}
	return t.Kind.String()
}

func (t *Type) is(kind Kind) bool { return t != nil && t.Kind == kind }

// shape returns the kind of a stored array or mapping of type t. A type of another shape, as from
// another release of the provider, is dropped: the stored value is the truth.
func (t *Type) shape(untyped Kind) (Kind, *Type) {
	if t != nil && (untyped == Tuple && t.Kind.IsSequence() || untyped == Object && t.Kind.IsMapping()) {
		return t.Kind, t
	}
	return untyped, nil
}

// fieldAt returns the i-th field if it has that name, as it does wherever the type is up to date.
func (t *Type) fieldAt(i int, name string) *Field {
	if t == nil || i >= len(t.Fields) || t.Fields[i].Name != name {
		return nil
	}
	return &t.Fields[i]
}

// member returns the type of the i-th member, which has that name.
func (t *Type) member(i int, name string) *Type {
	switch {
	case t == nil:
		return nil
	case t.Element != nil:
		return t.Element
	case t.fieldAt(i, name) != nil:
		return t.Fields[i].Type
	}
	if i, found := slices.BinarySearchFunc(t.Fields, name,
		func(f Field, name string) int { return strings.Compare(f.Name, name) }); found && t.Kind == Object {
		return t.Fields[i].Type
	}
	return nil
}

// Type returns the value's type. For a null or an unknown it is nil unless the plan or a schema gave one.
func (v Value) Type() *Type {
	typeOf := func(member Value) *Type {
		if member.dynamic {
			return &simpleTypes[Dynamic]
		}
		return member.Type()
	}
	switch {
	case v.kind.IsPrimitive():
		return &simpleTypes[v.kind]
	case v.kind == Object || v.kind == Tuple:
		t := &Type{Kind: v.kind, Fields: make([]Field, v.Len())}
		for i, member := range v.Members() {
			t.Fields[i] = Field{member.Name, typeOf(member.Value)}
		}
		return t
	case v.givenType() != nil || v.kind == Null || v.kind == Unknown:
		return v.givenType()
	}
	t := &Type{Kind: v.kind, Element: &simpleTypes[Dynamic]}
	members := v.Members()
	if i := slices.IndexFunc(members, func(m Member) bool { return typeOf(m.Value) != nil }); i >= 0 {
		t.Element = typeOf(members[i].Value)
	}
	return t
}

// untypedOr returns a null or an unknown that stands in a place of type t.
func untypedOr(kind Kind, t *Type) Value {
	if t.is(Dynamic) {
		return Value{header: header{kind: kind, dynamic: true}}
	}
	return newTyped(kind, nil, t)
}
