package why

import (
	"slices"
	"strings"

	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/planfile/value"
)

// difference is a part of a resource that changes.
type difference struct {
	*diff.Node
	path   value.Path
	forces bool
	edits  []edit
	// repeats is the path of the part that this one only mirrors, if any.
	repeats value.Path
}

func (d difference) becomesUnknown() bool { return d.New().Kind() == unknown }

func (d difference) staysZero() bool { return d.Old().IsEmptyOrZero() && d.New().IsEmptyOrZero() }

// differences picks from the tree the deepest parts that change, or the attribute where they are many.
func (s subject) differences() (found []difference) {
	const mostParts = 4
	tree := s.differ.Resource(s.ResourceChange).Tree()
	for _, attribute := range tree.Edits() {
		whole := difference{Node: attribute, path: value.Path{attribute.Step}, forces: attribute.HasForcing()}
		parts := appendDeepest(nil, attribute, whole.path, false)
		for i := range parts {
			parts[i].repeats = ownTags(tree, parts[i].path)
		}
		parts = slices.DeleteFunc(parts, func(d difference) bool { return d.repeats != nil && !d.forces })
		if len(parts) > 1 {
			if configured := slices.DeleteFunc(slices.Clone(parts), s.isNoise); len(configured) > 0 {
				parts = configured
			}
		}
		if len(parts) > mostParts {
			parts = []difference{whole}
		}
		found = append(found, parts...)
	}
	for i := range found {
		found[i].edits = appendEdits(nil, found[i].Node, nil)
	}
	return found
}

// isNoise reports whether a part is only recomputed, or zero against null.
func (s subject) isNoise(d difference) bool {
	isComputed := d.becomesUnknown() && len(s.settings(d)) == 0
	return s.block != nil && !d.Forces && (isComputed || d.staysZero())
}

// appendDeepest stops at a sequence that gains or loses an element, since an index there names nothing for sure.
func appendDeepest(found []difference, n *diff.Node, path value.Path, forces bool) []difference {
	edits := n.Edits()
	if swap := n.Swap(); swap != nil {
		edits = []*diff.Node{swap}
		forces = forces || n.HasForcing()
	}
	isLone := func(edit *diff.Node) bool { return edit.Step.Kind == value.Index && edit.Op != diff.Edited }
	if len(edits) == 0 || slices.ContainsFunc(edits, isLone) {
		return append(found, difference{Node: n, path: path, forces: forces || n.HasForcing()})
	}
	for _, edit := range edits {
		step := edit.Step
		if step.Kind == value.Key {
			step.Kind = value.Attr // tags.Team is how people write it
		}
		found = appendDeepest(found, edit, append(slices.Clip(path), step), forces || n.Forces)
	}
	return found
}

// transition writes both sides. Of a document, a text or a set it writes only what differs.
func (d difference) transition() string {
	const mostEdits = 3
	if d.Invisible != 0 {
		return transition(d.Old(), d.New(), d.Invisible)
	}
	var texts []string
	for _, e := range d.edits[:min(mostEdits, len(d.edits))] {
		texts = append(texts, e.String())
	}
	if more := len(d.edits) - mostEdits; more > 0 {
		texts = append(texts, "and "+diff.Count(more, "more edit"))
	}
	return strings.Join(texts, "; ")
}
