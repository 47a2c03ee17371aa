package input

import (
	"errors"
	"slices"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/parallel"
	"github.com/planinspect/planinspect/planfile"
)

// Open decodes one plan and finds its secrets. Its error is a diagnostic.
func (s Source) Open(options loaded.Options) (*loaded.Plan, error) {
	from := loaded.Input{Name: s.Name, Title: s.Title, ModTime: s.ModTime, IsJSON: s.IsJSON, Decrypted: s.Decrypted}
	plan, err := loaded.Open(from, s.Data, options)
	if err != nil {
		return nil, ExplainDecoding(s.Name, err)
	}
	return plan, nil
}

// OpenAll opens plans in parallel and keeps their order. A bad one adds to the error and does not hide the others.
// It calls progress, which may be nil, from any goroutine after each plan.
func OpenAll(sources []Source, options loaded.Options, progress func()) ([]*loaded.Plan, error) {
	plans := make([]*loaded.Plan, len(sources))
	errs := make([]error, len(sources))
	panicked := parallel.Each(len(sources), func(i int) error {
		plans[i], errs[i] = sources[i].Open(options)
		if progress != nil {
			progress()
		}
		return nil
	})
	plans = slices.DeleteFunc(plans, func(plan *loaded.Plan) bool { return plan == nil })
	return plans, errors.Join(append(errs, panicked)...)
}

// ExplainDecoding returns the diagnostic for a plan that was found, but could not be decoded.
func ExplainDecoding(name string, err error) error {
	_, panicked := errors.AsType[*diag.PanicError](err)
	_, isDamaged := errors.AsType[*planfile.FormatError](err)
	_, pastLimit := errors.AsType[*planfile.LimitError](err)
	switch {
	case panicked:
		return err
	case isDamaged && !pastLimit:
		return &diag.Diagnostic{
			Code: "malformed-plan", Summary: "cannot read the plan", Path: name, Cause: err,
			Hints: []string{"the file is damaged or was edited; copy it again as binary, or plan again"},
		}
	}
	return Explain(name, err)
}
