package why

import (
	"slices"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/planfile"
)

// targetAttributes name, for each block that acts on the state, the attribute that says what it acts on.
var targetAttributes = map[string]string{"moved": "to", "import": "to", "removed": "from"}

// target is what such a block acts on, within its module.
type target struct {
	blockType string
	address   planfile.Address
}

// targetsIn indexes a module's moved, import and removed blocks. A whole module is given by Module alone.
func (x *Explainer) targetsIn(module *config.Module) map[target]*config.Block {
	if found, known := x.targets[module]; known {
		return found
	}
	found := map[target]*config.Block{}
	for _, block := range slices.Backward(module.Blocks) {
		attribute, acts := targetAttributes[block.Type]
		if !acts {
			continue
		}
		written := block.Attr(attribute).Traversal()
		if address, err := planfile.ParseAddress(written); err == nil {
			found[target{block.Type, address}] = block
		} else {
			found[target{block.Type, planfile.Address{Module: written}}] = block
		}
	}
	x.targets[module] = found
	return found
}

// placeAt puts a link at the moved, import or removed block that names the resource or a module around it.
func (s subject) placeAt(l *link, blockType string) bool {
	if s.plan.Config == nil {
		return false
	}
	module := s.plan.Config.Root
	for steps := s.Address.ModuleSteps(); module != nil; steps = steps[1:] {
		for _, address := range spellings(s.Address, steps) {
			if block := s.targetsIn(module)[target{blockType, address}]; block != nil {
				l.in(block)
				return true
			}
		}
		if len(steps) == 0 {
			break
		}
		module = module.Children[steps[0].Name]
	}
	return false
}

// spellings returns the ways to name an instance below some module calls: itself, its resource, and each module.
func spellings(address planfile.Address, steps []planfile.ModuleStep) []planfile.Address {
	address.Module = planfile.FormatModule(steps)
	all := []planfile.Address{address, withoutKey(address)}
	for steps = slices.Clone(steps); len(steps) > 0; steps = steps[:len(steps)-1] {
		all = append(all, planfile.Address{Module: planfile.FormatModule(steps)})
		steps[len(steps)-1].Key = planfile.Key{}
		all = append(all, planfile.Address{Module: planfile.FormatModule(steps)})
	}
	return all
}
