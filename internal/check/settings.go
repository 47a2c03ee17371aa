package check

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/pattern"
	"github.com/planinspect/planinspect/internal/verbs"
	"github.com/planinspect/planinspect/planfile"
)

// Settings are the rules, gates and exceptions of a run.
type Settings struct {
	Rules []Rule
	// FailOn is Error if it is empty.
	FailOn     Severity
	Severities map[string]Severity
	// State and Lock are nil unless the plan is to be compared with them.
	State *StateVersion
	Lock  *LockFile
	// Locate, if set, returns the path in the repository of a file of a plan's root module.
	// If the repository lacks the file, that may be another file, with the line that stands for it.
	Locate func(plan *loaded.Plan, file string) (path string, line int)
	// OmitsExcerpts spares a report that quotes no source the work of masking it. Findings then have no Fingerprint.
	OmitsExcerpts bool
	// Now decides which exceptions have expired.
	Now time.Time

	deny, allow, ignore selectors
	failingRisks        []string
}

// LockFile is the content of a .terraform.lock.hcl.
type LockFile []planfile.ProviderLock

func (s *Settings) severityOf(rule Rule) Severity {
	switch {
	case rule.Mandatory != "":
		return rule.Severity
	case slices.Contains(s.failingRisks, rule.Name):
		return Error
	}
	return cmp.Or(s.Severities[rule.Name], rule.Severity)
}

func (s *Settings) rule(name string) (Rule, error) {
	var names []string
	for _, rule := range s.Rules {
		if rule.Name == name {
			return rule, nil
		}
		names = append(names, rule.Name)
	}
	return Rule{}, fmt.Errorf("%q is not a rule; the rules are %s", name, strings.Join(names, ", "))
}

// Add reads a Deny or an Allow, as ACTION[:PATTERN], or an Ignore, as RULE[:PATTERN].
func (s *Settings) Add(kind Kind, text string) (*Selector, error) {
	selector := &Selector{kind: kind, text: text}
	return selector, s.add(selector)
}

// add parses the selector's text, and puts it in force.
func (s *Settings) add(selector *Selector) (err error) {
	head, address, hasAddress := strings.Cut(selector.text, ":")
	if selector.kind == Ignore {
		selector.rule, err = s.rule(head)
	} else {
		selector.actions, err = pattern.ParseActions(head)
	}
	switch {
	case err != nil:
		return err
	case selector.kind == Allow && selector.only != nil && !slices.Contains(selector.actions, verbs.Update.String()):
		return errors.New("only_attributes can allow only an update; for other actions, use when")
	case hasAddress:
		parsed, err := pattern.ParseAddress(address)
		if err != nil {
			return err
		}
		selector.pattern = &parsed
	case selector.kind == Allow && !selector.readsValues():
		return errors.New("an allow needs an address, as in replace:aws_instance.web")
	}
	map[Kind]*selectors{Deny: &s.deny, Allow: &s.allow, Ignore: &s.ignore}[selector.kind].add(selector)
	return nil
}
