// Package memo remembers results for as long as that costs no memory.
package memo

import (
	"sync"
	"weak"
)

// UntilCollected returns a function that gives what compute does, and remembers its last result until the next
// garbage collection. It is safe for concurrent use. Callers share a result, so none may change it.
func UntilCollected[K comparable, V any](compute func(K) V) func(K) V {
	type entry struct {
		key    K
		result V
	}
	var last struct {
		sync.Mutex
		weak.Pointer[entry]
	}
	return func(key K) V {
		last.Lock()
		defer last.Unlock()
		known := last.Value()
		if known == nil || known.key != key {
			known = &entry{key, compute(key)}
			last.Pointer = weak.Make(known)
		}
		return known.result
	}
}
