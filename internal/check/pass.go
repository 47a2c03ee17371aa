package check

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/eval"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/secrets"
	"github.com/planinspect/planinspect/planfile"
)

// pass is the run of all rules on one plan.
type pass struct {
	*loaded.Plan
	settings *Settings
	source   *secrets.Source
	// evaluator may be called only if there is a configuration.
	evaluator func() *eval.Evaluator

	hits     []hit // of the rule that is running
	findings []Finding
	skipped  []Skipped
	waived   map[*Selector]int
}

// hit is what a rule says about one instance. The pass masks its text.
type hit struct {
	// address is what patterns match. It may be a module alone, or empty.
	address planfile.Address
	// subject names the instance, if address does not.
	subject string
	// module holds place.
	module       *config.Module
	place        hcl.Range
	message, fix string
	details      []string
}

func newPass(plan *loaded.Plan, settings *Settings) *pass {
	return &pass{
		Plan: plan, settings: settings, source: plan.Source(), waived: map[*Selector]int{},
		evaluator: sync.OnceValue(func() *eval.Evaluator { return eval.New(plan.Plan, plan.Config) }),
	}
}

func (p *pass) runRules() {
	for _, rule := range Rules() {
		rule.Severity = p.settings.severityOf(rule)
		p.hits = nil
		if err := rule.run(p); err != nil {
			p.skip(rule, err)
		}
		p.collect(rule)
	}
}

func (p *pass) report(h hit) { p.hits = append(p.hits, h) }

// about starts a hit at the block of a resource.
func (p *pass) about(address planfile.Address, message, fix string) hit {
	h := hit{address: address, message: message, fix: fix}
	if p.Config != nil {
		var block *config.Block
		if h.module, block = p.Config.Resource(address); block != nil {
			h.place = block.Range
		}
	}
	return h
}

func (p *pass) skip(rule Rule, why error) {
	_, isGate := errors.AsType[gateError](why)
	severity := Warning
	switch {
	case p.ignoring(rule, planfile.Address{}) != nil:
		return
	case errors.Is(why, errNoSource):
		severity = Note
	case isGate || errors.Is(why, errNoConfig) || rule.Severity.rank() >= cmp.Or(p.settings.FailOn, Error).rank():
		severity = Error
	}
	p.skipped = append(p.skipped, Skipped{Rule: rule.Name, Plan: p.Title(), Reason: p.Mask.Text(why.Error()), Severity: severity})
}

// ignoring returns the exception that covers a rule at an address, or nil.
func (p *pass) ignoring(rule Rule, address planfile.Address) *Selector {
	for _, ignore := range p.settings.Ignore {
		if ignore.Rule == rule.Name && rule.Name != erroredPlan.Name && p.excepts(ignore, address) {
			return ignore
		}
	}
	return nil
}

func (p *pass) excepts(exception *Selector, address planfile.Address) bool {
	return !exception.hasExpired(p.settings.Now) && exception.coversUnit(p.Plan) &&
		(exception.Pattern == nil || address != planfile.Address{} && exception.Pattern.MatchesAsWritten(address))
}

// collect turns the hits that no exception covers into one finding for each place.
func (p *pass) collect(rule Rule) {
	type key struct {
		place    hcl.Range
		resource planfile.Address
		subject  string
	}
	var groups [][]hit
	index := map[key]int{}
	for _, h := range p.hits {
		if ignore := p.ignoring(rule, h.address); ignore != nil {
			p.waived[ignore]++
			continue
		}
		k := key{place: h.place}
		if h.place.Filename == "" {
			k.resource, k.subject = declaration(h.address), h.subject
		}
		if _, seen := index[k]; !seen {
			index[k], groups = len(groups), append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], h)
	}
	slices.SortStableFunc(groups, func(a, b []hit) int {
		return cmp.Or(strings.Compare(a[0].place.Filename, b[0].place.Filename), cmp.Compare(a[0].place.Start.Line, b[0].place.Start.Line),
			cmp.Compare(a[0].place.Start.Column, b[0].place.Start.Column))
	})
	for _, group := range groups {
		p.findings = append(p.findings, p.finding(rule, group))
	}
}

// maxVariants is how many different messages about one place are spelled out.
const maxVariants = 5

func (p *pass) finding(rule Rule, hits []hit) Finding {
	first := hits[0]
	f := Finding{
		Rule: rule.Name, Severity: rule.Severity, Plan: p.Title(), Fix: p.Mask.Text(first.fix),
		File: first.place.Filename, Line: first.place.Start.Line, Column: first.place.Start.Column, Excerpt: p.excerpt(first.place),
	}
	if p.settings.SourceRoot != nil {
		f.sourceRoot = p.settings.SourceRoot(p.Plan)
	}
	var messages []string
	subjects, named := map[string][]string{}, map[string]bool{}
	for _, h := range hits {
		if _, seen := subjects[h.message]; !seen {
			messages, subjects[h.message] = append(messages, h.message), nil
		}
		if h.subject == "" && h.address.Type != "" {
			h.subject = h.address.String()
		}
		if subject := p.Mask.Text(h.subject); subject != "" {
			subjects[h.message] = append(subjects[h.message], subject)
			if !named[h.subject] {
				named[h.subject], f.Instances = true, append(f.Instances, subject)
			}
		}
	}
	say := func(message string) string {
		return strings.TrimPrefix(some(subjects[message])+": ", ": ") + p.Mask.Text(message)
	}
	if f.Message = say(messages[0]); len(f.Instances) > 0 {
		f.Address = f.Instances[0]
	}
	for _, detail := range first.details {
		f.Details = append(f.Details, p.Mask.Text(detail))
	}
	if others := len(f.Instances) - len(subjects[messages[0]]); len(messages) > 1 && others > 0 {
		f.Message += " (and " + diff.Count(others, "more instance") + ")"
	}
	for _, message := range messages[1:min(len(messages), maxVariants)] {
		f.Details = append(f.Details, say(message))
	}
	if !rule.guards && first.module != nil && first.module.Downloaded {
		f.Severity, f.Details = Note, append(f.Details, "this is in a downloaded module, so the fix is for its authors")
	}
	return f
}

func (p *pass) excerpt(place hcl.Range) []string {
	const most = 5
	lines := p.source.Lines(place)
	return lines[:min(len(lines), most)]
}
