// Package rules holds the rules of docs/rules.md, one in each file.
package rules

import "github.com/planinspect/planinspect/internal/check"

// All returns every rule, in the order in which they run.
func All() []check.Rule {
	return []check.Rule{
		erroredPlan, deniedAction, unknownAction, stalePlan, lockMismatch, dataLoss,
		mixedTypeComparison, invisibleChange, missingMoved, machinePath, crlfScript, failedCheck,
		incompletePlan, mockValue,
	}
}
