package check

import (
	"slices"
	"strconv"

	"github.com/planinspect/planinspect/planfile"
)

var unknownAction = Rule{
	Name: "unknown-action", Severity: Error, Summary: "The plan holds an action that this release does not know", guards: true,
	run: func(p *pass) error {
		const fix = "upgrade planinspect, and until then read this change with the program that made the plan"
		message := func(action planfile.Action) string {
			return "the action " + strconv.Quote(string(action)) + " is unknown, and could be destructive"
		}
		for _, change := range slices.Concat(p.Changes, p.Deferred) {
			if !change.Action.IsKnown() {
				p.report(p.about(change.Address, message(change.Action), fix))
			}
		}
		for _, output := range p.Outputs {
			if !output.Action.IsKnown() {
				p.report(hit{subject: "output." + output.Name, message: message(output.Action), fix: fix})
			}
		}
		return nil
	},
}
