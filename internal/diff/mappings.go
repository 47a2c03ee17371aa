package diff

import "github.com/planinspect/planinspect/planfile/value"

// eachMember calls visit for each name in either mapping. A side that lacks it is nil.
func eachMember(before, after value.Value, visit func(name string, before, after *value.Value)) {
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

func (c *comparer) mappings(before, after value.Value, at place) []Node {
	var nodes, blocks []Node
	var foldedMembers, foldedBlocks int
	eachMember(before, after, func(name string, old, now *value.Value) {
		same := old != nil && now != nil && old.Identical(*now)
		var below place
		if !same || len(at.forces) > 0 || !now.Kind().IsPrimitive() && now.Kind() != value.Null { // no other needs its schema
			below = at.member(name)
		}
		switch {
		case old == nil:
			nodes = append(nodes, c.whole(Added, label(after, name), *now, below))
		case now == nil:
			node := c.whole(Removed, label(before, name), *old, below)
			if after.Kind() == value.Map {
				node.New = "null"
			}
			nodes = append(nodes, node)
		case !same && below.isBlock:
			for _, node := range c.member(nil, name, *old, *now, below) {
				blocks = append(blocks, asBlocks(node)...)
			}
		case !same:
			nodes = c.member(nodes, label(after, name), *old, *now, below)
		case now.Kind() == value.Null && len(below.forces) == 0:
		case below.isBlock && !c.all && len(below.forces) == 0:
			if foldedBlocks += now.Len(); now.Kind().IsMapping() {
				foldedBlocks += 1 - now.Len()
			}
		case below.isBlock:
			blocks = c.wholeBlocks(blocks, Same, name, *now, below)
		case c.all || len(below.forces) > 0 || now.Kind() == value.Unknown || at.keeps(value.Member{Name: name, Value: *now}):
			nodes = c.pair(nodes, label(after, name), *old, *now, below)
		default:
			foldedMembers++
		}
	})
	noun := "attribute"
	if after.Kind() == value.Map {
		noun = "element"
	}
	return appendFold(append(appendFold(nodes, foldedMembers, noun), blocks...), foldedBlocks, "block")
}

func (p place) keeps(member value.Member) bool {
	if member.Value.IsEmpty() {
		return false
	}
	switch member.Name {
	case "id", "name", "Name", "Sid":
		return true
	}
	return p.keep != nil && p.keep(member)
}
