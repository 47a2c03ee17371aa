package diag

import (
	"runtime"
	"runtime/debug"
)

// PanicError is a panic that [Catch] stopped.
type PanicError struct {
	// Value is what was passed to panic.
	Value any
	// Stack is the trace of the goroutine that panicked.
	Stack []byte
}

// Error leaves out Value unless it is the runtime's own, since any other could
// quote a secret.
func (e *PanicError) Error() string {
	if err, ok := e.Value.(runtime.Error); ok {
		return "internal error: " + err.Error()
	}
	return "internal error"
}

// Catch calls work and returns its error, or a [*PanicError] if it panics.
// A panic on any goroutine ends the process, so each goroutine needs its own Catch.
func Catch(work func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = &PanicError{Value: value, Stack: debug.Stack()}
		}
	}()
	return work()
}
