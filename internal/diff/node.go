// Package diff works out what differs between two values, and builds the one tree that every format draws.
// The tree holds text only, and no secret.
package diff

// Op is what happened to a part.
type Op uint8

// The operations.
const (
	Same Op = iota
	Added
	Removed
	Edited
)

// Form is how a node is drawn.
type Form uint8

// The forms. All but Leaf, Line and Fold have children.
const (
	Leaf Form = iota
	Object
	List
	Block
	// JSON is a string that holds JSON. Its one child is the document.
	JSON
	// Text is a string of several lines. Its children are Line and Fold nodes.
	Text
	Line
	// Fold stands for parts that are left out.
	Fold
)

// Node is one part of a difference.
type Node struct {
	// Name is ready to print. It is empty for an item of a list.
	Name string
	Op   Op
	Form Form
	// Old and New are a leaf's sides, ready to print; an unchanged one has only New. On a node with children,
	// Old is the leaf that it replaces and New the leaf that replaces it. A Line or a Fold has its text in New.
	Old, New string
	Children []Node
	// Forces is whether this part forces a replacement.
	Forces bool
	// Note names a difference that the eye would miss.
	Note string
	// blank counts the null-against-empty differences here, if there are no others.
	blank int
}
