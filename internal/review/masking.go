package review

import (
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/loaded"
)

// maskingAlerts tells the readers of a shared report what its author read on standard error.
func maskingAlerts(plan *loaded.Plan) (alerts []diff.Alert) {
	if plan.Mask.Reveals() {
		const text = "This report was made with --show-sensitive, so its secrets are in clear."
		return []diff.Alert{{Level: diff.Warning, Text: text}}
	}
	for _, warning := range plan.Mask.Warnings() {
		alerts = append(alerts, diff.Alert{Level: diff.Note, Text: "Masking is not sure here: " + warning + "."})
	}
	return alerts
}
