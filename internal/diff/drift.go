package diff

import (
	"slices"
	"sync"

	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// driftIndex finds what happened to an instance outside the producer. It is filled on first use.
type driftIndex struct {
	once      sync.Once
	byAddress map[planfile.Address]*planfile.ResourceChange
}

// drift returns the entry of the plan's drift that the change starts from, if it has that action.
func (r *Resource) drift(action planfile.Action) *planfile.ResourceChange {
	plan, index := r.differ.Plan, &r.differ.drifted
	if len(plan.Drift) == 0 || r.change == nil || r.change.DeposedKey != "" {
		return nil
	}
	index.once.Do(func() {
		index.byAddress = make(map[planfile.Address]*planfile.ResourceChange, len(plan.Drift))
		for _, drift := range plan.Drift {
			if drift.DeposedKey == "" {
				index.byAddress[drift.Address] = drift
			}
		}
	})
	if drift := index.byAddress[r.change.Address]; drift != nil && drift != r.change && drift.Action == action {
		return drift
	}
	return nil
}

// RecreatesDeleted reports whether the change creates an object again that was deleted outside the producer.
func (r *Resource) RecreatesDeleted() bool {
	return r.Action == planfile.Create && r.drift(planfile.Delete) != nil
}

// UndoneDrift returns the parts that were changed outside the producer, and that the change sets back.
// No path leads into a secret or a set. What the provider computes, and what a reader cannot see, does not count.
func (r *Resource) UndoneDrift() []value.Path {
	drift := r.drift(planfile.Update)
	if drift == nil || r.Action != planfile.Update && !r.Action.IsReplace() {
		return nil
	}
	// Most drift is noise, which shows without the cost of masking.
	if isSameToReader(drift.Before.Get(), drift.After.Get()) {
		return nil
	}
	applied, found := r.differ.Mask.Sides(drift)
	_, planned := r.differ.Mask.Sides(r.change)
	paths := undone(nil, *opened(applied), *opened(found), *opened(planned))
	paths = slices.DeleteFunc(paths, func(path value.Path) bool { return isOldDefault(path, applied, found) })
	return withoutMirrors(paths)
}

// undone compares a part as it was last applied, as it was found, and as it is planned.
func undone(at value.Path, applied, found, planned value.Value) (paths []value.Path) {
	if planned.Kind() == value.Unknown || isSameToReader(applied, found) || isSameToReader(found, planned) {
		return nil
	}
	into := func(step value.Step) {
		part := func(v value.Value) value.Value {
			member, _ := v.At(value.Path{step})
			return member
		}
		paths = append(paths, undone(append(slices.Clip(at), step), part(applied), part(found), part(planned))...)
	}
	isHidden := applied.IsSensitive() || found.IsSensitive() || planned.IsSensitive()
	holder := &found
	if found.Len() == 0 {
		holder = &applied
	}
	switch {
	case !isHidden && holder.Kind().IsMapping():
		eachMember(applied, found, func(name string, _, _ *value.Value) { into(stepInto(holder, name)) })
	case !isHidden && isOneBlock(applied) && isOneBlock(found) && isOneBlock(planned):
		into(value.Step{Kind: value.Index})
	case isSameToReader(applied, planned), holder.Kind().IsSequence() && undoesElement(applied, found, planned):
		return []value.Path{at}
	}
	return paths
}

func isOneBlock(v value.Value) bool {
	return v.Kind().IsSequence() && v.Kind() != value.Set && v.Len() == 1 && v.Members()[0].Value.Kind().IsMapping()
}

func isSameToReader(a, b value.Value) bool {
	return a.Matches(b, value.AnyCollection|value.MissingAsNull|value.ZeroAsNull) || unseen(a, b) != 0
}

// undoesElement reports whether an element that was added outside goes, or one that was removed there comes back.
func undoesElement(applied, found, planned value.Value) bool {
	const inApplied, inFound, inPlanned = 1, 2, 4
	places := map[uint64]int{}
	for place, sequence := range map[int]value.Value{inApplied: applied, inFound: found, inPlanned: planned} {
		for _, element := range sequence.Members() {
			places[fingerprint(withoutZeros(element.Value))] |= place
		}
	}
	// An element that the provider merely completed is in the applied and in the found sequence, in two forms.
	for _, place := range places {
		isBack := place == inApplied|inPlanned
		isGone := place == inFound && found.Len() > applied.Len() && planned.IsKnown()
		if isBack || isGone {
			return true
		}
	}
	return false
}

func withoutZeros(v value.Value) value.Value {
	if v.IsEmptyOrZero() {
		return value.Value{}
	}
	return v.Rewrite(func(_ value.Step, member value.Value) value.Value { return withoutZeros(member) })
}

// isOldDefault reports whether a tag drifts only on paper: the real tags, which its mirror holds, are as they were.
// When a default tag is edited, a refresh no longer knows the old value for a default, and lists it under tags.
func isOldDefault(path value.Path, applied, found value.Value) bool {
	for mirror, original := range mirrors {
		if len(path) < 2 || path[0].Name != original {
			continue
		}
		was, existed := applied.Get(mirror).At(path[1:])
		is, _ := found.Get(mirror).At(path[1:])
		listed, _ := found.At(path)
		if existed && was.Equal(is) && is.Equal(listed) {
			return true
		}
	}
	return false
}

func withoutMirrors(paths []value.Path) []value.Path {
	listed := map[string]bool{}
	for _, path := range paths {
		listed[path.String()] = true
	}
	return slices.DeleteFunc(paths, func(path value.Path) bool {
		if len(path) == 0 || mirrors[path[0].Name] == "" {
			return len(path) == 0
		}
		return listed[append(value.Path{{Name: mirrors[path[0].Name]}}, path[1:]...).String()]
	})
}
