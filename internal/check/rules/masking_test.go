package rules

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/planfile"
)

const (
	secret    = "CANARY-Zq81x7Lm"
	secretKey = `["` + secret + `"]`
)

// planWithSecretKeys has a secret in each kind of address that a rule prints, and in its source.
func planWithSecretKeys(t *testing.T) *loaded.Plan {
	t.Helper()
	const object = `{"name": "a", "key": "` + secret + `"}`
	const source = `resource "acme_a" "new" { count = "` + secret + `" == 1 ? 1 : 2 }`
	plan := load(t, plantest.New(source,
		plantest.Change(t, "acme_a.old"+secretKey, object, "null", "key"),
		plantest.Change(t, "acme_a.new"+secretKey, "null", object, "key"),
		plantest.Change(t, "module.old"+secretKey+".acme_b.a", object, "null"),
		plantest.Change(t, "module.new"+secretKey+".acme_b.a", "null", object),
		plantest.Change(t, "module.new.acme_c.a", "null", `{}`),
		plantest.Change(t, "module.old.acme_d.a", `{}`, "null"),
		plantest.Change(t, "module.old.acme_e.a", `{}`, `{}`)))
	plan.Targets = []string{"acme_a.new" + secretKey}
	plan.Invocations = []planfile.Invocation{{Address: "action.acme_run.a" + secretKey}}
	plan.Checks = []planfile.Check{{Kind: "resource", Address: "acme_a.new" + secretKey, Status: "fail"}}
	return plan
}

// Each of the two defences must hold without the other.
func TestRulesMaskWhatTheyReport(t *testing.T) {
	const config = `
deny "create,invoke" {
  address = "acme_*"
  when    = after.missing
}
deny "delete" {
  address         = "acme_a"
  only_attributes = ["missing"]
}`
	for _, version := range []string{"1.15.5", "1.0.11"} {
		plan, settings := planWithSecretKeys(t), configured(t, config)
		plan.Version = version
		var said []string
		for i, rule := range settings.Rules {
			settings.Rules[i].Advise = func(_ *check.Pass, hits []check.Hit) string {
				for _, h := range hits {
					said = append(said, rule.Name, fmt.Sprint(h.Subject, h.Message, h.Details, h.Fix))
				}
				return ""
			}
			settings.Rules[i].Run = func(p *check.Pass) error {
				err := rule.Run(p)
				said = append(said, fmt.Sprint(err))
				return err
			}
		}
		result, err := check.Run([]*loaded.Plan{plan}, settings)
		require.NoError(t, err)
		assert.Subset(t, said, []string{"denied-action", "missing-moved", "incomplete-plan", "failed-check", "mixed-type-comparison"})
		assert.NotContains(t, fmt.Sprint(said), "CANARY")
		assert.NotContains(t, fmt.Sprint(result.Findings), "CANARY")
	}
}

func TestTheDriverMasksWhatACarelessRuleReports(t *testing.T) {
	careless := check.Rule{Name: "careless", Severity: check.Note, Run: func(p *check.Pass) error {
		p.Report(check.Hit{Message: "a " + secret, Details: []string{"b " + secret}, Fix: "c " + secret})
		return check.GateError("d " + secret)
	}}
	result, err := check.Run([]*loaded.Plan{planWithSecretKeys(t)}, &check.Settings{Rules: []check.Rule{careless}})
	require.NoError(t, err)
	assert.Equal(t, "note careless :0 a (sensitive value)\n  - b (sensitive value)\n  fix: c (sensitive value)\n", spelledOut(result.Findings))
	assert.Equal(t, "d (sensitive value)", result.Skipped[0].Reason)
}
