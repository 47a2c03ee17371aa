package diff

import (
	"strings"

	"github.com/planinspect/planinspect/planfile/value"
)

// whole returns a value that has only one side, or the same on both.
func (c *comparer) whole(op Op, name string, v value.Value, at place) Node {
	node := Node{Name: name, Op: op}
	c.visible = c.visible || op != Same && v.Kind() != value.Unknown
	switch {
	case isContainer(v) && v.Kind().IsSequence():
		node.Form, node.Children = List, make([]Node, v.Len())
		for i, item := range v.Members() {
			node.Children[i] = c.whole(op, "", item.Value, place{block: at.block})
		}
	case isContainer(v):
		node.Form, node.Children = Object, c.wholeMembers(op, v, at)
	case isStructured(v):
		node = c.wholeString(op, name, v.Reveal())
	case op == Removed:
		node.Old = leaf(v)
	default:
		node.New = leaf(v)
	}
	node.Forces = len(at.forces) > 0
	return node
}

func (c *comparer) wholeMembers(op Op, v value.Value, at place) []Node {
	nodes, blocks := make([]Node, 0, v.Len()), []Node(nil)
	for _, member := range v.Members() {
		below := at.member(member.Name)
		switch isAttribute := at.block != nil && !at.isCollection; {
		case isAttribute && (member.Value.Kind() == value.Null || op != Added && !c.all && isEmptyString(member.Value)):
		case below.isBlock:
			blocks = c.wholeBlocks(blocks, op, member.Name, member.Value, below)
		default:
			nodes = append(nodes, c.whole(op, label(v, member.Name), member.Value, below))
		}
	}
	return append(nodes, blocks...)
}

func isEmptyString(v value.Value) bool { return v.Kind() == value.String && v.Reveal() == "" }

func (c *comparer) wholeBlocks(nodes []Node, op Op, name string, v value.Value, at place) []Node {
	if v.Kind().IsSequence() && v.Len() == 0 {
		return nodes
	}
	return append(nodes, asBlocks(c.whole(op, name, v, at))...)
}

// asBlocks redraws an object, or a list of them, in block syntax.
func asBlocks(node Node) []Node {
	switch {
	case node.Old != "" && node.Form != Leaf || node.New != "" && node.New != "null" && node.Form != Leaf:
		return []Node{node}
	case node.Form == Object:
		node.Form, node.New = Block, ""
	case node.Form == List:
		for i := range node.Children {
			item := &node.Children[i]
			if item.Form == Fold {
				item.New = strings.Replace(item.New, "element", node.Name+" block", 1)
				continue
			}
			if item.Name = node.Name; item.Form == Object {
				item.Form = Block
			}
			if item.Op != Same {
				item.Forces = item.Forces || node.Forces
				if item.Note == "" {
					item.Note = node.Note
				}
			}
		}
		return node.Children
	}
	return []Node{node}
}
