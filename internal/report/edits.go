package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planinspect/planinspect/internal/diff"
)

// edit is one change, with every instance that undergoes it.
type edit struct {
	members []*diff.Resource
	// usual is set if this edit is an exception: most instances of its resource undergo that one.
	usual *edit
}

func (e *edit) first() *diff.Resource { return e.members[0] }

// groupEdits gathers the instances whose edit is the same. Exceptions come first, and otherwise the order is kept.
func groupEdits(resources []*diff.Resource) (edits []*edit) {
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
			e.usual, exceptions = most, append(exceptions, e)
		} else {
			others = append(others, e)
		}
	}
	return append(exceptions, others...)
}

// blockName names a resource within its module.
func blockName(r *diff.Resource) string {
	if r.Keyword == "resource" {
		return r.Type + "." + r.Name
	}
	return r.Keyword + "." + r.Type + "." + r.Name
}

// pattern covers the addresses of all members.
func (e *edit) pattern() string {
	module := e.first().Module
	if slices.ContainsFunc(e.members, func(r *diff.Resource) bool { return r.Module != module }) {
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
	for _, node := range slices.Concat(e.first().Body, e.usual.first().Body) {
		if own[node.Name] != usual[node.Name] && !slices.Contains(names, node.Name) {
			names = append(names, node.Name)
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

const variesNote = "varies"

// body returns the first member's difference, with a note on each part that another member does not share.
func (e *edit) body() []diff.Node {
	if len(e.members) == 1 {
		return e.first().Body
	}
	body := cloneNodes(e.first().Body)
	for _, other := range e.members[1:] {
		noteVarying(body, other.Body)
	}
	return body
}

func cloneNodes(nodes []diff.Node) []diff.Node {
	nodes = slices.Clone(nodes)
	for i := range nodes {
		nodes[i].Children = cloneNodes(nodes[i].Children)
	}
	return nodes
}

// noteVarying pairs each node with the next of the others that has its name, and notes where they differ.
func noteVarying(nodes, others []diff.Node) {
	for i := range nodes {
		node := &nodes[i]
		if node.Form == diff.Fold {
			continue
		}
		at := slices.IndexFunc(others, func(other diff.Node) bool { return other.Name == node.Name && other.Form != diff.Fold })
		same := false
		if at >= 0 {
			other := others[at]
			others = others[at+1:]
			same = node.Old == other.Old && node.New == other.New && countUnfolded(node.Children) == countUnfolded(other.Children)
			noteVarying(node.Children, other.Children)
		}
		if !same && !strings.HasSuffix(node.Note, variesNote) {
			node.Note = strings.TrimPrefix(node.Note+"; "+variesNote, "; ")
		}
	}
}

func countUnfolded(nodes []diff.Node) (count int) {
	for i := range nodes {
		if nodes[i].Form != diff.Fold {
			count++
		}
	}
	return count
}

// particulars returns what a group's one difference cannot tell of a member: where it comes from, and the name that it gets or loses.
func particulars(r *diff.Resource) string {
	var parts []string
	if r.MovedFrom != "" {
		parts = append(parts, "moved from "+r.MovedFrom)
	}
	if r.ImportFrom != "" {
		parts = append(parts, "imported from "+r.ImportFrom)
	}
	var names []string
	id := ""
	add := func(label string, node diff.Node) {
		name := cmp.Or(node.New, node.Old)
		if node.Op == diff.Removed {
			name = node.Old
		}
		switch {
		case node.Op == diff.Same || !isQuoted(name) || node.Name == "arn" || slices.Contains(names, name):
		case node.Name == "id" && node.Op == diff.Removed:
			id = name
		default:
			names, parts = append(names, name), append(parts, label+" = "+name)
		}
	}
	eachOwnName(r, add)
	if id != "" && !slices.ContainsFunc(names, func(name string) bool { return strings.Contains(id, name[1:len(name)-1]) }) {
		parts = append(parts, "id = "+id)
	}
	return strings.Join(parts, "; ")
}
