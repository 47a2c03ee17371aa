package diff

import (
	"iter"
	"sort"
	"strconv"
	"strings"

	"github.com/planinspect/planinspect/internal/secrets"
	"github.com/planinspect/planinspect/planfile/value"
)

// Value is one side of a node. No method gives out a secret.
// The zero Value is a side that is missing, and reads as null.
type Value struct {
	marked *value.Value
	hidden bool
}

// Masked wraps a value whose secrets a mask has marked.
func Masked(marked value.Value) Value { return Value{&marked, marked.IsSensitive()} }

var null value.Value

func (v Value) get() *value.Value {
	if v.marked == nil {
		return &null
	}
	return v.marked
}

// Exists reports whether this side has the part at all.
func (v Value) Exists() bool { return v.marked != nil }

// Kind returns the value's kind.
func (v Value) Kind() value.Kind { return v.get().Kind() }

// Len returns the number of members.
func (v Value) Len() int { return v.get().Len() }

// IsHidden reports whether the whole value is secret.
func (v Value) IsHidden() bool { return v.hidden || secrets.IsCut(v.get().Reveal()) }

// HasHidden reports whether any part of the value is secret.
func (v Value) HasHidden() bool { return v.hidden || secrets.Hides(*v.get()) }

// HidesOther reports whether two strings hide different secrets, which Text does not tell apart.
func (v Value) HidesOther(other Value) bool {
	return v.HasHidden() && other.HasHidden() && !secrets.CutAlike(v.get().Reveal(), other.get().Reveal())
}

// IsEmpty is value.Value.IsEmpty.
func (v Value) IsEmpty() bool { return v.get().IsEmpty() }

// IsEmptyOrZero is value.Value.IsEmptyOrZero.
func (v Value) IsEmptyOrZero() bool { return v.get().IsEmptyOrZero() }

// Equal is value.Value.Equal.
func (v Value) Equal(other Value) bool { return v.get().Equal(*other.get()) }

// TypeName names the value's type briefly.
func (v Value) TypeName() string { return v.get().Type().String() }

// Text returns the content of a primitive, with the words for a secret in the place of each that it holds.
// It is empty if all of it is one, and for any other kind.
func (v Value) Text() string {
	if v.IsHidden() {
		return ""
	}
	return secrets.Plain(v.get().Reveal())
}

// Members gives the members of a mapping by name, or the elements of a sequence with no name. A secret has none.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		members := v.get().Members()
		for i := 0; i < len(members) && !v.hidden; i++ {
			if !yield(secrets.Plain(members[i].Name), Value{&members[i].Value, members[i].Value.IsSensitive()}) {
				return
			}
		}
	}
}

// IsKnown reports whether the value holds no unknown at any depth.
func (v Value) IsKnown() bool { return v.get().IsKnown() }

// Get returns the named member.
func (v Value) Get(name string) Value {
	if members := v.get().Members(); v.Kind().IsMapping() { // unlike At, this allocates nothing
		i, found := sort.Find(len(members), func(i int) int { return strings.Compare(name, members[i].Name) })
		if found {
			return Value{&members[i].Value, v.hidden || v.marked.IsSensitive() || members[i].Value.IsSensitive()}
		}
	}
	member, _ := v.At(value.Path{{Name: name}})
	return member
}

// At returns the part at a path, and the path as it may be shown: the keys inside a secret are secret too.
func (v Value) At(path value.Path) (Value, value.Path) {
	for i := range path {
		if v.IsHidden() && i > 0 {
			return v, path[:i]
		}
		part, exists := v.get().At(path[i : i+1])
		switch {
		case !exists && secrets.HasCutKey(*v.get()):
			return Value{v.marked, true}, path[:i]
		case !exists:
			return Value{}, path
		}
		v = Value{&part, v.hidden || part.IsSensitive()}
	}
	return v, path
}

// String returns the value on one line.
func (v Value) String() string {
	switch kind := v.Kind(); {
	case kind == value.Null:
		return "null"
	case kind == value.Unknown:
		return "(known after apply)"
	case v.IsHidden():
		return value.Hidden
	case kind == value.String:
		return quote(v.Text())
	}
	return secrets.Settled(*v.marked).String()
}

// quote is strconv.Quote, with a short cut for the plain text that most strings are.
func quote(text string) string {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			return strconv.Quote(text)
		}
	}
	return `"` + text + `"`
}
