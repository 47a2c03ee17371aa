package inspect

import (
	"cmp"
	"maps"
	"slices"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/check"
)

// Result is the outcome of a check.
type Result struct {
	// Passed is whether `planinspect check` would end with status 0: no finding is at or above [Options.FailOn],
	// every file was read, and every gate could be applied.
	Passed bool `json:"passed"`
	// Failing counts the findings at or above [Options.FailOn].
	Failing int `json:"failing"`
	// Findings are mistakes to fix and gates that were broken, the most urgent first.
	Findings []Finding `json:"findings"`
	// Risks are consequences to confirm, the gravest first. One that has a severity is among the Findings too.
	Risks []Finding `json:"risks"`
	// Unjudged counts, by type, the changes that no risk rule knows.
	Unjudged map[string]int `json:"unjudged_types"`
	// Caveats say what the check did not cover, such as a rule that could not run. An error among them fails it.
	Caveats []Caveat `json:"caveats"`
}

// Finding is what one rule says about one place.
type Finding struct {
	// Rule is a name such as "data-loss". docs/rules.md and docs/risks.md list them.
	Rule string `json:"rule"`
	// Severity is empty for a risk that was given none, and Rank for what is no risk.
	Severity diag.Severity `json:"severity,omitempty"`
	Rank     Rank          `json:"rank,omitempty"`
	// Message is one line that stands alone.
	Message string `json:"message"`
	Plan    string `json:"plan"`
	// Address is the first of Instances.
	Address   string   `json:"address,omitempty"`
	Instances []string `json:"instances,omitempty"`
	// File is relative to the root module, with "/". Excerpt is its text from Line on.
	File    string   `json:"file,omitempty"`
	Line    int      `json:"line,omitempty"`
	Column  int      `json:"column,omitempty"`
	Excerpt []string `json:"excerpt,omitempty"`
	Details []string `json:"details,omitempty"`
	// Fix may have several lines.
	Fix string `json:"fix,omitempty"`
}

// Rank says how much a risk needs a reviewer.
type Rank string

// The ranks, the gravest first.
const (
	// Critical is for access by anyone, wildcards and lost data.
	Critical Rank = "critical"
	// Serious is for what widens access, weakens a safeguard or stops a service.
	Serious Rank = "serious"
	Notable Rank = "notable"
	// Routine is for what most plans of the kind do, such as a new public port 443.
	Routine Rank = "routine"
)

var ranks = map[check.Rank]Rank{
	check.Critical: Critical, check.Serious: Serious, check.Notable: Notable, check.Routine: Routine,
}

// Caveat is a limit of a check.
type Caveat struct {
	// Code is that of the command's diagnostic, such as "rule-skipped".
	Code     string        `json:"code"`
	Severity diag.Severity `json:"severity"`
	Message  string        `json:"message"`
}

// Check runs every rule, and the gates of the [Options]. A check that fails is no error: see [Result.Passed].
func (p *Plans) Check() (*Result, error) {
	checked, err := p.set().Check()
	if err != nil {
		return nil, err
	}
	result := &Result{
		Failing:  checked.AtLeast(p.set().Gates.FailOn),
		Findings: each(checked.Findings, findingOf), Risks: each(checked.Risks, findingOf),
		Unjudged: maps.Clone(checked.Unjudged),
		Caveats:  each(slices.Concat(p.set().Problems, p.set().Caveats()), caveatOf),
	}
	hasErrors := slices.ContainsFunc(result.Caveats, func(c Caveat) bool { return c.Severity == diag.Error })
	result.Passed = !hasErrors && result.Failing == 0
	return result, nil
}

// findingOf shares nothing with the check, which the set keeps for later calls.
func findingOf(f check.Finding) Finding {
	finding := Finding{
		Rule: f.Rule, Severity: diag.Severity(f.Severity), Message: f.Message, Plan: f.Plan, Address: f.Address,
		File: f.File, Line: f.Line, Column: f.Column, Fix: f.Fix,
		Instances: slices.Clone(f.Instances), Excerpt: slices.Clone(f.Excerpt), Details: slices.Clone(f.Details),
	}
	if f.IsRisk {
		finding.Rank = ranks[f.Rank]
	}
	return finding
}

func caveatOf(d *diag.Diagnostic) Caveat {
	return Caveat{Code: d.Code, Severity: cmp.Or(d.Severity, diag.Error), Message: d.Error()}
}
