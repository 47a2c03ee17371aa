package inspect

import (
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/planfile/value"
)

// Kind says what a [Value] is.
type Kind string

// The kinds.
const (
	// Missing is the kind of the zero Value: a side or a member that is not there.
	Missing Kind = ""
	Null    Kind = "null"
	// Unknown is known only after apply.
	Unknown Kind = "unknown"
	// Hidden is a secret, of which nothing is kept.
	Hidden Kind = "hidden"
	Bool   Kind = "bool"
	Number Kind = "number"
	String Kind = "string"
	// List is a set or a tuple too, and Map is an object too.
	List Kind = "list"
	Map  Kind = "map"
)

// Value is a masked value of a plan.
type Value struct {
	Kind Kind `json:"kind"`
	// Text is a string's content, a number's exact digits, or "true" or "false".
	// In a string or a key, [value.Hidden] stands where a secret was cut out.
	Text     string           `json:"text,omitempty"`
	Elements []Value          `json:"elements,omitempty"`
	Members  map[string]Value `json:"members,omitempty"`
}

// Get returns a member of a map. Every member of a hidden or an unknown value is that too.
func (v Value) Get(name string) Value {
	if v.Kind == Hidden || v.Kind == Unknown {
		return v
	}
	return v.Members[name]
}

// String returns the value on one line, in the configuration language's syntax.
func (v Value) String() string { return v.tree().String() }

func (v Value) tree() value.Value {
	switch v.Kind {
	case Unknown:
		return value.NewUnknown(nil)
	case Hidden:
		return value.NewString("").Mark()
	case Bool:
		return value.NewBool(v.Text == "true")
	case Number:
		number, _ := value.ParseNumber(v.Text) // other text reads as null
		return number
	case String:
		return value.NewString(v.Text)
	case List:
		return value.NewSequence(value.Tuple, each(v.Elements, Value.tree)...)
	case Map:
		var members []value.Member
		for name, member := range v.Members {
			members = append(members, value.Member{Name: name, Value: member.tree()})
		}
		return value.NewMapping(value.Object, members...)
	}
	return value.Value{}
}

var primitives = map[value.Kind]Kind{value.Bool: Bool, value.Number: Number, value.String: String}

// valueOf copies only what diff.Value gives out, which is no secret.
func valueOf(v diff.Value) Value {
	switch kind := v.Kind(); {
	case !v.Exists():
		return Value{}
	case kind == value.Null:
		return Value{Kind: Null}
	case kind == value.Unknown:
		return Value{Kind: Unknown}
	case v.IsHidden():
		return Value{Kind: Hidden}
	case kind.IsSequence():
		return listOf(v)
	case kind.IsMapping():
		return mapOf(v)
	}
	return Value{Kind: primitives[v.Kind()], Text: v.Text()}
}

func listOf(v diff.Value) Value {
	list := Value{Kind: List}
	for _, element := range v.Members() {
		list.Elements = append(list.Elements, valueOf(element))
	}
	return list
}

func mapOf(v diff.Value) Value {
	if v.Len() == 0 {
		return Value{Kind: Map}
	}
	members := make(map[string]Value, v.Len())
	for name, member := range v.Members() {
		members[name] = valueOf(member)
	}
	if len(members) < v.Len() {
		return Value{Kind: Hidden} // two keys are secrets and read alike, so a member would be lost
	}
	return Value{Kind: Map, Members: members}
}
