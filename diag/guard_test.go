package diag

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type brokenWriter struct{ err error }

func (w brokenWriter) Write([]byte) (int, error) { return 0, w.err }

func guarded(g Guard, work func(*Run) error) (int, string) {
	var stderr strings.Builder
	g.Stderr = &stderr
	return g.Run(work), stderr.String()
}

func TestEveryEndingHasAStatusAndAMessage(t *testing.T) {
	findings := &Verdict{Status: StatusFindings, Summary: "2 findings"}
	returning := func(err error) func(*Run) error { return func(*Run) error { return err } }
	for name, c := range map[string]struct {
		work   func(*Run) error
		status int
		stderr string
	}{
		"success":          {returning(nil), 0, ""},
		"plain error":      {returning(io.EOF), 1, "error: EOF\n"},
		"empty error":      {returning(errors.New("")), 1, "error: no reason was given\n"},
		"joined":           {returning(errors.Join(io.EOF, &Diagnostic{Code: "c", Summary: "s"})), 1, "error: EOF\nerror: s [c]\n"},
		"two causes":       {returning(fmt.Errorf("a %w b %w", io.EOF, io.EOF)), 1, "error: a EOF b EOF\n"},
		"returned warning": {returning(&Diagnostic{Severity: Warning, Summary: "s"}), 1, "warning: s\n"},
		"verdict":          {returning(findings), 3, "note: 2 findings\n"},
		"bare verdict":     {returning(&Verdict{Status: 2}), 2, "note: exit status 2\n"},
		"error and verdict": {func(r *Run) error {
			r.Report(io.EOF)
			return findings
		}, 1, "error: EOF\nnote: 2 findings\n"},
		"warning": {func(r *Run) error {
			r.Report(&Diagnostic{Severity: Warning, Summary: "s"})
			return nil
		}, 0, "warning: s\n"},
		"json": {func(r *Run) error {
			r.SetJSON(true)
			return &Diagnostic{Code: "c", Summary: "s", Path: "p", Cause: io.EOF, Hints: []string{"h"}}
		}, 1, `{"code":"c","severity":"error","summary":"s","path":"p","cause":"EOF","hints":["h"]}` + "\n"},
		"goexit": {func(*Run) error {
			runtime.Goexit()
			return nil
		}, 1, "error: internal error: the work stopped without a result [internal-error]\n"},
	} {
		status, stderr := guarded(Guard{}, c.work)
		assert.Equal(t, c.status, status, name)
		assert.Equal(t, c.stderr, stderr, name)
	}
}

func TestPanicIsShortUnlessTheTraceIsAskedFor(t *testing.T) {
	work := func(*Run) error { panic("CANARY") }
	status, stderr := guarded(Guard{TraceVariable: "T", Getenv: func(string) string { return "" }}, work)
	assert.Equal(t, 1, status)
	assert.Contains(t, stderr, "T=1")
	assert.NotRegexp(t, "CANARY|goroutine", stderr)

	_, stderr = guarded(Guard{TraceVariable: "T", Getenv: func(string) string { return "1" }}, work)
	assert.Contains(t, stderr, "guard_test.go")

	status, stderr = guarded(Guard{}, func(*Run) error { return (*Diagnostic)(nil) })
	assert.Equal(t, 1, status)
	assert.Contains(t, stderr, "internal error")
}

func TestClosedPipeKeepsTheVerdict(t *testing.T) {
	reader, writer, err := os.Pipe()
	require.NoError(t, err)
	require.NoError(t, reader.Close())
	defer writer.Close()
	for _, want := range []int{StatusOK, StatusFindings} {
		status := Guard{Stdout: writer, Stderr: writer}.Run(func(r *Run) error {
			if _, err := fmt.Fprintln(r.Stdout, "result"); err != nil {
				return err
			}
			return &Verdict{Status: want}
		})
		assert.Equal(t, want, status)
	}
	for _, number := range []syscall.Errno{109, 232, 233} {
		assert.Equal(t, runtime.GOOS == "windows", IsClosedPipe(number))
	}
}

func TestFullDiskIsReportedOnceCheckedOrNot(t *testing.T) {
	full := brokenWriter{&os.PathError{Op: "write", Path: "/dev/stdout", Err: syscall.ENOSPC}}
	for _, checked := range []bool{true, false} {
		status, stderr := guarded(Guard{Stdout: full}, func(r *Run) error {
			if _, err := fmt.Fprintln(r.Stdout, "result"); checked {
				return fmt.Errorf("rendering: %w", err)
			}
			return nil
		})
		assert.Equal(t, 1, status)
		assert.Equal(t, 1, strings.Count(stderr, "no space left"), stderr)
	}

	var stdout strings.Builder
	assert.Equal(t, 1, Guard{Stdout: &stdout, Stderr: full}.Run(func(*Run) error { return io.EOF }))
	assert.Contains(t, stdout.String(), "cannot write to standard error")
}

func TestSignalInterruptsBlockedWork(t *testing.T) {
	for sig, want := range map[os.Signal]int{os.Interrupt: 130, syscall.SIGTERM: 143, syscall.SIGHUP: 129} {
		signals := make(chan os.Signal, 1)
		var order []int
		status, stderr := guarded(Guard{Signals: signals}, func(r *Run) error {
			r.Cleanup(func() { order = append(order, 1) })
			r.Cleanup(func() { order = append(order, 2) })
			signals <- sig
			<-t.Context().Done()
			return io.EOF
		})
		assert.Equal(t, want, status)
		assert.Contains(t, stderr, "[interrupted]")
		assert.Equal(t, []int{2, 1}, order)
	}
}

func TestNullDeviceIsNoTerminal(t *testing.T) {
	null, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	require.NoError(t, err)
	defer null.Close()
	assert.False(t, (&Stream{w: null}).SupportsColor())
}
