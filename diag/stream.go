package diag

import (
	"io"
	"sync"
	"sync/atomic"

	"github.com/mattn/go-isatty"
)

// Stream is standard output or standard error under a [Guard]. It is not
// buffered, and is safe for concurrent use.
//
// Once its reader has closed the pipe, writes succeed and go nowhere, so the
// work reaches its verdict and finishes its files. Any other failure is returned
// by that write and all later ones, and fails the run even if nobody checks.
type Stream struct {
	w       io.Writer
	writing sync.Mutex
	discard atomic.Bool
	failure atomic.Pointer[error]

	prepare sync.Once
	escapes bool
	restore func()
}

func (s *Stream) Write(p []byte) (int, error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	if err := s.err(); err != nil {
		return 0, err
	}
	if s.discard.Load() {
		return len(p), nil
	}
	n, err := s.w.Write(p)
	if err == nil && n < len(p) {
		err = io.ErrShortWrite
	}
	if IsClosedPipe(err) {
		s.discard.Store(true)
		return len(p), nil
	}
	if err != nil {
		failure := err
		s.failure.Store(&failure)
	}
	return n, err
}

func (s *Stream) err() error {
	if failure := s.failure.Load(); failure != nil {
		return *failure
	}
	return nil
}

// IsTerminal reports whether a person is watching the stream.
func (s *Stream) IsTerminal() bool { return IsTerminal(s.w) }

// SupportsColor reports whether the stream is a terminal that understands ANSI
// escapes. On Windows the first call switches them on, until the guard returns.
func (s *Stream) SupportsColor() bool {
	s.prepare.Do(func() {
		s.escapes = s.IsTerminal()
		if file, ok := s.w.(descriptor); ok && s.escapes && !isatty.IsCygwinTerminal(file.Fd()) {
			s.restore, s.escapes = enableEscapes(file.Fd())
		}
	})
	return s.escapes
}

func (s *Stream) close() {
	s.discard.Store(true)
	s.prepare.Do(func() {}) // waits for a SupportsColor in progress and stops later ones
	if s.restore != nil {
		s.restore()
	}
}

type descriptor interface{ Fd() uintptr }

// IsTerminal reports whether stream, a reader or a writer, is a terminal; Git
// Bash's mintty counts. A test's stream can claim to be one with a method
// IsTerminal() bool.
func IsTerminal(stream any) bool {
	switch stream := stream.(type) {
	case interface{ IsTerminal() bool }:
		return stream.IsTerminal()
	case descriptor:
		return isatty.IsTerminal(stream.Fd()) || isatty.IsCygwinTerminal(stream.Fd())
	}
	return false
}
