package rules

import (
	"fmt"

	"github.com/planinspect/planinspect/internal/check"
)

var stalePlan = check.Rule{
	Name: "stale-plan", Severity: check.Error,
	Summary: "The plan no longer fits the state, so apply would refuse it",
	Help:    "The state has changed since the plan was made. Plan again.",
	Run: func(p *check.Pass) error {
		current := p.Settings.State
		if current == nil {
			return nil
		}
		if p.Archive == nil {
			return check.GateError("JSON does not record the state's serial and lineage; give the saved plan")
		}
		planned, err := p.State()
		if err != nil {
			return check.GateError(err.Error())
		}
		h := check.Hit{Fix: "plan again"}
		switch {
		case !p.Since("1.1") && planned.Lineage == "" && current.Lineage != "":
			h.Message = "the plan was made with no state, and now there is one"
		case planned.Lineage != current.Lineage && (planned.Lineage != "" || planned.Serial != 0):
			h.Message = fmt.Sprintf("the plan is for another state: its lineage is %q, and the state's is %q",
				planned.Lineage, current.Lineage)
			h.Fix = "check the workspace and the backend, and plan again"
		case planned.Serial != current.Serial:
			h.Message = fmt.Sprintf("the state has changed: the plan was made at serial %d, and the state is at %d",
				planned.Serial, current.Serial)
		default:
			return nil
		}
		p.Report(h)
		return nil
	},
}
