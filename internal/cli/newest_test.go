package cli_test

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/planinspect/planinspect/internal/plantest"
)

func newestPlan(name string) string { return plantest.Path("../newest/" + name) }

// alertsAndHeadings returns those lines of the text view.
func alertsAndHeadings(t *testing.T, path string) []string {
	t.Helper()
	return regexp.MustCompile(`(?m)^(?:Warning:|Note:|Plan:|  #) .*`).FindAllString(printed(t, "show", path), -1)
}

func TestAnInvokePlanSaysWhatItDoes(t *testing.T) {
	for _, name := range []string{"invoke/tf-1.17.0.plan", "invoke/tf-1.17.0.json"} {
		assert.Equal(t, []string{
			"Warning: This is an -invoke plan: applying it runs provider actions, which can change anything.",
			"  # action.local_command.bye will be invoked",
			"  # (called from terraform_data.old[0])",
			"  # action.local_command.bye will be invoked",
			"  # (called from terraform_data.old[1])",
			"Plan: 0 to add, 0 to change, 0 to destroy, 2 to invoke.",
		}, alertsAndHeadings(t, newestPlan(name)), name)
		assert.NotContains(t, printed(t, "check", newestPlan(name)), "incomplete-plan", name)
	}
}

func TestRedactKeepsTheNewestFieldsAndNoStoredInput(t *testing.T) {
	for _, name := range []string{"actions", "invoke", "data-store"} {
		for _, form := range []string{".plan", ".json"} {
			original, redacted := newestPlan(name+"/tf-1.17.0"+form), filepath.Join(t.TempDir(), "copy")
			printed(t, "redact", original, "-o", redacted)
			lines := strings.Join(alertsAndHeadings(t, redacted), "\n")
			lines = regexp.MustCompile(`Note: This plan is redacted.*\n`).ReplaceAllString(lines, "")
			assert.Equal(t, strings.Join(alertsAndHeadings(t, original), "\n"), lines, original)
			assert.NotContains(t, printed(t, "show", "-json", redacted), "CANARY", original)
		}
	}
}

func TestAPlanOfOnlyDeferredActionsIsNotOneOfOutputs(t *testing.T) {
	run := &call{stdin: `{"format_version":"1.2","resource_changes":[],"deferred_action_invocations":[` +
		`{"action_invocation":{"address":"action.a.b","lifecycle_action_trigger":{}}}]}`}
	assert.Contains(t, run.run("show", "-").stdout.String(), "\nEvery action was deferred.\n")
}

func TestASanitizedSecretIsNoChangeOfType(t *testing.T) {
	const side = `{"id":"REDACTED_SENSITIVE"}`
	run := &call{stdin: `{"format_version":"1.2","resource_changes":[{"address":"null_resource.a","change":{` +
		`"actions":["update"],"before":` + side + `,"after":` + side + `,` +
		`"before_sensitive":{"id":true},"after_sensitive":{"id":true}}}]}`}
	shown, _, _ := strings.Cut(run.run("show", "-").stdout.String(), "\nPlan:")
	assert.Equal(t, `Note: The secrets were taken out of this JSON, so it may not tell which of them change.

Terraform will perform the following actions:

  # null_resource.a will be updated in-place
  ~ resource "null_resource" "a" {
      ~ id = (sensitive value)
    }
`, shown)
}
