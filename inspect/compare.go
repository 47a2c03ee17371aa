package inspect

import (
	"errors"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/compare"
	"github.com/planinspect/planinspect/internal/input"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/planset"
	"github.com/planinspect/planinspect/internal/report"
)

// Comparison says how plan B differs from plan A. With no Differences they are the same in all that could be compared.
type Comparison struct {
	Differences []Difference `json:"differences"`
	// Context differs without changing what the plans do: the release, variables, provider versions and state serial.
	Context []Difference `json:"context"`
	// NotCompared says what could be neither shown equal nor told apart.
	NotCompared []string `json:"not_compared"`
}

// Difference is one way in which plan B is not plan A.
type Difference struct {
	// Plan names the pair by its place, when folders are compared.
	Plan string `json:"plan,omitempty"`
	// Kind is a stable word, such as "action", "values" or "workspace".
	Kind    string `json:"kind"`
	Address string `json:"address,omitempty"`
	Message string `json:"message"`
	// Detail is the lines of a diff from A to B.
	Detail []string `json:"detail,omitempty"`
}

// Compare says whether two plans, or two folders of plans, would do the same. Each side must have been opened whole,
// from one path. What is secret in either is hidden, unless both were opened with [Options.ShowSensitive].
func Compare(a, b *Plans) (*Comparison, error) {
	reveals := a.set().Plans[0].Mask.Reveals() && b.set().Plans[0].Mask.Reveals()
	sideA, errA := a.side(reveals)
	sideB, errB := b.side(reveals)
	if err := errors.Join(errA, errB); err != nil {
		return nil, err
	}
	var comparison *Comparison
	err := diag.Catch(func() error {
		result, err := planset.Compare(sideA, sideB, false)
		if err != nil {
			return err
		}
		comparison = &Comparison{
			each(result.Differences, differenceOf), each(result.Context, differenceOf), result.NotCompared,
		}
		return nil
	})
	return comparison, err
}

func differenceOf(d compare.Difference) Difference {
	return Difference{d.Plan, d.Kind, d.Address, d.Message, report.DetailLines(d)}
}

func (p *Plans) side(reveals bool) (compare.Side, error) {
	if len(p.set().Args) > 1 {
		return compare.Side{}, mistake(
			errors.New("plans are paired by their place below one path, and there are several"))
	}
	if len(p.set().Problems) > 0 {
		return compare.Side{}, errors.Join(each(p.set().Problems, func(d *diag.Diagnostic) error { return d })...)
	}
	plans, err := p.reopened(reveals)
	return compare.Side{Root: p.set().Args[0], Plans: plans}, err
}

// reopened returns the plans for work that changes them, so that p stays as it is.
func (p *Plans) reopened(reveals bool) (plans []*loaded.Plan, err error) {
	for _, plan := range p.set().Plans {
		fresh, err := plan.Reopen(reveals)
		if err != nil {
			return nil, input.ExplainDecoding(plan.Input.Name, err)
		}
		plans = append(plans, fresh)
	}
	return plans, nil
}
