//go:build unix

package main

import (
	"os"
	"os/signal"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func interruptions(t *testing.T) []interruption {
	// If the tests run under nohup, children would inherit that SIGHUP is ignored.
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	t.Cleanup(func() { signal.Stop(hangups) })

	by := func(sig os.Signal, status int) interruption {
		return interruption{sig.String(), func(*process) {}, func(p *process) error { return p.Process.Signal(sig) }, status}
	}
	return []interruption{
		by(syscall.SIGINT, 130), by(syscall.SIGTERM, 143), by(syscall.SIGHUP, 129),
		by(syscall.SIGQUIT, 131), by(syscall.SIGABRT, 134),
	}
}

func TestHangupUnderNohup(t *testing.T) {
	p := newProcess(t, "sh", "-c", "trap '' HUP && exec planinspect -")
	stdin := p.startWithInput()
	_, err := stdin.Write(moreThanAPipeHolds())
	require.NoError(t, err)

	require.NoError(t, p.Process.Signal(syscall.SIGHUP))
	_, err = stdin.Write([]byte(readFile(t, testdata(t, "corpus/aws-stack/tf-1.15.5.json"))))
	require.NoError(t, err)
	require.NoError(t, stdin.Close())
	assert.Contains(t, p.expect(0, "").stdout.String(), totals)
}
