package why

import (
	"slices"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/eval"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

const unknown = value.Unknown

// theProvider is the root cause of a change that no argument accounts for.
const theProvider = "the provider"

func attributePath(name string) value.Path { return value.Path{{Name: name}} }

// attributeCauses has a link for each part that changes, those that force a replacement first.
// With hasReason, something else decided the action.
func (s subject) attributeCauses(hasReason bool) []*link {
	var decisive, others, unset, remarked []*link
	for _, d := range s.differences() {
		terms := s.settings(d)
		isExplained := s.Action.IsReplace() && (s.ReplacePaths != nil || hasReason || d.Old().IsEmptyOrZero())
		if d.Invisible == diff.Sensitivity {
			l := known(d.path.String() + " keeps its value, but becomes or stops being sensitive")
			remarked = append(remarked, l.blames("a change of sensitivity"))
			continue
		}
		if !d.forces && len(terms) == 0 && (d.becomesUnknown() || isExplained) {
			continue // the provider computes it anew
		}
		l := s.differenceLink(d, hasReason)
		s.trace(l, d, terms)
		switch {
		case d.forces:
			decisive = append(decisive, l)
		case len(terms) == 0 && !l.meetsChange && d.staysZero():
			remarked = append(remarked, l)
		case len(terms) == 0 && !l.meetsChange:
			unset = append(unset, l)
		default:
			others = append(others, l)
		}
	}
	for _, l := range remarked {
		l.isContext = len(decisive)+len(others)+len(unset) > 0
	}
	all := slices.Concat(decisive, others, unset, remarked)
	switch {
	case hasReason || len(decisive) > 0:
	case s.Action.IsReplace() && len(s.ReplacePaths) > 0:
		attribute := s.ReplacePaths[0][:min(1, len(s.ReplacePaths[0]))]
		l := known("the provider says that " + attribute.String() +
			" forces the replacement, though its value looks the same")
		all = slices.Insert(all, 0, l.blames(theProvider))
	case len(all) == 0 && s.Action.IsReplace():
		l := inferred("no argument differs, and this plan records no reason: it is probably tainted")
		all = append(all, l.blames("a taint"))
	case len(all) == 0:
		l := inferred("no argument differs: a type, a write-only attribute or the provider's own data probably changes")
		all = append(all, l.blames(theProvider))
	}
	return all
}

// settings returns what the configuration gives a part of the resource.
func (s subject) settings(d difference) []eval.Term {
	if s.block == nil {
		return nil
	}
	if d.repeats != nil {
		return s.scope.Settings(s.block, d.repeats)
	}
	terms := s.scope.Settings(s.block, d.path)
	if len(terms) == 0 {
		terms = s.providerDefaults(d.path)
	}
	// Where the provider fills in or resets a value, an argument that evaluates to null is as good as not written.
	if d.becomesUnknown() || d.staysZero() {
		terms = slices.DeleteFunc(terms, func(term eval.Term) bool {
			return !d.forces && term.Scope.Value(term.Expr).IsNull()
		})
	}
	return terms
}

func (s subject) differenceLink(d difference, hasReason bool) *link {
	name := diff.PathName(d.path)
	sides := d.transition()
	var l *link
	switch {
	case d.forces:
		l = known(name + " forces the replacement: " + sides)
	case !s.Action.IsReplace():
		l = known(name + " changes: " + sides)
	case hasReason || len(s.ReplacePaths) > 0:
		l = known(name + " also changes: " + sides)
		l.isIncidental = true
	default:
		l = inferred(name + " changes, and may force the replacement (the plan does not record what does): " + sides)
	}
	l.attribute, l.through = d.path[0].Name, d.path[0].Name
	l.isUnknown, l.forces = d.becomesUnknown(), d.forces
	l.evidence = &evidence{old: d.Old(), edits: d.edits, topic: name}
	return l
}

// trace adds the causes of one difference: drift, or else what the configuration sets there.
func (s subject) trace(l *link, d difference, terms []eval.Term) {
	if len(terms) == 1 {
		l.at(terms[0].Narrow().Place())
	} else if len(terms) > 1 {
		l.place = terms[0].Place()
	}
	if drift, isAll := s.driftAt(d.path); drift != nil {
		l.because(drift)
		if isAll {
			return
		}
	}
	switch {
	case s.block == nil:
	case len(terms) == 0:
		unset := inferred("the configuration does not set it: it was taken out, or the provider's default changed")
		l.because(s.blamesOmission(unset, d.path))
	case len(terms) == 1:
		l.suspects(terms...).because(s.explained(terms[0], "the expression", !d.becomesUnknown())...)
	default:
		l.suspects(terms...)
		for _, term := range terms {
			l.because(s.sourcesOf(term)...)
		}
		if len(l.causes) == 0 {
			l.because(inferred("nothing that the block refers to changes, so it was probably edited"))
		}
	}
}

// driftAt returns a link if a part was changed outside the producer, and whether undoing that is all of the change.
func (s subject) driftAt(path value.Path) (l *link, isAll bool) {
	drift := s.drift[s.Address]
	if drift == nil || drift.Action != planfile.Update {
		return nil, false
	}
	if i := slices.Index(path, config.Every); i >= 0 {
		path = path[:i]
	}
	was, _ := drift.Before.Get().At(path)
	is, _ := drift.After.Get().At(path)
	if was.Equal(is) || was.IsEmptyOrZero() && is.IsEmptyOrZero() {
		return nil, false
	}
	l = s.drifted("it")
	planned, _ := s.After.Get().At(path)
	isAll = was.Equal(planned)
	isUndone := func(undone value.Path) bool { return overlap(undone, path) }
	if isAll || slices.ContainsFunc(s.differ.Resource(s.ResourceChange).UndoneDrift(), isUndone) {
		l.text += ", and this undoes that"
	}
	return l, isAll
}

// overlap reports whether one path leads into the other.
func overlap(a, b value.Path) bool {
	n := min(len(a), len(b))
	return slices.EqualFunc(a[:n], b[:n], value.Step.Matches)
}
