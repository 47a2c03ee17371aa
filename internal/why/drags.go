package why

import (
	"slices"
	"strings"

	"github.com/planinspect/planinspect/planfile"
)

// drags returns the changes whose causes lead to a change. If via is set, only what follows from those of its causes counts.
func (w *walk) drags(change *planfile.ResourceChange, via []*link) (steps []Step) {
	if !w.isWhole {
		for _, address := range w.addresses {
			if other := w.current(address); other != nil && other.IsChange() {
				w.changeLink(other)
			}
		}
		w.isWhole = true
	}
	var pending []*link
	for _, reference := range w.references[change] {
		if via == nil || slices.ContainsFunc(w.causesOf(reference), func(cause *link) bool { return slices.Contains(via, cause) }) {
			pending = append(pending, reference)
		}
	}
	dragged, causes, isCut := w.climb(pending)
	for _, l := range dragged {
		step := Step{Text: l.Text, File: l.File, Line: l.Line, Inferred: !w.plan.Config.HasSource}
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
		step.Causes = w.drags(l.change, causes[l])
		steps = append(steps, step)
	}
	if isCut {
		steps = append(steps, Step{Text: "and more"})
	}
	return steps
}

// climb follows references up to the changes that they are causes of, leaving out those that are listed already.
func (w *walk) climb(pending []*link) (dragged []*link, causes map[*link][]*link, isCut bool) {
	causes = map[*link][]*link{}
	for len(pending) > 0 {
		l := pending[0]
		if pending = pending[1:]; w.seen[l] {
			continue
		}
		if w.seen[l] = true; l.owner == nil {
			pending = append(pending, l.effects...)
			continue
		}
		change := w.changeLink(l.owner)
		if !w.seen[change] {
			if w.left <= 0 {
				return dragged, causes, true
			}
			w.seen[change], w.left, dragged = true, w.left-1, append(dragged, change)
		}
		causes[change] = append(causes[change], l)
	}
	return dragged, causes, false
}
