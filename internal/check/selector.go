package check

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/planinspect/planinspect/internal/eval"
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

	// A deny or an allow may also depend on the values.
	only     attributeList
	when     *eval.Condition
	whenLine int
}

func (s *Selector) String() string {
	text := string(s.kind) + " " + s.text
	if s.Unit != "" {
		text += " in " + s.Unit
	}
	if s.only != nil {
		text += " of " + s.only.String()
	}
	if s.when != nil { // its text could spell out a secret
		text += " with the condition on line " + strconv.Itoa(s.whenLine)
	}
	return text
}

func (s *Selector) hasExpired(now time.Time) bool {
	return s.Expires != "" && now.UTC().Format(time.DateOnly) > s.Expires
}

func (s *Selector) coversUnit(plan *loaded.Plan) bool {
	return s.Unit == "" || slices.ContainsFunc([]string{Unit(plan), plan.Title()}, func(name string) bool {
		matches, _ := path.Match(Slashed(s.Unit), Slashed(name)) // the pattern was checked when it was read
		return matches
	})
}

// Unit returns a plan's Terragrunt unit, or else the folder that it is in, with "/".
func Unit(plan *loaded.Plan) string {
	if plan.Input.Title != "" {
		return Slashed(plan.Input.Title)
	}
	return path.Dir(Slashed(plan.Input.Name))
}

// Slashed cleans a path, and writes it with "/" whichever system it comes from.
func Slashed(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }

// selectors are those of one kind, in the order given.
type selectors struct {
	all   []*Selector
	index pattern.Index
}

func (s *selectors) add(selector *Selector) {
	s.all = append(s.all, selector)
	s.index.Add(selector.pattern)
}

// candidates gives, in order, those that could match any of the addresses.
func (s *selectors) candidates(addresses ...planfile.Address) iter.Seq[*Selector] {
	return func(yield func(*Selector) bool) {
		for _, i := range s.index.Candidates(addresses...) {
			if !yield(s.all[i]) {
				return
			}
		}
	}
}

// Operation is one thing that a plan does, as gates see it.
type Operation struct {
	Facet pattern.Facet
	// IsUnknown is set for an action that could be any.
	IsUnknown bool
	// Addresses start with the object's own, which alone an allow can name.
	// A deny can name any, so that a move cannot take a resource out of a gate.
	Addresses []planfile.Address
	// Change is what conditions read. For a provider's action, After holds its arguments.
	planfile.Change
}

// Denial is a deny that covers an operation.
type Denial struct {
	*Selector
	// Remark says why the deny holds in doubt, or why an allow falls short. It may be empty.
	Remark string
}

// Forbidding returns nil if no deny covers an operation, or if an allow exempts it.
func (p *Pass) Forbidding(op Operation) *Denial {
	denial := p.firstDenial(op)
	if denial == nil {
		return nil
	}
	for allow := range p.Settings.allow.candidates(op.Addresses[0]) {
		if !allow.actions.Cover(op.Facet) || !p.excepts(allow, op.Addresses[0]) {
			continue
		}
		v := p.judge(allow, op)
		if v.holds {
			p.waived[allow]++
			return nil
		}
		denial.Remark = cmp.Or(denial.Remark, v.remark)
	}
	return denial
}

func (p *Pass) firstDenial(op Operation) *Denial {
	for deny := range p.Settings.deny.candidates(op.Addresses...) {
		matches := deny.pattern == nil || slices.ContainsFunc(op.Addresses, deny.pattern.Matches)
		covers := op.IsUnknown || deny.actions.Cover(op.Facet)
		if !matches || !covers || !deny.coversUnit(p.Plan) {
			continue
		}
		if v := p.judge(deny, op); v.holds {
			return &Denial{deny, v.remark}
		}
	}
	return nil
}

// ignoring returns the exception that covers a rule at an address, or nil.
func (p *Pass) ignoring(rule Rule, address planfile.Address) *Selector {
	if rule.Mandatory != "" {
		return nil
	}
	for ignore := range p.Settings.ignore.candidates(address) {
		if ignore.rule.Name == rule.Name && p.excepts(ignore, address) {
			return ignore
		}
	}
	return nil
}

func (p *Pass) excepts(exception *Selector, address planfile.Address) bool {
	if exception.hasExpired(p.Settings.Now) || !exception.coversUnit(p.Plan) {
		return false
	}
	return exception.pattern == nil || exception.pattern.MatchesAsWritten(address)
}
