package objects

import (
	"cmp"
	"slices"

	"github.com/planinspect/planinspect/internal/check/risks/catalog"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/planfile"
)

// namingAttributes are those by which one object refers to another.
var namingAttributes = []string{"id", "arn", "name", "bucket", "self_link"}

// owners indexes the objects that come and go by the names that others know them by.
type owners struct {
	going, coming map[string][]*planfile.ResourceChange
	// byOwner has the parts that are created or destroyed.
	byOwner map[part][]*planfile.ResourceChange
}

// part stands for the objects of one type that belong to one owner, such as a bucket's versioning.
type part struct {
	resourceType, owner string
	action              planfile.Action
}

// index decodes every object that comes or goes, so it waits until there is a question.
func (p *plan) index() *owners {
	if p.owners != nil {
		return p.owners
	}
	p.owners = &owners{
		map[string][]*planfile.ResourceChange{}, map[string][]*planfile.ResourceChange{},
		map[part][]*planfile.ResourceChange{},
	}
	for _, change := range p.changes {
		k := p.kindOf(change)
		isOwner := k.Role != catalog.Passive || catalog.Holder(change.Address.Type) != ""
		if change.Action == planfile.Update || !isOwner && len(k.Expiries) == 0 {
			continue
		}
		old, now := p.Sides(change)
		// A part often has its owner's id as its own.
		isPart := k.Of != "" && (k.Role == catalog.Guards || k.Role == catalog.Links)
		if isOwner && !isPart {
			if change.Action.Includes(planfile.Delete) {
				addNames(p.owners.going, change, old)
			}
			if change.Action.Includes(planfile.Create) {
				addNames(p.owners.coming, change, now)
			}
		}
		key := p.partOf(change, k.ownerAttribute())
		p.owners.byOwner[key] = append(p.owners.byOwner[key], change)
	}
	return p.owners
}

func (k *kind) ownerAttribute() string {
	if len(k.Expiries) > 0 {
		return k.Expiries[0].Of
	}
	return k.Of
}

func addNames(index map[string][]*planfile.ResourceChange, change *planfile.ResourceChange, v diff.Value) {
	for _, attribute := range namingAttributes {
		if name := v.Get(attribute).Text(); name != "" {
			index[name] = append(index[name], change)
		}
	}
}

// partOf keys an object that belongs to no other by its own name.
func (p *plan) partOf(change *planfile.ResourceChange, of string) part {
	object, now := p.Sides(change)
	if change.Action == planfile.Create {
		object = now
	}
	return part{change.Address.Type, object.Get(cmp.Or(of, "name")).Text(), change.Action}
}

// counterparts returns the objects of the same type and owner that have an action. A renamed resource has one.
func (p *plan) counterparts(c *planfile.ResourceChange, of string, action planfile.Action) []*planfile.ResourceChange {
	key := p.partOf(c, of)
	key.action = action
	return p.index().byOwner[key]
}

// hasSuccessor reports whether another resource takes over from a guard that is destroyed.
func (p *plan) hasSuccessor(change *planfile.ResourceChange, of string) bool {
	return len(p.counterparts(change, of, planfile.Create)) > 0
}

// isGoing reports whether the owner of a part is destroyed or replaced.
func (p *plan) isGoing(owner diff.Value, of *planfile.ResourceChange) bool {
	isOther := func(change *planfile.ResourceChange) bool { return change.Address.Type != of.Address.Type }
	return owner.Text() != "" && slices.ContainsFunc(p.index().going[owner.Text()], isOther)
}

// isComing reports whether the owner of a part is new, and so holds no data yet.
func (p *plan) isComing(owner diff.Value) bool {
	return !owner.IsKnown() || len(p.index().coming[owner.Text()]) > 0
}
