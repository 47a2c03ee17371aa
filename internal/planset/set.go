package planset

import (
	"errors"
	"slices"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/pattern"
)

// Set is plans that are reviewed together. Each hides what is secret in any.
type Set struct {
	Plans []*loaded.Plan
	// Args named the plans.
	Args  []string
	Gates *Gates
	// Filter, if set, narrows the reports on changes.
	Filter *pattern.Filter
	// Problems are the errors in finding or reading plans. With any, no result is complete.
	Problems []*diag.Diagnostic
	// Notes are about the reading, and about the reports written so far.
	Notes []*diag.Diagnostic

	loader  *Loader
	checked *check.Result
}

// Handle holds a Set out of reach of other modules. inspect.Plans is defined as a Handle, so that the command, which
// has standard input, prompts and flags to load plans with, gets its results from the package that everyone uses.
type Handle struct{ set *Set }

// Handle wraps the set.
func (s *Set) Handle() *Handle { return &Handle{s} }

// Set unwraps the handle.
func (h *Handle) Set() *Set { return h.set }

// LoadSet goes on with the good plans, of which there may be none. The error holds the set's Problems.
func (l *Loader) LoadSet(args []string, gates *Gates) (*Set, error) {
	plans, err := l.Load(args)
	loaded.ShareSecrets(plans)
	gates.Now = l.Now()
	if len(plans) > 0 {
		err = errors.Join(err, gates.checkCount(plans))
	}
	for _, plan := range plans {
		err = errors.Join(err, gates.checkAge(plan))
	}
	return &Set{Plans: plans, Args: args, Gates: gates, Problems: diag.From(err), loader: l}, err
}

// Note adds to the Notes, unless they say so already.
func (s *Set) Note(note *diag.Diagnostic) {
	isSame := func(d *diag.Diagnostic) bool { return d.Code == note.Code && d.Path == note.Path }
	if !slices.ContainsFunc(s.Notes, isSame) {
		s.Notes = append(s.Notes, note)
	}
}

// Caveats are the doubts about gates and masking and, once there was a Check, what that did not cover.
// An error among them fails the check. Masking learns of some doubts only as it is used, so call it last.
func (s *Set) Caveats() []*diag.Diagnostic {
	doubts := s.Gates.Doubts(s.Plans)
	if s.checked == nil {
		return append(doubts, s.loader.MaskingWarnings(s.Plans)...)
	}
	return append(doubts, s.gaps(s.checked)...)
}
