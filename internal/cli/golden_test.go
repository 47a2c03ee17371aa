package cli_test

import (
	"flag"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/afero"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var update = flag.Bool("update", false, "rewrite the golden files with what the program prints")

// everyView is run on each of goldenPlans. PLAN stands for the plan's name.
var everyView = []string{
	"show PLAN",
	"show --concise PLAN",
	"show --format summary PLAN",
	"show --format markdown PLAN",
	"show --format html PLAN",
	"info PLAN",
	"check --deny destroy PLAN",
	"why PLAN",
	"why PLAN *",
}

// everyDetail is run as well on the plans that are small, or hold secrets.
var everyDetail = []string{
	"show --all PLAN",
	"show --color always PLAN",
	"show --format json PLAN",
	"show --format markdown --max-size 1500 PLAN",
	"show --show-sensitive PLAN",
	"info --format json PLAN",
	"check --deny destroy,update --format json PLAN",
	"check --deny destroy,update --format sarif PLAN",
	"check --deny destroy,update --format github PLAN",
	"why --format json PLAN",
	"why --format json PLAN *",
	"why PLAN output.*",
}

var goldenPlans = map[string]bool{ // whether in detail
	"actions/tf-1.15.5.plan":      false,
	"aws-stack/tf-1.15.5.plan":    false,
	"churn/tf-1.15.5.plan":        false,
	"comparisons/tf-1.15.5.plan":  false,
	"destroy/tf-0.12.31.plan":     false,
	"drift/tf-1.15.5.plan":        true,
	"errored/tf-1.15.5.plan":      false,
	"identity/tf-1.15.5.plan":     false,
	"invisible/tf-1.15.5.plan":    false,
	"lifecycle/tf-0.13.7.plan":    false,
	"lifecycle/tf-1.15.5.json":    false,
	"lifecycle/tf-1.15.5.plan":    true,
	"mock-inputs/tf-1.15.5.plan":  false,
	"no-changes/tofu-1.11.5.plan": false,
	"outputs-only/tf-1.15.5.plan": false,
	"refactor/tofu-1.11.5.plan":   false,
	"refresh-only/tf-1.15.5.plan": false,
	"secrets/tf-0.14.11.plan":     false,
	"secrets/tf-1.15.5.plan":      true,
	"secrets/tf-1.5.7.json":       false,
	"tangle/tf-1.15.5.plan":       false,
	"targeted/tf-1.15.5.plan":     false,
	"tofu-only/tofu-1.11.5.plan":  false,
	"unknown-sets/tf-1.15.5.plan": false,
	"values/tf-1.15.5.plan":       true,
	"windows-made/tf-1.5.7.plan":  false,
	"write-only/tf-1.15.5.plan":   false,
}

// otherCalls take several plans, or filter one.
var otherCalls = []string{
	"show --format summary destroy/tf-1.15.5.plan errored/tf-1.15.5.plan no-changes/tf-1.15.5.plan",
	"show --format markdown destroy/tf-1.15.5.plan errored/tf-1.15.5.plan refactor/tf-1.15.5.plan",
	"show --format html destroy/tf-1.15.5.plan outputs-only/tf-1.15.5.plan",
	"show --format markdown outputs-only/tf-1.15.5.plan errored/tf-1.15.5.txt",
	"show --concise --all lifecycle/tf-1.15.5.plan",
	"show --action destroy lifecycle/tf-1.15.5.plan",
	"show --format markdown --address aws_subnet aws-stack/tf-1.15.5.plan",
	"show --format markdown ../large/aws-1000.plan",
	"check --deny destroy destroy/tf-1.15.5.plan lifecycle/tf-1.15.5.plan",
	"diff approved/tf-1.15.5.plan approved/tofu-1.11.5.plan",
	"diff approved/tf-1.15.5.plan approved/tf-1.15.5.json",
	"diff approved/tf-1.15.5.plan approved-other-command/tf-1.15.5.plan",
	"diff approved/tf-1.15.5.plan approved-other-source/tf-1.15.5.plan",
	"diff --format json approved/tf-1.15.5.plan approved-other-workspace/tf-1.15.5.plan",
	"diff --strict secrets/tf-1.15.5.plan secrets/tf-1.5.7.plan",
	"ls lifecycle/tf-1.15.5.plan",
	"path --os windows --cwd C:\\repo ..\\x.plan",
}

func TestWholeOutputs(t *testing.T) {
	goldens, err := filepath.Abs("testdata/golden")
	require.NoError(t, err)
	t.Chdir("../../testdata/corpus")

	for plan, inDetail := range goldenPlans {
		calls := everyView
		if inDetail {
			calls = append(calls[:len(calls):len(calls)], everyDetail...)
		}
		t.Run(plan, func(t *testing.T) {
			matchGolden(t, filepath.Join(goldens, strings.ReplaceAll(plan, "/", "_")+".txt"), transcript(calls, plan))
		})
	}
	t.Run("other", func(t *testing.T) {
		matchGolden(t, filepath.Join(goldens, "other.txt"), transcript(otherCalls, ""))
	})
}

// pageAssets are the parts of the HTML report that are the same for every plan.
var pageAssets = regexp.MustCompile(`(?s)<style>.*?</style>|<script>.*?</script>|'sha256-.*?'`)

func transcript(calls []string, plan string) string {
	var text strings.Builder
	for _, line := range calls {
		line = strings.ReplaceAll(line, "PLAN", plan)
		c := new(call).run(strings.Fields(line)...)
		fmt.Fprintf(&text, "$ planinspect %s\n%s", line, pageAssets.ReplaceAllString(c.stdout.String(), "..."))
		fmt.Fprintf(&text, "[status %d]\n%s\n", c.status, c.stderr.String())
	}
	return text.String()
}

func matchGolden(t *testing.T, name, got string) {
	t.Helper()
	fsys := afero.NewOsFs()
	if *update {
		require.NoError(t, afero.WriteFile(fsys, name, []byte(got), 0o644))
	}
	want, err := afero.ReadFile(fsys, name)
	require.NoError(t, err)
	assert.Equal(t, string(want), got, "if the change is meant: go test ./internal/cli -run WholeOutputs -update")
}
