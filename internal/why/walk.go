package why

import (
	"slices"

	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/planfile"
)

// walk turns links, which form a graph, into a tree of bounded size.
type walk struct {
	*Explainer
	left int
	seen map[*link]bool
	// folded counts the branches that are left out.
	folded int
	// shownRoots are the root causes that a reference has led to already.
	shownRoots []root
}

func (x *Explainer) newWalk() *walk {
	return &walk{Explainer: x, left: x.MaxSteps, seen: map[*link]bool{}}
}

// change expands the link for a whole change.
func (w *walk) change(change *planfile.ResourceChange) (step Step) {
	if l := w.changeLink(change); w.All {
		step = w.full(l, false)
	} else {
		step = w.brief(l)
	}
	if shift := w.shiftOf(change); shift != "" {
		step.Causes = slices.Insert(step.Causes, 0, w.stepOf(known(shift)))
	}
	return step
}

// visit returns the step for a link, and whether its causes are still to be shown.
func (w *walk) visit(l *link) (step Step, isNew bool) {
	step = w.stepOf(l)
	w.left--
	if w.seen[l] && len(w.causesOf(l)) > 0 {
		step.Text += " (see above)"
		step.Code = ""
		return step, false
	}
	w.seen[l] = true
	return step, true
}

// full expands every branch of a link. With onlyKnown, an unknown value is being explained: if a change in the plan
// accounts for it, guesses are noise.
func (w *walk) full(l *link, onlyKnown bool) Step {
	const mostCauses = 12
	step, isNew := w.visit(l)
	if !isNew {
		return step
	}
	causes := w.causesOf(l)
	if l.owner != nil {
		onlyKnown = l.isUnknown
	}
	if onlyKnown && l.target == nil && l.meetsChange {
		causes = causes[:len(causes)-l.guesses]
	}
	for i, cause := range causes {
		if w.left <= 0 || i == mostCauses && l.target == nil && l.change == nil {
			step.Causes = append(step.Causes, moreCauses(len(causes)-i))
			break
		}
		step.Causes = append(step.Causes, w.full(cause, onlyKnown))
	}
	return step
}

func moreCauses(n int) Step { return Step{Text: "and " + diff.Count(n, "more cause")} }

// causesOf crosses from a reference to the change that it meets, and keeps the causes that bear on the attribute.
func (x *Explainer) causesOf(l *link) []*link {
	if l.target == nil {
		return l.causes
	}
	all := x.changeLink(l.target).causes
	own := slices.DeleteFunc(slices.Clone(all), func(cause *link) bool { return cause.attribute != l.attribute })
	if l.attribute != "" && len(own) > 0 {
		return own
	}
	return slices.DeleteFunc(slices.Clone(all), func(cause *link) bool { return cause.isIncidental })
}
