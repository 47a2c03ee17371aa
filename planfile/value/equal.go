package value

import (
	"math"
	"math/big"
	"strconv"
)

// Tolerance is a set of differences that [Value.Matches] overlooks. The empty set tells every kind and type apart.
type Tolerance uint8

// The tolerances.
const (
	// AnyCollection takes lists, sets and tuples as alike, and maps and objects too. Empty values lose their types.
	AnyCollection Tolerance = 1 << iota
	// MissingAsNull takes a member that a mapping lacks for null.
	MissingAsNull
	// AnySpelling compares primitives by their text, so that 2 matches "2".
	AnySpelling
	// RoundedFloats matches a whole float from 2^63 on with the rounded digits that old releases print for it.
	RoundedFloats
	// EmptyAsNull takes every value for null that [Value.IsEmpty].
	EmptyAsNull
	// ZeroAsNull takes every value for null that [Value.IsEmptyOrZero].
	ZeroAsNull
	// UnknownAsAny lets an unknown in the other value match anything.
	UnknownAsAny
)

// Equal reports whether two values hold the same data. It does not tell lists, sets and tuples apart,
// nor maps from objects, and ignores sensitivity. All unknowns are equal.
func (v Value) Equal(other Value) bool { return v.matches(&other, AnyCollection) }

// Identical is stricter than [Value.Equal]: it tells kinds apart, and the types of empty values.
func (v Value) Identical(other Value) bool { return v.matches(&other, 0) }

// Matches reports whether two values are the same but for what t overlooks. It ignores sensitivity.
func (v Value) Matches(other Value, t Tolerance) bool { return v.matches(&other, t) }

// IsEmpty reports whether the value is null, an empty string or an empty collection.
func (v Value) IsEmpty() bool { return v.kind != Unknown && v.Len() == 0 && v.text == "" }

// IsEmptyOrZero also covers false and 0, which older providers store for an argument that was never set.
func (v Value) IsEmptyOrZero() bool {
	return v.IsEmpty() || v.kind == Bool && v.text == "false" || v.kind == Number && v.text == "0"
}

func (t Tolerance) has(one Tolerance) bool { return t&one != 0 }

// matches takes pointers, since it runs over every value that is shown.
func (v *Value) matches(other *Value, t Tolerance) bool {
	switch {
	case t.has(UnknownAsAny) && other.kind == Unknown:
		return true
	case t.has(EmptyAsNull) && v.IsEmpty() && other.IsEmpty():
		return true
	case t.has(ZeroAsNull) && v.IsEmptyOrZero() && other.IsEmptyOrZero():
		return true
	case v.kind.IsPrimitive() && other.kind.IsPrimitive():
		return v.matchesPrimitive(other, t)
	case v.kind != other.kind && (!t.has(AnyCollection) || !v.kind.isLike(other.kind)):
		return false
	case v.Len()+other.Len() == 0:
		return t.has(AnyCollection) || sameType(v.Type(), other.Type())
	}
	return matchMembers(v.Members(), other.Members(), v.kind.IsMapping() && t.has(MissingAsNull), t)
}

func (k Kind) isLike(other Kind) bool {
	return k.IsSequence() && other.IsSequence() || k.IsMapping() && other.IsMapping()
}

func sameType(a, b *Type) bool {
	return a == b || string(a.AppendJSON(nil)) == string(b.AppendJSON(nil))
}

func (v *Value) matchesPrimitive(other *Value, t Tolerance) bool {
	if v.text == other.text {
		return v.kind == other.kind || t.has(AnySpelling)
	}
	areNumbers := v.kind == Number && other.kind == Number
	return areNumbers && t.has(RoundedFloats) && (isRounded(v.text, other.text) || isRounded(other.text, v.text))
}

// isRounded reports whether rounded is how old releases print exact: there, 2^64 ends in 0000.
func isRounded(rounded, exact string) bool {
	f, err := strconv.ParseFloat(exact, 64)
	if err != nil || math.Abs(f) < 1<<63 || exact != strconv.FormatFloat(f, 'f', 0, 64) {
		return false
	}
	return rounded == big.NewFloat(f).Text('f', -1)
}

// matchMembers goes through both lists in order. With mayLack, a name that only one has is compared with null.
func matchMembers(a, b []Member, mayLack bool, t Tolerance) bool {
	if !mayLack && len(a) != len(b) {
		return false
	}
	var null Value
	for len(a)+len(b) > 0 {
		mine, theirs := &null, &null
		switch {
		case len(a) > 0 && len(b) > 0 && a[0].Name == b[0].Name:
			mine, theirs = &a[0].Value, &b[0].Value
			a, b = a[1:], b[1:]
		case !mayLack:
			return false
		case len(b) == 0 || len(a) > 0 && a[0].Name < b[0].Name:
			mine, a = &a[0].Value, a[1:]
		default:
			theirs, b = &b[0].Value, b[1:]
		}
		if !mine.matches(theirs, t) {
			return false
		}
	}
	return true
}
