package diag

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// Run is what a [Guard] hands to the work. Its methods are safe for concurrent use.
type Run struct {
	Stdout, Stderr *Stream

	guard                            Guard
	json, color, failed, interrupted atomic.Bool

	cleaning sync.Mutex
	cleanups []func()
}

// SetJSON chooses between text and one JSON object a line for later diagnostics.
func (r *Run) SetJSON(on bool) { r.json.Store(on) }

// SetColor turns color on or off in later diagnostics. It starts off.
func (r *Run) SetColor(on bool) { r.color.Store(on) }

// Report prints the diagnostics in err (see [From]) on standard error now, and
// lets the work go on. If one is an [Error], the run will end with [StatusError].
func (r *Run) Report(err error) {
	for _, d := range From(err) {
		if d.severity() == Error {
			r.failed.Store(true)
		}
		if crash, ok := errors.AsType[*PanicError](d); ok {
			d.Hints = r.crashHints(crash)
		}
		// After a signal, errors are only the effects of the cleanups.
		if !r.interrupted.Load() {
			r.print(r.Stderr, d)
		}
	}
}

// Cleanup registers a function to call once when the work ends or is interrupted,
// last registered first. After a signal it runs while the work may still be going.
func (r *Run) Cleanup(cleanup func()) {
	r.cleaning.Lock()
	defer r.cleaning.Unlock()
	r.cleanups = append(r.cleanups, cleanup)
}

func (r *Run) cleanUp() {
	r.cleaning.Lock()
	defer r.cleaning.Unlock()
	for _, cleanup := range slices.Backward(r.cleanups) {
		r.Report(Catch(func() error {
			cleanup()
			return nil
		}))
	}
	r.cleanups = nil
}

// print ignores write errors because the stream remembers them.
func (r *Run) print(to *Stream, d *Diagnostic) {
	if r.json.Load() {
		_ = d.WriteJSON(to)
		return
	}
	_, _ = io.WriteString(to, d.text(r.color.Load()))
}

func (r *Run) crashHints(crash *PanicError) []string {
	hints := []string{"this is a bug; please report it"}
	switch variable := r.guard.TraceVariable; {
	case variable == "":
		return hints
	case r.guard.Getenv(variable) == "":
		return append(hints, "run again with "+variable+"=1 to print the stack trace")
	}
	hints = append(hints, fmt.Sprintf("panic: %v", crash.Value))
	return append(hints, strings.Split(strings.TrimSpace(string(crash.Stack)), "\n")...)
}
