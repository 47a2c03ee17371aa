// Package check runs rules on plans, and applies the user's gates and exceptions to what they find.
//
// It knows no rule by name. A rule looks at a Pass and reports a Hit for each instance. The pass drops the hits that
// an exception covers, and merges those at one place of the source into a Finding.
package check

import (
	"errors"
	"slices"

	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/parallel"
)

// Rule is one kind of mistake to fix, or of risk to confirm, or both.
type Rule struct {
	Name string
	// Severity is that of the rule's findings. A rule that is only a risk has none, unless the user gives it one.
	Severity Severity
	// IsRisk lists the rule's hits among the risks, each message by itself and in the order of their ranks.
	IsRisk bool
	// Judges, if set, reports whether a risk rule knows a resource type.
	Judges func(resourceType string) bool
	// Summary is a headline, and Help says what follows and what to do.
	Summary, Help string
	// Guards is whether the rule protects the infrastructure rather than judges code,
	// so that a downloaded module is no excuse.
	Guards bool
	// Mandatory, if set, says why the rule can be neither ignored nor given a lower severity.
	Mandatory string
	// Hazard, if set, names a harm that puts the rule's findings before all others.
	Hazard string
	// ListsInstances is whether each instance is a loss or a breach, so that none may be only counted.
	ListsInstances bool
	// Run reports to the pass. Its error says why the rule could not finish.
	Run func(*Pass) error
	// Advise, if set, makes one fix for all the hits of a finding. Otherwise the first hit's serves.
	Advise func(*Pass, []Hit) string
}

// What a rule returns if it needs the source.
var (
	ErrNoSource = errors.New("JSON holds no source; give the saved plan")
	ErrNoConfig = errors.New("the configuration could not be read")
)

// GateError says why a gate that the user asked for could not be applied.
type GateError string

func (e GateError) Error() string { return string(e) }

// inGroups sets apart the risks that end a list of rules, which share their work and so need one Pass between them.
func inGroups(rules []Rule) [][]Rule {
	first := len(rules)
	for first > 0 && rules[first-1].IsRisk {
		first--
	}
	if first == 0 || first == len(rules) {
		return [][]Rule{rules}
	}
	return [][]Rule{rules[:first], rules[first:]}
}

// Run checks plans in parallel, and judges the risks of each beside its other rules.
func Run(plans []*loaded.Plan, settings *Settings) (*Result, error) {
	groups := inGroups(settings.Rules)
	outcomes := make([]outcome, len(plans)*len(groups))
	err := parallel.Each(len(outcomes), func(i int) error {
		plan, group := plans[i/len(groups)], i%len(groups)
		pass := newPass(plan, settings)
		pass.runRules(groups[group])
		if group == len(groups)-1 {
			pass.countUnjudged()
		}
		outcomes[i] = pass.outcome
		return nil
	})
	if err != nil {
		return nil, err
	}
	result := &Result{
		Findings: []Finding{}, Risks: []Finding{}, Skipped: []Skipped{}, Waived: []Waiver{},
		Unjudged: Unjudged{}, Plans: len(plans), Rules: settings.Rules,
	}
	waived := map[*Selector]int{}
	for _, o := range outcomes {
		result.Findings = append(result.Findings, o.findings...)
		result.Risks = append(result.Risks, o.risks...)
		result.Skipped = append(result.Skipped, o.skipped...)
		result.Unjudged.Add(o.unjudged)
		for exception, count := range o.waived {
			waived[exception] += count
		}
	}
	slices.SortStableFunc(result.Findings, ByUrgency)
	slices.SortStableFunc(result.Risks, ByRank)
	for _, exception := range slices.Concat(settings.allow.all, settings.ignore.all) {
		if !exception.hasExpired(settings.Now) {
			result.Waived = append(result.Waived, Waiver{
				exception.String(), exception.Reason, exception.Expires, waived[exception],
			})
		}
	}
	return result, nil
}
