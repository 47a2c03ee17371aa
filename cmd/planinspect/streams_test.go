package main

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func closedPipe(t *testing.T) *os.File {
	t.Helper()
	r, w, err := os.Pipe()
	require.NoError(t, err)
	require.NoError(t, r.Close())
	t.Cleanup(func() { assert.NoError(t, w.Close()) })
	return w
}

func fullDisk(t *testing.T) *os.File {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has /dev/full")
	}
	file, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, file.Close()) })
	return file
}

func TestClosedStdoutKeepsTheVerdict(t *testing.T) {
	for name, test := range map[string]struct {
		args    []string
		status  int
		message string
	}{
		"show":    {[]string{stackPlan(t)}, 0, ""},
		"help":    {[]string{"--help"}, 0, ""},
		"changes": {[]string{stackPlan(t), "--detailed-exitcode"}, 2, "there are changes"},
		"error":   {[]string{stackPlan(t), "missing.plan"}, 1, "[not-found]"},
	} {
		t.Run(name, func(t *testing.T) {
			p := planinspect(t, test.args...)
			p.Stdout = closedPipe(t)
			p.expect(test.status, test.message)
			assert.NotContains(t, p.stderr.String(), "write-failed")
		})
	}
}

func TestReaderThatLeavesEarly(t *testing.T) {
	p := planinspect(t, "--all", testdata(t, "large/aws-1000.plan"))
	p.Stdout = nil
	stdout, err := p.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, p.Start())
	_, err = stdout.Read(make([]byte, 1))
	require.NoError(t, err)
	require.NoError(t, stdout.Close())
	assert.Empty(t, p.expect(0, "").stderr.String())
}

func TestClosedStderrStopsNoFile(t *testing.T) {
	report := filepath.Join(t.TempDir(), "report.txt")
	// The quotes cause a note before the file is written.
	p := planinspect(t, "'"+stackPlan(t)+"'", "--detailed-exitcode", "-o", report)
	p.Stderr = closedPipe(t)
	p.expect(2, "")
	assert.Contains(t, readFile(t, report), totals)
}

func TestErrorWithBothStreamsClosed(t *testing.T) {
	p := planinspect(t, "missing.plan")
	p.Stdout, p.Stderr = closedPipe(t), closedPipe(t)
	p.expect(1, "")
}

func TestStdoutOnAFullDisk(t *testing.T) {
	plan := stackPlan(t)
	for _, args := range [][]string{
		{plan}, {plan, "--detailed-exitcode"}, {"info", plan}, {"path", "x"}, {"--help"}, {"--version"}, {"completion", "bash"},
	} {
		p := planinspect(t, args...)
		p.Stdout = fullDisk(t)
		p.expect(1, "cannot write to standard output: no space left on device")
	}
}

func TestStderrOnAFullDisk(t *testing.T) {
	p := planinspect(t, stackPlan(t), "--detailed-exitcode")
	p.Stderr = fullDisk(t)
	assert.Contains(t, p.expect(1, "").stdout.String(), "cannot write to standard error")
}

func TestOutputOnAFullDisk(t *testing.T) {
	planinspect(t, stackPlan(t), "-o", fullDisk(t).Name()).expect(1, "free some disk space")
}

func TestOutputPastAQuota(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no limit on the size of a process's files")
	}
	report := writeOldReport(t, t.TempDir())
	newProcess(t, "sh", "-c", `ulimit -f 1 && exec planinspect "$@"`, "sh", stackPlan(t), "--force", "-o", report).expect(1, "file too large")
	assertOldReportIsAlone(t, report)
}

// A closed pipe would kill "terraform apply | planinspect -" and strand its lock.
func TestStdinIsDrainedBeforeARefusal(t *testing.T) {
	for _, args := range []string{"-", "- --no-such-flag", "info - extra", "- --schema missing.json", "- -out=report .txt", "path - --os windows --cwd x"} {
		t.Run(args, func(t *testing.T) {
			p := planinspect(t, strings.Fields(args)...)
			stdin := p.startWithInput()
			_, err := stdin.Write(moreThanAPipeHolds())
			assert.NoError(t, err)
			assert.NoError(t, stdin.Close())
			p.expect(1, "error: ")
		})
	}
}
