package report

import (
	"slices"
	"strings"

	"github.com/planinspect/planinspect/internal/diff"
)

// edit is one change, with every instance that undergoes it.
type edit struct {
	members []*change
	// usual is set if this edit is an exception: most instances of its resource undergo that one.
	usual *edit
}

func (e *edit) first() *change { return e.members[0] }

// groupEdits gathers the instances whose edit is the same. Exceptions come first, and otherwise the order is kept.
func groupEdits(resources []*change) (edits []*edit) {
	instances := map[string]int{}
	for _, r := range resources {
		instances[blockName(r)]++
	}
	bySignature := map[string]*edit{}
	for _, r := range resources {
		key := blockName(r)
		if instances[key] > 1 {
			key += signature(r)
		}
		if bySignature[key] == nil {
			bySignature[key] = &edit{}
			edits = append(edits, bySignature[key])
		}
		bySignature[key].members = append(bySignature[key].members, r)
	}
	const leastUsual = 3
	usual := map[string]*edit{}
	for _, e := range edits {
		if name := blockName(e.first()); len(e.members) >= leastUsual && 3*len(e.members) > 2*instances[name] {
			usual[name] = e
		}
	}
	var exceptions, others []*edit
	for _, e := range edits {
		if most := usual[blockName(e.first())]; most != nil && most != e {
			e.usual = most
			exceptions = append(exceptions, e)
		} else {
			others = append(others, e)
		}
	}
	return append(exceptions, others...)
}

// blockName names a resource within its module.
func blockName(r *change) string {
	if r.Keyword == "resource" {
		return r.Type + "." + r.Name
	}
	return r.Keyword + "." + r.Type + "." + r.Name
}

// pattern covers the addresses of all members.
func (e *edit) pattern() string {
	module := e.first().Module
	if slices.ContainsFunc(e.members, func(r *change) bool { return r.Module != module }) {
		module = "module.*"
	}
	return strings.TrimPrefix(module+"."+blockName(e.first()), ".")
}

// oddity says how an exception differs from the usual edit. It is empty for any other edit.
func (e *edit) oddity() string {
	if e.usual == nil {
		return ""
	}
	own, usual := attributeSignatures(e.first()), attributeSignatures(e.usual.first())
	var names []string
	for _, p := range slices.Concat(e.first().body, e.usual.first().body) {
		if own[p.label] != usual[p.label] && !slices.Contains(names, p.label) {
			names = append(names, p.label)
		}
	}
	text := "unlike " + diff.Count(len(e.usual.members), "other")
	if len(names) > 0 {
		text += " in " + someOf(names)
	}
	return text
}

// someOf joins the first few names, and counts the rest.
func someOf(names []string) string {
	const most = 5
	if len(names) <= most+1 {
		return strings.Join(names, ", ")
	}
	return strings.Join(names[:most], ", ") + " and " + diff.Count(len(names)-most, "other")
}

// body returns the first member's difference, and whether it marks a part that another member does not share.
func (e *edit) body() (body []part, varies bool) {
	if len(e.members) == 1 {
		return e.first().body, false
	}
	body = cloneParts(e.first().body)
	for _, other := range e.members[1:] {
		varies = markVarying(body, other.body) || varies
	}
	return body, varies
}

func cloneParts(parts []part) []part {
	parts = slices.Clone(parts)
	for i := range parts {
		parts[i].children = cloneParts(parts[i].children)
	}
	return parts
}

// markVarying pairs each part with the next of the others that has its name, and marks those that differ.
func markVarying(parts, others []part) (anyVaries bool) {
	for i := range parts {
		p := &parts[i]
		if p.shape == remarkShape {
			continue
		}
		at := slices.IndexFunc(others, func(other part) bool {
			return other.name == p.name && other.shape != remarkShape
		})
		if at < 0 {
			p.varies, anyVaries = true, true
			continue
		}
		other := &others[at]
		others = others[at+1:]
		p.varies = p.varies || !looksAlike(p.old, other.old) || !looksAlike(p.now, other.now) ||
			p.waitsFor != other.waitsFor || countUnfolded(p.children) != countUnfolded(other.children)
		anyVaries = markVarying(p.children, other.children) || p.varies || anyVaries
	}
	return anyVaries
}

// looksAlike does not tell secrets apart: that two of them are equal is not for a report to say.
func looksAlike(a, b diff.Value) bool { return a.Exists() == b.Exists() && a.String() == b.String() }

func countUnfolded(parts []part) (count int) {
	for i := range parts {
		if parts[i].shape != remarkShape {
			count++
		}
	}
	return count
}

// particulars returns what a group's one difference cannot tell of a member:
// where it comes from, and the name that it gets or loses.
func particulars(c *change) string {
	var facts, names []string
	if c.MovedFrom != "" {
		facts = append(facts, "moved from "+c.MovedFrom)
	}
	if c.ImportFrom != "" {
		facts = append(facts, "imported from "+c.ImportFrom)
	}
	var id diff.Value
	eachOwnName(c, func(label string, p *part) {
		name := p.now
		if p.op == diff.Removed {
			name = p.old
		}
		switch {
		case p.op == diff.Same || !isText(name) || p.name == "arn" || slices.Contains(names, name.Text()):
		case p.name == "id" && p.op == diff.Removed:
			id = name
		default:
			names = append(names, name.Text())
			facts = append(facts, label+" = "+name.String())
		}
	})
	if id.Exists() && !slices.ContainsFunc(names, func(name string) bool { return strings.Contains(id.Text(), name) }) {
		facts = append(facts, "id = "+id.String())
	}
	return strings.Join(facts, "; ")
}
