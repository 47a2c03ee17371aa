package check

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/eval"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/secrets"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// Pass is the run of some rules, one after the other, on one plan.
//
// A rule judges the plan's own values, secrets and all. What it says about them comes from Name, Tree, Shown and
// Code, which are masked.
type Pass struct {
	*loaded.Plan
	Settings *Settings
	Differ   *diff.Differ

	source *secrets.Source
	// downloaded has the module of each file that the user cannot edit.
	downloaded func() map[string]*config.Module
	hits       []Hit // of the rule that is running
	// shared maps each *Shared[T] to its T.
	shared map[any]any

	testers       map[*Selector]*eval.Tester
	failures      []failedCondition
	isMaskedInput func() bool
	outcome
}

type outcome struct {
	findings, risks []Finding
	unjudged        Unjudged
	skipped         []Skipped
	waived          map[*Selector]int
}

// Hit is what a rule says about one instance.
type Hit struct {
	// Address is what patterns match. It may be a module alone, or empty.
	Address planfile.Address
	// Subject names the instance, if Address does not.
	Subject string
	// Module holds Place.
	Module       *config.Module
	Place        hcl.Range
	Message, Fix string
	Details      []string
	// Attribute is the one that the hit is about, if any. Blame sets it.
	Attribute string
	// IsNote keeps the finding a note whatever its rule's severity, so that it fails no gate that it once passed.
	IsNote bool
	// Rank matters only to a risk.
	Rank Rank
}

func newPass(plan *loaded.Plan, settings *Settings) *Pass {
	p := &Pass{
		Plan: plan, Settings: settings, Differ: &diff.Differ{Plan: plan.Plan, Mask: plan.Mask},
		source: plan.Source(), shared: map[any]any{}, outcome: outcome{waived: map[*Selector]int{}},
	}
	p.downloaded = sync.OnceValue(p.findDownloadedFiles)
	p.testers, p.isMaskedInput = map[*Selector]*eval.Tester{}, sync.OnceValue(plan.WithholdsSecrets)
	if plan.Config != nil {
		p.Differ.Evaluator = eval.New(plan.Plan, plan.Config)
	}
	return p
}

func (p *Pass) runRules(rules []Rule) {
	for _, rule := range rules {
		rule.Severity = p.Settings.severityOf(rule)
		p.hits = nil
		if err := rule.Run(p); err != nil {
			p.skip(rule, err)
		}
		p.collect(rule)
	}
}

func (p *Pass) skip(rule Rule, why error) {
	_, isGate := errors.AsType[GateError](why)
	severity := Warning
	switch {
	case p.ignoring(rule, planfile.Address{}) != nil:
		return
	case errors.Is(why, ErrNoSource):
		severity = Note
	case isGate || errors.Is(why, ErrNoConfig) || rule.Severity.rank() >= cmp.Or(p.Settings.FailOn, Error).rank():
		severity = Error
	}
	p.skipped = append(p.skipped, Skipped{rule.Name, p.Title(), p.Mask.Text(why.Error()), severity})
}

// Report records hits of the rule that is running.
func (p *Pass) Report(hits ...Hit) { p.hits = append(p.hits, hits...) }

// About starts a hit at the block of a resource.
func (p *Pass) About(address planfile.Address, message, fix string) Hit {
	h := Hit{Address: address, Message: message, Fix: fix}
	if p.Config == nil {
		return h
	}
	module, block := p.Config.Resource(address)
	h.Module = module
	if block != nil {
		h.Place = block.Range
	}
	return h
}

// Evaluator is nil if the plan has no configuration.
func (p *Pass) Evaluator() *eval.Evaluator { return p.Differ.Evaluator }

// Name returns an address as it may be shown.
func (p *Pass) Name(address planfile.Address) string { return p.Mask.Name(address) }

// Tree compares the two sides of a change.
func (p *Pass) Tree(change *planfile.ResourceChange) *diff.Node {
	return p.Differ.Resource(change).Tree()
}

// Shown returns a part of a change's new value, and the name of that part, as they may be shown.
func (p *Pass) Shown(change *planfile.ResourceChange, path value.Path) (diff.Value, string) {
	old, now := p.Differ.Sides(change)
	_, path = old.At(path)
	part, path := now.At(path)
	return part, path.String()
}

// Code returns an expression as it is written, masked and on one short line.
func (p *Pass) Code(expr hclsyntax.Expression) string {
	return Shortened(strings.Join(strings.Fields(p.source.Text(expr.Range())), " "))
}

// Shortened cuts code or a value to what fits in a message.
func Shortened(text string) string {
	const most = 120
	return diff.Shortened(text, most)
}

// FindText returns the path of the first string in v that picks chooses.
func FindText(v value.Value, picks func(path value.Path, text string) bool) (found value.Path, ok bool) {
	v.Walk(func(path value.Path, part value.Value) bool {
		if !ok && part.Kind() == value.String && picks(path, part.Reveal()) {
			found, ok = slices.Clone(path), true
		}
		return !ok
	})
	return found, ok
}
