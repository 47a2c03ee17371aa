// Package check runs the rules of docs/rules.md on plans, and writes what they find.
package check

import (
	"errors"
	"slices"

	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/parallel"
)

// Rule is one kind of mistake.
type Rule struct {
	Name     string
	Severity Severity
	Summary  string
	// guards is whether the rule protects the infrastructure rather than judges code, so that a downloaded module is no excuse.
	guards bool
	// run reports to the pass. Its error says why the rule could not finish.
	run func(*pass) error
}

// Rules returns every rule.
func Rules() []Rule {
	return []Rule{
		erroredPlan, deniedAction, unknownAction, stalePlan, lockMismatch, dataLoss,
		mixedTypeComparison, invisibleChange, missingMoved, machinePath, crlfScript, failedCheck, incompletePlan, mockValue,
	}
}

var (
	errNoSource = errors.New("JSON holds no source; give the saved plan")
	errNoConfig = errors.New("the configuration could not be read")
)

// gateError says why a gate that the user asked for could not be applied.
type gateError string

func (e gateError) Error() string { return string(e) }

// Defaults runs every rule on one plan, with no gates and no exceptions.
func Defaults(plan *loaded.Plan) (findings []Finding, skipped []Skipped, err error) {
	result, err := Run([]*loaded.Plan{plan}, &Settings{})
	return result.Findings, result.Skipped, err
}

// Run checks plans in parallel.
func Run(plans []*loaded.Plan, settings *Settings) (Result, error) {
	passes := make([]*pass, len(plans))
	err := parallel.Each(len(plans), func(i int) error {
		passes[i] = newPass(plans[i], settings)
		passes[i].runRules()
		return nil
	})
	if err != nil {
		return Result{}, err
	}
	result := Result{Findings: []Finding{}, Skipped: []Skipped{}, Waived: []Waiver{}, Plans: len(plans)}
	for _, p := range passes {
		result.Findings, result.Skipped = append(result.Findings, p.findings...), append(result.Skipped, p.skipped...)
	}
	sortFindings(result.Findings)
	for _, exception := range slices.Concat(settings.Allow, settings.Ignore) {
		waiver := Waiver{Exception: exception.String(), Reason: exception.Reason, Expires: exception.Expires}
		for _, p := range passes {
			waiver.Count += p.waived[exception]
		}
		if !exception.hasExpired(settings.Now) {
			result.Waived = append(result.Waived, waiver)
		}
	}
	return result, nil
}
