package secrets

import (
	"sync/atomic"

	"github.com/planinspect/planinspect/internal/parallel"
	"github.com/planinspect/planinspect/internal/places"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/schema"
	"github.com/planinspect/planinspect/planfile/value"
)

// view is the attributes of an instance in one place. A list of these is much quicker to search than the plan.
type view struct {
	address    *planfile.Address
	attributes *value.Lazy
	of         *suspicion
}

// suspicion is what is known so far of one type.
type suspicion struct {
	ref       schema.Ref
	block     *schema.Block
	isSuspect atomic.Bool
	// With isBuiltIn, one object that the schema covers speaks for all. Otherwise each is left for later, in unchecked.
	isBuiltIn, isSettled bool
	unchecked            []*value.Lazy
}

func (m *Mask) newSuspicion(ref schema.Ref) *suspicion {
	s := &suspicion{ref: ref, block: m.plan.Schemas.Lookup(ref).Block, isBuiltIn: isBuiltIn(m.plan, ref.Provider)}
	s.isSuspect.Store(s.block.HasSecrets() || remoteParts[ref.Name] != nil)
	return s
}

// check reports whether the attributes hold an object at all.
func (s *suspicion) check(attributes *value.Lazy) (hasObject bool) {
	v := attributes.Decode()
	if !covers(s.block, &v, func(*value.Value) bool { return true }) {
		s.isSuspect.Store(true)
	}
	return v.Len() > 0
}

// findSuspects lists the views, and suspects the types with a mark on any instance, a secret in their schema, or parts
// that no schema knows.
func (m *Mask) findSuspects() error {
	for _, s := range m.listViews() {
		err := parallel.Each(len(s.unchecked), func(i int) error {
			if !s.isSuspect.Load() {
				s.check(s.unchecked[i])
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (m *Mask) listViews() map[schema.Ref]*suspicion {
	all := map[schema.Ref]*suspicion{}
	m.views = make([]view, 0, 2*len(m.plan.Changes)+len(m.states[0].Instances))
	var s *suspicion
	m.each(places.Attributes, func(place places.Value) {
		if place.Repeats {
			return
		}
		if ref := place.Address.SchemaRef(*place.Provider); s == nil || ref != s.ref { // instances come in runs
			if all[ref] == nil {
				all[ref] = m.newSuspicion(ref)
			}
			s = all[ref]
		}
		attributes := place.Lazy()
		m.views = append(m.views, view{place.Address, attributes, s})
		if len(attributes.Sensitive) > 0 && s.block == nil {
			m.pooled[s.ref] = m.pooled[s.ref].with(attributes.Sensitive...)
		}
		switch {
		case s.isSuspect.Load():
		case len(attributes.Sensitive) > 0 || m.options.Hide.forResource(*place.Address) != nil:
			s.isSuspect.Store(true)
		case !s.isBuiltIn:
			s.unchecked = append(s.unchecked, attributes)
		case !s.isSettled:
			s.isSettled = s.check(attributes)
		}
	})
	return all
}
