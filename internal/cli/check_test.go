package cli_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/spf13/afero"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/cli"
)

// reviewCase is a command line, its status, and what its two streams must match together.
type reviewCase struct {
	command string
	status  int
	matches string
}

// runReviewCases works in a new folder. A file whose content starts with @ is a copy from the corpus.
func runReviewCases(t *testing.T, files map[string]string, cases []reviewCase) {
	corpus, err := filepath.Abs("../../testdata/corpus")
	require.NoError(t, err)
	t.Chdir(t.TempDir())
	for name, content := range files {
		data := []byte(content)
		if original, isCopy := strings.CutPrefix(content, "@"); isCopy {
			data, err = os.ReadFile(filepath.Join(corpus, original))
			require.NoError(t, err)
		}
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o700))
		require.NoError(t, os.WriteFile(name, data, 0o600))
	}
	for _, c := range cases {
		var stdout, stderr strings.Builder
		status := cli.Run(cli.Env{
			Args: strings.Fields(c.command), Stdin: strings.NewReader(""), Stdout: &stdout, Stderr: &stderr,
			Fs: afero.NewOsFs(), Getenv: func(string) string { return "" }, Now: func() time.Time { return time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC) },
		})
		assert.Equal(t, c.status, status, "%s\n%s", c.command, &stderr)
		assert.Regexp(t, "(?s)"+c.matches, stdout.String()+stderr.String(), c.command)
		if strings.Contains(c.command, "--format json") || strings.Contains(c.command, "sarif") {
			assert.True(t, json.Valid([]byte(stdout.String())), c.command)
		}
	}
}

func TestCheckCommand(t *testing.T) {
	runReviewCases(t, map[string]string{
		"plans/app/tfplan": "@comparisons/tf-1.15.5.plan", "plans/db/tfplan": "@aws-stack/tf-1.15.5.plan", "app.json": "@comparisons/tf-1.15.5.json",
		"errored.plan": "@errored/tf-1.15.5.plan", "calm.plan": "@no-changes/tf-1.15.5.plan", "flat/main.tf": "", "empty": "", "junk": "{",
		"strict.hcl": `fail_on = "warning"`, "wrong.hcl": `fail_on = "always"`, "three.hcl": `expect = 3`,
		"unit.hcl": "deny \"destroy\" {}\nallow \"destroy\" {\naddress = \"*\"\nunit = \"plans/db\"\nreason = \"a rebuild\"\n}",
	}, []reviewCase{
		{"check calm.plan", 0, `^No findings in 1 plan.\n$`},
		{"check calm.plan --format json", 0, `"findings": \[\]`},
		{"check calm.plan --format sarif", 0, `"results": \[\]`},
		{"check plans", 0, `^warning: data-loss at main.tf:49 in plans.db.tfplan.*15 warnings and [0-9]+ risks? in 2 plans`},
		{"check plans --fail-on warning", 3, `15 findings at or above warning`},
		{"check plans --config strict.hcl", 3, `at or above warning`},
		{"check plans --config strict.hcl --fail-on error", 0, `15 warnings`},
		{"check plans --config wrong.hcl", 1, `fail_on: choose one of.*bad-config`},
		{"check plans --config three.hcl", 1, `expected 3 plans.*`},
		{"check plans --config unit.hcl", 0, `Waived 4 by allow destroy:\* in plans/db: a rebuild`},
		{"check plans --config strict.hcl --config unit.hcl", 1, `only once`},
		{"check plans --config=", 1, `empty`},
		{"check plans --max-age 1h", 1, `INCOMPLETE.*plan-too-old`},
		{"check plans missing.plan", 1, `INCOMPLETE.*missing.plan`},
		{"check plans --format github --source-root infra", 0, `file=infra/db/main.tf,line=49.*file=infra/app/dns/main.tf,line=4`},
		{"check plans/app/tfplan --format github --source-root infra", 0, `file=infra/dns/main.tf`},
		{"check plans --format sarif --source-root flat", 0, `"uri": "flat/dns/main.tf"`},
		{"check plans --format json --source-root infra", 0, `"file": "dns/main.tf"`},
		{"check plans --deny destroy:aws_dynamo_table.*", 0, `unknown-type`},
		{"check plans --deny remove", 1, `not an action`},
		{"check plans --allow destroy", 1, `needs an address`},
		{"check plans --ignore dataloss", 1, `not a rule`},
		{"check plans --state empty", 1, `state of one plan`},
		{"check calm.plan --state empty", 3, `stale-plan`},
		{"check calm.plan --state junk", 1, `bad-state`},
		{"check plans/db --lock empty", 3, `lock-mismatch.*only in the plan`},
		{"check calm.plan --lock junk", 1, `bad-lock`},
		{"check app.json --fail-on note", 0, `could not run: mixed-type-comparison.*JSON holds no source`},
		{"check app.json --state empty", 1, `stale-plan could not run`},
		{"check errored.plan --ignore errored-plan", 3, `never passes`},
	})
}
