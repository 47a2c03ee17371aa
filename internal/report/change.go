package report

import (
	"slices"

	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/parallel"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// change is a resource with its difference folded.
type change struct {
	*diff.Resource
	body []part
	// forcing, changed and unknown name the top-level attributes that really change. Each is in one of them.
	forcing, changed, unknown []string
	// identity says which object this is, where its id and name do not.
	identity string
	// undone names the parts that were changed outside, and that the change sets back.
	undone []string
	// pinned are the attributes that a risk, a finding or undone drift is about. Their noise stays in view.
	pinned []string
	// isFlagged is whether a risk or a finding names the change.
	isFlagged bool
	// folded counts the noise that is left out of body.
	folded noiseCount
	// policies are the deferred documents whose statements end body.
	policies []diff.Policy
	// shared are the edits that were taken out of body, to be shown once for all that share them.
	shared []*sharedEdit
	// givenUp names the attributes that would be in changed but for those.
	givenUp []string
	// isOnlyShared is whether the change is an update of which those say all.
	isOnlyShared bool
}

func (f folder) change(r *diff.Resource) *change {
	c := &change{Resource: r}
	concerns, isFlagged := f.concerns[r.Address]
	c.pinned, c.isFlagged = slices.Clip(concerns), isFlagged
	for _, path := range r.UndoneDrift() {
		c.undone, c.pinned = append(c.undone, path.String()), append(c.pinned, path[0].Name)
	}
	root := r.TreeIn(f.nodes)
	if f.annotator != nil {
		f.notes = new(f.annotator.Annotate(r, root))
		c.identity = identityOf(r, root)
	}
	if root.Op == diff.Edited {
		f.all = f.all || r.ImportFrom != ""
		f.foldEdit(c, root)
	} else {
		f.foldWhole(c, root)
	}
	if f.notes != nil {
		f.addPolicies(c)
	}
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

func (f folder) foldWhole(c *change, root *diff.Node) {
	c.body = f.wholeBody(root)
	if f.concise {
		c.keepWhatMatters()
		c.foldNoise()
	}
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

func (f folder) foldEdit(c *change, root *diff.Node) {
	_, attributes := root.Parts()
	c.body = f.members(root, attributes, f.keeperOf(c, root))
	if f.annotator != nil {
		c.settleNoise()
		c.nameChanges()
	}
	if f.concise {
		c.foldNoise()
	} else if !f.all && (root.HasVisibleEdit() || c.IsExplained()) {
		body, empties := withoutEmpties(c.body)
		c.body = noiseCount{empties: empties}.appendTo(body)
	}
	if c.Action == planfile.Update && len(root.Edits()) == 0 {
		c.body = append(c.body, f.besideTheValues(c.Resource)...)
	}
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

// nameChanges leaves out the attributes in which all is noise.
func (c *change) nameChanges() {
	for i := range c.body {
		switch p := &c.body[i]; {
		case p.hasForcing():
			c.forcing = append(c.forcing, p.label)
		case p.op == diff.Same || p.isAllNoise():
		case p.becomesUnknown():
			c.unknown = append(c.unknown, p.label)
		default:
			c.changed = append(c.changed, p.label)
		}
	}
	c.forcing, c.unknown = slices.Compact(c.forcing), slices.Compact(c.unknown)
	c.changed = without(slices.Compact(c.changed), c.forcing)
	// A heading has room for only the first few.
	others := without(c.changed, c.pinned)
	c.changed = append(without(c.changed, others), others...)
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
