package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

const (
	// firstCollection is the heap size at which garbage is first collected. Most runs end before they reach it.
	firstCollection = 128 << 20
	// largeInput is the size from which a plan fills so much of that heap that huge pages pay.
	largeInput = 32 << 10
	// laterPercent is how far the heap grows between collections after that.
	laterPercent = 50
)

// prepareHeap suits the runtime to a short run. It gives way to a user's own settings.
func prepareHeap(inputSize int) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	inUse := inputSize // measuring it would take a twentieth of a small plan's time
	if inputSize >= largeInput {
		debug.SetGCPercent(-1)
		useHugePages(firstCollection - min(inputSize, firstCollection))
		inUse = heapInUse()
	}
	debug.SetGCPercent(percentToReach(firstCollection, inUse))
	runtime.AddCleanup(new([16]byte), func(percent int) { debug.SetGCPercent(percent) }, laterPercent) // runs after it
}

func heapInUse() int {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

// percentToReach returns the setting that takes the heap to goal. The runtime lets what is in use,
// the input included, grow by that percentage, but waits at least for that percentage of its minimum.
func percentToReach(goal, inUse int) int {
	const runtimeMinimum = 4 << 20
	byGrowth := goal/max(inUse/100, 1) - 100
	byMinimum := goal / (runtimeMinimum / 100)
	return max(laterPercent, min(byGrowth, byMinimum))
}
