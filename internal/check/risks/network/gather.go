package network

import (
	"slices"
	"strings"

	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// part is a resource that is a firewall, or adds rules to one.
type part struct {
	row    *row
	change *planfile.ResourceChange
	// attributes are those at the top that the row reads, and isEdited is whether one of them changes.
	attributes []string
	isEdited   bool
	// before and after are not masked, which is cheaper. They serve to compare and to look up, and are never shown.
	before, after value.Value
	isDecoded     bool
}

func (p *part) decode() {
	if p.isDecoded {
		return
	}
	p.isDecoded = true
	p.before = p.change.Before.Get()
	p.after = p.before
	if !staysAsItIs(p.change) {
		p.after = p.change.After.Get()
	}
}

func staysAsItIs(change *planfile.ResourceChange) bool {
	return change.Action == planfile.NoOp || change.Action == planfile.Forget
}

// partsOf returns the resources of some rows. It decodes only those that are updated.
func partsOf(l *links, rows []row) (parts []*part) {
	for i := range rows {
		var attributes []string
		for _, resourceType := range rows[i].types {
			for _, change := range l.OfType(resourceType) {
				if change.DeposedKey != "" {
					continue
				}
				if attributes == nil {
					attributes = rows[i].attributes()
				}
				p := &part{row: &rows[i], change: change, attributes: attributes}
				p.findEdits()
				parts = append(parts, p)
			}
		}
	}
	return parts
}

func (p *part) findEdits() {
	p.isEdited = p.row.hasRules() && !staysAsItIs(p.change)
	if p.isEdited && p.change.Action == planfile.Update {
		p.decode()
		p.isEdited = slices.ContainsFunc(p.attributes, p.differsAt)
	}
}

func (p *part) differsAt(attribute string) bool {
	after := p.after.Get(attribute)
	return !after.Equal(p.before.Get(attribute)) || !after.IsKnown()
}

// attributes lists the top-level attributes that the row reads.
func (r *row) attributes() (names []string) {
	for _, path := range r.paths() {
		name, _, _ := strings.Cut(path, ".")
		names = append(names, name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// key is a way to refer to a firewall.
type key struct{ provider, name, scope string }

// registry finds the firewalls of one family.
type registry struct {
	*family
	links   *links
	holders []*holder
	// byKey has the keys that hold before the change, and those that hold after it.
	byKey      [2]map[key]*holder
	byID       map[string]*holder
	byResource map[*planfile.ResourceChange]*holder
}

// The sides of a change, as indexes.
const before, after = 0, 1

// gather returns the firewalls of a family in which some rule may change, with all their rules.
func gather(l *links, f *family) []*holder {
	own, members := partsOf(l, f.holders), partsOf(l, f.members)
	if !slices.ContainsFunc(slices.Concat(own, members), func(p *part) bool { return p.isEdited }) {
		return nil
	}
	r := &registry{
		family: f, links: l, byKey: [2]map[key]*holder{{}, {}},
		byResource: map[*planfile.ResourceChange]*holder{},
	}
	for _, p := range own {
		r.addHolder(p)
	}
	// Existing rules come first, since theirs are the keys with a scope.
	existing := make([]*holder, len(members))
	for i, p := range members {
		p.decode()
		if p.before.Kind() != value.Null {
			existing[i] = r.find(before, r.keyOf(p, p.before))
		}
	}
	for i, p := range members {
		r.addMember(p, existing[i])
	}
	edited := slices.DeleteFunc(slices.Clone(r.holders), func(h *holder) bool { return !h.isEdited })
	readAll(edited)
	return edited
}

// readAll reads each firewall, or finds an earlier one that is just like it, as the instances of a count often are.
func readAll(holders []*holder) {
	models := map[planfile.Action]*holder{}
	for _, h := range holders {
		if h.own == nil || len(h.shares) > 1 {
			h.read()
			continue
		}
		if model := models[h.own.change.Action]; model != nil && h.isLike(model) {
			h.model, h.shares[0].sides = model, model.shares[0].sides
			continue
		}
		consulted := h.links.consulted
		h.read()
		if h.links.consulted == consulted {
			models[h.own.change.Action] = h
		}
	}
}

// isLike reports whether two firewalls are instances of one resource, whose rules are equal and hold no secret.
func (h *holder) isLike(other *holder) bool {
	address := h.own.change.Address
	address.Key = other.own.change.Address.Key
	if address != other.own.change.Address {
		return false
	}
	old, now := h.links.Sides(h.own.change)
	otherOld, otherNow := h.links.Sides(other.own.change)
	differ := func(a, b diff.Value) bool { return a.HasHidden() || b.HasHidden() || !a.Equal(b) }
	return !slices.ContainsFunc(h.own.attributes, func(name string) bool {
		return differ(old.Get(name), otherOld.Get(name)) || differ(now.Get(name), otherNow.Get(name))
	})
}

func (r *registry) newHolder() *holder {
	h := &holder{registry: r}
	r.holders = append(r.holders, h)
	return h
}

func (r *registry) addHolder(p *part) {
	h := r.newHolder()
	h.own, h.isNew, h.isGone = p, p.change.Action == planfile.Create, p.change.Action == planfile.Delete
	h.join(p, !h.isNew, !h.isGone)
	r.byResource[p.change] = h
}

// index reads the ids and the names of the firewalls in the plan. Many plans never ask for one.
func (r *registry) index() {
	if r.byID != nil {
		return
	}
	r.byID = map[string]*holder{}
	for _, h := range r.holders {
		if h.own == nil || h.isNew && h.own.row.key == "" {
			continue
		}
		h.own.decode()
		for side, attributes := range []value.Value{h.own.before, h.own.after} {
			if id := attributes.Get("id").Reveal(); id != "" {
				r.byID[strings.ToLower(id)] = h
			}
			if k := r.keyOf(h.own, attributes); k.name != "" {
				r.register(side, k, h)
			}
		}
	}
}

func (r *registry) addMember(p *part, existing *holder) {
	var future *holder
	switch {
	case p.after.Kind() == value.Null:
	case rawAt(p.after, p.row.key).IsKnown():
		future = r.find(after, r.keyOf(p, p.after))
	default:
		future = r.awaitedHolder(p, existing)
	}
	if existing != nil {
		existing.join(p, true, future == existing)
	}
	if future != nil && future != existing {
		future.join(p, false, true)
	}
}

// awaitedHolder returns the firewall of a rule that refers to one whose id is not known yet.
func (r *registry) awaitedHolder(p *part, existing *holder) *holder {
	awaited, found := r.links.awaitedBy(p.change, p.row.key)
	switch {
	case r.byResource[awaited.change] != nil:
		return r.byResource[awaited.change]
	case existing != nil && !existing.isGone:
		return existing
	}
	// Such as the group of a new cluster. Failing that, the rule stands alone.
	h := r.newHolder()
	h.isNew = true
	if found {
		r.byResource[awaited.change] = h
	}
	return h
}

func (r *registry) keyOf(p *part, attributes value.Value) key {
	name, scope := rawAt(attributes, p.row.key).Reveal(), rawAt(attributes, p.row.scope).Reveal()
	if r.parseKey != nil && name != "" {
		name, scope = r.parseKey(name, scope)
	}
	return key{p.change.Provider.Alias, strings.ToLower(name), strings.ToLower(scope)}
}

// rawAt follows a dotted path through blocks that occur once.
func rawAt(v value.Value, path string) value.Value {
	for name := range strings.SplitSeq(path, ".") {
		if v.Kind().IsSequence() && v.Len() > 0 {
			v = v.Members()[0].Value
		}
		v = v.Get(name)
	}
	return v
}

// register lets a key find a firewall. So does the key with no scope, which a new rule may leave to the provider.
func (r *registry) register(side int, k key, h *holder) {
	r.byKey[side][k] = h
	k.scope = ""
	if r.byKey[side][k] == nil {
		r.byKey[side][k] = h
	}
}

// find returns the firewall with a key. One that is not in the plan is made on first use.
func (r *registry) find(side int, k key) *holder {
	r.index()
	for _, h := range []*holder{r.byID[k.name], r.byKey[side][k], r.byKey[1-side][k]} {
		if h != nil {
			return h
		}
	}
	h := r.newHolder()
	r.register(side, k, h)
	return h
}
