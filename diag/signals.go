package diag

import (
	"os"
	"syscall"
)

// Signals takes over SIGINT, SIGTERM, SIGHUP, SIGQUIT and SIGABRT (on Windows, Ctrl+C,
// Ctrl+Break and a closing console) for the rest of the process, and returns the channel
// to give to a [Guard]. It also stops SIGPIPE from killing the process.
func Signals() <-chan os.Signal {
	signals := make(chan os.Signal, 1)
	notify(signals)
	return signals
}

func describeSignal(sig os.Signal) (summary string, status int) {
	number, ok := sig.(syscall.Signal)
	switch {
	case !ok || number == syscall.SIGINT:
		return "interrupted before the work was done", StatusInterrupted
	case number == syscall.SIGTERM:
		return "terminated before the work was done", StatusTerminated
	}
	return "stopped by a signal (" + sig.String() + ") before the work was done", 128 + int(number)
}
