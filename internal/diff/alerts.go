package diff

import (
	"strings"

	"github.com/planinspect/planinspect/planfile"
)

// Level says how much an alert matters.
type Level string

// The levels.
const (
	Error   Level = "Error"
	Warning Level = "Warning"
	Note    Level = "Note"
)

// Alert is something that changes how the whole plan must be read.
type Alert struct {
	Level Level
	Text  string
}

// maxFailedChecks is how many failed checks are spelled out.
const maxFailedChecks = 10

func (d *Differ) alerts(totals Totals) (found []Alert) {
	plan := d.Plan
	add := func(applies bool, level Level, text string) {
		if applies {
			found = append(found, Alert{level, text})
		}
	}
	add(plan.Errored, Error, "Planning failed. This plan is partial and cannot be applied.")
	add(totals.Unknown > 0, Error, "The plan has "+Count(totals.Unknown, "change")+
		" with an UNKNOWN action, which could be destructive. Upgrade planinspect.")
	add(len(plan.Targets) > 0, Warning,
		"This plan is targeted, so it leaves other changes out:"+d.flags("-target", plan.Targets))
	add(len(plan.Excludes) > 0, Warning, "This plan leaves changes out:"+d.flags("-exclude", plan.Excludes))
	add(len(plan.Deferred) > 0, Warning,
		"This plan is incomplete: it leaves "+Count(len(plan.Deferred), "deferred change")+" for a later plan.")
	add(!plan.Complete && len(found) == 0, Warning, "This plan is incomplete: it is targeted or defers changes.")
	add(plan.Mode == planfile.DestroyMode, Warning, "This is a destroy plan.")
	add(plan.IsInvoke(), Warning,
		"This is an -invoke plan: applying it runs provider actions, which can change anything.")
	add(plan.Mode == planfile.RefreshOnlyMode && !plan.IsInvoke(), Note,
		"This is a refresh-only plan: applying it updates the state and no real object.")
	add(plan.Redacted, Note, "This plan is redacted: placeholders stand for its secrets, and it cannot be applied.")
	add(plan.Sanitized, Note, "The secrets were taken out of this JSON, so it may not tell which of them change.")

	failed := d.FailedChecks()
	for _, check := range failed[:min(len(failed), maxFailedChecks)] {
		add(true, Warning, strings.TrimSpace("A check failed on "+check.Address+". "+check.Message))
	}
	add(len(failed) > maxFailedChecks, Warning, Count(len(failed)-maxFailedChecks, "more check")+" failed.")
	return found
}

func (d *Differ) flags(name string, addresses []string) string {
	var text strings.Builder
	for _, address := range addresses {
		text.WriteString(" " + name + "=" + d.Mask.AddressText(address))
	}
	return text.String()
}

// FailedCheck is a condition that fails, or that could not be evaluated. Its text is masked.
type FailedCheck struct {
	// Kind is as in planfile.Check.
	Kind, Address, Message string
	IsError                bool
	// Instance is what exceptions match. Outputs, variables and check blocks read like resources there.
	Instance planfile.Address
}

// FailedChecks lists each failing instance, and each failing object that has none.
func (d *Differ) FailedChecks() (failed []FailedCheck) {
	for _, check := range d.Plan.Checks {
		instances := check.Instances
		if len(instances) == 0 {
			instances = []planfile.CheckInstance{{Address: check.Address, Status: check.Status}}
		}
		for _, instance := range instances {
			if instance.Status != "fail" && instance.Status != "error" {
				continue
			}
			address, _ := planfile.ParseAddress(instance.Address) // one that does not parse matches no exception
			failed = append(failed, FailedCheck{
				Kind: check.Kind, Address: d.Mask.AddressText(instance.Address), Instance: address,
				Message: d.Mask.Text(strings.Join(instance.Messages, " ")), IsError: instance.Status == "error",
			})
		}
	}
	return failed
}
