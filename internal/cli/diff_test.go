package cli_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

func TestAPlanIsTheSameAsItsJSON(t *testing.T) {
	for _, name := range plantest.Names(t) {
		assert.Contains(t, printed(t, "diff", plantest.Path(name+".plan"), plantest.Path(name+".json")), "Not compared", name)
	}
}

func TestTheProducerIsOnlyContext(t *testing.T) {
	for _, scenario := range []string{"approved", "first-bucket", "tangle", "syntax"} {
		a, b := plantest.Path(scenario+"/tf-1.15.5.plan"), plantest.Path(scenario+"/tofu-1.11.5.plan")
		assert.Contains(t, printed(t, "diff", a, b), "The plans are the same.")
		endsWith(t, 3, "diff", "--strict", a, b)
	}
}

func TestPlansThatPrintAlikeCanDiffer(t *testing.T) {
	for other, want := range map[string]string{
		"approved-other-source": "+ input = terraform_data.public.id", "approved-other-command": "(local-exec) differs", "approved-other-workspace": "default in A, prod in B",
	} {
		c := endsWith(t, 3, "diff", plantest.Path("approved/tf-1.15.5.plan"), plantest.Path(other+"/tf-1.15.5.plan"))
		assert.Contains(t, squeezed(c.stdout.String()), want)
	}
}

func TestAChangedSecretIsSeenButNotShown(t *testing.T) {
	text := endsWith(t, 3, "diff", "--format", "json", plantest.Path("secrets/tf-1.15.5.plan"), plantest.Path("secrets/tf-1.9.8.plan")).stdout.String()
	assert.Regexp(t, `(?s)"lineage".*random_password.rotated.*~ result += \(sensitive value\)`, text)
	assert.NotRegexp(t, secret, text)
}

func TestConfigurationIsComparedByMeaning(t *testing.T) {
	const source = `
		variable "region" {}
		variable "unused" {}
		locals { origin = { id = terraform_data.one.id } }
		provider "aws" {
		  region     = var.region
		  secret_key = "first-secret"
		}
		resource "terraform_data" "a" {
		  input = { id = local.origin.id, n = 1 + 1 }
		  provisioner "local-exec" { command = "echo ${var.region}" }
		  provisioner "local-exec" {
		    when    = destroy
		    command = "cleanup"
		  }
		}`
	save := func(source, variable string) string {
		plan := plantest.New(source, plantest.Change(t, "terraform_data.a", "null", `{"input":{"id":"?","n":2}}`))
		plan.Variables = []planfile.Variable{{Name: variable, Value: value.NewString("set")}}
		return plantest.Save(t, plan)
	}
	approved := save(source, "other")
	for _, c := range []struct{ old, edit, variable, want string }{
		{"local.origin.id, n = 1 + 1", "(terraform_data.one.id), n = 2", "other", ""},
		{`"cleanup"`, `"does not run on a create"`, "unused", ""},
		{"terraform_data.one", "terraform_data.two", "other", "input is not known yet"},
		{"first-secret", "second-secret", "other", "provider.aws: its configuration differs in secret_key"},
		{"", "", "region", "provider.aws: its configuration differs in region"},
		{"", "", "region", "provisioner 1 (local-exec) differs"},
	} {
		got := new(call).run("diff", approved, save(strings.Replace(source, c.old, c.edit, 1), c.variable))
		assert.Equal(t, c.want != "", got.status == 3, "%v: %s", c, got.stdout.String())
		assert.Contains(t, got.stdout.String(), c.want)
		assert.NotContains(t, got.stdout.String(), "-secret")
	}
}

func TestTreesPairByUnit(t *testing.T) {
	approved := tree(t, map[string]string{"app/approved.plan": "approved/tf-1.15.5.plan", "net/p": "drift/tf-1.15.5.plan"})
	endsWith(t, 0, "diff", approved, tree(t, map[string]string{"app/.terragrunt-cache/x/y/new": "approved/tofu-1.11.5.plan", "net/p": "drift/tf-1.15.5.plan"}))
	text := endsWith(t, 3, "diff", approved, tree(t, map[string]string{"app/p": "approved-other-workspace/tf-1.15.5.plan"})).stdout.String()
	assert.Regexp(t, `(?s)app: workspace.*net: only A has this plan`, text)
}

func TestWhatIsTooTangledToCompareIsNotTheSame(t *testing.T) {
	source := "provider \"aws\" { region = local.l0 }\nlocals {\n" + repeated(1100, "\n", func(i int) string { return fmt.Sprintf("l%d = local.l%d", i, i+1) }) + "\n}"
	plan := plantest.Save(t, plantest.New(source))
	assert.Contains(t, endsWith(t, 3, "diff", plan, plan).stdout.String(), "too tangled")
}
