package value

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Path leads from a value to one of its parts. The empty path is the value itself.
type Path []Step

// StepKind says how a step selects a member.
type StepKind uint8

// Attr and Key both select by name in any mapping; plans store them differently.
const (
	Attr StepKind = iota
	Key
	Index
)

// Step selects one member, by Name or by Index.
type Step struct {
	Kind  StepKind
	Name  string
	Index int
}

// Matches reports whether two steps select the same member.
func (s Step) Matches(other Step) bool {
	return (s.Kind == Index) == (other.Kind == Index) && s.Name == other.Name && s.Index == other.Index
}

// String returns the path as in `ingress[0].tags["Name"]`.
func (p Path) String() string {
	var text strings.Builder
	for i, step := range p {
		switch {
		case step.Kind == Index:
			text.WriteString("[" + strconv.Itoa(step.Index) + "]")
		case step.Kind == Key || QuoteName(step.Name) != step.Name:
			text.WriteString("[" + strconv.Quote(step.Name) + "]")
		case i > 0:
			text.WriteString("." + step.Name)
		default:
			text.WriteString(step.Name)
		}
	}
	return text.String()
}

// QuoteName returns name as it is if it is an identifier, and quoted otherwise.
func QuoteName(name string) string {
	plain := name != ""
	for i := 0; plain && i < len(name); i++ {
		c := name[i]
		plain = c|0x20-'a' < 26 || c == '_' || i > 0 && (c-'0' < 10 || c == '-')
	}
	if plain {
		return name
	}
	return strconv.Quote(name)
}

func (v Value) step(i int) Step {
	switch v.kind {
	case Object:
		return Step{Name: v.Members()[i].Name}
	case Map:
		return Step{Kind: Key, Name: v.Members()[i].Name}
	}
	return Step{Kind: Index, Index: i}
}

func (v Value) find(step Step) (int, bool) {
	members := v.Members()
	if step.Kind == Index {
		return step.Index, v.kind.IsSequence() && uint(step.Index) < uint(len(members))
	}
	if !v.kind.IsMapping() {
		return 0, false
	}
	low, high := 0, len(members) // by index, because members are too large to copy for each comparison
	for low < high {
		if middle := (low + high) / 2; members[middle].Name < step.Name {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low, low < len(members) && members[low].Name == step.Name
}

// At returns the part at path, and whether there is one. A part of a sensitive value is sensitive.
func (v Value) At(path Path) (Value, bool) {
	for _, step := range path {
		i, found := v.find(step)
		if !found {
			return Value{}, false
		}
		inherited := v.sensitive
		v = v.Members()[i].Value
		v.sensitive = v.sensitive || inherited
	}
	return v, true
}

// With returns v with the part at path replaced. The last step may name a new member of a mapping.
// A sensitive mark on the old part passes to the new one.
func (v Value) With(path Path, part Value) (Value, error) {
	if len(path) == 0 {
		part.dynamic, part.sensitive = v.dynamic, part.sensitive || v.sensitive
		return part, nil
	}
	i, found := v.find(path[0])
	members := slices.Clone(v.Members())
	if !found {
		if len(path) > 1 || !v.kind.IsMapping() || path[0].Kind == Index {
			return Value{}, fmt.Errorf("the %s has no member %s", v.kind, path[:1])
		}
		members = slices.Insert(members, i, Member{Name: path[0].Name})
	}
	var err error
	if members[i].Value, err = members[i].Value.With(path[1:], part); err != nil {
		return Value{}, err
	}
	return v.withMembers(members), nil
}

// Walk calls visit for v and then, if that returns true, for its parts. The path is valid during the call only.
func (v Value) Walk(visit func(Path, Value) bool) {
	path := Path{}
	if v.Len() > 0 {
		path = make(Path, 0, 8)
	}
	v.walk(path, visit)
}

func (v Value) walk(path Path, visit func(Path, Value) bool) {
	if visit(path, v) {
		for i, member := range v.Members() {
			member.Value.walk(append(path, v.step(i)), visit)
		}
	}
}
