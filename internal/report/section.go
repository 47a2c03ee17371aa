package report

import (
	"slices"

	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/verbs"
	"github.com/planinspect/planinspect/planfile"
)

// section is the changes of a plan that go under one title.
type section struct {
	title string
	// kind is the verb, deferredKind or driftKind.
	kind    string
	changes []*change
	// shared is set only in the section that withSharedEdits adds. Its changes, which may be none, have no other edit.
	shared []*sharedEdit
	// destroys is whether objects are, or could be, destroyed.
	destroys bool
	producer planfile.Producer
}

const (
	deferredKind = "deferred"
	driftKind    = "drift"
)

// sections folds every change of a plan, and groups them with the most dangerous first.
func (f folder) sections(plan *diff.Plan) ([]section, error) {
	changes, err := f.changes(slices.Concat(plan.Deferred, plan.Drift, plan.Changes, plan.Invocations))
	if err != nil {
		return nil, err
	}
	f.foldPolicies(changes)
	deferred, changes := changes[:len(plan.Deferred)], changes[len(plan.Deferred):]
	drift, changes := changes[:len(plan.Drift)], changes[len(plan.Drift):]

	all := make([]section, verbs.Count)
	for verb := range verbs.Count {
		all[verb] = section{title: verb.Title(), kind: verb.String(), destroys: verb <= verbs.Replace}
	}
	for _, c := range changes {
		all[c.Verb].changes = append(all[c.Verb].changes, c)
	}
	all = append(all,
		section{title: "Deferred", kind: deferredKind, changes: deferred},
		section{title: "Changed outside of " + string(plan.Producer), kind: driftKind, changes: drift})
	for i := range all {
		all[i].producer = plan.Producer
	}
	return slices.DeleteFunc(all, func(s section) bool { return len(s.changes) == 0 }), nil
}

// withSharedEdits takes the edits that many types share out of the changes, if the view is concise.
// They go into one more section, after the planned changes, with the updates that have no edit of their own.
func (f folder) withSharedEdits(sections []section) []section {
	if !f.concise {
		return sections
	}
	planned := sections
	if end := slices.IndexFunc(sections, section.isUnplanned); end >= 0 {
		planned = sections[:end]
	}
	var changes []*change
	for _, s := range planned {
		changes = append(changes, s.changes...)
	}
	last := section{title: "Update with only a shared edit", kind: verbs.Update.String(), shared: shareEdits(changes)}
	last.changes = slices.DeleteFunc(changes, func(c *change) bool { return !c.isOnlyShared })
	for i := range planned {
		planned[i].changes = slices.DeleteFunc(planned[i].changes, isOnlyShared)
		last.producer = planned[i].producer
	}
	sections = slices.Insert(sections, len(planned), last)
	return slices.DeleteFunc(sections, func(s section) bool { return len(s.changes)+len(s.shared) == 0 })
}

func (s section) isUnplanned() bool { return s.kind == deferredKind || s.kind == driftKind }

// predicate says what happens to a resource of the section.
func (s section) predicate(c *change) verbs.Predicate {
	if s.kind == driftKind {
		return driftPredicate(c.Resource, s.producer)
	}
	return plannedPredicate(c.Resource, s.producer)
}
