package objects

import (
	"slices"
	"strconv"
	"strings"

	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/check/risks/catalog"
	"github.com/planinspect/planinspect/internal/check/risks/judge"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/planfile"
)

// limit is one way in which a rule deletes data.
type limit struct {
	path, prefix string
	filters      []string
	amount       float64
	shown        diff.Value
}

// reaches reports whether a limit is of the same kind as another, and applies to all that the other does.
func (l limit) reaches(other limit) bool {
	isOwn := func(filter string) bool { return !slices.Contains(other.filters, filter) }
	return l.path == other.path && strings.HasPrefix(other.prefix, l.prefix) && !slices.ContainsFunc(l.filters, isOwn)
}

func limitsOf(object diff.Value, expiry catalog.Expiry) (limits []limit) {
	for _, rule := range at(object, expiry.Rules) {
		if matches(rule, expiry.Except...) {
			continue
		}
		prefixes := textsAt(rule, expiry.Prefixes, diff.Value.Text)
		if prefixes == nil {
			prefixes = []string{""}
		}
		filters := textsAt(rule, expiry.Filters, diff.Value.String)
		for _, path := range expiry.Limits {
			for _, v := range at(rule, path) {
				amount, _ := amountOf(v.Text())
				for i := 0; amount > 0 && i < len(prefixes); i++ {
					limits = append(limits, limit{path, prefixes[i], filters, amount, v})
				}
			}
		}
	}
	return limits
}

// textsAt leaves out what is unknown: the provider fills in what a rule does not set.
func textsAt(rule diff.Value, paths []string, text func(diff.Value) string) (texts []string) {
	for _, path := range paths {
		for _, v := range at(rule, path) {
			if v.IsKnown() {
				texts = append(texts, text(v))
			}
		}
	}
	return texts
}

// judgeExpiries reports the limits that delete existing data which no old limit would have deleted by then.
func (p *plan) judgeExpiries(change *planfile.ResourceChange, k *kind) {
	old, now := p.Sides(change)
	for _, expiry := range k.Expiries {
		planned := limitsOf(now, expiry)
		isNewHolder := expiry.Of == "" && change.Action != planfile.Update
		if planned == nil || isNewHolder || expiry.Of != "" && p.isComing(now.Get(expiry.Of)) {
			continue
		}
		earlier := limitsOf(old, expiry)
		if change.Action == planfile.Create {
			for _, predecessor := range p.counterparts(change, expiry.Of, planfile.Delete) {
				object, _ := p.Sides(predecessor)
				earlier = append(earlier, limitsOf(object, expiry)...)
			}
		}
		if facts := tighterLimits(earlier, planned); facts != nil {
			p.Raise(change, judge.Risk{
				Kind: judge.WeakerSafeguard, Rank: check.Serious, Attribute: topOf(expiry.Rules),
				Message: "a rule will delete existing data: " + facts[0], Details: facts[1:],
			})
		}
	}
}

func tighterLimits(earlier, planned []limit) (facts []string) {
	byPrefix := map[string][]limit{}
	for _, l := range earlier {
		byPrefix[l.prefix] = append(byPrefix[l.prefix], l)
	}
	for _, l := range planned {
		was := limit{amount: noLimit}
		for end := range len(l.prefix) + 1 {
			for _, old := range byPrefix[l.prefix[:end]] {
				if old.reaches(l) && old.amount < was.amount {
					was = old
				}
			}
		}
		if l.amount < was.amount {
			facts = append(facts, l.fact(was))
		}
	}
	return slices.Compact(facts)
}

func (l limit) fact(was limit) string {
	fact := l.path + " is " + l.shown.String()
	if was.amount != noLimit {
		fact = l.path + " goes from " + was.shown.String() + " to " + l.shown.String()
	}
	if l.prefix != "" {
		fact += " for " + strconv.Quote(check.Shortened(l.prefix))
	}
	return fact
}
