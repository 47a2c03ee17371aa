package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/afero"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// realProgram returns a function that runs a program in a new working folder with these files, or skips the test.
func realProgram(t *testing.T, name string, files map[string]string) func(args ...string) (string, error) {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		t.Skip(name + " is not on PATH")
	}
	t.Chdir(t.TempDir())
	for file, content := range files {
		require.NoError(t, afero.WriteFile(afero.NewOsFs(), file, []byte(content), 0o600))
	}
	return func(args ...string) (string, error) {
		command := exec.CommandContext(t.Context(), path, args...)
		command.Env = append(os.Environ(), "CHECKPOINT_DISABLE=1", "TF_CLI_CONFIG_FILE="+os.DevNull, "TF_CLI_ARGS=-no-color")
		output, err := command.CombinedOutput()
		return string(output), err
	}
}

func forEachProducer(t *testing.T, test func(t *testing.T, must func(...string) string, try func(...string) (string, error))) {
	const source = `
		variable "token" { sensitive = true }
		resource "terraform_data" "secret" { input = { header = "Bearer ${var.token}", ports = toset([0.1, 443]) } } # CANARY-comment
		resource "terraform_data" "named" { input = "app-${terraform_data.secret.id}" }
		output "greeting" { value = "hello" }`
	for _, name := range []string{"terraform", "tofu"} {
		t.Run(name, func(t *testing.T) {
			try := realProgram(t, name, map[string]string{"main.tf": source})
			must := func(args ...string) string {
				output, err := try(args...)
				require.NoError(t, err, output)
				return output
			}
			must("init")
			must("apply", "-auto-approve", "-var=token=CANARY-old")
			must("plan", "-out=x.plan", "-var=token=CANARY-new")
			test(t, must, try)
		})
	}
}

func TestProducersApplyARepackedPlan(t *testing.T) {
	forEachProducer(t, func(t *testing.T, must func(...string) string, _ func(...string) (string, error)) {
		assert.JSONEq(t, must("show", "-json", "x.plan"), printed(t, "-json", "x.plan"))
		endsWith(t, 0, "extract", "x.plan", "-o", "x.d")
		endsWith(t, 0, "pack", "x.d", "-o", "y.plan")
		assert.Contains(t, must("apply", "y.plan"), "1 changed")
	})
}

func TestProducersApplyAnEditedModel(t *testing.T) {
	forEachProducer(t, func(t *testing.T, must func(...string) string, _ func(...string) (string, error)) {
		plan, err := planfile.Open(afero.NewOsFs(), "x.plan", planfile.Options{})
		require.NoError(t, err)
		plan.Variables[0].Value = value.NewString("edited")
		for _, change := range plan.Changes {
			if after, err := change.After.Get().With(value.Path{{Name: "input"}, {Name: "header"}}, value.NewString("Bearer edited")); err == nil {
				change.After = value.Ready(after)
			}
		}
		require.NoError(t, plan.WriteFile(afero.NewOsFs(), "y.plan"))
		must("apply", "y.plan")
		assert.Contains(t, fileText(t, "terraform.tfstate"), "Bearer edited")

		fresh := planfile.New(plan.Producer, plan.Version)
		fresh.Changes = append(fresh.Changes, plantest.Change(t, "terraform_data.made", "null", `{"id":"?","input":"from nothing","output":"?","triggers_replace":null}`))
		fresh.Archive.Set(planfile.SourceModule{}.Member("main.tf"), []byte(`resource "terraform_data" "made" { input = "from nothing" }`))
		require.NoError(t, fresh.WriteFile(afero.NewOsFs(), "z.plan"))
		require.NoError(t, afero.NewOsFs().Remove("terraform.tfstate"))
		assert.Contains(t, must("apply", "z.plan"), "1 added")
	})
}

func TestProducersShowARedactedPlanAndRefuseToApplyIt(t *testing.T) {
	forEachProducer(t, func(t *testing.T, must func(...string) string, try func(...string) (string, error)) {
		for _, flag := range []string{"--all-strings=false", "--all-strings"} {
			endsWith(t, 0, "redact", flag, "x.plan", "-o", "safe.plan", "--force")
			assert.Equal(t, outline(must("show", "x.plan")), outline(must("show", "safe.plan")))
			assert.NotContains(t, must("show", "-json", "safe.plan"), "CANARY")
			output, err := try("apply", "safe.plan")
			require.Error(t, err)
			assert.Regexp(t, "stale|does not match|different state", output)
		}
	})
}

func TestConftestGivesTheSameVerdict(t *testing.T) {
	const policy = `package main
		import rego.v1
		deny contains change.address if {
			some change in input.resource_changes
			some rule in change.change.after.ingress
			rule.from_port == 22
			"0.0.0.0/0" in rule.cidr_blocks
		}`
	theirs, ours := plantest.Path("aws-stack/tf-1.15.5.json"), printed(t, "-json", plantest.Path("aws-stack/tf-1.15.5.plan"))
	conftest := realProgram(t, "conftest", map[string]string{"policy.rego": policy, "ours.json": ours})
	want, err := conftest("test", "--no-color", "--policy", "policy.rego", theirs)
	require.Error(t, err)
	require.Contains(t, want, "aws_security_group.web")
	got, err := conftest("test", "--no-color", "--policy", "policy.rego", "ours.json")
	require.Error(t, err)
	assert.Equal(t, strings.ReplaceAll(want, filepath.Clean(theirs), "ours.json"), got)
}
