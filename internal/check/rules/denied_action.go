package rules

import (
	"strings"

	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/pattern"
	"github.com/planinspect/planinspect/planfile"
)

var deniedAction = check.Rule{
	Name: "denied-action", Severity: check.Error,
	Summary: "A change matches a deny",
	Help:    "A --deny flag or a deny block forbids the change. Undo it, or allow it with a reason.",
	Guards:  true, ListsInstances: true,
	Run: func(p *check.Pass) error {
		for _, change := range p.Changes {
			op := check.Operation{
				IsUnknown: !change.Action.IsKnown(), Addresses: []planfile.Address{change.Address},
				Change: change.Change,
			}
			if change.MovedFrom != nil {
				op.Addresses = append(op.Addresses, *change.MovedFrom)
			}
			for _, facet := range pattern.Facets(change) {
				op.Facet = facet
				reportIfDenied(p, op, "")
			}
		}
		for i := range p.Invocations {
			call := &p.Invocations[i]
			if call.DeferredReason == "" {
				op := check.Operation{Facet: pattern.Invoke, Addresses: pattern.InvocationAddresses(call)}
				op.After = call.Config
				reportIfDenied(p, op, p.Mask.AddressText(call.Address))
			}
		}
		return p.ConditionErr()
	},
	Advise: suggestAllows,
}

func reportIfDenied(p *check.Pass, op check.Operation, subject string) {
	deny := p.Forbidding(op)
	if deny == nil {
		return
	}
	h := p.About(op.Addresses[0], op.Facet.Name+" is forbidden by "+deny.String(), "")
	h.Subject = subject
	if deny.Remark != "" {
		h.Message += "; " + deny.Remark
	}
	if op.Facet == pattern.Invoke {
		h.Place = placeOf(h.Module, "action", h.Address.Type, h.Address.Name)
	}
	if !op.IsUnknown {
		h.Fix = op.Facet.Name
	}
	if deny.Reason != "" {
		h.Details = []string{deny.Reason}
	}
	p.Report(h)
}

// suggestAllows covers every hit, whose Fix is its action. A few are named exactly, and more by a wildcard.
func suggestAllows(p *check.Pass, hits []check.Hit) string {
	const mostExact = 3
	leaveOpen := func(key planfile.Key) bool { return len(hits) > mostExact || p.Mask.Contains(key.Text) }
	var flags []string
	seen := map[string]bool{}
	for _, h := range hits {
		flag := " --allow " + shellQuoted(h.Fix+":"+pattern.Exactly(h.Address, leaveOpen))
		if h.Fix != "" && !seen[flag] {
			seen[flag] = true
			flags = append(flags, flag)
		}
	}
	if flags == nil {
		return ""
	}
	return "if it is meant, add" + strings.Join(flags, "")
}
