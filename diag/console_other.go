//go:build !windows

package diag

func enableEscapes(uintptr) (restore func(), ok bool) { return nil, true }
