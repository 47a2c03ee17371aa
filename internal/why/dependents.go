package why

import (
	"slices"
	"strings"

	"github.com/planinspect/planinspect/planfile"
)

// dependentsOf returns all that follows from a change.
func (w *walk) dependentsOf(change *planfile.ResourceChange) []Step {
	const mostBrief = 12
	if !w.All {
		w.left = min(w.left, mostBrief)
	}
	if !w.isWhole {
		for _, address := range w.addresses {
			if other := w.current(address); other != nil && other.IsChange() {
				w.changeLink(other)
			}
		}
		w.isWhole = true
	}
	if reread := w.rereads[change.Address]; reread != nil {
		change = reread
	}
	w.seen[w.changeLink(change)] = true
	return w.dependents(change, nil)
}

// dependents returns the changes whose causes lead to a change. If via is set, only what follows from those of its
// causes counts.
func (w *walk) dependents(change *planfile.ResourceChange, via []*link) (steps []Step) {
	isVia := func(cause *link) bool { return slices.Contains(via, cause) }
	var pending []*link
	for _, reference := range w.references[change] {
		if via == nil || slices.ContainsFunc(w.causesOf(reference), isVia) {
			pending = append(pending, reference)
		}
	}
	reached, causes, isCut := w.climb(pending)
	for _, l := range reached {
		step := w.stepOf(l)
		step.Inferred = !w.plan.Config.HasSource
		var through []string
		for _, cause := range causes[l] {
			if !slices.Contains(through, cause.through) {
				through = append(through, cause.through)
			}
		}
		if slices.ContainsFunc(causes[l], func(cause *link) bool { return !cause.isIncidental }) {
			step.Text += ", through " + strings.Join(through, ", ")
		} else {
			step.Text += " anyway, and this changes its " + strings.Join(through, ", ")
		}
		step.Causes = w.dependents(l.change, causes[l])
		steps = append(steps, step)
	}
	if isCut {
		w.folded++
		steps = append(steps, Step{Text: "and more"})
	}
	return steps
}

// climb follows references up to the changes that they are causes of, leaving out those that are listed already.
func (w *walk) climb(pending []*link) (reached []*link, causes map[*link][]*link, isCut bool) {
	causes = map[*link][]*link{}
	for len(pending) > 0 {
		l := pending[0]
		pending = pending[1:]
		if w.seen[l] {
			continue
		}
		w.seen[l] = true
		if l.owner == nil {
			pending = append(pending, l.effects...)
			continue
		}
		change := w.changeLink(l.owner)
		if !w.seen[change] {
			if w.left <= 0 {
				return reached, causes, true
			}
			w.seen[change] = true
			w.left--
			reached = append(reached, change)
		}
		causes[change] = append(causes[change], l)
	}
	return reached, causes, false
}
