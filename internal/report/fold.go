package report

import (
	"cmp"
	"strings"

	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/slab"
	"github.com/planinspect/planinspect/planfile/value"
)

// folder turns nodes into parts, and folds what does not change into counts.
type folder struct {
	// all keeps what does not change.
	all bool
	// concise folds noise too.
	concise bool
	// annotator, if set, gives each change its notes.
	annotator *diff.Annotator
	notes     *diff.Notes
	// concerns has an entry for each address that a risk or a finding names, with the attributes that they are about.
	concerns map[string][]string
	// nodes and parts are set only while each change is written before the next is folded.
	nodes *slab.Slab[diff.Node]
	parts *slab.Slab[part]
}

// keeper picks unchanged members that say which object this is. It may be nil.
type keeper func(*diff.Node) bool

func (f folder) part(n *diff.Node, keep keeper) part {
	form, nodes := n.Parts()
	p := part{name: n.Step.Name, label: labelOf(n.Step), op: n.Op, shape: shapes[form], forces: n.Forces}
	if f.notes != nil {
		p.noise, p.waitsFor = f.notes.Noise[n], waitsFor(f.notes.Waits[n])
	}
	if n.Op == diff.Edited && n.Side == diff.BothSides {
		f.edit(&p, n, nodes, keep)
		p.describe(n, nodes)
		return p
	}
	p.children = f.wholeParts(n, form, nodes)
	isReshaped := n.Op == diff.Edited && n.Invisible != diff.Sensitivity
	if n.Side == diff.OldSide {
		p.now = n.New()
	} else if isReshaped {
		p.old = n.Old()
	}
	switch {
	case form != diff.Leaf:
	case n.Side == diff.OldSide:
		p.old = n.Old()
	default:
		p.now = n.New()
	}
	if n.Op == diff.Edited {
		p.note = n.Invisible.String()
	}
	p.describe(n, nodes)
	return p
}

func (f folder) edit(p *part, n *diff.Node, nodes []diff.Node, keep keeper) {
	p.spellOut = n.Invisible&(diff.LookAlike|diff.HiddenCharacters) != 0
	switch p.shape {
	case leafShape:
		p.old, p.now, p.note = n.Old(), n.New(), leafNote(n)
	case textShape:
		p.children, p.note = f.lines(nodes, p.spellOut), n.Invisible.String()
	case documentShape:
		p.children = f.documents(nodes)
	case objectShape:
		p.children = f.members(n, nodes, keep)
	default:
		p.children = f.elements(n, nodes)
	}
	if n.Reordered {
		p.note = diff.Order.String()
	}
	if n.Invisible == diff.NullOrEmpty && !n.Forces {
		p.empties = countEmpties(p)
	}
}

func leafNote(n *diff.Node) string {
	if n.Invisible == diff.TypeOnly && !n.Old().IsHidden() {
		return "only the type changes, from " + n.Old().TypeName() + " to " + n.New().TypeName()
	}
	return n.Invisible.String()
}

// countEmpties is 0 if any child that changes has to stay in view.
func countEmpties(p *part) (count int) {
	if p.shape == leafShape {
		return 1
	}
	for i := range p.children {
		if child := &p.children[i]; child.op != diff.Same && child.empties == 0 {
			return 0
		}
		count += p.children[i].empties
	}
	return count
}

// withoutEmpties drops the differences between null and empty, and counts them.
func withoutEmpties(parts []part) (kept []part, dropped int) {
	kept = parts[:0]
	for i := range parts {
		p := &parts[i]
		if p.empties > 0 && !p.forces {
			dropped += p.empties
			continue
		}
		var below int
		p.children, below = withoutEmpties(p.children)
		dropped += below
		kept = append(kept, *p)
	}
	return kept, dropped
}

// named draws nodes that stand by themselves, such as outputs.
func (f folder) named(nodes []diff.Node) (parts []part) {
	for i := range nodes {
		parts = append(parts, f.part(&nodes[i], nil))
	}
	return parts
}

func (f folder) documents(nodes []diff.Node) []part {
	parts := f.named(nodes)
	for i := range parts {
		parts[i].label = ""
	}
	return parts
}

// wholeParts draws the parts of a value that only one side has, or that is shown although it stays the same.
func (f folder) wholeParts(n *diff.Node, form diff.Form, nodes []diff.Node) []part {
	switch form {
	case diff.Mapping:
		return f.wholeMembers(n, nodes)
	case diff.Text:
		return folder{all: true}.lines(nodes, false)
	case diff.Document:
		return f.documents(nodes)
	}
	return f.named(nodes)
}

func (f folder) wholeMembers(n *diff.Node, nodes []diff.Node) []part {
	parts := f.parts.Make(len(nodes))
	var blocks []part
	for i := range nodes {
		member := &nodes[i]
		v := member.Value()
		isUnset := v.Kind() == value.Null ||
			v.Kind() == value.String && v.IsEmpty() && member.Op != diff.Added && !f.all
		switch {
		case n.HasAttributes() && isUnset:
		case member.IsBlock():
			blocks = f.appendBlocks(blocks, member)
		default:
			parts = append(parts, f.part(member, nil))
		}
	}
	return append(parts, blocks...)
}

func (f folder) members(n *diff.Node, nodes []diff.Node, keep keeper) []part {
	parts := f.parts.Make(expectedParts(nodes))
	var blocks []part
	var foldedMembers, foldedBlocks int
	isMap := n.New().Kind() == value.Map
	for i := range nodes {
		member := &nodes[i]
		mustShow := member.Op != diff.Same || member.Forces
		v := member.Value()
		switch {
		case !mustShow && v.Kind() == value.Null:
		case member.IsBlock() && (mustShow || f.all || identifies(member, keep)):
			blocks = f.appendBlocks(blocks, member)
		case member.IsBlock() && v.Kind().IsMapping():
			foldedBlocks++
		case member.IsBlock():
			foldedBlocks += v.Len()
		case mustShow || f.all || v.Kind() == value.Unknown || identifies(member, keep):
			p := f.part(member, nil)
			p.identifies = !f.all && member.Op == diff.Same
			if isMap && member.Op == diff.Removed && !member.New().Exists() {
				p.now = null
			}
			parts = append(parts, p)
		default:
			foldedMembers++
		}
	}
	noun := "attribute"
	if isMap {
		noun = "element"
	}
	parts = appendFold(parts, foldedMembers, noun)
	return appendFold(append(parts, blocks...), foldedBlocks, "block")
}

// expectedParts spares a list of parts from growing: most have the edits, an identifier or two, and a count.
func expectedParts(nodes []diff.Node) int {
	count := 2 // the folds of attributes and of blocks
	for i := range nodes {
		if nodes[i].Op != diff.Same || diff.IsIdentifier(nodes[i].Step.Name) {
			count++
		}
	}
	return count
}

func identifies(member *diff.Node, keep keeper) bool {
	return !member.New().IsEmpty() && (diff.IsIdentifier(member.Step.Name) || keep != nil && keep(member))
}

// appendBlocks draws an object, or a list of them, in block syntax.
func (f folder) appendBlocks(parts []part, n *diff.Node) []part {
	if n.Op != diff.Edited && n.Value().Kind().IsSequence() && n.Value().Len() == 0 {
		return parts
	}
	p := f.part(n, nil)
	switch {
	case n.Op == diff.Edited && n.Side != diff.BothSides && n.Invisible != diff.Sensitivity:
	case p.shape == objectShape:
		p.shape, p.now = blockShape, diff.Value{}
	case p.shape == listShape:
		return append(parts, asBlocks(p)...)
	}
	return append(parts, p)
}

func asBlocks(list part) []part {
	for i := range list.children {
		item := &list.children[i]
		if item.shape == remarkShape {
			continue
		}
		item.name, item.label = list.name, list.label
		if item.shape == objectShape {
			item.shape = blockShape
		}
		if item.op != diff.Same {
			item.forces = item.forces || list.forces
			item.note = cmp.Or(item.note, list.note)
		}
	}
	return list.children
}

func (f folder) elements(n *diff.Node, nodes []diff.Node) []part {
	var now []diff.Value
	places := make([]int, len(nodes))
	for i := range nodes {
		places[i] = len(now)
		if nodes[i].New().Exists() {
			now = append(now, nodes[i].New())
		}
	}
	// Neighbours help to place a change only in a list of primitives.
	context := 1
	isSet := n.Old().Kind() == value.Set && n.New().Kind() == value.Set
	if isSet || n.HasAttributes() || len(now) > 0 && now[0].Len() > 0 {
		context = 0
	}
	noun := "element"
	if n.IsBlock() {
		noun = n.Step.Name + " block"
	}
	return f.around(nodes, context, noun, func(i int) part {
		if nodes[i].Op != diff.Edited {
			return f.part(&nodes[i], nil)
		}
		return f.part(&nodes[i], setApartFrom(now[(places[i]+1)%len(now)]))
	})
}

// setApartFrom picks the attributes that say which element was edited: ports, keys, and a few that a sibling lacks.
func setApartFrom(sibling diff.Value) keeper {
	room := 2
	return func(member *diff.Node) bool {
		name := member.Step.Name
		switch {
		case !member.New().Kind().IsPrimitive():
			return false
		case strings.HasSuffix(name, "port") || name == "key" || name == "protocol":
			return true
		case room == 0 || sibling.Get(name).Equal(member.New()):
			return false
		}
		room--
		return true
	}
}

func (f folder) lines(nodes []diff.Node, spellOut bool) []part {
	const context = 3
	hasEdits := false
	for i := range nodes {
		hasEdits = hasEdits || nodes[i].Op != nodes[0].Op
	}
	return f.around(nodes, context, "line", func(i int) part {
		n := &nodes[i]
		p := linePart(n, n.Op == diff.Same && !f.all)
		p.spellOut, p.mayQuote = spellOut, hasEdits && n.Op != diff.Same
		return p
	})
}

// around draws the nodes that change and so many of their neighbours, and folds the rest.
func (f folder) around(nodes []diff.Node, context int, noun string, draw func(i int) part) (parts []part) {
	shown := make([]bool, len(nodes))
	for i := range nodes {
		if !f.all && nodes[i].Op == diff.Same {
			continue
		}
		for k := max(0, i-context); k <= min(len(nodes)-1, i+context); k++ {
			shown[k] = true
		}
	}
	folded := 0
	for i := range nodes {
		if !shown[i] {
			folded++
			continue
		}
		if context > 0 { // without neighbours, positions say little, so one count at the end does
			parts = appendFold(parts, folded, noun)
			folded = 0
		}
		parts = append(parts, draw(i))
	}
	return appendFold(parts, folded, noun)
}
