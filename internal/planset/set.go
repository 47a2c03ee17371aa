package planset

import (
	"errors"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/loaded"
)

// Set is plans that are reviewed together. Each hides what is secret in any.
type Set struct {
	Plans []*loaded.Plan
	// Args named the plans.
	Args  []string
	Gates *Gates
	// Problems are the errors in finding or reading plans. With any, no result is complete.
	Problems []*diag.Diagnostic

	loader *Loader
}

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

// Warnings are the doubts about gates and masking. Call it after the result is written.
func (s *Set) Warnings() []*diag.Diagnostic {
	return append(s.Gates.Doubts(s.Plans), s.loader.MaskingWarnings(s.Plans)...)
}
