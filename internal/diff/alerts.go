package diff

import (
	"strings"

	"github.com/planinspect/planinspect/internal/secrets"
	"github.com/planinspect/planinspect/planfile"
)

// Alert is something that changes how the whole plan must be read.
type Alert struct {
	// Level is "Error", "Warning" or "Note".
	Level string
	Text  string
}

// maxFailedChecks is how many failed checks are spelled out.
const maxFailedChecks = 10

func alerts(plan *planfile.Plan, mask *secrets.Mask, unknown int) (found []Alert) {
	add := func(applies bool, level, text string) {
		if applies {
			found = append(found, Alert{level, mask.Text(text)})
		}
	}
	add(plan.Errored, "Error", "Planning failed. This plan is partial and cannot be applied.")
	add(unknown > 0, "Error", "The plan has "+Count(unknown, "change")+" with an UNKNOWN action, which could be destructive. Upgrade planinspect.")
	add(len(plan.Targets) > 0, "Warning", "This plan is targeted, so it leaves other changes out: -target="+strings.Join(plan.Targets, " -target="))
	add(len(plan.Excludes) > 0, "Warning", "This plan leaves changes out: -exclude="+strings.Join(plan.Excludes, " -exclude="))
	add(len(plan.Deferred) > 0, "Warning", "This plan is incomplete: it leaves "+Count(len(plan.Deferred), "deferred change")+" for a later plan.")
	add(!plan.Complete && len(found) == 0, "Warning", "This plan is incomplete: it is targeted or defers changes.")
	add(plan.Mode == planfile.DestroyMode, "Warning", "This is a destroy plan.")
	add(plan.Mode == planfile.RefreshOnlyMode, "Note", "This is a refresh-only plan: applying it updates the state and no real object.")
	add(plan.Redacted, "Note", "This plan is redacted: placeholders stand for its secrets, and it cannot be applied.")
	failed := 0
	for _, check := range plan.Checks {
		for _, instance := range check.Instances {
			if instance.Status == "fail" || instance.Status == "error" {
				failed++
				add(failed <= maxFailedChecks, "Warning", "A check failed on "+instance.Address+". "+strings.Join(instance.Messages, " "))
			}
		}
	}
	add(failed > maxFailedChecks, "Warning", Count(failed-maxFailedChecks, "more check")+" failed.")
	return found
}
