// Package value holds the values of a plan as immutable trees.
//
// Null and unknown are ordinary values at any depth, numbers keep their exact digits, and any part can be
// marked sensitive. No method panics: asking a string for its members gives none. The zero Value is null.
package value

import (
	"slices"
	"strconv"
	"strings"
)

// Kind is the shape of a value or a type.
type Kind uint8

// The kinds. Where no type is known, an array reads as a Tuple and a mapping as an Object.
const (
	Null Kind = iota
	Unknown
	Bool
	Number
	String
	List
	Set
	Tuple
	Map
	Object
	// Dynamic is a kind of types only: the place takes any type, which is stored beside the value.
	Dynamic
)

var kindNames = [...]string{
	"null", "unknown", "bool", "number", "string", "list", "set", "tuple", "map", "object", "dynamic",
}

func (k Kind) String() string { return kindNames[min(k, Dynamic)] }

// IsPrimitive reports whether k is Bool, Number or String.
func (k Kind) IsPrimitive() bool { return Bool <= k && k <= String }

// IsSequence reports whether k is List, Set or Tuple.
func (k Kind) IsSequence() bool { return List <= k && k <= Tuple }

// IsMapping reports whether k is Map or Object.
func (k Kind) IsMapping() bool { return k == Map || k == Object }

// Value is one value of a plan.
type Value struct {
	_ [0]func() // so that == does not compile; see Equal
	header
	text string // for an unknown, its encoded refinements
	// contents is apart to keep a Value within four words, which the compiler holds in registers.
	contents *contents
}

type header struct {
	kind      Kind
	sensitive bool
	dynamic   bool // stored with its type beside it
	float     bool // stored as a binary float, of which text is the shortest spelling
}

// contents is what a primitive lacks. Copies of a value share it, so it never changes.
type contents struct {
	members []Member
	// given is the type that the plan or a schema gave, if any.
	given *Type
}

// primitiveContents spares the many nulls of a plan an allocation each.
var primitiveContents = [...]contents{
	Bool: {given: &simpleTypes[Bool]}, Number: {given: &simpleTypes[Number]}, String: {given: &simpleTypes[String]},
}

func newContents(members []Member, given *Type) *contents {
	switch {
	case members == nil && given == nil:
		return nil
	case members == nil && given.Kind.IsPrimitive():
		return &primitiveContents[given.Kind]
	}
	return &contents{members, given}
}

func (v Value) givenType() *Type {
	if v.contents == nil {
		return nil
	}
	return v.contents.given
}

func newPrimitive(kind Kind, text string) Value { return Value{header: header{kind: kind}, text: text} }

// newTyped returns a container, a null or an unknown.
func newTyped(kind Kind, members []Member, t *Type) Value {
	return Value{header: header{kind: kind}, contents: newContents(members, t)}
}

func (v Value) withMembers(members []Member) Value {
	v.contents = newContents(members, v.givenType())
	return v
}

// Member is an attribute of an object, an entry of a map or, with no name, an item of a sequence.
type Member struct {
	Name  string
	Value Value
}

// NewString returns a string.
func NewString(text string) Value { return newPrimitive(String, text) }

// NewBool returns true or false.
func NewBool(b bool) Value { return newPrimitive(Bool, strconv.FormatBool(b)) }

// NewInt returns a whole number. For other numbers, see [ParseNumber].
func NewInt(n int64) Value { return newPrimitive(Number, strconv.FormatInt(n, 10)) }

// NewUnknown returns a value that is known only after apply. Its type may be nil.
func NewUnknown(t *Type) Value { return newTyped(Unknown, nil, t) }

// NewSequence returns a List, Set or Tuple.
func NewSequence(kind Kind, items ...Value) Value {
	members := make([]Member, len(items))
	for i, item := range items {
		members[i].Value = item
	}
	return newTyped(kind, members, nil)
}

// NewMapping returns a Map or Object.
func NewMapping(kind Kind, members ...Member) Value {
	return newTyped(kind, sorted(slices.Clone(members)), nil)
}

func byName(a, b Member) int { return strings.Compare(a.Name, b.Name) }

func sorted(members []Member) []Member {
	for i := 1; i < len(members); i++ {
		if members[i-1].Name > members[i].Name {
			slices.SortStableFunc(members, byName)
			break
		}
	}
	return members
}

// Kind returns the value's kind.
func (v Value) Kind() Kind { return v.kind }

// Reveal returns a string's content, a number's exact digits, or "true" or "false", sensitive or not.
// For any other kind it returns "".
func (v Value) Reveal() string {
	if v.kind == Unknown {
		return ""
	}
	return v.text
}

// Members returns the items of a sequence in order, or the members of a mapping sorted by name.
// The caller must not change them. They do not inherit a sensitive mark; those of [Value.Get] do.
func (v Value) Members() []Member {
	if v.contents == nil {
		return nil
	}
	return v.contents.members
}

// Len returns the number of members.
func (v Value) Len() int { return len(v.Members()) }

// Get returns the named member of a mapping, or null.
func (v Value) Get(name string) Value {
	member, _ := v.At(Path{{Name: name}})
	return member
}

// IsKnown reports whether the value holds no unknown at any depth.
func (v Value) IsKnown() bool {
	for _, member := range v.Members() {
		if !member.Value.IsKnown() {
			return false
		}
	}
	return v.kind != Unknown
}

// IsDynamic reports whether the plan stores the value's own type beside it, so that [Value.Type] is exact.
func (v Value) IsDynamic() bool { return v.dynamic }

// Rewrite returns v with each member replaced by what replace returns for it.
// A replacement of a dynamically typed member is stored with its type too.
func (v Value) Rewrite(replace func(Step, Value) Value) Value {
	members := v.Members()
	var rewritten []Member
	for i := range members {
		old := members[i].Value
		member := replace(v.step(i), old)
		member.dynamic = old.dynamic
		if member.shares(old) {
			continue
		}
		if rewritten == nil {
			rewritten = slices.Clone(members)
		}
		rewritten[i].Value = member
	}
	if rewritten == nil {
		return v
	}
	return v.withMembers(rewritten)
}

// shares reports whether two values are the very same tree.
func (v Value) shares(other Value) bool {
	return v.header == other.header && v.text == other.text && v.contents == other.contents
}

// Hidden is what stands in place of a sensitive value.
const Hidden = "(sensitive value)"

// String returns the value on one line, in the configuration language's syntax, with marked parts hidden.
func (v Value) String() string {
	switch {
	case v.sensitive:
		return Hidden
	case v.kind == Null:
		return "null"
	case v.kind == Unknown:
		return "(known after apply)"
	case v.kind == String:
		return strconv.Quote(v.text)
	case v.kind.IsPrimitive():
		return v.text
	}
	parts := make([]string, v.Len())
	for i, member := range v.Members() {
		parts[i] = member.Value.String()
		if v.kind.IsMapping() {
			parts[i] = QuoteName(member.Name) + " = " + parts[i]
		}
	}
	if v.kind.IsSequence() {
		return "[" + strings.Join(parts, ", ") + "]"
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

// GoString hides marked parts from the %#v verb too.
func (v Value) GoString() string { return v.String() }
