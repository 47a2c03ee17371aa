package config

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// Action returns the address of the action that a call invokes, whose Type starts with "action.", and its block.
// The block is nil if it is not configured.
func (c *Config) Action(call planfile.Invocation) (planfile.Address, *Block) {
	actionType, name := call.TypeAndName()
	address := planfile.Address{Type: "action." + actionType, Name: name}
	steps := planfile.Address{Module: call.Address}.ModuleSteps()
	address.Module = planfile.FormatModule(steps)
	traversal, problems := hclsyntax.ParseTraversalAbs([]byte(call.Address), "", hcl.InitialPos)
	if !problems.HasErrors() {
		switch last := PathOf(traversal)[len(traversal)-1]; last.Kind {
		case value.Index:
			address.Key = planfile.Key{Kind: planfile.IntKey, Int: int64(last.Index)}
		case value.Key:
			address.Key = planfile.Key{Kind: planfile.StringKey, Text: last.Name}
		}
	}
	if module := c.Modules[address.ModuleKey()]; module != nil {
		for _, block := range module.BlocksOfType("action") {
			if slices.Equal(block.Labels, []string{actionType, name}) {
				return address, block
			}
		}
	}
	return address, nil
}
