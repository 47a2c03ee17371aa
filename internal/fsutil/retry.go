package fsutil

import (
	"errors"
	"runtime"
	"syscall"
	"time"
)

const (
	errorAccessDenied     = syscall.Errno(5)
	errorSharingViolation = syscall.Errno(32)
	errorLockViolation    = syscall.Errno(33)
)

// IsHeld reports whether err is Windows saying that another program has the file open.
func IsHeld(err error) bool {
	return runtime.GOOS == "windows" && (errors.Is(err, errorSharingViolation) || errors.Is(err, errorLockViolation))
}

// mayBeHeld adds the error that a rename onto an open file gives.
func mayBeHeld(err error) bool {
	return IsHeld(err) || runtime.GOOS == "windows" && errors.Is(err, errorAccessDenied)
}

// retry gives a virus scanner or indexer half a second to let go of a file.
func retry(operation func() error) error {
	for wait := 2 * time.Millisecond; ; wait *= 2 {
		if err := operation(); !mayBeHeld(err) || wait > 256*time.Millisecond {
			return err
		}
		time.Sleep(wait)
	}
}

func (w Writer) rename(from, to string) error {
	return retry(func() error { return w.Fs.Rename(from, to) })
}

func (w Writer) remove(name string) error {
	return retry(func() error { return w.Fs.Remove(name) })
}
