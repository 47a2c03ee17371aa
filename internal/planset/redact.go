package planset

import (
	"errors"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/input"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/redact"
)

// Redact returns a copy of a plan with placeholders for its secrets. It uses the plan up.
func Redact(plan *loaded.Plan, allStrings bool) ([]byte, redact.Report, error) {
	data, report, err := redact.Plan(plan, allStrings)
	if _, isLeft := errors.AsType[*redact.SecretLeftError](err); isLeft {
		return nil, report, &diag.Diagnostic{
			Code: "secret-left", Summary: "nothing was written, since the copy would not be safe",
			Path: plan.Input.Name, Cause: err,
			Hints: []string{
				"a secret is probably also the name of a resource, module, attribute or file, " +
					"and names cannot be replaced",
				"share the output of planinspect show instead",
			},
		}
	}
	if err != nil {
		return nil, report, input.ExplainDecoding(plan.Input.Name, err)
	}
	return data, report, nil
}
