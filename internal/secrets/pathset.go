package secrets

import (
	"slices"
	"strconv"

	"github.com/planinspect/planinspect/planfile/value"
)

// pathSet is a set of paths in which a step with no name, such as an index, stands for every member.
// A nil set is empty.
type pathSet struct {
	whole bool
	below map[string]*pathSet
}

func newPathSet(paths ...value.Path) *pathSet { return (*pathSet)(nil).with(paths...) }

// with adds paths to the set, which it makes if that is nil and there are any.
func (s *pathSet) with(paths ...value.Path) *pathSet {
	for _, path := range paths {
		if s == nil {
			s = &pathSet{}
		}
		if len(path) == 0 {
			s.whole = true
			continue
		}
		if s.below == nil {
			s.below = map[string]*pathSet{}
		}
		s.below[path[0].Name] = s.below[path[0].Name].with(path[1:])
	}
	return s
}

// withExact is with for paths in which an index stands for that element alone.
func (s *pathSet) withExact(paths ...value.Path) *pathSet {
	for _, path := range paths {
		exact := make(value.Path, len(path))
		for i, step := range path {
			exact[i].Name = exactName(step)
		}
		s = s.with(exact)
	}
	return s
}

func exactSet(paths []value.Path) *pathSet { return (*pathSet)(nil).withExact(paths...) }

func exactName(step value.Step) string {
	if step.Kind == value.Index && step.Index >= 0 {
		return "\x00" + strconv.Itoa(step.Index)
	}
	return step.Name
}

func (s *pathSet) child(name string) *pathSet {
	if s == nil || s.whole {
		return s
	}
	return s.below[name]
}

// in returns the outermost parts of a value that the set covers.
func (s *pathSet) in(v value.Value) []value.Path { return s.appendIn(nil, nil, v) }

func (s *pathSet) appendIn(paths []value.Path, at value.Path, v value.Value) []value.Path {
	switch {
	case s == nil:
		return paths
	case s.whole:
		return append(paths, slices.Clone(at))
	}
	for i, member := range v.Members() {
		step := value.Step{Kind: value.Index, Index: i}
		if v.Kind().IsMapping() {
			step = value.Step{Name: member.Name}
		}
		if name := exactName(step); name != "" {
			paths = s.below[name].appendIn(paths, append(at, step), member.Value)
		}
		paths = s.below[""].appendIn(paths, append(at, step), member.Value)
	}
	return paths
}

// rewrite replaces the parts of a value that the set covers.
func (s *pathSet) rewrite(v value.Value, replace func(value.Value) value.Value) value.Value {
	switch {
	case s == nil || v.IsSensitive():
		return v
	case s.whole:
		return replace(v)
	}
	return v.Rewrite(func(step value.Step, member value.Value) value.Value {
		if name := exactName(step); name != "" {
			member = s.below[name].rewrite(member, replace)
		}
		return s.below[""].rewrite(member, replace)
	})
}

func (s *pathSet) mark(v value.Value) value.Value { return s.rewrite(v, value.Value.Mark) }

// every is the step that stands for every member.
var every = value.Step{Kind: value.Index, Index: -1}

func lastName(path value.Path) string {
	for _, step := range slices.Backward(path) {
		if step.Name != "" {
			return step.Name
		}
	}
	return ""
}
