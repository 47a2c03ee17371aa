package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheFirstCollectionDoesNotGrowWithTheInput(t *testing.T) {
	t.Setenv("GOGC", "")
	t.Setenv("GOMEMLIMIT", "")
	defer debug.SetGCPercent(debug.SetGCPercent(100))
	input := make([]byte, 40<<20)
	runtime.GC()
	prepareHeap(len(input))
	goal := []metrics.Sample{{Name: "/gc/heap/goal:bytes"}}
	metrics.Read(goal)
	assert.InEpsilon(t, firstCollection, goal[0].Value.Uint64(), 0.1)
	runtime.KeepAlive(input)
}
