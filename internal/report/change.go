package report

import (
	"slices"

	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/parallel"
	"github.com/planinspect/planinspect/internal/verbs"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// change is a resource with its difference folded.
type change struct {
	*diff.Resource
	body []part
	// changed and forcing name top-level attributes.
	changed, forcing []string
}

func (f folder) change(r *diff.Resource) *change {
	c := &change{Resource: r}
	root := r.Tree()
	if root.Op != diff.Edited {
		c.body = f.wholeBody(root)
		return c
	}
	f.all = f.all || r.ImportFrom != ""
	c.body = f.editedBody(r, root)
	c.nameChanges()
	return c
}

func (f folder) changes(resources []*diff.Resource) ([]*change, error) {
	changes := make([]*change, len(resources))
	err := parallel.Each(len(resources), func(i int) error {
		changes[i] = f.change(resources[i])
		return nil
	})
	return changes, err
}

func (f folder) wholeBody(root *diff.Node) []part {
	_, attributes := root.Parts()
	body := f.wholeMembers(root, attributes)
	for i := range body {
		if root.Op == diff.Removed && body[i].shape != blockShape {
			body[i].now = null
		}
	}
	if root.New().Kind() == value.Unknown {
		body = append(body, remark("its attributes are not known yet"))
	}
	return body
}

func (f folder) editedBody(r *diff.Resource, root *diff.Node) []part {
	_, attributes := root.Parts()
	body := f.members(root, attributes, func(n *diff.Node) bool { return n.Step.Name == "tags" })
	if !f.all && (root.HasVisibleEdit() || r.IsExplained()) {
		var empties int
		body, empties = withoutEmpties(body)
		if empties > 0 {
			body = append(body, remark(diff.Count(empties, "difference")+" of null against empty hidden"))
		}
	}
	if r.Action == planfile.Update && len(root.Edits()) == 0 {
		body = append(body, f.besideTheValues(r)...)
	}
	return body
}

// besideTheValues explains an update whose two sides are the same.
func (f folder) besideTheValues(r *diff.Resource) []part {
	parts := f.named(r.Identity())
	for i := range parts {
		parts[i].label = "(identity)"
	}
	switch {
	case len(parts) > 0:
		return parts
	case r.IsFromJSON():
		return []part{remark("no value differs in JSON: a type probably changes, which only the saved plan records")}
	}
	return []part{remark(
		"no value differs: only sensitivity, a write-only attribute or the provider's private data can have changed")}
}

// nameChanges leaves out attributes that only become unknown, unless an update has no others.
func (c *change) nameChanges() {
	var unknown []string
	for i := range c.body {
		switch p := &c.body[i]; {
		case p.hasForcing():
			c.changed = append(c.changed, p.label)
			c.forcing = append(c.forcing, p.label)
		case p.op == diff.Same:
		case p.becomesUnknown():
			unknown = append(unknown, p.label)
		default:
			c.changed = append(c.changed, p.label)
		}
	}
	if len(c.changed) == 0 && c.Verb == verbs.Update {
		c.changed = unknown
	}
	c.changed, c.forcing = slices.Compact(c.changed), slices.Compact(c.forcing)
}

func (f folder) outputs(outputs []diff.Output) (parts []part) {
	for _, output := range outputs {
		drawn := f.named(output.Nodes)
		if output.Nodes[0].Invisible == diff.Sensitivity && output.Action != planfile.Update {
			drawn[0].note = "the action is " + string(output.Action)
		}
		parts = append(parts, drawn...)
	}
	return parts
}
