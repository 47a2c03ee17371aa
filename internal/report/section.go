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

// predicate says what happens to a resource of the section.
func (s section) predicate(c *change) verbs.Predicate {
	if s.kind == driftKind {
		return driftPredicate(c.Resource, s.producer)
	}
	return plannedPredicate(c.Resource, s.producer)
}
