package why

import (
	"slices"
	"strings"

	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/eval"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

const unknown = value.Unknown

func attributePath(name string) value.Path { return value.Path{{Name: name}} }

// difference is a part of a resource that changes. Its values are masked.
type difference struct {
	// path has eval.Every for an element of a set.
	path          value.Path
	before, after value.Value
}

// attributeCauses has a link for each part that changes, those that force a replacement first.
// With hasReason, something else decided the action.
func (s subject) attributeCauses(hasReason bool) []*link {
	before, after := s.plan.Mask.Change(s.ResourceChange)
	var decisive, others, unset []*link
	for _, d := range s.differences(before, after) {
		var terms []eval.Term
		if s.block != nil {
			terms = s.scope.Settings(s.block, d.path)
		}
		forces := s.Action.IsReplace() && slices.ContainsFunc(s.ReplacePaths, func(path value.Path) bool { return overlap(path, d.path) })
		if !forces && len(terms) == 0 && (d.after.Kind() == unknown || s.Action.IsReplace() && (s.ReplacePaths != nil || hasReason || d.before.IsEmptyOrZero())) {
			continue // the provider computes it anew
		}
		l := s.differenceLink(d, forces, hasReason)
		s.trace(l, d, terms)
		switch {
		case forces:
			decisive = append(decisive, l)
		case len(terms) == 0 && !l.meetsChange:
			unset = append(unset, l)
		default:
			others = append(others, l)
		}
	}
	// Such as tags_all, which only repeats tags.
	unset = slices.DeleteFunc(unset, func(l *link) bool { return len(decisive)+len(others) > 0 && l.attribute == "tags_all" })
	all := slices.Concat(decisive, others, unset)
	if s.Action == planfile.Update {
		for _, name := range diff.Remarked(s.ResourceChange, before, after, s.plan.Schema(s.Provider, s.Address).Block) {
			all = append(all, s.known(name+" keeps its value, but becomes or stops being sensitive"))
		}
	}
	switch {
	case hasReason || len(decisive) > 0:
	case s.Action.IsReplace() && len(s.ReplacePaths) > 0:
		all = slices.Insert(all, 0, s.known("the provider says that "+s.ReplacePaths[0][:min(1, len(s.ReplacePaths[0]))].String()+" forces the replacement, though its value looks the same"))
	case len(all) == 0 && s.Action.IsReplace():
		all = append(all, s.inferred("no argument differs, and this plan records no reason: it is probably tainted"))
	case len(all) == 0:
		all = append(all, s.inferred("no argument differs: a type, a write-only attribute or the provider's own data probably changes"))
	}
	return all
}

func (s subject) differenceLink(d difference, forces, hasReason bool) *link {
	name := pathName(d.path)
	sides := transition(d.before, d.after)
	var l *link
	switch {
	case forces:
		l = s.known(name + " forces the replacement: " + sides)
	case !s.Action.IsReplace():
		l = s.known(name + " changes: " + sides)
	case hasReason || len(s.ReplacePaths) > 0:
		l = s.known(name + " also changes: " + sides)
		l.isIncidental = true
	default:
		l = s.inferred(name + " changes, and may force the replacement (the plan does not record what does): " + sides)
	}
	l.attribute, l.through, l.isUnknown = d.path[0].Name, d.path[0].Name, d.after.Kind() == unknown
	return l
}

// trace adds the causes of one difference: drift, or else what the configuration sets there.
func (s subject) trace(l *link, d difference, terms []eval.Term) {
	if len(terms) == 1 {
		s.at(l, terms[0].Narrow().Place())
	} else if len(terms) > 1 {
		l.File, l.Line = terms[0].Place().Filename, terms[0].Place().Start.Line
	}
	if drift := s.drift[s.Address]; drift != nil && drift.Action == planfile.Update {
		path := d.path
		if i := slices.Index(path, eval.Every); i >= 0 {
			path = path[:i]
		}
		was, _ := drift.Before.Get().At(path)
		is, _ := drift.After.Get().At(path)
		if planned, _ := s.After.Get().At(path); !was.Equal(is) && (!was.IsEmptyOrZero() || !is.IsEmptyOrZero()) {
			outside := s.known("it was changed outside " + string(s.plan.Producer) + " since the last apply")
			outside.meetsChange = true
			if l.because(outside); was.Equal(planned) {
				outside.Text += ", and this puts it back"
				return
			}
		}
	}
	switch {
	case s.block == nil:
	case len(terms) == 0:
		l.because(s.inferred("the configuration does not set it: it was taken out, or the provider's default changed"))
	case len(terms) == 1:
		l.because(s.explained(terms[0], "the expression", d.after.Kind() != unknown)...)
	default:
		for _, term := range terms {
			l.because(s.sourcesOf(term)...)
		}
		if len(l.causes) == 0 {
			l.because(s.inferred("nothing that the block refers to changes, so it was probably edited"))
		}
	}
}

func (s subject) differences(before, after value.Value) (found []difference) {
	const mostParts = 4
	for _, name := range memberNames(before, after) {
		whole := difference{attributePath(name), before.Get(name), after.Get(name)}
		parts := whole.parts()
		// Beside a real difference, one that is only recomputed or null against empty is noise.
		if configured := slices.DeleteFunc(slices.Clone(parts), s.isNoise); len(configured) > 0 {
			parts = configured
		}
		if len(parts) > mostParts {
			parts = []difference{whole}
		}
		found = append(found, parts...)
	}
	return found
}

func (s subject) isNoise(d difference) bool {
	return s.block != nil && (d.after.Kind() == unknown && len(s.scope.Settings(s.block, d.path)) == 0 || d.before.IsEmptyOrZero() && d.after.IsEmptyOrZero()) &&
		!slices.ContainsFunc(s.ReplacePaths, func(path value.Path) bool { return len(path) == len(d.path) && overlap(path, d.path) })
}

// parts narrows a difference as far as both sides have the same shape. It never enters a secret.
func (d difference) parts() (parts []difference) {
	if d.before.Identical(d.after) {
		return nil
	}
	add := func(step value.Step, before, after value.Value) {
		parts = append(parts, difference{append(slices.Clip(d.path), step), before, after}.parts()...)
	}
	switch old, now := d.before.Members(), d.after.Members(); {
	case d.before.IsSensitive() || d.after.IsSensitive() || d.before.Kind() != d.after.Kind():
	case d.before.Kind().IsMapping():
		for _, name := range memberNames(d.before, d.after) {
			add(value.Step{Name: name}, d.before.Get(name), d.after.Get(name))
		}
	case d.before.Kind() == value.Set:
		gone, come := onlyIn(old, now), onlyIn(now, old)
		if len(gone)+len(come) == 0 {
			break
		}
		if len(gone) != 1 || len(come) != 1 {
			return []difference{{d.path, value.NewSequence(value.Set, gone...), value.NewSequence(value.Set, come...)}}
		}
		add(eval.Every, gone[0], come[0])
	case len(old) == len(now) && diff.Unseen(d.before, d.after) == 0:
		for i := range old {
			add(value.Step{Kind: value.Index, Index: i}, old[i].Value, now[i].Value)
		}
	}
	if parts == nil {
		return []difference{d}
	}
	return parts
}

func onlyIn(these, others []value.Member) (only []value.Value) {
	has := make(map[string]bool, len(others))
	for _, other := range others {
		has[essence(other.Value)] = true
	}
	for _, member := range these {
		if !has[essence(member.Value)] {
			only = append(only, member.Value)
		}
	}
	return only
}

// essence is the same for two elements of a set that differ only in null against empty. It is not for printing.
func essence(v value.Value) string {
	var text strings.Builder
	v.Walk(func(path value.Path, part value.Value) bool {
		if part.Len() == 0 && (len(path) == 0 || !part.IsEmptyOrZero()) {
			text.WriteString(path.String() + "\x00" + part.Kind().String() + part.Reveal() + "\x00")
		}
		return true
	})
	return text.String()
}

func memberNames(a, b value.Value) (names []string) {
	if a.Kind().IsMapping() && b.Kind().IsMapping() {
		for _, member := range slices.Concat(a.Members(), b.Members()) {
			names = append(names, member.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// overlap reports whether one path leads into the other.
func overlap(recorded, path value.Path) bool {
	for i := range min(len(recorded), len(path)) {
		if path[i] == eval.Every {
			break
		}
		if !recorded[i].Matches(path[i]) {
			return false
		}
	}
	return true
}

func pathName(path value.Path) string {
	i := slices.Index(path, eval.Every)
	switch {
	case i < 0:
		return path.String()
	case i == len(path)-1:
		return "an element of " + path[:i].String()
	}
	return pathName(path[i+1:]) + " in an element of " + path[:i].String()
}
