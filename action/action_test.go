// Package action_test runs the script behind action.yml as a runner would.
package action_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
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
		assert.Regexp(t, `(?s)## The check failed\n\n    .*denied-action`, denied.summary)
	})

	t.Run("a set that is not whole has no counts", func(t *testing.T) {
		for want, got := range map[string]outcome{
			"Planning failed":     report("errored.plan", "INPUT_FAIL_ON=never"),
			"INCOMPLETE: 1 error": report("stack.plan\nmissing.plan"),
			"INCOMPLETE":          report("stack.plan", "INPUT_EXPECT=2"),
			"No report":           report("missing.plan"),
		} {
			assert.NotZero(t, got.status, want)
			assert.Contains(t, got.summary, want)
			assert.Empty(t, strings.TrimSpace(got.counts()), want)
			assert.Contains(t, strings.ToLower(got.log), "error", want)
		}
	})

	t.Run("wrong inputs", func(t *testing.T) {
		for want, got := range map[string]outcome{
			`"plans" is empty`:  report(" \n"),
			`"fail-on" must be`: report("stack.plan", "INPUT_FAIL_ON=eror"),
			"deny nothing":      report("stack.plan", "INPUT_FAIL_ON=never", "INPUT_DENY=destroy"),
			"destory":           report("stack.plan", "INPUT_DENY=destory"), //nolint:misspell // the mistake under test
		} {
			assert.Equal(t, 1, got.status, want)
			assert.Contains(t, got.log, want)
		}
	})
}
