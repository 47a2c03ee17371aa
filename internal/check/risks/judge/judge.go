// Package judge is what the judges of risks share: the kinds of risk, and a plan's values as they may be quoted.
//
// A judge reads only masked values, so no risk can give a secret away. What it needs and cannot see is NotJudged.
package judge

import (
	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// Kind is the name of a risk rule.
type Kind string

// The kinds.
const (
	Exposure        Kind = "exposure"
	AccessGained    Kind = "access-gained"
	AccessLost      Kind = "access-lost"
	WeakerSafeguard Kind = "weaker-safeguard"
	Outage          Kind = "outage"
	UndoesDrift     Kind = "undoes-drift"
	CountShift      Kind = "count-shift"
	RunsCode        Kind = "runs-code"
	ApplyWillFail   Kind = "apply-will-fail"
	NotJudged       Kind = "not-judged"
)

// Judge looks at one side of a plan, and may raise risks of any kind.
type Judge struct {
	Run func(*Plan)
	// Knows reports whether the judge's tables have a resource type.
	Knows func(resourceType string) bool
}

// Plan is one plan before its judges.
type Plan struct {
	*check.Pass
	// Raised holds the hits so far.
	Raised map[Kind][]check.Hit

	byType map[string][]*planfile.ResourceChange
	sides  map[*planfile.ResourceChange][2]diff.Value
}

// New indexes a plan. It decodes nothing yet.
func New(pass *check.Pass) *Plan {
	p := &Plan{
		Pass: pass, Raised: map[Kind][]check.Hit{},
		byType: map[string][]*planfile.ResourceChange{}, sides: map[*planfile.ResourceChange][2]diff.Value{},
	}
	for _, change := range pass.Changes {
		if change.Address.Mode == planfile.ManagedResource {
			p.byType[change.Address.Type] = append(p.byType[change.Address.Type], change)
		}
	}
	return p
}

// OfType returns the entries for the managed resources of a type, unchanged ones too.
func (p *Plan) OfType(resourceType string) []*planfile.ResourceChange { return p.byType[resourceType] }

// Sides returns the attributes of an object as it is, and as it will be. A side on which it does not exist is null.
// An object that is only forgotten stays as it is.
func (p *Plan) Sides(change *planfile.ResourceChange) (old, now diff.Value) {
	if known, found := p.sides[change]; found {
		return known[0], known[1]
	}
	old, now = p.Differ.Sides(change)
	if change.Action == planfile.Forget {
		now = old
	}
	p.sides[change] = [2]diff.Value{old, now}
	return old, now
}

// Risk is a consequence of one change.
type Risk struct {
	Kind Kind
	Rank check.Rank
	// Message states the fact, without the address. Instances of a resource with the same message become one risk.
	Message string
	Details []string
	Fix     string
	// Attribute, if set, lets a risk in a downloaded module point at the user's argument that feeds it.
	Attribute string
}

// Raise records a risk.
func (p *Plan) Raise(change *planfile.ResourceChange, risk Risk) {
	h := p.About(change.Address, risk.Message, risk.Fix)
	h.Rank = risk.Rank
	if risk.Attribute != "" {
		h = p.Blame(h, value.Path{{Name: risk.Attribute}}, nil)
	}
	h.Details = risk.Details
	p.Raised[risk.Kind] = append(p.Raised[risk.Kind], h)
}
