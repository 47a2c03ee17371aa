package rules

import (
	"strings"

	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/diff"
)

var incompletePlan = check.Rule{
	Name: "incomplete-plan", Severity: check.Warning,
	Summary: "The plan is targeted or has deferred changes",
	Help:    "Changes are left out. After applying it, make a whole plan and review that too.",
	Run: func(p *check.Pass) error {
		var reasons []string
		if len(p.Targets) > 0 {
			reasons = append(reasons, "it targets "+someAddresses(p, p.Targets))
		}
		if len(p.Excludes) > 0 {
			reasons = append(reasons, "it excludes "+someAddresses(p, p.Excludes))
		}
		if len(p.Deferred) > 0 {
			reasons = append(reasons, "it defers "+diff.Count(len(p.Deferred), "change"))
		}
		if reasons == nil && !p.Complete && !p.Errored {
			reasons = []string{"it is targeted or defers changes"}
		}
		if reasons != nil {
			p.Report(check.Hit{
				Message: "the plan leaves changes out: " + strings.Join(reasons, ", and "),
				Fix:     "after applying it, make a whole plan and review that too",
			})
		}
		return nil
	},
}

func someAddresses(p *check.Pass, addresses []string) string {
	names := make([]string, len(addresses))
	for i, address := range addresses {
		names[i] = p.Mask.AddressText(address)
	}
	return check.Some(names)
}
