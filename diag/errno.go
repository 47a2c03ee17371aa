package diag

import (
	"errors"
	"io"
	"runtime"
	"syscall"
)

// Windows errors are matched by number, since their texts are translated.
const (
	errorHandleDiskFull   = syscall.Errno(39)
	errorBrokenPipe       = syscall.Errno(109)
	errorDiskFull         = syscall.Errno(112)
	errorNoData           = syscall.Errno(232)
	errorPipeNotConnected = syscall.Errno(233)
	errorDiskQuota        = syscall.Errno(1295)
)

// IsClosedPipe reports whether err means that the reader of a pipe has gone.
func IsClosedPipe(err error) bool {
	return errors.Is(err, syscall.EPIPE) || errors.Is(err, io.ErrClosedPipe) ||
		onWindows(err, errorBrokenPipe, errorNoData, errorPipeNotConnected)
}

// IsDiskFull reports whether err means that there is no room to write.
func IsDiskFull(err error) bool {
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) ||
		onWindows(err, errorDiskFull, errorHandleDiskFull, errorDiskQuota)
}

func onWindows(err error, numbers ...syscall.Errno) bool {
	for _, number := range numbers {
		if runtime.GOOS == "windows" && errors.Is(err, number) {
			return true
		}
	}
	return false
}
