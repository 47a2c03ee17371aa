package inspect

import (
	"errors"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/planset"
	"github.com/planinspect/planinspect/internal/why"
)

// Cause is a root cause, with the changes that follow from it.
type Cause struct {
	Plan string `json:"plan"`
	// Text names the cause in a few words, to follow "22 changes come from": "var.azs".
	Text string `json:"text"`
	// File is relative to the root module, with "/". Code is what is written there, or a variable's value.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
	Code string `json:"code,omitempty"`
	// Inferred is whether the cause is a likely one rather than one that the plan records.
	Inferred bool `json:"inferred,omitempty"`
	// Addresses are those of the changes. A change with several edits is listed under the cause of each.
	Addresses []string `json:"addresses"`
}

// Causes groups the changes of each plan by root cause, the largest first.
// JSON holds no source, so a saved plan gives better causes.
func (p *Plans) Causes() ([]Cause, error) {
	causes := []Cause{}
	err := diag.Catch(func() error {
		for _, plan := range p.set().Plans {
			for _, c := range planset.Causes(plan, true).Causes {
				causes = append(causes, Cause{plan.Title(), c.Text, c.File, c.Line, c.Code, c.Inferred, c.Addresses})
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return causes, nil
}

// Explanation traces what happens at one address.
type Explanation struct {
	Plan    string `json:"plan"`
	Address string `json:"address"`
	// Changes has a step for what happens to the instance, and one for each of its deposed objects.
	Changes []Step `json:"changes"`
	// Dependents are the changes that follow from this one. The Causes of each are those that follow from it in turn.
	Dependents []Step `json:"dependents"`
	// Caveats say why a chain may be cut short.
	Caveats []string `json:"caveats,omitempty"`
}

// Step is one link in a chain of causes. Its fields are as in [Cause].
type Step struct {
	Text     string `json:"text"`
	File     string `json:"file,omitempty"`
	Line     int    `json:"line,omitempty"`
	Code     string `json:"code,omitempty"`
	Inferred bool   `json:"inferred,omitempty"`
	Causes   []Step `json:"causes,omitempty"`
}

// Why traces each change at an address back to the lines that decide it. The address is that of an instance, a
// resource, a module or an output, and * is a wildcard. It is an error if no plan has anything there.
func (p *Plans) Why(address string) (explanations []Explanation, err error) {
	var misses []error
	err = diag.Catch(func() error {
		for _, plan := range p.set().Plans {
			result, _, err := planset.Explain(plan, address, true)
			if _, isMiss := errors.AsType[*diag.Diagnostic](err); isMiss {
				misses = append(misses, err)
				continue
			}
			if err != nil {
				return mistake(err)
			}
			for _, e := range result.Explanations {
				explanations = append(explanations, Explanation{
					plan.Title(), e.Address, each(e.Changes, stepOf), each(e.Dependents, stepOf), result.Caveats,
				})
			}
		}
		return nil
	})
	switch {
	case err != nil:
		return nil, err
	case len(explanations) == 0:
		return nil, errors.Join(misses...)
	}
	return explanations, nil
}

func stepOf(s why.Step) Step {
	step := Step{Text: s.Text, File: s.File, Line: s.Line, Code: s.Code, Inferred: s.Inferred}
	for _, cause := range s.Causes {
		step.Causes = append(step.Causes, stepOf(cause))
	}
	return step
}
