package main

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestScripts runs testdata/script/*.txtar. docs/development.md says what a script can use.
func TestScripts(t *testing.T) {
	corpus, large := testdata(t, "corpus"), testdata(t, "large")
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script", RequireExplicitExec: true, RequireUniqueNames: true,
		UpdateScripts: os.Getenv("UPDATE_SCRIPTS") != "",
		Cmds:          map[string]func(*testscript.TestScript, bool, []string){"status": statusCommand, "convert": convertCommand},
		Setup: func(env *testscript.Env) error {
			env.Setenv("CORPUS", corpus)
			env.Setenv("LARGE", large)
			return nil
		},
	})
}

// statusCommand is "status N PROGRAM ARG...". Unlike "! exec", it passes neither a crash nor a silent failure.
func statusCommand(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: status N PROGRAM ARG...")
	}
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	got, err := exitStatus(ts.Exec(args[1], args[2:]...))
	ts.Check(err)
	switch stderr := ts.ReadFile("stderr"); {
	case got != want:
		ts.Fatalf("the status is %d, not %d", got, want)
	case strings.Contains(stderr, "internal error"), strings.Contains(stderr, "\ngoroutine "):
		ts.Fatalf("the program crashed")
	case got != 0 && (strings.TrimSpace(stderr) == "" || !strings.HasSuffix(stderr, "\n")):
		ts.Fatalf("status %d came without a line on standard error", got)
	}
}
