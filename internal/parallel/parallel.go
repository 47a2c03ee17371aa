// Package parallel runs independent jobs on all processors.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/planinspect/planinspect/diag"
)

// busy counts, over all calls, the goroutines that were started and are at work, less the callers that wait for them.
// Keeping it below the number of processors lets a long job have one to itself, whatever the jobs beside it start.
var busy atomic.Int64

func reserve(processors int64) bool {
	count := busy.Load()
	return count+1 < processors && busy.CompareAndSwap(count, count+1)
}

// Each calls job(0) to job(n-1) on up to GOMAXPROCS goroutines, the caller's
// among them, and waits for all of them, even after one has failed. It returns
// the error with the lowest index. A panic becomes a [*diag.PanicError].
func Each(n int, job func(i int) error) error {
	errs := make([]error, n)
	processors := int64(runtime.GOMAXPROCS(0))
	var next atomic.Int64
	var others sync.WaitGroup
	var work func()
	work = func() {
		defer busy.Add(-1)
		for {
			i := int(next.Add(1)) - 1
			if i >= n {
				return
			}
			if i+1 < n && reserve(processors) {
				others.Go(func() {
					ReserveStack()
					work()
				})
			}
			errs[i] = diag.Catch(func() error { return job(i) })
		}
	}
	work()
	others.Wait()
	busy.Add(1)
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}

// Do is Each for a few different jobs.
func Do(jobs ...func()) error {
	return Each(len(jobs), func(i int) error {
		jobs[i]()
		return nil
	})
}
