package check

import (
	"slices"
	"strings"

	"github.com/planinspect/planinspect/internal/pattern"
	"github.com/planinspect/planinspect/planfile"
)

var deniedAction = Rule{
	Name: "denied-action", Severity: Error, Summary: "A change matches a deny", guards: true,
	run: func(p *pass) error {
		for _, change := range p.Changes {
			for _, facet := range pattern.Facets(change) {
				deny := p.denying(change, facet)
				if deny == nil {
					continue
				}
				if allow := p.allowing(change, facet); allow != nil {
					p.waived[allow]++
					continue
				}
				h := p.about(change.Address, facet+" is forbidden by "+deny.String(), "")
				if change.Action.IsKnown() {
					h.fix = "if it is meant, add --allow " + shellQuoted(facet+":"+change.Address.String())
				}
				if deny.Reason != "" {
					h.details = []string{deny.Reason}
				}
				p.report(h)
			}
		}
		return nil
	},
}

// denying returns the deny that covers one thing that a change does, or nil.
// An unknown action could be any, and a move must not take a resource out of a gate.
func (p *pass) denying(change *planfile.ResourceChange, facet string) *Selector {
	for _, deny := range p.settings.Deny {
		if (deny.Actions.Cover(facet) || !change.Action.IsKnown()) && deny.coversUnit(p.Plan) &&
			(deny.Pattern == nil || deny.Pattern.Matches(change.Address) || change.MovedFrom != nil && deny.Pattern.Matches(*change.MovedFrom)) {
			return deny
		}
	}
	return nil
}

func (p *pass) allowing(change *planfile.ResourceChange, facet string) *Selector {
	i := slices.IndexFunc(p.settings.Allow, func(allow *Selector) bool { return allow.Actions.Cover(facet) && p.excepts(allow, change.Address) })
	if i < 0 {
		return nil
	}
	return p.settings.Allow[i]
}

func shellQuoted(text string) string {
	if strings.ContainsRune(text, '[') {
		return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
	}
	return text
}
