package diff

import (
	"slices"

	"github.com/planinspect/planinspect/internal/secrets"
	"github.com/planinspect/planinspect/planfile/value"
)

// place is what is known about where two values stand.
type place struct {
	step value.Step
	layout
	// forces are the paths from here that force a replacement.
	forces []value.Path
	*lens
}

func (p place) below(step value.Step, l layout) place {
	return place{step, l, pathsBelow(p.forces, step), p.lens}
}

func pathsBelow(paths []value.Path, step value.Step) (below []value.Path) {
	for _, path := range paths {
		if len(path) > 0 && path[0].Matches(step) {
			below = append(below, path[1:])
		}
	}
	return below
}

// Values compares two marked values outside any schema. It gives two nodes if one takes the other's place whole.
func Values(name string, before, after value.Value, mask *secrets.Mask) []Node {
	return place{step: value.Step{Name: name}, lens: &lens{mask: mask}}.appendNullable(nil, &before, &after)
}

func (p place) node(op Op, side Side, old, now *value.Value) Node {
	hidden := old != nil && old.IsSensitive() || now != nil && now.IsSensitive()
	return Node{Step: p.step, Op: op, Side: side, old: old, now: now, hidden: hidden, layout: p.layout, lens: p.lens}
}

// whole returns the node for a value that only one side has, or that is the same on both.
func (p place) whole(op Op, old, now *value.Value) Node {
	old, now = p.withoutSetsOfOne(old, now)
	n := p.node(op, NewSide, old, now)
	if op == Removed {
		n.Side = OldSide
	}
	if len(p.forces) > 0 {
		n.Forces = true
		n.setParts(n.open(p.forces))
	}
	return n
}

// only is whole for a value that is at hand once.
func (p place) only(op Op, v *value.Value) Node {
	switch op {
	case Added:
		return p.whole(op, nil, v)
	case Removed:
		return p.whole(op, v, nil)
	}
	return p.whole(op, v, v)
}

func (n *Node) setParts(form Form, parts []Node) {
	n.isOpen, n.form, n.parts = true, form, parts
}

// open takes apart the one value that a node shows.
func (n *Node) open(forces []value.Path) (Form, []Node) {
	v := n.Value().get()
	op := n.Op
	if op == Edited { // only its sensitivity changes
		op = Same
	}
	at := place{layout: n.layout, forces: forces, lens: n.lens}
	switch {
	case n.hidden || secrets.IsCut(v.Reveal()):
		return Leaf, nil
	case v.Kind() == value.String:
		return at.openString(op, v.Reveal())
	case v.Len() == 0:
		return Leaf, nil
	case v.Kind().IsSequence():
		return Sequence, at.wholeElements(op, v)
	}
	return Mapping, at.wholeMembers(op, v)
}

// appendNullable appends the nodes for two values, where null means that one is not set.
func (p place) appendNullable(nodes []Node, old, now *value.Value) []Node {
	switch {
	case old.IsEmpty() && now.IsEmpty():
	case old.Kind() == value.Null:
		return append(nodes, p.whole(Added, old, now))
	case now.Kind() == value.Null:
		return append(nodes, p.whole(Removed, old, now))
	}
	return p.appendPair(nodes, old, now)
}

// appendPair appends the nodes for two values that are both there.
func (p place) appendPair(nodes []Node, old, now *value.Value) []Node {
	if old.Identical(*now) {
		return append(nodes, p.whole(Same, old, now))
	}
	old, now = p.withoutSetsOfOne(old, now)
	n := p.node(Edited, BothSides, old, now)
	n.isOpen = true
	isEqual := old.Equal(*now)
	switch {
	case n.hidden:
		n.Invisible = unseen(*old, *now)
		if p.showsKeys {
			p.compareKeys(&n)
		}
	case secrets.IsCut(old.Reveal()) && now.Len() == 0, secrets.IsCut(now.Reveal()) && old.Len() == 0:
	case old.Kind() == value.String && now.Kind() == value.String:
		p.compareStrings(&n)
	case alike(*old, *now) && !isEqual, old.Kind() == now.Kind() && old.Len() > 0:
		p.compareContainers(&n)
	case isEqual:
		n.Invisible = unseen(*old, *now)
	case old.Len() > 0 && now.Len() > 0:
		return append(nodes, p.only(Removed, old), p.only(Added, now))
	case old.Len() > 0, now.Kind() == value.Unknown && old.Kind() == value.String:
		n.showWhole(p.only(Removed, old))
	case now.Len() > 0:
		n.showWhole(p.only(Added, now))
	default:
		n.Invisible = unseen(*old, *now)
	}
	// A path that leads below to no part of the tree counts for the deepest part that there is.
	endsHere := slices.ContainsFunc(p.forces, func(path value.Path) bool { return len(path) == 0 })
	n.Forces = endsHere || len(p.forces) > 0 && !n.HasForcing()
	return append(nodes, n)
}

// showWhole gives an edit the parts of the one side that has any.
func (n *Node) showWhole(side Node) {
	n.setParts(side.Parts())
	if n.form != Leaf {
		n.Side = side.Side
	}
}

func alike(a, b value.Value) bool {
	return a.Kind().IsSequence() && b.Kind().IsSequence() || a.Kind().IsMapping() && b.Kind().IsMapping()
}

func (p place) compareContainers(n *Node) {
	if n.old.Kind().IsMapping() {
		n.setParts(Mapping, p.compareMembers(n.old, n.now))
	} else {
		n.setParts(Sequence, p.compareElements(n.old, n.now))
		n.Reordered = !areSets(*n.old, *n.now) && isReordered(*n.old, *n.now)
	}
	if n.Reordered {
		n.Invisible = unseen(*n.old, *n.now)
		return
	}
	n.Invisible = invisibleInAll(n.parts)
	if n.Invisible != 0 && n.old.Kind() != n.now.Kind() {
		n.Invisible |= TypeOnly
	}
}

// invisibleInAll returns how parts differ, or 0 if any of it can be seen.
func invisibleInAll(parts []Node) (kinds Invisible) {
	for i := range parts {
		if parts[i].Op != Same && parts[i].Invisible == 0 {
			return 0
		}
		kinds |= parts[i].Invisible
	}
	return kinds
}
