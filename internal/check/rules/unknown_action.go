package rules

import (
	"slices"
	"strconv"

	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/planfile"
)

var unknownAction = check.Rule{
	Name: "unknown-action", Severity: check.Error,
	Summary: "The plan holds an action that this release does not know",
	Help:    "The action could be destructive. Upgrade planinspect, or read the plan with its producer.",
	Guards:  true,
	Run: func(p *check.Pass) error {
		const fix = "upgrade planinspect, and until then read this change with the program that made the plan"
		message := func(action planfile.Action) string {
			return "the action " + strconv.Quote(string(action)) + " is unknown, and could be destructive"
		}
		for _, change := range slices.Concat(p.Changes, p.Deferred) {
			if !change.Action.IsKnown() {
				p.Report(p.About(change.Address, message(change.Action), fix))
			}
		}
		for _, output := range p.Outputs {
			if !output.Action.IsKnown() {
				p.Report(check.Hit{Subject: "output." + output.Name, Message: message(output.Action), Fix: fix})
			}
		}
		return nil
	},
}
