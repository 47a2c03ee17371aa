package report

import (
	"strings"

	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/planfile"
)

// subject returns the address, with the key of a deposed object.
func subject(r *diff.Resource) string {
	if r.DeposedKey != "" {
		return r.Address + " (deposed object " + r.DeposedKey + ")"
	}
	return r.Address
}

// heading returns the sentence above a change, in the producers' wording.
func heading(r *diff.Resource, producer planfile.Producer) string {
	if r.Verb == diff.Move {
		return r.MovedFrom + " has moved to " + subject(r)
	}
	return subject(r) + " " + predicate(r, producer)
}

func predicate(r *diff.Resource, producer planfile.Producer) string {
	switch {
	case r.DeferredReason != "":
		return "was deferred"
	case r.Verb == diff.Unrecognised:
		return "has an UNKNOWN action (" + string(r.Action) + "), which could be destructive"
	case r.Verb == diff.Forget:
		return "will no longer be managed by " + string(producer) + ", but will not be destroyed"
	case r.Reason == "replace_because_tainted":
		return "is tainted, so must be replaced"
	case r.Reason == "replace_by_request":
		return "will be replaced, as requested"
	case r.Reason == "replace_by_triggers":
		return "will be replaced due to changes in replace_triggered_by"
	}
	return [diff.VerbCount]string{
		diff.Delete: "will be destroyed", diff.Replace: "must be replaced", diff.Update: "will be updated in-place", diff.Create: "will be created",
		diff.Import: "will be imported", diff.Move: "has moved", diff.Read: "will be read during apply", diff.Invoke: "will be invoked",
	}[r.Verb]
}

func driftHeading(r *diff.Resource) string {
	switch r.Verb {
	case diff.Delete:
		return subject(r) + " has been deleted"
	case diff.Move:
		return heading(r, "")
	}
	return subject(r) + " has changed"
}

// remarks returns what is said in brackets under a heading.
func remarks(r *diff.Resource) (found []string) {
	add := func(applies bool, text string) {
		if applies {
			found = append(found, text)
		}
	}
	add(r.Because != "", r.Because)
	add(r.DeferredReason != "", "because of "+strings.ReplaceAll(r.DeferredReason, "_", " "))
	add(r.MovedFrom != "" && r.Verb != diff.Move, "moved from "+r.MovedFrom)
	add(r.ImportFrom != "", "imported from "+r.ImportFrom)
	add(r.ImportFrom != "" && r.Action.Includes(planfile.Delete), "Warning: this will destroy the imported resource")
	add(r.Verb == diff.Replace && r.Action.Includes(planfile.Forget), "the old object is forgotten, not destroyed")
	return found
}

// verdict returns the last word on a plan. It never says "No changes" of one that is not whole.
func verdict(plan *diff.Plan) string {
	switch {
	case plan.Totals != diff.Totals{} || len(plan.Changes)+plan.FilteredOut > 0:
		return "Plan: " + plan.Totals.String() + "."
	case plan.Errored:
		return "Planning failed before any change to a resource was planned."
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
