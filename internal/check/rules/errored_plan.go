package rules

import "github.com/planinspect/planinspect/internal/check"

var erroredPlan = check.Rule{
	Name: "errored-plan", Severity: check.Error,
	Summary:   "Planning failed, so the plan is partial",
	Help:      "The plan lists only what was planned before the error. Fix that, and plan again.",
	Mandatory: "a plan whose planning failed never passes",
	Run: func(p *check.Pass) error {
		if p.Errored {
			p.Report(check.Hit{
				Message: "planning failed, so the plan is partial and cannot be applied",
				Fix:     "fix what the plan command reported, and plan again",
			})
		}
		return nil
	},
}
