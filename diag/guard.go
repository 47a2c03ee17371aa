package diag

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"time"
)

// Guard runs a command's work so that a status other than 0 always comes with a message.
type Guard struct {
	Stdout, Stderr io.Writer
	// Signals interrupts the work. Use [Signals] in main; nil never interrupts.
	Signals <-chan os.Signal
	// TraceVariable names the environment variable that makes an internal error
	// print its stack trace, such as "MYTOOL_TRACE".
	TraceVariable string
	// Getenv reads the environment. The default is os.Getenv.
	Getenv func(name string) string
}

// Run calls work and returns the status to exit with. It never exits itself.
//
//   - An error that work returns or reports, a panic, or a failed write to either
//     stream gives [StatusError].
//   - Otherwise a [*Verdict] gives its own status. A closed pipe changes nothing.
//   - A signal runs the cleanups and gives 128 plus its number at once, even if
//     work is blocked. Work is then abandoned, so the caller should exit.
func (g Guard) Run(work func(*Run) error) int {
	if g.Getenv == nil {
		g.Getenv = os.Getenv
	}
	run := &Run{Stdout: &Stream{w: g.Stdout}, Stderr: &Stream{w: g.Stderr}, guard: g}
	defer run.Stdout.close()
	defer run.Stderr.close()

	done := make(chan int, 1)
	go func() {
		status := StatusError
		defer func() { done <- status }()
		// Printing can panic too: an Error method is the caller's code.
		crash := Catch(func() error {
			status = run.finish(complete(work, run))
			return nil
		})
		run.Report(crash)
	}()
	select {
	case status := <-done:
		return status
	case sig := <-g.Signals:
		return run.interrupt(sig)
	}
}

// complete calls work on a goroutine of its own, to survive runtime.Goexit.
func complete(work func(*Run) error, run *Run) error {
	result := make(chan error, 1)
	go func() {
		err := error(&Diagnostic{Code: CodeInternal, Summary: "internal error: the work stopped without a result"})
		defer func() { result <- err }()
		err = Catch(func() error { return work(run) })
	}()
	return <-result
}

func (r *Run) finish(err error) int {
	r.cleanUp()
	status := StatusOK
	unwritten := r.Stdout.err()
	for _, one := range split(err) {
		if verdict, ok := errors.AsType[*Verdict](one); ok {
			r.Report(&Diagnostic{Code: verdict.Code, Severity: Note, Summary: verdict.Error()})
			status = max(status, verdict.Status)
		} else if unwritten == nil || !errors.Is(one, unwritten) {
			r.failed.Store(true) // a returned warning still stopped the work
			r.Report(one)
		}
	}
	if unwritten != nil {
		r.Report(writeFailure("standard output", unwritten))
	}
	if err := r.Stderr.err(); err != nil {
		r.failed.Store(true)
		r.print(r.Stdout, writeFailure("standard error", err)) // the only place left to say it
	}
	if r.failed.Load() {
		return StatusError
	}
	return status
}

func writeFailure(stream string, err error) *Diagnostic {
	d := &Diagnostic{Code: CodeWriteFailed, Summary: "cannot write to " + stream, Cause: err}
	if named, ok := errors.AsType[*fs.PathError](err); ok {
		d.Cause = named.Err
	}
	if IsDiskFull(err) {
		d.Hints = []string{"the output is incomplete; free some disk space and run the command again"}
	}
	return d
}

// patience bounds the wait for a standard error that nobody is reading.
const patience = 2 * time.Second

func (r *Run) interrupt(sig os.Signal) int {
	r.interrupted.Store(true)
	r.Stdout.discard.Store(true)
	r.cleanUp()

	summary, status := describeSignal(sig)
	said := make(chan error, 1)
	go func() {
		said <- Catch(func() error {
			r.print(r.Stderr, &Diagnostic{Code: CodeInterrupted, Summary: summary})
			return nil
		})
	}()
	select {
	case <-said:
	case <-r.guard.Signals:
	case <-time.After(patience):
	}
	return status
}
