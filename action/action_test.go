// Package action_test runs the script behind action.yml as a runner would.
package action_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/spf13/afero"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var files = afero.Afero{Fs: afero.NewOsFs()}

type outcome struct {
	status       int
	log, summary string
	outputs      map[string]string
}

func (o outcome) counts() string {
	return strings.Join([]string{o.outputs["add"], o.outputs["change"], o.outputs["destroy"], o.outputs["has-changes"]}, " ")
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := files.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

func write(t *testing.T, path, text string) {
	t.Helper()
	require.NoError(t, files.WriteFile(path, []byte(text), 0o700))
}

// runStep runs one step in the folder workspace.
func runStep(t *testing.T, step, workspace string, env ...string) outcome {
	t.Helper()
	root, err := filepath.Abs("..")
	require.NoError(t, err)
	temp := filepath.Join(t.TempDir(), "runner temp")
	require.NoError(t, files.Mkdir(temp, 0o700))
	outputs, summary := filepath.Join(temp, "outputs"), filepath.Join(temp, "summary")
	require.NoError(t, files.WriteFile(outputs, nil, 0o600))
	require.NoError(t, files.WriteFile(summary, nil, 0o600))

	var log bytes.Buffer
	command := exec.CommandContext(t.Context(), "bash", filepath.Join(root, "action", "run.sh"), step)
	command.Dir, command.Stdout, command.Stderr = workspace, &log, &log
	command.Env = append(append(os.Environ(), "GITHUB_ACTION_PATH="+root, "RUNNER_TEMP="+temp, "GITHUB_OUTPUT="+outputs, "GITHUB_STEP_SUMMARY="+summary), env...)
	if err := command.Run(); err != nil {
		require.ErrorAs(t, err, new(*exec.ExitError))
	}
	result := outcome{command.ProcessState.ExitCode(), log.String(), read(t, summary), map[string]string{}}
	for line := range strings.Lines(read(t, outputs)) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		result.outputs[name] = value
	}
	return result
}

func TestInputsReachTheShellOnlyThroughTheEnvironment(t *testing.T) {
	steps := 0
	for line := range strings.Lines(read(t, "../action.yml")) {
		if script, found := strings.CutPrefix(strings.TrimLeft(line, " -"), "run:"); found {
			steps++
			assert.Regexp(t, `^ bash "\$GITHUB_ACTION_PATH/action/run.sh" [a-z-]+\n$`, script)
		}
	}
	assert.Equal(t, 3, steps)
}

func TestEveryInputAndOutputIsPassedOnAndDocumented(t *testing.T) {
	action, script, docs := read(t, "../action.yml"), read(t, "run.sh"), read(t, "../docs/ci.md")
	inputs, outputs, _ := strings.Cut(action, "\noutputs:")
	outputs, _, _ = strings.Cut(outputs, "\nruns:")
	key := regexp.MustCompile(`(?m)^  ([a-z-]+):$`)
	for _, input := range key.FindAllStringSubmatch(inputs, -1) {
		variable := "INPUT_" + strings.ToUpper(strings.ReplaceAll(input[1], "-", "_"))
		assert.Contains(t, action, variable+": ${{ inputs."+input[1]+" }}")
		assert.Contains(t, script, "${"+variable+"-}")
		assert.Contains(t, docs, "`"+input[1]+"`")
	}
	for _, output := range key.FindAllStringSubmatch(outputs, -1) {
		assert.Contains(t, outputs, "${{ steps.report.outputs."+output[1]+" }}")
		assert.Contains(t, docs, "`"+output[1]+"`")
	}
}

func TestScript(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip(`"bash" may be WSL's here; the workflow runs the Action itself on Windows`)
	}
	workspace := t.TempDir()
	for name, scenario := range map[string]string{
		"stack.plan": "aws-stack", "live/a/tfplan": "lifecycle", "-a $(touch ran) `touch ran`.plan": "lifecycle", "same.plan": "no-changes", "outputs.plan": "outputs-only", "errored.plan": "errored",
	} {
		require.NoError(t, files.WriteReader(filepath.Join(workspace, name), strings.NewReader(read(t, "../testdata/corpus/"+scenario+"/tf-1.15.5.plan"))))
	}
	assert.Empty(t, runStep(t, "find-go", workspace).outputs)
	built := runStep(t, "build", workspace, "GOOS=plan9", "GOFLAGS=-mod=vendor")
	require.Zero(t, built.status, built.log)
	report := func(plans string, env ...string) outcome {
		return runStep(t, "report", workspace, append(env, "PLANINSPECT="+built.outputs["program"], "INPUT_PLANS="+plans)...)
	}

	t.Run("one plan", func(t *testing.T) {
		got := report("stack.plan", "INPUT_SOURCE_ROOT=infra")
		assert.Zero(t, got.status, got.log)
		assert.Equal(t, "6 6 4 true", got.counts())
		assert.Contains(t, got.summary, "## Plan: 6 to add")
		assert.Equal(t, got.summary, read(t, got.outputs["markdown"]))
		assert.Contains(t, read(t, got.outputs["html"]), "<!doctype html>")
		assert.Regexp(t, `(?m)^::warning file=infra/main.tf,line=49`, got.log)
	})

	t.Run("counts", func(t *testing.T) {
		for plans, want := range map[string]string{
			"  stack.plan \r\n\r\nlive\r\n":    "14 7 14 true",
			"same.plan":                        "0 0 0 false",
			"outputs.plan":                     "0 0 0 true",
			"s*.plan":                          "6 6 4 true",
			"-a $(touch ran) `touch ran`.plan": "8 1 10 true",
		} {
			got := report(plans)
			assert.Zero(t, got.status, got.log)
			assert.Equal(t, want, got.counts(), plans)
		}
		assert.NoFileExists(t, filepath.Join(workspace, "ran"))
	})

	t.Run("gates", func(t *testing.T) {
		assert.Equal(t, 3, report("stack.plan", "INPUT_FAIL_ON=warning").status)
		assert.Zero(t, report("stack.plan", "INPUT_FAIL_ON=never").status)
		denied := report("stack.plan", "INPUT_DENY=forget\ndestroy:aws_subnet.*")
		assert.Equal(t, 3, denied.status)
		assert.Equal(t, "6 6 4 true", denied.counts())
		assert.Regexp(t, `\n## The check failed\n\n1 error, 1 warning and \d+ risks? in 1 plan. See the log`, denied.summary)
		for _, text := range []string{denied.summary, read(t, denied.outputs["markdown"]), read(t, denied.outputs["html"])} {
			assert.Contains(t, text, "replace is forbidden by deny")
		}
	})

	t.Run("risks", func(t *testing.T) {
		const loss = "destroys what it holds"
		plain := report("stack.plan")
		count, err := strconv.Atoi(plain.outputs["risks"])
		require.NoError(t, err)
		assert.Contains(t, plain.summary, fmt.Sprintf("### Risks (%d)", count))
		assert.Contains(t, plain.summary, loss)
		assert.Contains(t, plain.log, loss)
		assert.Equal(t, "0", report("same.plan", "INPUT_FAIL_ON_RISK=all").outputs["risks"])

		failed := report("stack.plan", "INPUT_FAIL_ON_RISK=runs-code\ndata-loss")
		assert.Equal(t, 3, failed.status)
		assert.Equal(t, plain.outputs["risks"], failed.outputs["risks"])
		assert.Regexp(t, `(?m)^::error file=main.tf,line=49,col=1,title=data-loss::`, failed.log)

		write(t, filepath.Join(workspace, "waive.hcl"), `ignore "data-loss" { reason = "It is a cache." }`)
		waived := report("stack.plan", "INPUT_FAIL_ON_RISK=data-loss", "INPUT_CONFIG=waive.hcl")
		assert.Zero(t, waived.status, waived.log)
		assert.Equal(t, strconv.Itoa(count-1), waived.outputs["risks"])
		assert.NotContains(t, waived.summary+waived.log+read(t, waived.outputs["html"]), loss)
	})

	t.Run("a condition that fails is in the comment", func(t *testing.T) {
		write(t, filepath.Join(workspace, "typo.hcl"), `deny "update" { when = after.treshold > 1 }`)
		got := report("stack.plan", "INPUT_CONFIG=typo.hcl", "INPUT_FAIL_ON=never")
		assert.Equal(t, 1, got.status)
		assert.Empty(t, got.outputs["risks"])
		assert.Regexp(t, `Not checked.*did you mean .*after.threshold`, read(t, got.outputs["markdown"]))
		assert.Contains(t, got.summary, "## The check failed")
	})

	t.Run("recipes", func(t *testing.T) { testRecipes(t, filepath.Dir(built.outputs["program"])) })

	t.Run("a set that is not whole has no counts", func(t *testing.T) {
		for want, got := range map[string]outcome{
			"Planning failed":     report("errored.plan", "INPUT_FAIL_ON=never"),
			"INCOMPLETE: 1 error": report("stack.plan\nmissing.plan"),
			"INCOMPLETE":          report("stack.plan", "INPUT_EXPECT=2"),
			"No report":           report("missing.plan"),
		} {
			assert.NotZero(t, got.status, want)
			assert.Contains(t, got.summary, want)
			assert.Empty(t, strings.TrimSpace(got.counts())+got.outputs["risks"], want)
			assert.Contains(t, strings.ToLower(got.log), "error", want)
		}
	})

	t.Run("wrong inputs", func(t *testing.T) {
		for want, got := range map[string]outcome{
			`"plans" is empty`:  report(" \n"),
			`"fail-on" must be`: report("stack.plan", "INPUT_FAIL_ON=eror"),
			"fail nothing":      report("stack.plan", "INPUT_FAIL_ON=never", "INPUT_FAIL_ON_RISK=all"),
			"is not a risk":     report("stack.plan", "INPUT_FAIL_ON_RISK=exposed"),
			"deny nothing":      report("stack.plan", "INPUT_FAIL_ON=never", "INPUT_DENY=destroy"),
			"destory":           report("stack.plan", "INPUT_DENY=destory"), //nolint:misspell // the mistake under test
		} {
			assert.Equal(t, 1, got.status, want)
			assert.Contains(t, got.log, want)
		}
	})
}
