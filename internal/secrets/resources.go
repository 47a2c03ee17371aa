package secrets

import (
	"slices"

	"github.com/planinspect/planinspect/internal/parallel"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/schema"
	"github.com/planinspect/planinspect/planfile/value"
)

// resource is what all values of one instance, in the changes and in both states, hide between them.
type resource struct {
	address planfile.Address
	ref     schema.Ref
	// views are set by gather, and cleared by whoever has read them.
	views []*value.Lazy
	// marks are the plan's own, of any view.
	marks []value.Path
	// declared has every path that a mark, the schema or the user hides.
	declared []value.Path
	// published are the values that it holds in the open, whatever its schema says.
	published []string
	// stored has the parts that flow into a secret or come from one, and mirrors those that repeat a hidden part.
	stored, mirrors *pathSet

	learner
	own known
}

// scanResources decodes only the types that can hold a secret: most values of a large plan are never read.
func (m *Mask) scanResources() error {
	if err := m.findSuspects(); err != nil {
		return err
	}
	derived := m.derivedParts()
	found := m.gather(func(address *planfile.Address, of *suspicion) bool {
		return of.isSuspect.Load() || len(derived) > 0 && derived[blockOf(*address)] != nil
	})
	err := parallel.Each(len(found), func(i int) error {
		m.scanResource(found[i], derived[blockOf(found[i].address)])
		return nil
	})
	for _, r := range found {
		for _, text := range r.published {
			m.published[text] = true
		}
	}
	return err
}

// blockOf returns what all instances of a block have in common.
func blockOf(address planfile.Address) planfile.Address {
	address.Module, address.Key = address.ModuleKey(), planfile.Key{}
	return address
}

// gather returns the instances that wanted picks, with their views. One that moved is one under both addresses.
func (m *Mask) gather(wanted func(*planfile.Address, *suspicion) bool) (found []*resource) {
	movedTo := map[planfile.Address]*planfile.Address{}
	for _, change := range m.plan.Changes {
		if change.MovedFrom != nil {
			movedTo[*change.MovedFrom] = &change.Address
		}
	}
	for _, view := range m.views {
		address := view.address
		if len(movedTo) > 0 && movedTo[*address] != nil {
			address = movedTo[*address]
		}
		if !wanted(address, view.of) {
			continue
		}
		r := m.resources[*address]
		if r == nil {
			r = &resource{address: *address, ref: view.of.ref}
			r.learner.own = &r.own
			m.resources[*address] = r
			m.gathered = append(m.gathered, r)
		}
		if view.address != address {
			m.resources[*view.address] = r
		}
		if r.views == nil {
			found = append(found, r)
		}
		r.views = append(r.views, view.attributes)
	}
	return found
}

// scanResource is given the parts that the configuration computes from a sensitive variable.
func (m *Mask) scanResource(r *resource, derived *pathSet) {
	block := m.plan.Schemas.Lookup(r.ref).Block
	for _, view := range r.views {
		r.marks = appendNew(r.marks, view.Sensitive...)
	}
	for _, view := range r.views {
		v := view.Decode()
		if r.address.Mode == planfile.ManagedResource {
			r.marks = appendNew(r.marks, derived.in(v)...)
		} else if len(r.marks) == 0 {
			r.store(v, derived)
		}
		inSchema, guessed := m.ownPaths(r.ref, block, v)
		byUser := m.options.Hide.forResource(r.address).in(v)
		r.declared = appendNew(r.declared, slices.Concat(r.marks, inSchema, byUser)...)
		if open := publications[r.ref.Name]; open.isOpen(v.Get(open.kindAttribute).Reveal()) && byUser == nil {
			r.published = append(r.published, v.Get(open.attribute).Reveal())
			continue
		}
		if !slices.EqualFunc(r.marks, inSchema, slices.Equal) { // a mark adds nothing to what the schema declares
			r.learnAt(v, r.marks, marked)
		}
		r.learnAt(v, inSchema, declared)
		r.learnAt(v, byUser, declared)
		r.learnAt(v, guessed, hinted)
		if parts := remoteParts[r.ref.Name]; parts != nil {
			r.learnAt(v, parts.in(v), hinted)
		}
	}
	for _, path := range r.declared {
		r.mirrors = r.mirrors.withExact(mirrored(r.ref.Name, path)...)
	}
	r.views, r.seen = nil, nil
}

func (r *resource) learnAt(v value.Value, paths []value.Path, sure evidence) {
	for _, path := range paths {
		part, _ := v.At(path)
		r.value(lastName(path), part, sure)
	}
}

// store hides the parts of a view that a trail leads to.
func (r *resource) store(v value.Value, parts *pathSet) {
	paths := parts.in(v)
	r.stored = r.stored.withExact(paths...)
	r.learnAt(v, paths, hinted)
	for _, path := range paths {
		r.mirrors = r.mirrors.withExact(mirrored(r.ref.Name, path)...)
	}
}

// storeTraced hides what the configuration passes from data sources and carriers into a secret.
func (m *Mask) storeTraced(traced map[planfile.Address]*pathSet) {
	if len(traced) == 0 {
		return
	}
	types := map[string]bool{}
	for address := range traced {
		types[address.Type] = true
	}
	for _, r := range m.gather(func(address *planfile.Address, _ *suspicion) bool {
		return types[address.Type] && traced[blockOf(*address)] != nil
	}) {
		for _, view := range r.views {
			if r.published == nil {
				r.store(view.Decode(), traced[blockOf(r.address)])
			}
		}
		r.views, r.seen = nil, nil
	}
}

// appendNew skips the paths that repeat a recent one, as those of an instance's views mostly do.
func appendNew(paths []value.Path, more ...value.Path) []value.Path {
	recent := max(8, len(more))
	known := paths[max(0, len(paths)-recent):]
	if slices.EqualFunc(known, more, slices.Equal) {
		return paths
	}
	for _, path := range more {
		isPath := func(other value.Path) bool { return slices.Equal(path, other) }
		if !slices.ContainsFunc(paths[max(0, len(paths)-8):], isPath) {
			paths = append(paths, path)
		}
	}
	return paths
}

// ownPaths returns where the schema calls a value secret, and the guesses where it is silent.
func (m *Mask) ownPaths(ref schema.Ref, block *schema.Block, v value.Value) (inSchema, guessed []value.Path) {
	inSchema = block.SecretPaths(v, (*schema.Attribute).IsSecret)
	if v.Len() == 0 || covers(block, &v, mayHoldSecret) {
		return inSchema, nil
	}
	m.noteGuess(ref, block)
	v = v.Unmark()
	switch {
	case m.isBlind(ref):
		v = markStrings(v)
	case block == nil && isSecretType(ref.Name):
		v = v.Rewrite(func(step value.Step, member value.Value) value.Value {
			return markNamed(member, step.Name, isPayloadName)
		})
	}
	return inSchema, guess(m.pooled[ref].mark(v), block).SensitivePaths()
}

// isBlind reports whether a redacted copy must treat every string of a type as secret, since nothing says which are.
// Before 1.8 a plan marks only what comes from a sensitive variable, and so its marks do not count.
func (m *Mask) isBlind(ref schema.Ref) bool {
	hasMarks := m.pooled[ref] != nil && m.plan.Since("1.8")
	return m.options.ForRedaction && !hasMarks && m.plan.Schemas.Lookup(ref).Block == nil
}

// Resource masks a value of a resource instance: a side of a change, or its attributes in a state.
func (m *Mask) Resource(address planfile.Address, provider planfile.Provider, v value.Value) value.Value {
	if m.reveals {
		return v.Unmark()
	}
	ref := address.SchemaRef(provider)
	block := m.plan.Schemas.Lookup(ref).Block
	inSchema, guessed := m.ownPaths(ref, block, v)
	r := m.resources[address]
	if r == nil {
		r = &noSecrets
	}
	v = v.MarkPaths(append(inSchema, r.marks...))
	v = m.hideParts(v, m.options.Hide.forResource(address), chosen)
	v = m.hideParts(v, r.mirrors, copied)
	cut := m.hideParts(v, r.stored, flows)
	cut = m.hideParts(cut, remoteParts[address.Type], remote)
	cut = m.hideParts(cut, exactSet(guessed), schemaless)
	cut = m.cutter(site{own: &r.own}).attributes(cut, block)
	return m.withShown(cut, v, m.options.Show.forResource(address))
}

var noSecrets resource

func (m *Mask) hideParts(v value.Value, parts *pathSet, reason Reason) value.Value {
	if parts == nil {
		return v
	}
	return parts.rewrite(v, func(part value.Value) value.Value { return m.hide(part, reason) })
}

// Change returns both sides of a change, masked.
func (m *Mask) Change(c *planfile.ResourceChange) (before, after value.Value) {
	return m.Resource(c.Address, c.Provider, c.Before.Get()), m.Resource(c.Address, c.Provider, c.After.Get())
}

// Beside masks a value that belongs to an instance without being its attributes, such as its identity or import ID.
func (m *Mask) Beside(address planfile.Address, v value.Value) value.Value {
	if m.reveals {
		return v.Unmark()
	}
	var at site
	if r := m.resources[address]; r != nil {
		at.own = &r.own
	}
	return m.cutter(at).named("", v)
}
