package main

import (
	"bufio"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// interruption is a way to stop a process, and what that must lead to.
type interruption struct {
	name    string
	prepare func(*process)
	send    func(*process) error
	status  int
}

func TestSignalWhileWaitingForInput(t *testing.T) {
	for _, stop := range interruptions(t) {
		t.Run(stop.name, func(t *testing.T) {
			report := writeOldReport(t, t.TempDir())
			p := planinspect(t, "-", "--force", "-o", report)
			stop.prepare(p)
			_, err := p.startWithInput().Write(moreThanAPipeHolds())
			require.NoError(t, err)

			require.NoError(t, stop.send(p))
			p.expect(stop.status, "[interrupted]")
			assertOldReportIsAlone(t, report)
		})
	}
}

func TestSignalWhileWriting(t *testing.T) {
	for _, stop := range interruptions(t) {
		t.Run(stop.name, func(t *testing.T) {
			report := writeOldReport(t, t.TempDir())
			p := newProcess(t, "planinspect-stalled", stackPlan(t), "--force", "-o", report)
			stop.prepare(p)
			p.Stdout = nil
			stdout, err := p.StdoutPipe()
			require.NoError(t, err)
			require.NoError(t, p.Start())
			halfWritten, err := bufio.NewReader(stdout).ReadString('\n')
			require.NoError(t, err)
			assert.FileExists(t, strings.TrimSpace(halfWritten))

			require.NoError(t, stop.send(p))
			p.expect(stop.status, "[interrupted]")
			assertOldReportIsAlone(t, report)
		})
	}
}
