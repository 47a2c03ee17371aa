package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/verbs"
)

// sharedEdit is an edit that objects of several types undergo alike, such as a new default tag.
type sharedEdit struct {
	// number counts the plan's shared edits from 1. A change that gives the edit up refers to it so.
	number int
	// paths name the values that it changes, and body is their difference.
	paths   []string
	body    []part
	members []*change
}

// So many objects, of so many types, make an edit a shared one.
const leastSharers, leastSharingTypes = 4, 2

// leafEdit is the edit of one value. Two are equal if they read alike.
type leafEdit struct {
	path, old, now string
	op             diff.Op
}

// shareEdits finds the shared edits, and takes them out of the changes that have edits of their own too.
// The body of a change that isOnlyShared stays whole, for a view that gives every change a row.
func shareEdits(changes []*change) (shared []*sharedEdit) {
	var leaves []leafEdit
	sharers := map[leafEdit][]*change{}
	for _, c := range changes {
		c.sift(func(leaf leafEdit) bool {
			if sharers[leaf] == nil {
				leaves = append(leaves, leaf)
			}
			sharers[leaf] = append(sharers[leaf], c)
			return false
		})
	}
	// Values that change in the same objects make one edit.
	byMembers, byLeaf := map[string]*sharedEdit{}, map[leafEdit]*sharedEdit{}
	for _, leaf := range leaves {
		members := sharers[leaf]
		if len(members) < leastSharers || countTypes(members) < leastSharingTypes {
			continue
		}
		key := strings.Join(subjects(members), "\x00")
		if byMembers[key] == nil {
			byMembers[key] = &sharedEdit{number: len(shared) + 1, members: members}
			shared = append(shared, byMembers[key])
		}
		byLeaf[leaf] = byMembers[key]
		byLeaf[leaf].paths = append(byLeaf[leaf].paths, leaf.path)
	}
	for _, e := range shared {
		e.body, _ = e.members[0].sift(func(leaf leafEdit) bool { return byLeaf[leaf] == e })
		for _, c := range e.members {
			c.shared = append(c.shared, e)
		}
	}
	for _, c := range changes {
		c.giveUp(func(leaf leafEdit) bool { return byLeaf[leaf] != nil })
	}
	return shared
}

func subjects(changes []*change) []string {
	names := make([]string, len(changes))
	for i, c := range changes {
		names[i] = subject(c.Resource)
	}
	return names
}

func countTypes(changes []*change) int {
	types := map[string]bool{}
	for _, c := range changes {
		types[c.Type] = true
	}
	return len(types)
}

// title says who shares the edit. It holds no text from a plan.
func (e *sharedEdit) title() string {
	return fmt.Sprintf("Shared edit %d, in %d objects of %d types", e.number, len(e.members), countTypes(e.members))
}

// listed returns the members of which there is no more to say, and a sentence on the others, if there are any.
func (e *sharedEdit) listed() (members []*change, others string) {
	members = slices.DeleteFunc(slices.Clone(e.members), func(c *change) bool { return !c.isOnlyShared })
	if count := len(e.members) - len(members); count > 0 {
		others = "in " + diff.Count(count, "change") + " above, marked with this edit's number"
	}
	if others != "" && len(members) > 0 {
		others = "and " + others
	}
	return members, others
}

// giveUp replaces the shared edits in a change's body by a remark, unless they are all that there is to say.
func (c *change) giveUp(isShared func(leafEdit) bool) {
	if c.shared == nil {
		return
	}
	taken, rest := c.sift(isShared)
	c.isOnlyShared = c.Verb == verbs.Update && !hasSubstance(rest) && !c.isFlagged && len(c.remarks()) == 0
	if c.isOnlyShared {
		return
	}
	var names, numbers []string
	for _, p := range taken {
		names = append(names, p.label)
		isWhole := !slices.ContainsFunc(rest, func(left part) bool { return left.label == p.label })
		if isWhole && slices.Contains(c.changed, p.label) {
			c.givenUp = append(c.givenUp, p.label)
		}
	}
	for _, e := range c.shared {
		numbers = append(numbers, strconv.Itoa(e.number))
	}
	c.changed = without(c.changed, c.givenUp)
	rest = append(rest, remark("for "+someOf(names)+", see shared edit "+strings.Join(numbers, " and ")))
	c.body = rest
}

// besideShared returns what a list of the objects with only a shared edit must say of this one.
func (c *change) besideShared() string {
	// Every object with tags repeats them, which is not worth saying on each line.
	noise := c.folded
	noise.byKind[diff.Repeated] = 0
	return joinRemarks(c.identity, noise.String())
}

func isOnlyShared(c *change) bool { return c.isOnlyShared }

// sift divides a change's body into the edits that takes picks, of those that can be shared, and the rest.
func (c *change) sift(takes func(leafEdit) bool) (taken, rest []part) {
	if c.Verb != verbs.Update && c.Verb != verbs.Replace && c.Verb != verbs.Create {
		return nil, c.body
	}
	return sift(c.body, "", func(p *part, at string) bool { return at != "" || c.mayShare(p) }, takes)
}

// mayShare reports whether the edit of an attribute can be read apart from the object.
// That of tags can. Other settings describe a new object, and mean little without what identifies a rule.
func (c *change) mayShare(p *part) bool {
	standsAlone := c.Verb != verbs.Create && identities[c.Type] == nil && !isOwnName(c, p.name)
	return (diff.IsLabels(p.name) || standsAlone) && !slices.Contains(c.pinned, p.name)
}

// singleBlocks hold tags or labels, and occur once, so that an edit in one needs nothing to tell it from its siblings.
var singleBlocks = []string{"metadata", "root_block_device"}

func sift(parts []part, at string, enters func(*part, string) bool, takes func(leafEdit) bool) (taken, rest []part) {
	for _, p := range parts {
		isPlain := p.op != diff.Same && !p.forces && p.note == "" && !p.becomesUnknown() && enters(&p, at)
		isSingle := p.shape == objectShape || p.shape == blockShape && slices.Contains(singleBlocks, p.name)
		switch {
		case !isPlain:
		case p.shape == leafShape && !p.old.HasHidden() && !p.now.HasHidden() && p.name != nameTag:
			if takes(leafEdit{p.below(at), p.spell(p.old), p.spell(p.now), p.op}) {
				taken = append(taken, p)
				continue
			}
		case isSingle && p.isOnlyItsChildren():
			below, left := sift(p.children, p.below(at), enters, takes)
			if below == nil {
				break
			}
			taken = append(taken, part{name: p.name, label: p.label, op: p.op, shape: p.shape, children: below})
			if !anyChanges(left) {
				continue
			}
			p.children = left
		}
		rest = append(rest, p)
	}
	return taken, rest
}

// below names a part within the one at a path.
func (p *part) below(at string) string {
	switch {
	case at == "":
		return p.label
	case p.label != p.name: // it is in quotes
		return at + "[" + p.label + "]"
	}
	return at + "." + p.label
}
