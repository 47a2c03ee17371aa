package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// firstCollection is the heap size at which garbage is first collected. Most runs end before they reach it.
const firstCollection = 128 << 20

// tuneHeap suits the runtime to a process that lives for milliseconds. It gives way to a user's own settings.
func tuneHeap() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(-1)
	unlimited := debug.SetMemoryLimit(firstCollection)
	runtime.AddCleanup(new([16]byte), func(limit int64) { // runs after the first collection
		debug.SetGCPercent(50)
		debug.SetMemoryLimit(limit)
	}, unlimited)
}
