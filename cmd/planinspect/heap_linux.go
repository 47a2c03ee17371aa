package main

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// useHugePages asks for huge pages in the next part of the heap, since faulting it in by 4 KiB takes a third of a large
// plan's time. The part is allocated, advised and freed without being touched, so it takes no memory until it is used.
func useHugePages(size int) {
	_ = unix.Madvise(make([]byte, size), unix.MADV_HUGEPAGE) // only advice
	runtime.GC()
}
