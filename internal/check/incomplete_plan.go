package check

import (
	"strings"

	"github.com/planinspect/planinspect/internal/diff"
)

var incompletePlan = Rule{
	Name: "incomplete-plan", Severity: Warning, Summary: "The plan is targeted or has deferred changes",
	run: func(p *pass) error {
		var reasons []string
		if len(p.Targets) > 0 {
			reasons = append(reasons, "it targets "+some(p.Targets))
		}
		if len(p.Excludes) > 0 {
			reasons = append(reasons, "it excludes "+some(p.Excludes))
		}
		if len(p.Deferred) > 0 {
			reasons = append(reasons, "it defers "+diff.Count(len(p.Deferred), "change"))
		}
		if reasons == nil && !p.Complete && !p.Errored {
			reasons = []string{"it is targeted or defers changes"}
		}
		if reasons != nil {
			p.report(hit{
				message: "the plan leaves changes out: " + strings.Join(reasons, ", and "),
				fix:     "after applying it, make a whole plan and review that too",
			})
		}
		return nil
	},
}
