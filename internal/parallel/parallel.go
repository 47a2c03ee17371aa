// Package parallel runs independent jobs on all processors.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/planinspect/planinspect/diag"
)

// Each calls job(0) to job(n-1) on up to GOMAXPROCS goroutines, the caller's
// among them, and waits for all of them, even after one has failed. It returns
// the error with the lowest index. A panic becomes a [*diag.PanicError].
func Each(n int, job func(i int) error) error {
	errs := make([]error, n)
	var next atomic.Int64
	work := func() {
		for {
			i := int(next.Add(1)) - 1
			if i >= n {
				return
			}
			errs[i] = diag.Catch(func() error { return job(i) })
		}
	}
	var others sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) - 1 {
		others.Go(work)
	}
	work()
	others.Wait()
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}
