// Package network judges firewalls: security groups, network ACLs, firewall policies and lists of allowed sources.
//
// The tables, one for each provider, say where a type keeps its rules and which firewall they belong to. The
// rules of one firewall are gathered from all over the plan, and package firewall compares the two sides. So
//
//	aws_security_group.mail                  loses the inline rule   TCP 587 from 0.0.0.0/0
//	aws_vpc_security_group_ingress_rule.smtp is created with         TCP 587 from 0.0.0.0/0
//
// raises nothing. What does differ is blamed on the resource that holds the rule which causes it.
package network

import (
	"slices"
	"sync"

	"github.com/planinspect/planinspect/internal/check/risks/judge"
)

// Judge compares the firewalls of a plan.
var Judge = judge.Judge{Run: run, Knows: func(resourceType string) bool { return judgedTypes()[resourceType] }}

var families = sync.OnceValue(func() []*family { return slices.Concat(aws(), google(), azure(), kubernetes()) })

var judgedTypes = sync.OnceValue(func() map[string]bool {
	types := map[string]bool{}
	for _, f := range families() {
		for _, row := range slices.Concat(f.holders, f.members) {
			for _, resourceType := range row.types {
				types[resourceType] = types[resourceType] || row.hasRules()
			}
		}
	}
	return types
})

func run(plan *judge.Plan) {
	var firstRules []*share
	links := &links{Plan: plan}
	for _, f := range families() {
		holders := gather(links, f)
		dismissRenamed(holders)
		for _, h := range holders {
			h.judge()
			for _, s := range h.shares {
				for _, risk := range s.risks {
					plan.Raise(s.change, risk)
				}
				if s.firstRules != nil {
					firstRules = append(firstRules, s)
				}
			}
		}
	}
	if firstRules != nil {
		plan.Raise(firstRules[0].change, firstRulesRisk(plan, firstRules))
	}
}
