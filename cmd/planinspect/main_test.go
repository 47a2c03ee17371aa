package main

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	// totals ends the report of stackPlan.
	totals    = "Plan: 6 to add, 6 to change, 4 to destroy."
	oldReport = "the old report\n"
)

// TestMain puts copies of the test binary on PATH that run as these programs, so no test needs the go command.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"planinspect": main, "planinspect-stalled": stalledMain})
}

func testdata(t *testing.T, name string) string {
	t.Helper()
	path, err := filepath.Abs(filepath.Join("..", "..", "testdata", name))
	require.NoError(t, err)
	return path
}

func stackPlan(t *testing.T) string { return testdata(t, "corpus/aws-stack/tf-1.15.5.plan") }

// process is one run of a program. Its streams are recorded unless a test replaces them.
type process struct {
	*exec.Cmd
	t              *testing.T
	stdout, stderr strings.Builder
}

func newProcess(t *testing.T, program string, args ...string) *process {
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	t.Cleanup(cancel)
	p := &process{Cmd: exec.CommandContext(ctx, program, args...), t: t}
	p.Stdout, p.Stderr = &p.stdout, &p.stderr
	return p
}

func planinspect(t *testing.T, args ...string) *process { return newProcess(t, "planinspect", args...) }

// startWithInput starts the process and returns the pipe to its standard input.
func (p *process) startWithInput() io.WriteCloser {
	p.t.Helper()
	stdin, err := p.StdinPipe()
	require.NoError(p.t, err)
	require.NoError(p.t, p.Start())
	return stdin
}

// expect runs the process to its end, and checks its status and a part of its standard error.
func (p *process) expect(status int, message string) *process {
	p.t.Helper()
	if p.Process == nil {
		require.NoError(p.t, p.Start())
	}
	got, err := exitStatus(p.Wait())
	require.NoError(p.t, err)
	assert.Equal(p.t, status, got, "the status of %q, which said: %s", p.Args, &p.stderr)
	assert.Contains(p.t, p.stderr.String(), message)
	return p
}

// exitStatus gives -1 for a process that a signal killed.
func exitStatus(err error) (int, error) {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode(), nil
	}
	return 0, err
}

// moreThanAPipeHolds can be written only while the other end is reading.
func moreThanAPipeHolds() []byte { return []byte(strings.Repeat("Still creating...\n", 1<<17)) }

func readFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}

func writeFile(t *testing.T, path, content string) string {
	t.Helper()
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func writeOldReport(t *testing.T, folder string) string {
	return writeFile(t, filepath.Join(folder, "report.txt"), oldReport)
}

func assertOldReportIsAlone(t *testing.T, report string) {
	t.Helper()
	assert.Equal(t, oldReport, readFile(t, report))
	entries, err := os.ReadDir(filepath.Dir(report))
	require.NoError(t, err)
	assert.Len(t, entries, 1, "litter beside the report")
}
