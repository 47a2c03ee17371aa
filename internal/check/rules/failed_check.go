package rules

import (
	"strings"

	"github.com/planinspect/planinspect/internal/check"
)

var failedCheck = check.Rule{
	Name: "failed-check", Severity: check.Warning,
	Summary: "A check block or a condition fails",
	Help:    "A check block, precondition or postcondition does not hold. Make it hold, or change it.",
	Guards:  true,
	Run: func(p *check.Pass) error {
		for _, failed := range p.Differ.FailedChecks() {
			message := "a condition fails"
			if failed.IsError {
				message = "a condition could not be evaluated"
			}
			message = strings.TrimSuffix(message+": "+failed.Message, ": ")
			h := p.About(failed.Instance, message, "make the condition hold, or change it")
			h.Subject = failed.Address
			if blockType, isBlock := checkedBlocks[failed.Kind]; isBlock {
				h.Place = placeOf(h.Module, blockType, failed.Instance.Name)
			}
			p.Report(h)
		}
		return nil
	},
}

// checkedBlocks gives the type of block for each kind of check but a resource's.
var checkedBlocks = map[string]string{"output_value": "output", "var": "variable", "check": "check"}
