//go:build !js

package diag

import (
	"os"
	"os/signal"
	"syscall"
)

func notify(signals chan<- os.Signal) {
	// Unlike signal.Ignore, this is not inherited by child processes.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	// On SIGQUIT and SIGABRT the runtime would exit with 2, which means that there are changes.
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGQUIT, syscall.SIGABRT)
	if !signal.Ignored(syscall.SIGHUP) { // nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
}
