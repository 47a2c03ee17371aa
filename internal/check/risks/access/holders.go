package access

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planinspect/planinspect/internal/check/risks/policy"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// kind is a kind of holder.
type kind struct {
	// noun is empty for what has one holder to a provider, such as a cluster.
	noun  string
	class class
	// owners are the types of resource that are such a holder, and name has the attributes that make up its name.
	owners, name []string
	// An edit in one family makes the judge read the family's other resources, and those of kinds that follow it.
	family, follows string
	// find, if set, finds the holder for a row that is implied.
	find func(object, *kind) *holder
}

type class uint8

const (
	// reachable is a resource whose permissions say who may use it.
	reachable class = iota
	// private is one that only its own network reaches, so that "*" is not everyone.
	private
	// identity is a principal whose permissions say what it may do.
	identity
	// definition is a named set of permissions, for others to use.
	definition
)

// holder is something whose permissions are compared as a whole.
type holder struct {
	kind *kind
	name string
	// isUnnamed is whether the name is only the owner's address.
	isUnnamed bool
	// owners are the resources in the plan that are the holder. There are two if it moves without a moved block.
	owners  []*planfile.ResourceChange
	entries [len(sides)][]entry
	claims  [len(sides)][]claim
	// isNew is for a holder that has no owner in the plan, and is known not to exist yet.
	isNew bool
	// isUsed is whether an entry stands for this definition.
	isUsed   [len(sides)]bool
	isEdited bool
}

type holderKey struct {
	kind *kind
	// provider tells accounts and clusters apart, and place projects and regions.
	provider, place, name string
}

// layer keeps apart the entries of a holder that must not cover each other.
type layer uint8

const (
	spelledOut layer = iota
	// byName is for roles and policies whose permissions the plan lacks. Their names take the place of actions.
	byName
	trusted
	// dataPlane is for Azure's data actions, which no wildcard among the other actions gives.
	dataPlane
	layers
)

// entry is what one resource gives a holder on one side.
type entry struct {
	from       *resource
	attribute  string
	layer      layer
	statements []policy.Statement
	// uses, if set, is the definition whose statements replace the action of each of these.
	uses *holder
	slot slot
	// isMirror is whether the entry may only repeat what another resource puts into the slot.
	isMirror bool
	// isRepeated is whether a mirror, or the use of a definition, is the same on the other side.
	isRepeated bool
}

// slot is a place for one thing, such as a bucket's policy or a role's inline policy of some name.
type slot struct{ group, name string }

// claim is a resource's demand to be the only source of some permissions.
type claim struct {
	from *resource
	// group is that of the slots, or everything.
	group string
	// keeps names the slots that stay.
	keeps []string
}

const everything = "every role"

func (o object) add(h *holder, e entry) {
	e.from = o.from
	if len(o.path) > 0 {
		e.attribute = o.path[0].Name
	}
	if e.uses != nil {
		e.uses.isUsed[o.side] = true
	}
	h.entries[o.side] = append(h.entries[o.side], e)
	h.isEdited = h.isEdited || o.from.isEdited
}

func (o object) claim(h *holder, group string, keeps []string) {
	h.claims[o.side] = append(h.claims[o.side], claim{o.from, group, keeps})
	h.isEdited = h.isEdited || o.from.isEdited
}

func (h *holder) isCreated() bool { return h.isNew || h.allOwners(planfile.Create) }

func (h *holder) isDestroyed() bool { return h.allOwners(planfile.Delete) }

func (h *holder) allOwners(action planfile.Action) bool {
	differs := func(owner *planfile.ResourceChange) bool { return owner.Action != action }
	return h.owners != nil && !slices.ContainsFunc(h.owners, differs)
}

func (h *holder) ownedBy(owner *planfile.ResourceChange) *holder {
	if !slices.Contains(h.owners, owner) {
		h.owners = append(h.owners, owner)
	}
	return h
}

func (r *run) holder(key holderKey) *holder {
	if r.holders[key] == nil {
		r.holders[key] = &holder{kind: key.kind, name: key.name}
		r.ordered = append(r.ordered, r.holders[key])
	}
	return r.holders[key]
}

func (o object) key(k *kind, name string) holderKey {
	return holderKey{kind: k, provider: o.from.change.Provider.Alias, name: name}
}

// holders returns the holders of a row.
func (o object) holders(k *kind, by string) (holders []*holder) {
	switch {
	case by == itself:
		return []*holder{o.run.owned(k, o.from.change)}
	case by == implied && k.find != nil:
		return []*holder{k.find(o, k)}
	case by == implied:
		return []*holder{o.run.holder(o.key(k, ""))}
	}
	for _, named := range o.resolve(k, by) {
		if named.owned == nil {
			named.owned = o.run.holder(o.key(k, named.name))
		}
		holders = append(holders, named.owned)
	}
	if holders == nil && k.class != identity { // the provider has a default, such as the default event bus
		return o.holders(k, implied)
	}
	return holders
}

// resolved is a name, with the holder in the plan that it stands for, if any.
type resolved struct {
	name  string
	owned *holder
}

// resolve returns what an attribute names. An id that is unknown until apply is found through the configuration.
func (o object) resolve(k *kind, path string) (found []resolved) {
	o, attribute := o.at(path)
	v := o.value.Get(attribute)
	if !v.IsKnown() || v.HasHidden() {
		found = o.referencedOwners(k, attribute)
	}
	names := texts(v)
	if found == nil || v.Kind() == value.Unknown && o.isList(attribute) {
		names = o.names(attribute)
	}
	for _, name := range names {
		found = append(found, resolved{name, o.lookUp(k, name)})
	}
	return found
}

func (o object) referencedOwners(k *kind, attribute string) (found []resolved) {
	for _, change := range o.run.referenced(o.from.change.Address, o.pathTo(attribute)) {
		if change.Address.Mode == planfile.ManagedResource && slices.Contains(k.owners, change.Address.Type) {
			h := o.run.owned(k, change)
			found = append(found, resolved{h.name, h})
		}
	}
	return found
}

// alias is a name, an id or an ARN, in lower case since Azure's ids come in any.
type alias struct{ provider, name string }

var idAttributes = []string{"id", "arn", "url", "object_id", "role_definition_id", "role_definition_resource_id"}

// lookUp returns the holder in the plan that goes by a name on either side, or nil.
func (o object) lookUp(k *kind, name string) (h *holder) {
	for _, owner := range o.run.ownersOf(k)[alias{o.from.change.Provider.Alias, strings.ToLower(name)}] {
		owned := o.run.owned(k, owner)
		if h == nil || o.run.ownName(k, owner, o.side) == name {
			h = owned
		}
	}
	return h
}

func (r *run) ownersOf(k *kind) map[alias][]*planfile.ResourceChange {
	if r.owners[k] != nil {
		return r.owners[k]
	}
	owners := map[alias][]*planfile.ResourceChange{}
	for _, resourceType := range k.owners {
		for _, owner := range r.OfType(resourceType) {
			if owner.DeposedKey != "" {
				continue
			}
			for _, name := range r.aliases(k, owner) {
				key := alias{owner.Provider.Alias, name}
				owners[key] = append(owners[key], owner)
			}
		}
	}
	r.owners[k] = owners
	return owners
}

func (r *run) aliases(k *kind, owner *planfile.ResourceChange) (names []string) {
	for _, side := range sides {
		names = append(names, strings.ToLower(r.ownName(k, owner, side)))
		for _, attribute := range idAttributes {
			names = append(names, strings.ToLower(r.peek(owner, side).text(attribute)))
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}

// ownName is empty if a part of the name cannot be seen.
func (r *run) ownName(k *kind, owner *planfile.ResourceChange, side side) string {
	parts := make([]string, len(k.name))
	for i, path := range k.name {
		block, attribute := r.peek(owner, side).at(path)
		parts[i] = block.text(attribute)
	}
	if slices.Contains(parts, "") {
		return ""
	}
	return strings.Join(parts, "/")
}

// owned returns the holder that a resource is. It keeps its old name, so that a rename changes nothing.
func (r *run) owned(k *kind, owner *planfile.ResourceChange) *holder {
	name := cmp.Or(r.ownName(k, owner, before), r.ownName(k, owner, after))
	isUnnamed := name == ""
	if isUnnamed {
		name = r.Name(owner.Address)
	}
	h := r.holder(holderKey{kind: k, provider: owner.Provider.Alias, name: name}).ownedBy(owner)
	h.isUnnamed = isUnnamed
	r.include(owner)
	return h
}
