package check

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
)

var stalePlan = Rule{
	Name: "stale-plan", Severity: Error, Summary: "The plan no longer fits the state, so apply would refuse it",
	run: func(p *pass) error {
		current := p.settings.State
		if current == nil {
			return nil
		}
		if p.Archive == nil {
			return gateError("JSON does not record the state's serial and lineage; give the saved plan")
		}
		planned, err := p.State()
		if err != nil {
			return gateError(err.Error())
		}
		h := hit{fix: "plan again"}
		switch {
		case !p.Since("1.1") && planned.Lineage == "" && current.Lineage != "":
			h.message = "the plan was made with no state, and now there is one"
		case planned.Lineage != current.Lineage && (planned.Lineage != "" || planned.Serial != 0):
			h.message = fmt.Sprintf("the plan is for another state: its lineage is %q, and the state's is %q", planned.Lineage, current.Lineage)
			h.fix = "check the workspace and the backend, and plan again"
		case planned.Serial != current.Serial:
			h.message = fmt.Sprintf("the state has changed: the plan was made at serial %d, and the state is at %d", planned.Serial, current.Serial)
		default:
			return nil
		}
		p.report(h)
		return nil
	},
}

// StateVersion identifies one version of one state.
type StateVersion struct {
	Lineage string
	Serial  uint64
}

// ParseStateVersion reads the output of `terraform state pull`, which is empty if there is no state yet.
func ParseStateVersion(text []byte) (*StateVersion, error) {
	if len(bytes.TrimSpace(text)) == 0 {
		return &StateVersion{}, nil
	}
	var state struct {
		Lineage *string
		Serial  *uint64
		Backend *struct{}
	}
	switch err := json.Unmarshal(text, &state); {
	case err != nil: // its text can quote the file
		return nil, errors.New("it is not the JSON of a state")
	case state.Backend != nil:
		return nil, errors.New("it holds the settings of a backend, not a state")
	case state.Lineage == nil || state.Serial == nil:
		return nil, errors.New("it has no serial and lineage")
	}
	return &StateVersion{*state.Lineage, *state.Serial}, nil
}
