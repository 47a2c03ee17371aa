// Package diff works out what differs between two values, as the one tree that views, rules and explanations read.
//
// The tree is typed and unfolded, and gives out no secret. For an update from
//
//	{id = "i-1", tags = {Team = "a"}, token = "old"}   to   {id = "i-1", tags = {Team = "b"}, token = "new"}
//
// [Resource.Tree] is an Edited node with these parts:
//
//	id         Same     "i-1"
//	tags       Edited   with the part Team: Edited, "a" to "b"
//	token      Edited   hidden on both sides, and never taken apart
//
// What to fold, and all wording, is up to whoever draws it.
package diff

import (
	"slices"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/document"
	"github.com/planinspect/planinspect/internal/secrets"
	"github.com/planinspect/planinspect/planfile/schema"
	"github.com/planinspect/planinspect/planfile/value"
)

// Op is what happened to a part.
type Op uint8

// The operations.
const (
	Same Op = iota
	Added
	Removed
	Edited
)

// Form says what the parts of a node are.
type Form uint8

// The forms.
const (
	// Leaf has no parts.
	Leaf Form = iota
	Mapping
	Sequence
	// Document is a string that holds JSON, YAML or base64. Its one part is what it holds, and knows the Encodings.
	Document
	// Text is a string of several lines, which are its parts, or one long line with excerpts for parts.
	Text
)

// Side says which of a node's values its parts come from.
type Side uint8

// The sides. Only an edit between two values of one shape has parts from both.
const (
	BothSides Side = iota
	OldSide
	NewSide
)

// Node is one part of a difference.
type Node struct {
	// Step leads here from the parent. For an element of a set it is config.Every.
	Step value.Step
	Op   Op
	Side Side
	// Forces is whether this part forces a replacement.
	Forces bool
	// Recomputed is whether the provider, not the configuration, supplies the new value. It needs Differ.Evaluator.
	Recomputed bool
	// Reordered is whether a list keeps its elements, in another order.
	Reordered bool
	// Invisible is set if a reader could see nothing of the whole difference here.
	Invisible Invisible
	// Restyled is what changes throughout a Text beside its edits. Its lines do not show that.
	Restyled Invisible
	// IsExcerpt is whether the parts of a Text are only the places where one long line differs.
	IsExcerpt bool

	old, now  *value.Value // nil for a side that lacks the part
	hidden    bool
	encodings [2]document.Encoding
	layout
	*lens

	// A value that was not compared is taken apart only on demand.
	isOpen bool
	form   Form
	parts  []Node
}

// layout is what a schema says of a part.
type layout struct {
	block *schema.Block // of the value, or of each of its elements
	// isKeyed is whether block describes the members of a mapping rather than the mapping itself.
	isKeyed bool
	isBlock bool
	// isGiven is whether only the configuration can set the part.
	isGiven bool
}

func (l layout) member(name string) layout {
	if l.isKeyed {
		return layout{block: l.block}
	}
	attr := l.block.Attribute(name)
	if attr == nil {
		return layout{}
	}
	isKeyed := attr.Nesting == schema.Map
	return layout{attr.Nested, isKeyed, attr.IsBlock && !isKeyed, !attr.Computed && !attr.IsBlock}
}

// Old returns the value before the change.
func (n *Node) Old() Value { return Value{n.old, n.hidden} }

// New returns the value after the change.
func (n *Node) New() Value { return Value{n.now, n.hidden} }

// Value returns the old value of a part that is removed, and otherwise the new one.
func (n *Node) Value() Value {
	if n.Side == OldSide {
		return n.Old()
	}
	return n.New()
}

// Encodings says, of the part of a Document, how the old and the new string hold it.
func (n *Node) Encodings() (was, is document.Encoding) { return n.encodings[0], n.encodings[1] }

// WhyHidden says that planinspect hides something here that the producer would show, and why. It is empty otherwise.
func (n *Node) WhyHidden() string {
	if n.hidden {
		return ""
	}
	return secrets.Note(n.Old().get().Reveal(), n.New().get().Reveal())
}

// IsBlock reports whether the part, or each of its elements, is written in block syntax.
func (n *Node) IsBlock() bool { return n.isBlock }

// HasAttributes reports whether a schema names the members of the part, or of its elements, rather than the user.
func (n *Node) HasAttributes() bool { return n.block != nil && !n.isKeyed }

// Parts returns the node's members, elements, lines or document, unchanged ones too.
func (n *Node) Parts() (Form, []Node) {
	if n.isOpen {
		return n.form, n.parts
	}
	return n.open(nil)
}

// Edits returns the parts that differ, if they are members or elements that both sides were compared by.
func (n *Node) Edits() (edits []*Node) {
	if n.Side != BothSides || n.form != Mapping && n.form != Sequence {
		return nil
	}
	for i := range n.parts {
		if n.parts[i].Op != Same {
			edits = append(edits, &n.parts[i])
		}
	}
	return edits
}

// Swap compares the one element that leaves a set with the one that joins it, however unlike they are.
// It returns nil for any other node.
func (n *Node) Swap() *Node {
	edits := slices.DeleteFunc(n.Edits(), func(edit *Node) bool { return edit.Invisible != 0 })
	if len(edits) != 2 || edits[0].Step != config.Every || edits[0].Op != Removed || edits[1].Op != Added {
		return nil
	}
	at := place{step: config.Every, layout: edits[1].layout, lens: n.lens}
	if nodes := at.appendPair(nil, edits[0].old, edits[1].now); len(nodes) == 1 {
		return &nodes[0]
	}
	return nil
}

// WalkEdits calls visit for each of the node's Edits and then, if that returns true, for theirs.
func (n *Node) WalkEdits(visit func(value.Path, *Node) bool) { n.walkEdits(nil, visit) }

func (n *Node) walkEdits(at value.Path, visit func(value.Path, *Node) bool) {
	for _, edit := range n.Edits() {
		path := append(slices.Clip(at), edit.Step)
		if visit(path, edit) {
			edit.walkEdits(path, visit)
		}
	}
}

// HasForcing reports whether the part, or any below it, forces a replacement.
func (n *Node) HasForcing() bool { return n.Forces || anyPart(n.parts, (*Node).HasForcing) }

// HasVisibleEdit reports whether anything changes that a reader can see, and that is more than becoming unknown.
func (n *Node) HasVisibleEdit() bool {
	switch {
	case n.Op == Same || n.Reordered || n.Invisible != 0:
		return false
	case n.Op == Edited && n.Forces && !n.now.IsKnown():
		return true
	case n.Side == BothSides && n.form != Leaf && n.form != Text:
		return anyPart(n.parts, (*Node).HasVisibleEdit)
	}
	return n.New().Kind() != value.Unknown
}

func anyPart(parts []Node, holds func(*Node) bool) bool {
	for i := range parts {
		if holds(&parts[i]) {
			return true
		}
	}
	return false
}

// PathName names a path of the tree, in which the elements of a set have no index.
func PathName(path value.Path) string {
	i := slices.Index(path, config.Every)
	switch {
	case i < 0:
		return path.String()
	case i == len(path)-1:
		return "an element of " + path[:i].String()
	}
	return PathName(path[i+1:]) + " in an element of " + path[:i].String()
}
