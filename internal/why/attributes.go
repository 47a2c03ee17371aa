package why

import (
	"slices"

	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/eval"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

const unknown = value.Unknown

func attributePath(name string) value.Path { return value.Path{{Name: name}} }

// attributeCauses has a link for each part that changes, those that force a replacement first.
// With hasReason, something else decided the action.
func (s subject) attributeCauses(hasReason bool) []*link {
	var decisive, others, unset, remarked []*link
	for _, d := range s.differences() {
		terms := s.settings(d.path)
		isExplained := s.Action.IsReplace() && (s.ReplacePaths != nil || hasReason || d.Old().IsEmptyOrZero())
		if d.Invisible == diff.Sensitivity {
			remarked = append(remarked, s.known(d.path.String()+" keeps its value, but becomes or stops being sensitive"))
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
		case len(terms) == 0 && !l.meetsChange:
			unset = append(unset, l)
		default:
			others = append(others, l)
		}
	}
	if len(decisive)+len(others) > 0 { // tags_all only repeats tags
		unset = slices.DeleteFunc(unset, func(l *link) bool { return l.attribute == "tags_all" })
	}
	all := slices.Concat(decisive, others, unset, remarked)
	switch {
	case hasReason || len(decisive) > 0:
	case s.Action.IsReplace() && len(s.ReplacePaths) > 0:
		attribute := s.ReplacePaths[0][:min(1, len(s.ReplacePaths[0]))]
		all = slices.Insert(all, 0,
			s.known("the provider says that "+attribute.String()+" forces the replacement, though its value looks the same"))
	case len(all) == 0 && s.Action.IsReplace():
		all = append(all, s.inferred("no argument differs, and this plan records no reason: it is probably tainted"))
	case len(all) == 0:
		all = append(all,
			s.inferred("no argument differs: a type, a write-only attribute or the provider's own data probably changes"))
	}
	return all
}

// settings returns what the configuration gives a part of the resource.
func (s subject) settings(path value.Path) []eval.Term {
	if s.block == nil {
		return nil
	}
	return s.scope.Settings(s.block, path)
}

func (s subject) differenceLink(d difference, hasReason bool) *link {
	name := diff.PathName(d.path)
	sides := d.transition()
	var l *link
	switch {
	case d.forces:
		l = s.known(name + " forces the replacement: " + sides)
	case !s.Action.IsReplace():
		l = s.known(name + " changes: " + sides)
	case hasReason || len(s.ReplacePaths) > 0:
		l = s.known(name + " also changes: " + sides)
		l.isIncidental = true
	default:
		l = s.inferred(name + " changes, and may force the replacement (the plan does not record what does): " + sides)
	}
	l.attribute, l.through = d.path[0].Name, d.path[0].Name
	l.isUnknown = d.becomesUnknown()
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
		planned, _ := s.After.Get().At(path)
		if !was.Equal(is) && (!was.IsEmptyOrZero() || !is.IsEmptyOrZero()) {
			outside := s.known("it was changed outside " + string(s.plan.Producer) + " since the last apply")
			outside.meetsChange = true
			l.because(outside)
			if was.Equal(planned) {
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
		l.because(s.explained(terms[0], "the expression", !d.becomesUnknown())...)
	default:
		for _, term := range terms {
			l.because(s.sourcesOf(term)...)
		}
		if len(l.causes) == 0 {
			l.because(s.inferred("nothing that the block refers to changes, so it was probably edited"))
		}
	}
}
