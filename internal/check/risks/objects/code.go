package objects

import (
	"slices"

	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/check/risks/judge"
	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/pattern"
	"github.com/planinspect/planinspect/internal/verbs"
	"github.com/planinspect/planinspect/planfile"
)

func (p *plan) judgeProvisioners() {
	if p.Config == nil {
		return
	}
	provisioners := map[planfile.Address][]*config.Block{}
	for _, change := range p.changes {
		if change.Action == planfile.Update {
			continue
		}
		resource := change.Address
		resource.Key = planfile.Key{}
		blocks, isKnown := provisioners[resource]
		if !isKnown {
			blocks = p.provisionersOf(resource)
			provisioners[resource] = blocks
		}
		if risk, runs := p.provisioning(change, blocks); runs {
			p.Raise(change, risk)
		}
	}
}

// provisionersOf looks in the resource's block, or in the removed block that stands in its place.
func (p *plan) provisionersOf(resource planfile.Address) (blocks []*config.Block) {
	_, block := p.Config.Resource(resource)
	if block != nil {
		return block.Nested("provisioner")
	}
	name := resource.Type + "." + resource.Name
	for steps := resource.ModuleSteps(); ; steps = steps[:len(steps)-1] {
		caller := planfile.Address{Module: planfile.FormatModule(steps)}
		if module := p.Config.Modules[caller.ModuleKey()]; module != nil {
			for _, removed := range module.BlocksOfType("removed") {
				if removed.Attr("from").Traversal() == name {
					blocks = append(blocks, removed.Nested("provisioner")...)
				}
			}
		}
		if len(steps) == 0 {
			return blocks
		}
		name = "module." + steps[len(steps)-1].Name + "." + name
	}
}

func (p *plan) provisioning(change *planfile.ResourceChange, blocks []*config.Block) (risk judge.Risk, runs bool) {
	isFromJSON := p.Document != nil
	// An object whose creation failed is destroyed without its provisioners.
	destroys := change.Action.Includes(planfile.Delete) && verbs.Reason(change.Reason) != verbs.Tainted
	var names []string
	for _, block := range blocks {
		name, applies := block.Name(), change.Action.Includes(planfile.Create)
		switch {
		case isFromJSON:
			applies = applies || destroys
		case block.Attr("when").Traversal() == "destroy":
			name, applies = "destroy-time "+name, destroys
		}
		if !applies {
			continue
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
		if command := block.Attr("command"); command != nil && !isFromJSON && command.Syntax() != nil {
			risk.Details = append(risk.Details, "the command is "+p.Code(command.Syntax()))
		}
	}
	risk.Kind, risk.Message = judge.RunsCode, "will run a provisioner: "+check.Some(names)
	if isFromJSON && !change.Action.IsReplace() {
		risk.Message = "may run a provisioner: " + check.Some(names)
		risk.Details = append(risk.Details, "JSON does not say whether it runs at creation or at destruction")
	}
	return risk, names != nil
}

func (p *plan) judgeActions() {
	for i := range p.Invocations {
		call := &p.Invocations[i]
		if call.DeferredReason != "" {
			continue
		}
		action := p.Differ.Invocation(call)
		h := check.Hit{Address: pattern.InvocationAddresses(call)[0], Subject: action.Address}
		h.Message = "this action will be invoked"
		if action.Because != "" {
			h.Message += ", " + action.Because
		}
		if p.Config != nil {
			if address, block := p.Config.Action(*call); block != nil {
				h.Module, h.Place = p.Config.Modules[address.ModuleKey()], block.Range
			}
		}
		p.Raised[judge.RunsCode] = append(p.Raised[judge.RunsCode], h)
	}
}
