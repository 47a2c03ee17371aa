package diff

import (
	"slices"
	"strconv"

	"github.com/planinspect/planinspect/internal/secrets"
	"github.com/planinspect/planinspect/planfile/schema"
	"github.com/planinspect/planinspect/planfile/value"
)

// comparer builds nodes from values whose secrets are marked.
type comparer struct {
	mask *secrets.Mask
	// all keeps unchanged parts.
	all bool
	// visible is set once a difference was found that anyone can see and that is not merely recomputed.
	visible bool
}

// place is what is known about where two values stand.
type place struct {
	block   *schema.Block // of the value, or of each of its items
	isBlock bool
	// isCollection is whether block describes the members of a mapping rather than the mapping itself.
	isCollection bool
	forces       []value.Path
	// keep picks the unchanged attributes that identify an object.
	keep func(value.Member) bool
}

func (p place) below(step value.Step) (forces []value.Path) {
	for _, path := range p.forces {
		if len(path) > 0 && path[0].Matches(step) {
			forces = append(forces, path[1:])
		}
	}
	return forces
}

// Values compares two marked values outside any schema, and returns the nodes under one name.
func Values(name string, before, after value.Value, mask *secrets.Mask) []Node {
	return (&comparer{mask: mask}).member(nil, name, before, after, place{})
}

func isContainer(v value.Value) bool { return v.Len() > 0 && !v.IsSensitive() }

func alike(a, b value.Value) bool {
	return a.Kind().IsSequence() && b.Kind().IsSequence() || a.Kind().IsMapping() && b.Kind().IsMapping()
}

// member appends the nodes for two values, where null means that one is missing.
func (c *comparer) member(nodes []Node, name string, before, after value.Value, at place) []Node {
	switch blank := before.IsEmpty() && after.IsEmpty(); {
	case before.Kind() == value.Null && !blank:
		return append(nodes, c.whole(Added, name, after, at))
	case after.Kind() == value.Null && !blank:
		node := c.whole(Removed, name, before, at)
		node.New = "null"
		return append(nodes, node)
	}
	return c.pair(nodes, name, before, after, at)
}

// pair appends the nodes for two values that are both there.
func (c *comparer) pair(nodes []Node, name string, before, after value.Value, at place) []Node {
	node := Node{Name: name, Op: Edited}
	hidden := before.IsSensitive() || after.IsSensitive()
	if hidden {
		before, after = before.Mark(), after.Mark()
	}
	switch {
	case before.Identical(after):
		return append(nodes, c.whole(Same, name, after, at))
	case !hidden && before.Kind() == value.String && after.Kind() == value.String:
		node = c.strings(name, before.Reveal(), after.Reveal())
	case !hidden && alike(before, after) && !before.Equal(after) || !hidden && before.Kind() == after.Kind() && before.Len() > 0:
		node = c.containers(name, before, after, at)
	case !before.Equal(after) && isContainer(before) && isContainer(after):
		return append(nodes, c.whole(Removed, name, before, at), c.whole(Added, name, after, at))
	case !before.Equal(after) && (isContainer(before) || after.Kind() == value.Unknown && !hidden && isStructured(before)):
		wasVisible := c.visible
		node = c.whole(Removed, name, before, at)
		node.Op, node.New = Edited, leaf(after)
		c.visible = wasVisible || after.Kind() != value.Unknown
	case !before.Equal(after) && isContainer(after):
		node = c.whole(Added, name, after, at)
		node.Op, node.Old = Edited, leaf(before)
	default:
		node = c.leaves(name, before, after)
	}
	node.Forces = forces(at, node)
	if node.Forces {
		node.blank, c.visible = 0, c.visible || !after.IsKnown()
	}
	return append(nodes, node)
}

// forces reports whether a replace path ends at node, or leads below it to no part that is drawn.
func forces(at place, node Node) bool {
	return slices.ContainsFunc(at.forces, func(path value.Path) bool { return len(path) == 0 }) || len(at.forces) > 0 && !anyForces(node.Children)
}

func anyForces(nodes []Node) bool {
	return slices.ContainsFunc(nodes, func(n Node) bool { return n.Forces || anyForces(n.Children) })
}

func (c *comparer) leaves(name string, before, after value.Value) Node {
	unseen := Unseen(before, after)
	node := Node{Name: name, Op: Edited, Old: leaf(before), New: leaf(after), Note: unseen.String()}
	switch {
	case unseen == NullOrEmpty:
		node.blank = 1
	case unseen == TypeOnly && !before.IsSensitive():
		node.Note = "only the type changes, from " + before.Type().String() + " to " + after.Type().String()
	case unseen == 0 && after.Kind() != value.Unknown:
		c.visible = true
	}
	if node.Old == node.New {
		node.Old = ""
	}
	return node
}

// leaf prints a value on one line.
func leaf(v value.Value) string {
	switch {
	case v.Kind() == value.Null:
		return "null"
	case v.Kind() == value.Unknown:
		return "(known after apply)"
	case v.Kind() == value.String && !v.IsSensitive():
		return quote(v.Reveal())
	}
	return v.String()
}

func (p place) member(name string) place {
	below := place{forces: p.below(value.Step{Name: name})}
	if p.isCollection {
		below.block = p.block
	} else if attr := p.block.Attribute(name); attr != nil {
		below.block, below.isBlock, below.isCollection = attr.Nested, attr.IsBlock && attr.Nesting != schema.Map, attr.Nesting == schema.Map
	}
	return below
}

func label(mapping value.Value, name string) string {
	if mapping.Kind() == value.Map {
		return quote(name)
	}
	return value.QuoteName(name)
}

func (c *comparer) containers(name string, before, after value.Value, at place) Node {
	node := Node{Name: name, Op: Edited, Form: Object}
	if before.Kind().IsMapping() {
		node.Children = c.mappings(before, after, at)
	} else {
		node.Form = List
		node.Children, node.Note = c.sequences(before, after, at)
	}
	for _, child := range node.Children {
		if child.Op != Same && child.blank == 0 {
			node.blank = 0
			break
		}
		node.blank += child.blank
	}
	return node
}

func appendFold(nodes []Node, count int, noun string) []Node {
	if count == 0 {
		return nodes
	}
	return append(nodes, Node{Form: Fold, New: Count(count, "unchanged "+noun) + " hidden"})
}

// Count returns, for example, "1 file" or "2 files".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// withoutBlanks drops the differences between null and empty, and counts them.
func withoutBlanks(nodes []Node) (kept []Node, dropped int) {
	kept = nodes[:0]
	for _, node := range nodes {
		if dropped += node.blank; node.blank == 0 {
			var below int
			node.Children, below = withoutBlanks(node.Children)
			kept, dropped = append(kept, node), dropped+below
		}
	}
	return kept, dropped
}
