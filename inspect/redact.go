package inspect

import (
	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/planset"
)

// RedactOptions adjust a redacted copy.
type RedactOptions struct {
	// AllStrings replaces every string value, secret or not.
	AllStrings bool
}

// Copy is a plan with the same changes and placeholders for its secrets. Terraform can show it, but not apply it.
// Names, addresses and values that no rule calls secret remain, and it is never encrypted.
type Copy struct {
	Plan string `json:"plan"`
	// Data is a saved plan or, if the original was JSON, that.
	Data   []byte `json:"data"`
	IsJSON bool   `json:"is_json"`
	// Replaced counts the different values that became placeholders.
	Replaced int `json:"replaced"`
	// Dropped lists what could not be inspected, and was left out.
	Dropped []string `json:"dropped,omitempty"`
}

// Redact returns a copy of each plan, as `planinspect redact` writes it. What is secret in another of the plans is
// replaced too.
func (p *Plans) Redact(options RedactOptions) (copies []Copy, err error) {
	plans, err := p.reopened(false)
	if err != nil {
		return nil, err
	}
	loaded.ShareSecrets(plans)
	err = diag.Catch(func() error {
		for _, plan := range plans {
			data, report, err := planset.Redact(plan, options.AllStrings)
			if err != nil {
				return err
			}
			copies = append(copies, Copy{plan.Title(), data, plan.Input.IsJSON, report.Replaced, report.Dropped})
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return copies, nil
}
