package report

import (
	"slices"
	"strconv"
	"strings"

	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/verbs"
	"github.com/planinspect/planinspect/planfile"
)

// subject returns the address, with the key of a deposed object.
func subject(r *diff.Resource) string {
	if r.DeposedKey != "" {
		return r.Address + " (deposed object " + r.DeposedKey + ")"
	}
	return r.Address
}

func plannedPredicate(r *diff.Resource, producer planfile.Producer) verbs.Predicate {
	predicate, hasReason := r.Reason.Predicate()
	switch {
	case r.DeferredReason != "":
		return verbs.Deferred
	case r.Verb == verbs.Replace && hasReason:
		return predicate
	}
	return r.Verb.Predicate(r.Action, producer)
}

func driftPredicate(r *diff.Resource, producer planfile.Producer) verbs.Predicate {
	switch r.Verb {
	case verbs.Move:
		return plannedPredicate(r, producer)
	case verbs.Delete:
		return verbs.DeletedOutside
	}
	return verbs.ChangedOutside
}

// heading returns the sentence above a change, in the producers' wording.
func heading(r *diff.Resource, predicate verbs.Predicate) string {
	if r.Verb == verbs.Move {
		return r.MovedFrom + " has moved to " + subject(r)
	}
	return subject(r) + " " + predicate.One
}

func joinRemarks(remarks ...string) (joined string) {
	for _, remark := range remarks {
		if joined != "" && remark != "" {
			joined += "; "
		}
		joined += remark
	}
	return joined
}

func without(names, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(unwanted, name) })
}

func counted(title string, count int) string { return title + " (" + strconv.Itoa(count) + ")" }

// gist says in a few words what changes in a resource, and why.
func (c *change) gist() string {
	all := func(names []string) string { return strings.Join(names, ", ") }
	asIs := func(text string) string { return text }
	return joinRemarks(c.unforcedCause(), c.attributes(all), joinRemarks(c.remarks()...), c.whichOne(asIs))
}

// attributes names what changes, in lists that each say what they are.
func (c *change) attributes(list func([]string) string) string {
	var clauses []string
	changes := ""
	if len(c.forcing) > 0 {
		clauses = append(clauses, "forced by "+list(c.forcing))
		changes = "also changes "
	}
	if len(c.changed) > 0 {
		clauses = append(clauses, changes+list(c.changed))
	}
	if len(c.unknown) > 0 {
		clauses = append(clauses, list(c.unknown)+" unknown until apply")
	}
	if len(c.givenUp) > 0 {
		clauses = append(clauses, "shared edit to "+list(c.givenUp))
	}
	return joinRemarks(clauses...)
}

// whichOne words the identity so that it is not taken for what changes.
func (c *change) whichOne(asCode func(string) string) string {
	if c.identity == "" {
		return ""
	}
	return "has " + asCode(c.identity)
}

// unforcedCause is the cause of a change that no attribute forces.
func (c *change) unforcedCause() string {
	if len(c.forcing) > 0 && c.Verb != verbs.Unrecognised {
		return ""
	}
	return c.cause()
}

// remarks returns all that is said in brackets under the change's heading.
func (c *change) remarks() []string {
	if undoing := c.undoing(); undoing != "" {
		return append(remarks(c.Resource), undoing)
	}
	return remarks(c.Resource)
}

// undoing says what the change sets back of the drift, if anything.
func (c *change) undoing() string {
	switch {
	case c.RecreatesDeleted():
		return "recreates what was deleted outside of " + string(c.Producer())
	case len(c.undone) > 0:
		return "undoes a change to " + someOf(c.undone) + " made outside of " + string(c.Producer())
	}
	return ""
}

// cause says what decides the action, where the remarks do not.
func (c *change) cause() string {
	switch {
	case c.Verb == verbs.Unrecognised:
		return string(c.Action)
	case c.Verb == verbs.Move:
		return "from " + c.MovedFrom
	case len(c.forcing) > 0:
		return "forced by " + strings.Join(c.forcing, ", ")
	}
	return c.Reason.Gist()
}

// remarks returns what the plan itself says of a change besides its action.
func remarks(r *diff.Resource) (found []string) {
	add := func(applies bool, text string) {
		if applies {
			found = append(found, text)
		}
	}
	add(r.Because != "", r.Because)
	add(r.DeferredReason != "", "because of "+strings.ReplaceAll(r.DeferredReason, "_", " "))
	add(r.MovedFrom != "" && r.Verb != verbs.Move, "moved from "+r.MovedFrom)
	add(r.ImportFrom != "", "imported from "+r.ImportFrom)
	add(r.ImportFrom != "" && r.Action.Includes(planfile.Delete), "Warning: this will destroy the imported resource")
	add(r.Verb == verbs.Replace && r.Action.Includes(planfile.Forget), "the old object is forgotten, not destroyed")
	return found
}

// verdict returns the last word on a plan. It never says "No changes" of one that is not whole.
func verdict(plan *diff.Plan) string {
	switch {
	case plan.Totals != diff.Totals{} || len(plan.Changes)+plan.FilteredOut > 0:
		return "Plan: " + plan.Totals.String() + "."
	case plan.Errored:
		return "Planning failed before any change to a resource was planned."
	case len(plan.Invocations) > 0: // the totals count all others
		return "Every action was deferred."
	case plan.HasChanges && plan.Mode == planfile.RefreshOnlyMode:
		return "Applying this plan records what changed outside in the state, and changes no real object."
	case plan.HasChanges && len(plan.Deferred) > 0:
		return "Every change to a resource was deferred."
	case plan.HasChanges:
		return "Only outputs change. Applying this plan changes the state and no real object."
	case !plan.Complete:
		return "No changes in the part of the configuration that was planned."
	case plan.Mode == planfile.DestroyMode:
		return "No changes. No objects need to be destroyed."
	}
	return "No changes. Your infrastructure matches the configuration."
}

func filterRemark(plan *diff.Plan) string {
	if plan.FilteredOut == 0 {
		return ""
	}
	return "The filter hides " + diff.Count(plan.FilteredOut, "change") + "; the totals are of the whole plan."
}

// driftRemark counts what changed outside and is not shown.
func driftRemark(plan *diff.Plan) string {
	var counts []string
	if hidden := plan.HiddenDrift.Objects; hidden > 0 {
		counts = append(counts, diff.Count(hidden, "object"))
	}
	if hidden := plan.HiddenDrift.Attributes; hidden > 0 {
		counts = append(counts, diff.Count(hidden, "attribute")+" of the objects listed")
	}
	if counts == nil {
		return ""
	}
	return "Changed outside of " + string(plan.Producer) + " and not shown: " + strings.Join(counts, ", and ") +
		". --all shows all drift."
}

func outputsHeading(plan *diff.Plan) string {
	if plan.OutputsAreChanges {
		return "Changes to Outputs"
	}
	return "Outputs (this release does not record whether they change)"
}

func grandTotal(reports []Report) (total diff.Totals) {
	for _, report := range reports {
		total = total.Plus(report.Totals)
	}
	return total
}

// overall sums up several plans in one line.
func overall(reports []Report, unreadable int) string {
	errored := 0
	for _, report := range reports {
		if report.Errored {
			errored++
		}
	}
	text := "Total of " + diff.Count(len(reports), "plan") + ": " + grandTotal(reports).String() + "."
	if errored > 0 {
		text += " Planning FAILED for " + diff.Count(errored, "plan") + "."
	}
	if unreadable > 0 {
		text += " INCOMPLETE: " + diff.Count(unreadable, "error") + " in finding or reading the plans."
	}
	return text
}
