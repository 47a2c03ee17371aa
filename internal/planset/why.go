package planset

import (
	"strings"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/why"
)

// Causes groups the changes of a plan by root cause. With all, no branch is left out.
func Causes(plan *loaded.Plan, all bool) *why.Result {
	explainer := why.New(plan)
	explainer.All = all
	causes := explainer.Group(explainer.Changes())
	explainer.CountShifts(causes)
	return &why.Result{Causes: causes, Caveats: explainer.Caveats()}
}

// Explain traces the instances that an address or a pattern stands for. Without all, it gives the first few only,
// so it counts the matches. An error that is no diagnostic is the caller's mistake in the pattern.
func Explain(plan *loaded.Plan, wanted string, all bool) (result *why.Result, matches int, err error) {
	const mostInstances, mostSteps = 20, 2000
	explainer := why.New(plan)
	explainer.All = all
	addresses, err := explainer.Find(wanted)
	if err != nil {
		return nil, 0, err
	}
	matches = len(addresses)
	if matches == 0 {
		return nil, 0, noSuchAddress(plan, explainer, wanted)
	}
	if !all {
		addresses = addresses[:min(matches, mostInstances)]
	}
	explainer.MaxSteps = max(explainer.MaxSteps, mostSteps/len(addresses))
	result = &why.Result{}
	for _, address := range addresses {
		result.Explanations = append(result.Explanations, explainer.Explain(address))
	}
	result.Caveats = explainer.Caveats()
	return result, matches, nil
}

func noSuchAddress(plan *loaded.Plan, explainer *why.Explainer, wanted string) error {
	hint := "show --format summary lists every address that changes"
	if nearest := explainer.Nearest(wanted); nearest != nil {
		hint = "did you mean " + strings.Join(nearest, " or ") + "?"
	}
	return &diag.Diagnostic{
		Code: "no-such-address", Summary: "the plan has nothing at " + plan.Mask.Text(wanted),
		Path: plan.Input.Name, Hints: []string{hint},
	}
}
