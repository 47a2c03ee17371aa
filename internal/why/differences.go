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
}

func (d difference) becomesUnknown() bool { return d.New().Kind() == unknown }

// differences picks from the tree the deepest parts that change, or the attribute where they are many.
func (s subject) differences() (found []difference) {
	const mostParts = 4
	for _, attribute := range s.differ.Resource(s.ResourceChange).Tree().Edits() {
		whole := difference{attribute, value.Path{attribute.Step}, attribute.HasForcing()}
		parts := appendDeepest(nil, attribute, whole.path, false)
		if configured := slices.DeleteFunc(slices.Clone(parts), s.isNoise); len(configured) > 0 {
			parts = configured
		}
		if len(parts) > mostParts {
			parts = []difference{whole}
		}
		found = append(found, parts...)
	}
	return found
}

// isNoise reports whether a part is only recomputed, or zero against null.
func (s subject) isNoise(d difference) bool {
	isComputed := d.becomesUnknown() && len(s.settings(d.path)) == 0
	return s.block != nil && !d.Forces && (isComputed || d.Old().IsEmptyOrZero() && d.New().IsEmptyOrZero())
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
		return append(found, difference{n, path, forces || n.HasForcing()})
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

// transition writes both sides. Of a set it writes only the elements that come and go.
func (d difference) transition() string {
	if d.New().Kind() != value.Set || !slices.ContainsFunc(d.Edits(), (*diff.Node).HasVisibleEdit) {
		return transition(d.Old(), d.New(), d.Invisible)
	}
	var gone, come []string
	for _, element := range d.Edits() {
		if element.Invisible == 0 && element.Old().Exists() {
			gone = append(gone, element.Old().String())
		}
		if element.Invisible == 0 && element.New().Exists() {
			come = append(come, element.New().String())
		}
	}
	return fromFirstDifference("["+strings.Join(gone, ", ")+"]", "["+strings.Join(come, ", ")+"]")
}
