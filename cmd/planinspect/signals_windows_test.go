package main

import (
	"syscall"
	"testing"

	"golang.org/x/sys/windows"
)

// interruptions has Ctrl+Break, since Ctrl+C cannot be sent to one process group alone. Go treats them alike.
func interruptions(t *testing.T) []interruption {
	if _, err := windows.GetConsoleCP(); err != nil {
		t.Skip("Ctrl+Break needs a console")
	}
	return []interruption{{
		name: "Ctrl+Break",
		prepare: func(p *process) {
			p.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP}
		},
		send: func(p *process) error {
			return windows.GenerateConsoleCtrlEvent(windows.CTRL_BREAK_EVENT, uint32(p.Process.Pid))
		},
		status: 130,
	}}
}
