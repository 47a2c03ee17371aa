package check

import (
	"path"
	"slices"
	"strings"
	"time"

	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/pattern"
	"github.com/planinspect/planinspect/planfile"
)

// Kind says what a selector does to what it covers.
type Kind string

// The kinds, as flags and blocks are named.
const (
	Deny   Kind = "deny"
	Allow  Kind = "allow"
	Ignore Kind = "ignore"
)

// Selector is one deny, allow or ignore.
type Selector struct {
	// Expires is the last day on which it holds, as in 2027-01-31.
	Unit, Reason, Expires string

	kind Kind
	text string
	// An ignore has a rule, and the others have actions.
	rule    Rule
	actions pattern.Actions
	// pattern is nil for every address.
	pattern *pattern.Address
}

func (s *Selector) String() string {
	text := string(s.kind) + " " + s.text
	if s.Unit != "" {
		text += " in " + s.Unit
	}
	return text
}

func (s *Selector) hasExpired(now time.Time) bool {
	return s.Expires != "" && now.UTC().Format(time.DateOnly) > s.Expires
}

func (s *Selector) coversUnit(plan *loaded.Plan) bool {
	return s.Unit == "" || slices.ContainsFunc([]string{Unit(plan), plan.Title()}, func(name string) bool {
		matches, _ := path.Match(slashed(s.Unit), slashed(name)) // the pattern was checked when it was read
		return matches
	})
}

// Unit returns a plan's Terragrunt unit, or else the folder that it is in, with "/".
func Unit(plan *loaded.Plan) string {
	if plan.Input.Title != "" {
		return slashed(plan.Input.Title)
	}
	return path.Dir(slashed(plan.Input.Name))
}

func slashed(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }

// selectors are those of one kind, in the order given.
type selectors struct {
	all   []*Selector
	index pattern.Index
}

func (s *selectors) add(selector *Selector) {
	s.all = append(s.all, selector)
	s.index.Add(selector.pattern)
}

// find returns the first that holds, among those that could match any of the addresses.
func (s *selectors) find(holds func(*Selector) bool, addresses ...planfile.Address) *Selector {
	for _, i := range s.index.Candidates(addresses...) {
		if holds(s.all[i]) {
			return s.all[i]
		}
	}
	return nil
}

// Operation is one thing that a plan does, as gates see it.
type Operation struct {
	Facet pattern.Facet
	// IsUnknown is set for an action that could be any.
	IsUnknown bool
	// Addresses start with the object's own, which alone an allow can name.
	// A deny can name any, so that a move cannot take a resource out of a gate.
	Addresses []planfile.Address
}

// Forbidding returns the deny that covers an operation, or nil if there is none or an allow exempts it.
func (p *Pass) Forbidding(op Operation) *Selector {
	deny := p.Settings.deny.find(func(deny *Selector) bool {
		matches := deny.pattern == nil || slices.ContainsFunc(op.Addresses, deny.pattern.Matches)
		return matches && (op.IsUnknown || deny.actions.Cover(op.Facet)) && deny.coversUnit(p.Plan)
	}, op.Addresses...)
	if deny == nil {
		return nil
	}
	allow := p.Settings.allow.find(func(allow *Selector) bool {
		return allow.actions.Cover(op.Facet) && p.excepts(allow, op.Addresses[0])
	}, op.Addresses[0])
	if allow != nil {
		p.waived[allow]++
		return nil
	}
	return deny
}

// ignoring returns the exception that covers a rule at an address, or nil.
func (p *Pass) ignoring(rule Rule, address planfile.Address) *Selector {
	if rule.Mandatory != "" {
		return nil
	}
	return p.Settings.ignore.find(func(ignore *Selector) bool {
		return ignore.rule.Name == rule.Name && p.excepts(ignore, address)
	}, address)
}

func (p *Pass) excepts(exception *Selector, address planfile.Address) bool {
	if exception.hasExpired(p.Settings.Now) || !exception.coversUnit(p.Plan) {
		return false
	}
	return exception.pattern == nil || address != planfile.Address{} && exception.pattern.MatchesAsWritten(address)
}
