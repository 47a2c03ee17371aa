package compare

import (
	"slices"

	"github.com/planinspect/planinspect/planfile/schema"
	"github.com/planinspect/planinspect/planfile/value"
)

// gap is a part of a planned value that the plan does not hold, so that only the configuration can tell what it is.
type gap struct {
	path value.Path
	// isUnknown is false for a null that may stand for a write-only value.
	isUnknown bool
}

// gapsIn returns the gaps in the value of an argument. Without its schema, any null may be write-only.
func gapsIn(v value.Value, attr *schema.Attribute, path value.Path) (gaps []gap) {
	switch v.Kind() {
	case value.Unknown:
		return []gap{{slices.Clone(path), true}}
	case value.Null:
		if attr == nil || attr.WriteOnly {
			return []gap{{slices.Clone(path), false}}
		}
	}
	for _, member := range v.Members() {
		step, inner := value.Step{Name: member.Name}, attr
		if v.Kind().IsSequence() {
			step.Kind = value.Index
		} else if attr != nil && attr.Nested != nil {
			inner = attr.Nested.Attribute(member.Name)
		}
		gaps = append(gaps, gapsIn(member.Value, inner, append(path, step))...)
	}
	return gaps
}

// namedPath is as much of the gap's path as names lead: the items of a set have other places in the source.
func (g gap) namedPath() value.Path {
	if i := slices.IndexFunc(g.path, func(step value.Step) bool { return step.Kind == value.Index }); i >= 0 {
		return g.path[:i]
	}
	return g.path
}

// judgeGaps compares what the configurations give to the gaps of one argument.
func (p pair) judgeGaps(name string, gaps []gap) (v verdict) {
	if len(gaps) == 0 {
		return v
	}
	inA, inB := p.a.settings(name), p.b.settings(name)
	if slices.ContainsFunc(slices.Concat(inA, inB), func(s setting) bool { return s.isBlock }) {
		return p.judgeBlocks(name, inA, inB, gaps)
	}
	seen := map[string]bool{}
	for _, g := range gaps {
		path := g.namedPath()
		if seen[path.String()] {
			continue
		}
		seen[path.String()] = true
		v.add(judgeEach(inA, inB, func(a, b setting) verdict {
			a.path = path
			b.path = path
			return p.judge(a, b)
		}))
	}
	return v
}

// judgeBlocks goes by names, since the order of blocks in the plan need not be that of the source.
func (p pair) judgeBlocks(name string, inA, inB []setting, gaps []gap) verdict {
	leadsToGap, isGap := map[string]bool{}, map[string]bool{}
	for _, g := range gaps {
		last := name
		for _, step := range g.path {
			if step.Kind != value.Index {
				last = step.Name
				leadsToGap[last] = true
			}
		}
		isGap[last] = true
	}
	return judgeEach(inA, inB, func(a, b setting) verdict {
		names := namesOf(a, b)
		isWithinGap := slices.ContainsFunc(names, func(name string) bool { return isGap[name] })
		if isWithinGap || leadsToGap[names[len(names)-1]] {
			return p.judge(a, b)
		}
		// The plan holds this value, but not which of the unknowns in a set it goes with.
		return verdict{differs: gaps[0].isUnknown && p.judge(a, b).differs}
	})
}
