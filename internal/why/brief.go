package why

import (
	"slices"
	"strconv"
	"strings"
)

// brief expands a change, or a reference to one, by its deciding causes alone.
func (w *walk) brief(l *link) Step {
	step, isNew := w.visit(l)
	if !isNew {
		return step
	}
	var also []string
	hasRemote := false
	causes := w.causesOf(l)
	for i, cause := range causes {
		if w.left <= 0 {
			step.Causes = append(step.Causes, moreCauses(len(causes)-i))
			w.folded++
			break
		}
		isRemote := cause.attribute != "" && w.endsInsideModule(cause)
		switch {
		case cause.isContext:
			w.folded++
		case cause.isIncidental && cause.attribute != "" && l.target == nil, isRemote && hasRemote && !cause.forces:
			also = append(also, cause.attribute)
			w.folded++
		default:
			step.Causes = append(step.Causes, w.direct(cause))
			hasRemote = hasRemote || isRemote
		}
	}
	if len(also) > 0 {
		step.Causes = append(step.Causes, w.stepOf(known("it also changes "+listed(slices.Compact(also)))))
	}
	return step
}

// endsInsideModule reports whether nothing but a downloaded module accounts for a direct cause.
// One such chain says as much as all.
func (x *Explainer) endsInsideModule(cause *link) bool {
	leads := x.verdictOn(cause).leads
	return len(leads) > 0 && leads[0].rank < possible && leads[0].suspect.isDownloaded()
}

// listed joins the first few names, and counts the rest.
func listed(names []string) string {
	const most = 4
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return strings.Join(names[:most-1], ", ") + " and " + strconv.Itoa(len(names)-most+1) + " more"
}

// direct expands a direct cause along the paths to its likeliest leads.
func (w *walk) direct(cause *link) Step {
	const mostLeads = 3
	leads := w.verdictOn(cause).leads
	shown := leads[:min(mostLeads, len(leads))]
	w.folded += max(0, w.verdictOn(cause).branches-len(shown))
	paths := branches{evidence: cause.evidence, next: map[*link][]*link{}, ends: map[*link]lead{}}
	for _, end := range shown {
		paths.add(end)
	}
	step := w.along(cause, &paths)[0]
	if more := len(leads) - len(shown); more > 0 {
		step.Causes = append(step.Causes, moreCauses(more))
	}
	return step
}

// branches are the paths from a direct cause to some of its leads.
type branches struct {
	evidence *evidence
	next     map[*link][]*link
	ends     map[*link]lead
}

func (b *branches) add(end lead) {
	b.ends[end.link] = end
	for at := end.trail; at.from != nil; at = at.from {
		if parent := at.from.link; !slices.Contains(b.next[parent], at.link) {
			b.next[parent] = append(b.next[parent], at.link)
		}
	}
}

// along returns the step for a link, or those below it if it only passes a value on inside a downloaded module.
func (w *walk) along(l *link, paths *branches) []Step {
	if l.target != nil {
		return []Step{w.followed(l)}
	}
	end, isEnd := paths.ends[l]
	step := w.stepOf(l)
	for _, cause := range paths.next[l] {
		step.Causes = append(step.Causes, w.along(cause, paths)...)
	}
	if !isEnd && l.owner == nil && l.suspect.isDownloaded() {
		return step.Causes
	}
	w.left--
	if isEnd {
		w.conclude(&step, end, paths.evidence)
	}
	return []Step{step}
}

// followed expands a reference, unless earlier ones have the same root causes.
func (w *walk) followed(reference *link) Step {
	roots := w.rootsBehind(reference)
	isRepeat := len(roots) > 0 && !slices.ContainsFunc(roots, func(r root) bool { return !hasRoot(w.shownRoots, r) })
	if isRepeat {
		step := w.stepOf(reference)
		step.Text += ", for the reason above"
		w.left--
		w.folded++
		return step
	}
	step := w.brief(reference)
	w.shownRoots = append(w.shownRoots, roots...)
	return step
}

// conclude puts the user's own line into view at the end of a path.
func (w *walk) conclude(step *Step, end lead, e *evidence) {
	w.showLine(step, end, e)
	if call := end.suspect.outerCall(); call != nil {
		text := "no argument of module." + call.Name() + " leads here: " +
			"one was taken out, or the module or provider changed"
		step.Causes = append(step.Causes, w.stepOf(inferred(text).in(call)))
		return
	}
	if end.owner != nil && end.suspect.terms != nil && len(step.Causes) > 0 {
		step.Causes = append(step.Causes, w.stepOf(inferred("this expression itself may have been edited")))
		return
	}
	for _, cause := range end.causes {
		if cause.suspect == nil && !cause.meetsChange && len(cause.causes) == 0 { // a remark on the code
			step.Causes = append(step.Causes, w.stepOf(cause))
		}
	}
	if end.owner != nil && end.suspect.terms != nil && len(step.Causes) == 0 {
		step.Causes = append(step.Causes, w.stepOf(inferred("this line was probably edited")))
	}
}
