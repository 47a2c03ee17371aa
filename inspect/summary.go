package inspect

import (
	"strings"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/planfile"
)

// Summary describes one plan as a whole.
type Summary struct {
	// Title is the Terragrunt unit, or else the path.
	Title    string            `json:"title"`
	Producer planfile.Producer `json:"producer"`
	Version  string            `json:"version"`
	// Errored is whether planning failed. Complete is false if the plan is targeted or defers changes.
	Errored  bool `json:"errored"`
	Complete bool `json:"complete"`
	// HasChanges is what -detailed-exitcode reports.
	HasChanges bool   `json:"has_changes"`
	Totals     Totals `json:"totals"`
	// Alerts are what a reader must know before anything else, such as that this is a destroy plan.
	Alerts []Alert `json:"alerts,omitempty"`
}

// Totals count a plan as Terraform does: a replacement is also an add and a destroy.
type Totals struct {
	Import  int `json:"import"`
	Add     int `json:"add"`
	Change  int `json:"change"`
	Destroy int `json:"destroy"`
	Replace int `json:"replace"`
	Forget  int `json:"forget"`
	Move    int `json:"move"`
	Invoke  int `json:"invoke"`
	Unknown int `json:"unknown"`
}

// String returns, for example, "1 to add, 0 to change, 2 to destroy".
func (t Totals) String() string { return diff.Totals(t).String() }

// Alert is something that changes how a whole plan must be read.
type Alert struct {
	Severity diag.Severity `json:"severity"`
	Text     string        `json:"text"`
}

// Summaries describes each plan, in the order of the paths and then of the names.
func (p *Plans) Summaries() []Summary { return each(p.set().Plans, summaryOf) }

func summaryOf(plan *loaded.Plan) Summary {
	view := viewOf(plan)
	summary := Summary{
		Title: plan.Title(), Producer: view.Producer, Version: view.Version, Errored: view.Errored,
		Complete: view.Complete, HasChanges: view.HasChanges, Totals: Totals(view.Totals),
	}
	for _, alert := range view.Alerts {
		summary.Alerts = append(summary.Alerts, Alert{diag.Severity(strings.ToLower(string(alert.Level))), alert.Text})
	}
	return summary
}
