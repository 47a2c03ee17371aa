package check_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/check/risks/judgetest"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

func TestWhatARuleForgetsToMaskIsStillCut(t *testing.T) {
	const secret = "x9Kq2mVb7Lp"
	plan := plantest.New(`variable "s" { sensitive = true }`)
	plan.Variables = []planfile.Variable{{Name: "s", Value: value.NewString(secret)}}
	careless := check.Rule{Name: "test", Severity: check.Warning, Run: func(p *check.Pass) error {
		p.Report(check.Hit{Subject: "a " + secret, Message: "b " + secret, Fix: "c " + secret, Details: []string{secret}})
		return errors.New("d " + secret)
	}}
	result, err := check.Run([]*loaded.Plan{judgetest.Open(t, plan)}, &check.Settings{Rules: []check.Rule{careless}})
	require.NoError(t, err)
	require.Len(t, result.Findings, 1)
	finding := result.Findings[0]
	assert.Equal(t, "a (sensitive value): b (sensitive value)", finding.Message)
	assert.Equal(t, "c (sensitive value)", finding.Fix)
	assert.Equal(t, []string{"(sensitive value)"}, finding.Details)
	assert.Equal(t, "d (sensitive value)", result.Skipped[0].Reason)
}

func TestASecretIsCutFromAFileNameButAWordIsNot(t *testing.T) {
	for secret, want := range map[string]string{"x9Kq2mVb7Lp": "(sensitive value).tf", "keycloak": "keycloak.tf"} {
		plan := plantest.New(`variable "s" { sensitive = true }`)
		plan.Variables = []planfile.Variable{{Name: "s", Value: value.NewString(secret)}}
		plan.Archive.Set(planfile.SourceModule{}.Member(secret+".tf"), []byte(`resource "null_resource" "a" {}`))
		rule := check.Rule{Name: "test", Severity: check.Warning, Run: func(p *check.Pass) error {
			p.Report(p.About(planfile.Address{Mode: planfile.ManagedResource, Type: "null_resource", Name: "a"}, "", ""))
			return nil
		}}
		result, err := check.Run([]*loaded.Plan{judgetest.Open(t, plan)}, &check.Settings{Rules: []check.Rule{rule}})
		require.NoError(t, err)
		require.Len(t, result.Findings, 1)
		assert.Equal(t, want, result.Findings[0].File)
		assert.Equal(t, want, result.Findings[0].Location.Path)
	}
}
