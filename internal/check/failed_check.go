package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/planfile"
)

var failedCheck = Rule{
	Name: "failed-check", Severity: Warning, Summary: "A check block or a condition fails", guards: true,
	run: func(p *pass) error {
		for _, check := range p.Checks {
			instances := check.Instances
			if len(instances) == 0 {
				instances = []planfile.CheckInstance{{Address: check.Address, Status: check.Status}}
			}
			for _, instance := range instances {
				if instance.Status == "fail" || instance.Status == "error" {
					p.report(p.failure(check.Kind, instance))
				}
			}
		}
		return nil
	},
}

func (p *pass) failure(kind string, instance planfile.CheckInstance) hit {
	message := "a condition fails"
	if instance.Status == "error" {
		message = "a condition could not be evaluated"
	}
	message = strings.TrimSuffix(message+": "+strings.Join(instance.Messages, " "), ": ")
	address, _ := planfile.ParseAddress(instance.Address) // check.x, output.x and var.x read like resources
	h := p.about(address, message, "make the condition hold, or change it")
	h.subject = instance.Address
	if h.module != nil && kind != "resource" {
		blocks := h.module.BlocksOfType(cmp.Or(map[string]string{"output_value": "output", "var": "variable"}[kind], kind))
		if i := slices.IndexFunc(blocks, func(b *config.Block) bool { return b.Name() == address.Name }); i >= 0 {
			h.place = blocks[i].Range
		}
	}
	return h
}
