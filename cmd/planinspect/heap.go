package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// firstCollection is the heap size at which garbage is first collected. Most runs end before they reach it.
const firstCollection = 128 << 20

// prepareHeap suits the runtime to a short run over a large input. It gives way to a user's own settings.
func prepareHeap() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(-1)
	useHugePages(firstCollection)
	const runtimeMinimum = 4 << 20 // the first collection at 100 percent
	debug.SetGCPercent(100 * firstCollection / runtimeMinimum)
	runtime.AddCleanup(new([16]byte), func(percent int) { debug.SetGCPercent(percent) }, 50) // runs after that collection
}
