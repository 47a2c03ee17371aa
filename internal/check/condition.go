package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/planinspect/planinspect/internal/eval"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// verdict is what the when and the only_attributes of a selector say about an operation.
type verdict struct {
	holds bool
	// remark says why an allow does not hold, or why a deny holds in doubt. It may be empty.
	remark string
}

func (s *Selector) readsValues() bool { return s.when != nil || s.only != nil }

// judge fails closed: in doubt a deny holds, and an allow does not.
func (p *Pass) judge(s *Selector, op Operation) verdict {
	inDoubt := s.kind == Deny
	switch {
	case !s.readsValues():
		return verdict{holds: true}
	case op.IsUnknown:
		return verdict{holds: inDoubt}
	}
	before, after := p.readable(op.Before), p.readable(op.After)
	if op.Action == planfile.Forget { // the object stays as it is
		after = before
	}
	if v := p.judgeAttributes(s, op, before, after); !v.holds || s.when == nil {
		return v
	}
	holds, isKnown, err := p.tester(s).Test(before, after)
	condition := fmt.Sprintf("the condition on line %d", s.whenLine)
	switch {
	case err != nil:
		p.noteFailure(s, fmt.Sprintf("%s fails for %s: %v", condition, p.Name(op.Addresses[0]), err))
		return verdict{inDoubt, condition + " fails"}
	case !isKnown:
		return verdict{inDoubt, condition + " depends on a value that the plan does not give"}
	}
	return verdict{holds: holds}
}

// judgeAttributes takes only_attributes to mean "any of these" in a deny, and "none but these" in an allow.
func (p *Pass) judgeAttributes(s *Selector, op Operation, before, after value.Value) verdict {
	switch {
	case s.only == nil:
		return verdict{holds: true}
	case s.kind == Allow:
		return s.only.coverAll(op.Action, before, after)
	}
	// Where the address names one type, a name that it lacks is a mistake, which would let every change through.
	if name := s.only.missingFrom(before, after); name != "" && s.pattern != nil && s.pattern.Outline().Type != "" {
		p.noteFailure(s, fmt.Sprintf("%s fails: %s has no %s", s, p.Name(op.Addresses[0]), name))
		return verdict{true, "it has no " + name}
	}
	return verdict{holds: s.only.anyChanges(before, after)}
}

// tester gives each condition a budget of its own, so that no number of them can use it up.
func (p *Pass) tester(s *Selector) *eval.Tester {
	if p.testers[s] == nil {
		p.testers[s] = s.when.On(p.Plan.Plan)
	}
	return p.testers[s]
}

type failedCondition struct {
	selector *Selector
	why      string
}

func (p *Pass) noteFailure(s *Selector, why string) {
	if !slices.ContainsFunc(p.failures, func(f failedCondition) bool { return f.selector == s }) {
		p.failures = append(p.failures, failedCondition{s, why})
	}
}

// ConditionErr gives the first failure of each condition that Forbidding has tested, or nil.
func (p *Pass) ConditionErr() error {
	var reasons []string
	for _, failure := range p.failures {
		reasons = append(reasons, failure.why)
	}
	if reasons == nil {
		return nil
	}
	return GateError(strings.Join(reasons, "; and "))
}

// placeholders stand for secrets in JSON from --format json and from terraform-json's sanitizer.
var placeholders = []string{value.Hidden, "REDACTED_SENSITIVE"}

// readable returns a side of a change, secrets and all.
// Those that were taken out of the input are unknown, since two placeholders are equal whatever they replace.
func (p *Pass) readable(side value.Lazy) value.Value {
	v := side.Get()
	if !p.isMaskedInput() {
		return v
	}
	for _, path := range side.Sensitive {
		if changed, err := v.With(path, value.NewUnknown(nil)); err == nil {
			v = changed
		}
	}
	return withoutPlaceholders(v)
}

func withoutPlaceholders(v value.Value) value.Value {
	if slices.ContainsFunc(placeholders, func(text string) bool { return strings.Contains(v.Reveal(), text) }) {
		return value.NewUnknown(nil)
	}
	return v.Rewrite(func(_ value.Step, member value.Value) value.Value { return withoutPlaceholders(member) })
}
