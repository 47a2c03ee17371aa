// Package diag makes sure that a command never fails in silence.
//
// A [Diagnostic] describes a problem as data and prints as text or JSON. A
// [Guard] runs a command's work and turns whatever ends it (an error, a panic,
// a signal, a full disk) into a message and an exit status.
package diag

import (
	"errors"
	"strings"
)

// Severity says how serious a [Diagnostic] is. Anything but [Warning] and
// [Note], the zero value included, counts as [Error].
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
)

// Codes of the diagnostics that this package makes itself.
const (
	CodeFailed      = "failed"         // an error that has no code of its own
	CodeInternal    = "internal-error" // a panic
	CodeInterrupted = "interrupted"    // a signal
	CodeWriteFailed = "write-failed"   // output could not be written
)

// Diagnostic is one problem or remark. A *Diagnostic is an error.
type Diagnostic struct {
	// Code is a stable name for programs to match, such as "not-found".
	Code     string
	Severity Severity
	// Summary says what was attempted or found, in one line.
	Summary string
	// Path is the file concerned, as the user typed it.
	Path string
	// Resolved is the file that Path led to. It is printed if it differs.
	Resolved string
	// Cause says why, and stays reachable through errors.Is and errors.As.
	Cause error
	// Hints say what to do next, one line each.
	Hints []string
}

// Error returns the path, summary and cause in one line, not escaped.
func (d *Diagnostic) Error() string {
	var parts []string
	for _, part := range []string{d.Path, d.Summary, d.cause()} {
		if part != "" {
			parts = append(parts, part)
		}
	}
	if len(parts) == 0 {
		return "no reason was given"
	}
	return strings.Join(parts, ": ")
}

// Unwrap returns the cause.
func (d *Diagnostic) Unwrap() error { return d.Cause }

func (d *Diagnostic) cause() string {
	if d.Cause == nil {
		return ""
	}
	return d.Cause.Error()
}

func (d *Diagnostic) severity() Severity {
	if d.Severity == Warning || d.Severity == Note {
		return d.Severity
	}
	return Error
}

// From returns the diagnostics in err: one for each of the errors that
// errors.Join put together, and none for nil. An error that wraps no
// Diagnostic gets [CodeFailed]; one that wraps a panic gets [CodeInternal].
func From(err error) []*Diagnostic {
	var all []*Diagnostic
	for _, one := range split(err) {
		all = append(all, describe(one))
	}
	return all
}

// split undoes errors.Join. It leaves an error with several %w verbs whole,
// because the text between them would be lost.
func split(err error) []error {
	if err == nil {
		return nil
	}
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok || len(joined.Unwrap()) == 0 || errors.Join(joined.Unwrap()...).Error() != err.Error() {
		return []error{err}
	}
	var all []error
	for _, one := range joined.Unwrap() {
		all = append(all, split(one)...)
	}
	return all
}

func describe(err error) *Diagnostic {
	d, described := errors.AsType[*Diagnostic](err)
	if crash, ok := errors.AsType[*PanicError](err); ok {
		internal := &Diagnostic{Code: CodeInternal, Severity: Error, Cause: crash}
		if described {
			internal.Path, internal.Resolved = d.Path, d.Resolved
		}
		return internal
	}
	if described {
		return d
	}
	return &Diagnostic{Code: CodeFailed, Severity: Error, Cause: err}
}
