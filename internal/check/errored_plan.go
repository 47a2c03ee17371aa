package check

var erroredPlan = Rule{
	Name: "errored-plan", Severity: Error, Summary: "Planning failed, so the plan is partial",
	run: func(p *pass) error {
		if p.Errored {
			p.report(hit{
				message: "planning failed, so the plan is partial and cannot be applied",
				fix:     "fix what the plan command reported, and plan again",
			})
		}
		return nil
	},
}
