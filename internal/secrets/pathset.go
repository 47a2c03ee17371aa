package secrets

import "github.com/planinspect/planinspect/planfile/value"

// pathSet is a set of paths in which an index stands for every index. A nil set is empty.
type pathSet struct {
	whole bool
	below map[string]*pathSet // "" for the items of a sequence
}

func (s *pathSet) add(paths ...value.Path) {
	for _, path := range paths {
		node := s
		for _, step := range path {
			if node.below == nil {
				node.below = map[string]*pathSet{}
			}
			if node.below[step.Name] == nil {
				node.below[step.Name] = &pathSet{}
			}
			node = node.below[step.Name]
		}
		node.whole = true
	}
}

func (s *pathSet) child(name string) *pathSet {
	if s == nil || s.whole {
		return s
	}
	return s.below[name]
}

func (s *pathSet) mark(v value.Value) value.Value {
	switch {
	case s == nil:
		return v
	case s.whole:
		return v.Mark()
	}
	return v.Rewrite(func(step value.Step, member value.Value) value.Value { return s.below[step.Name].mark(member) })
}
