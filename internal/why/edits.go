package why

import (
	"slices"
	"strings"

	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/planfile/value"
)

// edit is one difference inside a part: a value for another, or the elements or lines that go and come.
type edit struct {
	// path leads there from the part, through any documents that strings hold.
	path       value.Path
	gone, come []diff.Value
	// inList is whether gone and come are elements or lines.
	inList bool
}

// appendEdits goes as deep as both sides were compared. Of the forms of a node, it knows only those that have steps.
func appendEdits(found []edit, n *diff.Node, path value.Path) []edit {
	if n.Op != diff.Edited || n.Side != diff.BothSides {
		return append(found, wholeEdit(n, path))
	}
	if swap := n.Swap(); swap != nil && swap.New().Kind().IsMapping() {
		return appendEdits(found, swap, append(slices.Clip(path), swap.Step))
	}
	form, parts := n.Parts()
	before := len(found)
	lone := edit{path: path, inList: form == diff.Sequence || form == diff.Text}
	for i := range parts {
		part := &parts[i]
		switch {
		case part.Op == diff.Same || part.Invisible != 0:
		case form == diff.Mapping:
			found = appendMember(found, part, append(slices.Clip(path), value.Step{Name: part.Step.Name}))
		case part.Op == diff.Removed:
			lone.gone = append(lone.gone, part.Old())
		case part.Op == diff.Added:
			lone.come = append(lone.come, part.New())
		case form == diff.Sequence:
			found = appendEdits(found, part, append(slices.Clip(path), part.Step))
		default:
			found = appendEdits(found, part, path)
		}
	}
	if len(lone.gone)+len(lone.come) > 0 {
		found = append(found, lone)
	}
	if len(found) == before {
		return append(found, wholeEdit(n, path))
	}
	return found
}

// appendMember joins the two nodes of a member that changes its shape.
func appendMember(found []edit, n *diff.Node, path value.Path) []edit {
	if last := len(found) - 1; last >= 0 && n.Op == diff.Added && slices.Equal(found[last].path, path) {
		found[last].come = []diff.Value{n.New()}
		return found
	}
	return appendEdits(found, n, path)
}

func wholeEdit(n *diff.Node, path value.Path) edit {
	return edit{path: path, gone: []diff.Value{n.Old()}, come: []diff.Value{n.New()}}
}

// String returns, for example, `Statement[0].Action gains "s3:*"`.
func (e edit) String() string {
	name, assigned := "", ""
	if len(e.path) > 0 {
		name = diff.PathName(e.path) + " "
		assigned = name + "= "
	}
	switch {
	case len(e.gone) == 0:
		return name + "gains " + diff.Shortened(joined(e.come), 2*valueWidth)
	case len(e.come) == 0:
		return name + "loses " + diff.Shortened(joined(e.gone), 2*valueWidth)
	case e.inList:
		return assigned + fromFirstDifference(joined(e.gone), joined(e.come))
	}
	return assigned + transition(e.gone[0], e.come[0], 0)
}

func joined(values []diff.Value) string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = v.String()
	}
	return strings.Join(texts, ", ")
}
