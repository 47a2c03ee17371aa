package cli_test

import (
	"cmp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/internal/report"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// plantedSecrets hold what each kind of quoting changes: the shell's, an address's, JSON's, HTML's and a URL's.
var plantedSecrets = []string{
	"CANARY-plain-Secret1", "CANARY's-Quoted-Secret1", `CANARY"and\slash-Secret1`, "CANARY${a}%{b}-Secret1",
	"CANARY<&>%25-Secret1", "CANARY\u00a0\x07\U000e0041-Secret1",
}

// planWithSecret holds the value of a sensitive variable in every place that is not an attribute.
func planWithSecret(t *testing.T, secret string) *planfile.Plan {
	t.Helper()
	key := planfile.Key{Kind: planfile.StringKey, Text: secret}.String()
	inModule := "module.m" + key + "."
	change := func(address, before, after, reason string) *planfile.ResourceChange {
		c := plantest.Change(t, address, before, after)
		c.Reason = reason
		return c
	}
	moved := change("terraform_data.moved"+key, `{"input":1}`, `{"input":2}`, "")
	moved.MovedFrom = &plantest.Change(t, "terraform_data.old"+key, "null", "null").Address
	imported := change("terraform_data.imported", `{"input":1}`, `{"input":1}`, "")
	imported.Action, imported.Import = planfile.NoOp, &planfile.Import{ID: "id/" + secret}
	requested := change("terraform_data.requested"+key, `{"input":1}`, `{"input":1}`, "replace_by_request")
	requested.Action = planfile.DeleteThenCreate
	quoted := string(value.NewString(secret).AppendJSON(nil))

	plan := plantest.New(`
variable "s" { sensitive = true }
resource "terraform_data" "renamed" { for_each = nonsensitive(toset([var.s])) }
resource "terraform_data" "keyed" { input = { (nonsensitive(var.s)) = "x" } }
`,
		moved, imported, requested,
		change("terraform_data.gone"+key, `{"input":"same"}`, "null", "delete_because_each_key"),
		change("terraform_data.renamed"+key, "null", `{"input":"same"}`, ""),
		change("terraform_data.nowhere"+key, `{"input":3}`, "null", "delete_because_no_move_target"),
		change("terraform_data.keyed", `{"input":{`+quoted+`:"x "}}`, `{"input":{`+quoted+`:"x"}}`, ""),
		change("terraform_data.script", "null", `{"input":{`+quoted+`:"#!/bin/sh\r\n"}}`, ""),
		change(inModule+"aws_s3_bucket.b", `{"bucket":"b"}`, "null", "delete_because_no_module"),
	)
	plan.Variables = []planfile.Variable{{Name: "s", Value: value.NewString(secret)}}
	plan.Backend.Workspace = "w " + secret
	plan.Backend.Config = plantest.Value(t, `{"path":`+quoted+`}`)
	plan.Targets = []string{"terraform_data.gone" + key}
	plan.ForceReplace = []string{"terraform_data.requested" + key}
	plan.Checks = []planfile.Check{{
		Kind: "resource", Address: "terraform_data.renamed", Status: "fail",
		Instances: []planfile.CheckInstance{
			{Address: "terraform_data.renamed" + key, Status: "fail", Messages: []string{"It is " + secret + "."}},
		},
	}}
	plan.Invocations = []planfile.Invocation{{
		Address: "action.local_command.a" + key, Provider: planfile.Provider{Source: planfile.Terraform.ImpliedSource("local")},
		Config:  value.Ready(plantest.Value(t, `{"command":`+quoted+`}`)),
		Trigger: &planfile.Trigger{Resource: "terraform_data.renamed" + key, Event: "AfterCreate"},
	}}
	return plan
}

func TestPlantedSecretsReachNoOutput(t *testing.T) {
	const everyGate = "--deny create,update,destroy,import,move,invoke "
	calls := []string{"show --all PLAN", "why PLAN", "why --all PLAN *", "why PLAN module.*", "why PLAN terraform_data.renamd", "diff OTHER PLAN"}
	for _, format := range report.Names(func(report.Format) bool { return true }) {
		f := report.Named(format)
		for call, isTaken := range map[string]bool{
			"show PLAN": f.Show != nil, "check " + everyGate + "PLAN": f.Check != nil, "why PLAN *": f.Why != nil,
			"diff --strict PLAN OTHER": f.Diff != nil, "info PLAN": f.Info != nil,
		} {
			if isTaken {
				calls = append(calls, call+" --format "+format)
			}
		}
	}
	for _, secret := range plantedSecrets {
		files := map[string]string{
			"PLAN": plantest.Save(t, planWithSecret(t, secret)), "OTHER": plantest.Path("no-changes/tf-1.15.5.plan"),
		}
		require.Contains(t, printed(t, "--show-sensitive", files["PLAN"]), "CANARY")
		for _, line := range calls {
			args := strings.Fields(line)
			for i, arg := range args {
				args[i] = cmp.Or(files[arg], arg)
			}
			c := new(call).run(args...)
			said := c.stdout.String() + c.stderr.String()
			assert.NotRegexp(t, "CANARY|Secret1|internal error", said, "%s with %q", line, secret)
			assert.True(t, c.stdout.Len() > 0 || strings.Contains(said, "did you mean"), "%s: %s", line, said)
		}
	}
}

func TestErrorsThatQuoteAPlanHoldNoSecret(t *testing.T) {
	const secret = "CANARY-plain-Secret1"
	plan := planWithSecret(t, secret)
	missed := new(call).run("why", plantest.Save(t, plan), `terraform_data.none["`+secret+`"]`).stderr.String()
	assert.Contains(t, missed, "the plan has nothing at")
	assert.NotContains(t, missed, secret)

	plan.Archive.Set(planfile.SourceModule{}.Member(secret+".tf"), []byte("variable {{{"))
	for _, command := range []string{"show", "check"} {
		said := new(call).run(command, plantest.Save(t, plan)).stderr.String()
		assert.Contains(t, said, "(sensitive value).tf", command)
		assert.NotContains(t, said, secret, command)
	}
}
