package secrets

import (
	"slices"
	"strings"
	"sync"

	"github.com/planinspect/planinspect/internal/parallel"
	"github.com/planinspect/planinspect/internal/places"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/schema"
	"github.com/planinspect/planinspect/planfile/value"
)

// resource is what all values of one instance, in the changes and in both states, hide between them.
type resource struct {
	address planfile.Address
	ref     schema.Ref
	views   []*value.Lazy
	marks   []value.Path
	// hidden has every path that ends up marked, and texts what stands there.
	hidden  []value.Path
	texts   []string
	learned []string

	once  sync.Once
	parts *matcher
}

// scanResources decodes only the types that can hold a secret: most values of a large plan are never read.
func (m *Mask) scanResources() error {
	suspect, derived := m.suspectTypes(), m.derivedMarks()
	for change := range derived {
		suspect[change.Address.SchemaRef(change.Provider)] = true
	}
	var found []*resource
	for _, change := range m.plan.Changes {
		if ref := change.Address.SchemaRef(change.Provider); change.MovedFrom != nil && suspect[ref] {
			r := &resource{address: change.Address, ref: ref}
			m.resources[change.Address] = r
			m.resources[*change.MovedFrom] = r
			found = append(found, r)
		}
	}
	var last schema.Ref
	var lastIsSuspect bool
	m.each(places.Attributes, func(place places.Value) {
		if ref := place.Address.SchemaRef(*place.Provider); ref != last {
			last, lastIsSuspect = ref, suspect[ref]
		}
		if !lastIsSuspect || place.Repeats {
			return
		}
		r := m.resources[*place.Address]
		if r == nil {
			r = &resource{address: *place.Address, ref: last}
			m.resources[r.address] = r
			found = append(found, r)
		}
		r.views = append(r.views, place.Lazy())
		r.marks = append(r.marks, place.Lazy().Sensitive...)
	})
	for change, paths := range derived {
		if r := m.resources[change.Address]; r != nil {
			r.marks = append(r.marks, paths...)
		}
	}
	err := parallel.Each(len(found), func(i int) error {
		m.scanResource(found[i])
		return nil
	})
	for _, r := range found {
		m.learned = append(m.learned, r.learned...)
	}
	return err
}

// suspectTypes returns the types with a mark on any instance, a secret in their schema, or parts that no schema knows.
func (m *Mask) suspectTypes() map[schema.Ref]bool {
	suspect := map[schema.Ref]bool{}
	var last schema.Ref
	var block *schema.Block
	m.each(places.Attributes, func(place places.Value) {
		if place.Repeats {
			return
		}
		view := place.Lazy()
		if ref := place.Address.SchemaRef(*place.Provider); ref != last {
			s := m.plan.Schemas.Lookup(ref)
			last, block = ref, s.Block
			if _, seen := suspect[ref]; !seen {
				suspect[ref] = block.HasSecrets() || s.Outdated || !covers(block, view.Decode())
			}
		}
		if len(view.Sensitive) == 0 {
			return
		}
		suspect[last] = true
		if block == nil {
			if m.pooled[last] == nil {
				m.pooled[last] = &pathSet{}
			}
			m.pooled[last].add(view.Sensitive...)
		}
	})
	return suspect
}

func (m *Mask) scanResource(r *resource) {
	if r.ref.Name == "terraform_data" {
		r.marks = mirrorInput(r.marks)
	}
	r.marks = distinct(r.marks)
	for _, view := range r.views {
		v := view.Decode()
		paths := distinct(slices.Concat(r.marks, m.ownPaths(r.ref, v)))
		if !slices.EqualFunc(paths, r.hidden, slices.Equal) {
			r.hidden = append(r.hidden, paths...)
		}
		for _, path := range paths {
			part, _ := v.At(path)
			eachHidden(part, lastName(path), true, r.remember)
		}
	}
	slices.Sort(r.texts)
	r.texts, r.views = slices.Compact(r.texts), nil
}

func (r *resource) remember(name string, leaf value.Value) {
	text := leaf.Reveal()
	isRecent := func(texts []string) bool { return slices.Contains(texts[max(0, len(texts)-recent):], text) }
	if !isRecent(r.texts) && (leaf.Kind() == value.String || len(text) >= minPart) {
		r.texts = append(r.texts, text)
	}
	if !isRecent(r.learned) { // a repeat may stand under a name that makes it distinctive
		r.learned = appendDistinctive(r.learned, name, text, false)
	}
}

// recent is how far back a repeat is looked for. The views of an instance mostly repeat each other.
const recent = 8

// distinct drops the paths that repeat a recent one.
func distinct(paths []value.Path) []value.Path {
	kept := paths[:0]
	for _, path := range paths {
		if !slices.ContainsFunc(kept[max(0, len(kept)-recent):], func(other value.Path) bool { return slices.Equal(path, other) }) {
			kept = append(kept, path)
		}
	}
	return kept
}

func lastName(path value.Path) string {
	for _, step := range slices.Backward(path) {
		if step.Name != "" {
			return step.Name
		}
	}
	return ""
}

// mirrorInput covers terraform_data.output, which repeats input without its marks.
func mirrorInput(marks []value.Path) []value.Path {
	for _, path := range marks {
		if len(path) > 0 && path[0].Name == "input" {
			marks = append(marks, slices.Concat(value.Path{{Name: "output"}}, path[1:]))
		}
	}
	return marks
}

// ownPaths returns where the schema calls a value secret, and guesses where it is silent.
func (m *Mask) ownPaths(ref schema.Ref, v value.Value) []value.Path {
	s := m.plan.Schemas.Lookup(ref)
	declared := s.Block.SecretPaths(v, (*schema.Attribute).IsSecret)
	if v.Len() == 0 || !s.Outdated && covers(s.Block, v) {
		return declared
	}
	m.mutex.Lock()
	if s.Block == nil {
		m.guessed[ref.Name] = true
	} else {
		m.guessed["parts of "+ref.Name] = true
	}
	m.mutex.Unlock()
	if s.Outdated {
		s.Block = nil
	}
	if s.Block == nil && isSecretType(ref.Name) {
		v = v.Rewrite(func(step value.Step, member value.Value) value.Value {
			return markNamed(member, step.Name, isPayloadName)
		})
	}
	return append(declared, guess(m.pooled[ref].mark(v), s.Block).SensitivePaths()...)
}

// Resource marks a value of a resource instance: a side of a change, or its attributes in a state.
func (m *Mask) Resource(address planfile.Address, provider planfile.Provider, v value.Value) value.Value {
	if m.reveals {
		return v.Unmark()
	}
	paths := m.ownPaths(address.SchemaRef(provider), v)
	if r := m.resources[address]; r != nil {
		paths = append(paths, r.marks...)
	}
	return m.Beside(address, v.MarkPaths(paths))
}

// Change returns both sides of a change, marked.
func (m *Mask) Change(c *planfile.ResourceChange) (before, after value.Value) {
	return m.Resource(c.Address, c.Provider, c.Before.Get()), m.Resource(c.Address, c.Provider, c.After.Get())
}

// Beside marks a value that belongs to an instance without being its attributes, such as its identity or import ID.
func (m *Mask) Beside(address planfile.Address, v value.Value) value.Value {
	if m.reveals {
		return v.Unmark()
	}
	copies := finder{isSecret: m.Contains, isSecretKey: m.Contains, isBlock: true}
	if r := m.resources[address]; r != nil && len(r.texts) > 0 {
		copies.isSecret = func(text string) bool { return r.repeats(text) || m.Contains(text) }
	}
	return copies.mark(v)
}

// repeats reports whether text is a hidden value of this instance, or holds one that is no everyday word.
func (r *resource) repeats(text string) bool {
	r.once.Do(func() {
		r.parts = newMatcher(slices.DeleteFunc(slices.Clone(r.texts), isEveryday))
	})
	_, equal := slices.BinarySearch(r.texts, strings.TrimSpace(text))
	if _, exact := slices.BinarySearch(r.texts, text); equal || exact {
		return true
	}
	start, _ := r.parts.find(text)
	return start >= 0
}
