package cli_test

import (
	"path/filepath"
	"testing"

	"github.com/spf13/afero"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/planfile"
)

const stackPlan = "@aws-stack/tf-1.15.5.plan"

func TestGatesInShowAndCheck(t *testing.T) {
	runReviewCases(t, map[string]string{
		"x.plan": stackPlan, "calm.plan": "@no-changes/tf-1.15.5.plan", "act.plan": "@actions/tf-1.15.5.plan", "empty.hcl": "",
		"frozen.hcl": "deny \"replace\" { reason = \"Frozen.\" }\nignore \"data-loss\" { reason = \"A cache.\" }",
		"typo.hcl":   `deny "update" { when = after.treshold > 1 }`,
		"risk.hcl":   `fail_on_risk = "data-loss"`,
	}, []reviewCase{
		{"check x.plan --fail-on-risk data-loss", 3, `^error: data-loss at main.tf:49\n`},
		{"check x.plan --fail-on-risk data-loss --ignore data-loss:aws_dynamodb_table", 0, `Waived 1 by ignore data-loss`},
		{"check x.plan --config risk.hcl --fail-on-risk runs-code", 3, `^error: data-loss`},
		{"check calm.plan --fail-on-risk all", 0, `^No findings in 1 plan.\n$`},
		{"check x.plan --fail-on-risk exposed", 1, `^error: usage error: .*"exposed" is not a risk; give all, or some of .*exposure`},
		{"check x.plan --deny update:aws_vpc.*.tags", 1, `^error: usage error: .*tags is an attribute.* use when or only_attributes`},
		{"check x.plan --config typo.hcl", 1, `error: x.plan: .*line 1 fails for .*did you mean after.threshold\? \[rule-skipped\]`},
		{"check calm.plan --config empty.hcl", 0, `empty.hcl: .*\[empty-config\]`},
		{"check act.plan --deny invoke", 3, `action.local_command.notify\[0\]: invoke is forbidden`},

		{"show act.plan --action invoke --format summary", 0, `^Invoke \(1\)\n.*The filter hides 1 change`},
		{"show x.plan --deny destroy:aws_subnet", 0, `denied-action: aws_subnet.*note: the report lists errors`},
		{"show x.plan --deny destroy --detailed-exitcode", 2, `denied-action`},
		{"show x.plan --format markdown --config frozen.hcl", 0, `replace is forbidden by deny replace[^\n]*\n  <br>Frozen\.`},
		{"show x.plan --format markdown --fail-on-risk data-loss", 0, `data loss, an error.*note: the report lists errors`},
		{"show x.plan --config typo.hcl", 0, `Not checked: denied-action could not run: the condition on line 1 fails`},
		{"show x.plan --deny destroy:module.a", 0, `unknown-module`},
		{"show x.plan -json --deny destroy", 1, `use check --format json`},
	})
}

// TestWholeOutputsOfGates has a plan of its own, so that no new risk changes it.
func TestWholeOutputsOfGates(t *testing.T) {
	golden, err := filepath.Abs("testdata/golden/gates.txt")
	require.NoError(t, err)
	const source = "resource \"acme_queue\" \"jobs\" {\n  count = 5\n}\n\nresource \"acme_queue\" \"mail\" {}\n"
	changes := []*planfile.ResourceChange{plantest.Change(t, "acme_queue.mail", `{"size": 1, "tags": 1}`, `{"size": 1, "tags": 2}`)}
	for _, key := range []string{"0", "1", "2", "3", "4"} {
		changes = append(changes, plantest.Change(t, "acme_queue.jobs["+key+"]", `{"size": 2, "tags": 1}`, `{"size": 1, "tags": 2}`))
	}
	t.Chdir(filepath.Dir(plantest.Save(t, plantest.New(source, changes...))))
	const config = `
deny "update" {
  when   = after.size <= before.size
  reason = "Ask {the} owners."
}
allow "update" {
  only_attributes = ["tags"]
  reason          = "Tags are harmless."
}`
	require.NoError(t, afero.WriteFile(afero.NewOsFs(), "c.hcl", []byte(config), 0o600))
	const gate = "check --config c.hcl --source-root infra x.plan --format "
	matchGolden(t, golden, transcript([]string{
		gate + "text", gate + "json", gate + "github", gate + "gitlab", gate + "gitlab --expect 2",
	}, ""))
}

func TestFindingsOfATerragruntUnitStayOutOfItsCache(t *testing.T) {
	const cached = "live/app/.terragrunt-cache/a/b"
	runReviewCases(t, map[string]string{
		cached + "/tfplan": stackPlan, cached + "/main.tf": "",
		"live/app/terragrunt.hcl":                 "\nterraform {\n  source = \"git::https://example.com/a.git\"\n}\n",
		"near/app/.terragrunt-cache/a/b/tfplan":   stackPlan,
		"near/app/terragrunt.hcl":                 `terraform { source = "../../modules//app" }`,
		"modules/app/main.tf":                     "",
		"failed/app/.terragrunt-cache/a/b/tfplan": "@errored/tf-1.15.5.plan", "failed/app/terragrunt.hcl": "",
	}, []reviewCase{
		{"check --format github live", 0, `^::warning file=live/app/terragrunt.hcl,line=3,col=1,.*at main.tf:49 of the unit's source`},
		{"check --format github " + cached + "/tfplan", 0, `^::warning file=live/app/terragrunt.hcl,line=3,`},
		{"check --format github live --source-root " + cached, 0, `^::warning file=live/app/terragrunt.hcl,line=3,`},
		{"check --format github near", 0, `^::warning file=modules/app/main.tf,line=49,`},
		{"check --format gitlab failed", 3, `"errored-plan",[^}]*"path": "failed/app",`},
	})
}
