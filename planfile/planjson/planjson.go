// Package planjson converts between a plan and the document that `terraform show -json` prints.
//
// From Terraform 1.5 on, and for OpenTofu, the document equals the producer's own. Older plans get the same
// current format. For a provider outside the built-in table, open the plan with [planfile.Options.Schemas].
package planjson

import (
	"io"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/secrets"
	"github.com/planinspect/planinspect/internal/showjson"
	"github.com/planinspect/planinspect/planfile"
)

// Parse reads a document into the same model as a saved plan. The result shares data, which must not change.
// It has no archive, backend or provider locks, and cannot be written as a saved plan.
func Parse(data []byte, options planfile.Options) (*planfile.Plan, error) {
	return showjson.Parse(data, options)
}

// Write streams a plan's document on one line, with its secrets in clear, as a policy needs it.
// A plan that came from [Parse] gives the document that was parsed.
func Write(w io.Writer, plan *planfile.Plan) error {
	cfg, err := config.Load(plan)
	if err != nil && plan.Document == nil {
		return err
	}
	return showjson.Write(w, plan, cfg)
}

// WriteMasked is [Write] with "(sensitive value)" in place of every secret. It reports whether there was any.
func WriteMasked(w io.Writer, plan *planfile.Plan) (hidAny bool, err error) {
	cfg, err := config.Load(plan)
	if err != nil && plan.Document == nil {
		return false, err
	}
	mask, err := secrets.Scan(plan, cfg, secrets.Options{})
	if err != nil {
		return false, err
	}
	return showjson.WriteMasked(w, plan, cfg, mask)
}
