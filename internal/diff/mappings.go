package diff

import (
	"cmp"

	"github.com/planinspect/planinspect/internal/secrets"
	"github.com/planinspect/planinspect/planfile/value"
)

// eachMember calls visit for each name in either mapping. A side that lacks it is nil.
func eachMember(before, after value.Value, visit func(name string, old, now *value.Value)) {
	for a, b := before.Members(), after.Members(); len(a)+len(b) > 0; {
		switch {
		case len(b) == 0 || len(a) > 0 && a[0].Name < b[0].Name:
			visit(a[0].Name, &a[0].Value, nil)
			a = a[1:]
		case len(a) == 0 || b[0].Name < a[0].Name:
			visit(b[0].Name, nil, &b[0].Value)
			b = b[1:]
		default:
			visit(a[0].Name, &a[0].Value, &b[0].Value)
			a, b = a[1:], b[1:]
		}
	}
}

func stepInto(mapping *value.Value, name string) value.Step {
	name = secrets.Plain(name)
	if mapping.Kind() == value.Map {
		return value.Step{Kind: value.Key, Name: name}
	}
	return value.Step{Name: name}
}

func (p place) compareMembers(before, after *value.Value) []Node {
	nodes := p.nodes.Make(max(before.Len(), after.Len()))
	eachMember(*before, *after, func(name string, old, now *value.Value) {
		switch {
		case old == nil || now == nil:
			nodes = append(nodes, p.lone(before, after, name, old, now))
		case old.Len() == 0 && old.Identical(*now) && !now.Kind().IsSequence():
			// Most members are unchanged primitives, which need no schema.
			nodes = append(nodes, p.below(stepInto(after, name), layout{}).whole(Same, old, now))
		default:
			nodes = p.below(stepInto(after, name), p.member(name)).appendNullable(nodes, old, now)
		}
	})
	return nodes
}

// lone returns the node for a member that only one mapping has.
func (p place) lone(before, after *value.Value, name string, old, now *value.Value) Node {
	op, holder := Added, after
	if now == nil {
		op, holder = Removed, before
	}
	n := p.below(stepInto(holder, name), p.member(name)).whole(op, old, now)
	if cmp.Or(old, now).Kind() == value.Null {
		n.Invisible = NullOrEmpty
	}
	return n
}

func (p place) wholeMembers(op Op, mapping *value.Value) []Node {
	members := mapping.Members()
	nodes := p.nodes.Make(len(members))
	for i := range members {
		member := &members[i]
		var l layout
		if kind := member.Value.Kind(); kind != value.Null && !kind.IsPrimitive() {
			l = p.member(member.Name)
		}
		nodes = append(nodes, p.below(stepInto(mapping, member.Name), l).only(op, &member.Value))
	}
	return nodes
}
