package check

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/pattern"
	"github.com/planinspect/planinspect/planfile"
)

// Settings are the gates and exceptions of a run. The zero value has none.
type Settings struct {
	// FailOn is Error if it is empty.
	FailOn              Severity
	Severities          map[string]Severity
	Deny, Allow, Ignore []*Selector
	// State and Lock are nil unless the plan is to be compared with them.
	State *StateVersion
	Lock  *LockFile
	// SourceRoot returns the folder of a plan's root module in the repository. It may be nil.
	SourceRoot func(*loaded.Plan) string
	// Now decides which exceptions have expired.
	Now time.Time
}

func (s *Settings) severityOf(rule Rule) Severity {
	if rule.Name == erroredPlan.Name {
		return Error
	}
	return cmp.Or(s.Severities[rule.Name], rule.Severity)
}

// Selector is one deny, allow or ignore.
type Selector struct {
	kind, text string
	// An ignore has a Rule, and the others have Actions.
	Rule    string
	Actions pattern.Actions
	// Pattern is nil for every address.
	Pattern *pattern.Address
	// Expires is the last day on which it holds, as in 2027-01-31.
	Unit, Reason, Expires string
}

// Add reads a "deny" or "allow", as ACTION[:PATTERN], or an "ignore", as RULE[:PATTERN].
func (s *Settings) Add(kind, text string) (selector *Selector, err error) {
	selector = &Selector{kind: kind, text: text}
	head, address, hasAddress := strings.Cut(text, ":")
	if kind == "ignore" {
		selector.Rule, err = head, checkRuleName(head)
	} else {
		selector.Actions, err = pattern.ParseActions(head)
	}
	switch {
	case err != nil:
		return nil, err
	case hasAddress:
		parsed, err := pattern.ParseAddress(address)
		if err != nil {
			return nil, err
		}
		selector.Pattern = &parsed
	case kind == "allow":
		return nil, errors.New("an allow needs an address, as in replace:aws_instance.web")
	}
	list := map[string]*[]*Selector{"deny": &s.Deny, "allow": &s.Allow, "ignore": &s.Ignore}[kind]
	*list = append(*list, selector)
	return selector, nil
}

func checkRuleName(name string) error {
	var names []string
	for _, rule := range Rules() {
		names = append(names, rule.Name)
	}
	if !slices.Contains(names, name) {
		return fmt.Errorf("%q is not a rule; the rules are %s", name, strings.Join(names, ", "))
	}
	return nil
}

func (s *Selector) String() string {
	if s.Unit != "" {
		return s.kind + " " + s.text + " in " + s.Unit
	}
	return s.kind + " " + s.text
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

// Doubts returns a warning for each setting that does not do what it seems to.
func (s *Settings) Doubts(plans []*loaded.Plan) (warnings []*diag.Diagnostic) {
	for _, selector := range slices.Concat(s.Deny, s.Allow, s.Ignore) {
		warn := func(code, summary string, hints ...string) {
			warnings = append(warnings, &diag.Diagnostic{Code: code, Severity: diag.Warning, Summary: selector.String() + ": " + summary, Hints: hints})
		}
		if selector.hasExpired(s.Now) {
			warn("exception-expired", "it expired on "+selector.Expires+", and waives nothing", "remove it, or give it a later date")
		}
		if selector.Rule == erroredPlan.Name {
			warn("cannot-ignore", "a plan whose planning failed never passes")
		}
		if selector.kind == "deny" && !slices.ContainsFunc(plans, selector.coversUnit) {
			warn("unknown-unit", "none of the plans is of that unit")
		}
		if selector.Pattern == nil {
			continue
		}
		name, isData := selector.Pattern.ResourceType()
		if name != "" && !slices.ContainsFunc(plans, func(plan *loaded.Plan) bool { return knowsType(plan, name, isData) }) {
			warn("unknown-type", "no schema and no plan knows the type "+name+", so the pattern matches nothing", "check its spelling")
		}
	}
	return warnings
}

func knowsType(plan *loaded.Plan, name string, isData bool) bool {
	address := planfile.Address{Mode: planfile.ManagedResource, Type: name}
	if isData {
		address.Mode = planfile.DataResource
	}
	provider, _, _ := strings.Cut(name, "_")
	return slices.ContainsFunc(plan.Changes, func(c *planfile.ResourceChange) bool { return c.Address.Type == name }) ||
		plan.Schema(planfile.Provider{Source: plan.Producer.ImpliedSource(provider)}, address).Block != nil
}
