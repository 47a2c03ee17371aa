// Package risks holds the rules of docs/risks.md: the consequences of a change that a reviewer should confirm.
//
// One edit can raise several kinds, so the work is divided by subject and not by rule. Each judge runs once,
// and each rule then reports the hits of its kind.
package risks

import (
	"slices"

	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/check/risks/access"
	"github.com/planinspect/planinspect/internal/check/risks/judge"
	"github.com/planinspect/planinspect/internal/check/risks/network"
	"github.com/planinspect/planinspect/internal/check/risks/objects"
)

var judges = []judge.Judge{network.Judge, access.Judge, objects.Judge}

var kinds = []struct {
	kind          judge.Kind
	summary, help string
}{
	{
		judge.Exposure, "Something becomes reachable from the internet, or by anyone",
		"Confirm that it is meant to be public, or narrow the source.",
	},
	{
		judge.AccessGained, "A principal gains a permission, or a role trusts someone new",
		"Confirm that each action and resource is needed.",
	},
	{
		judge.AccessLost, "A principal loses a permission, or an open path closes",
		"Confirm that nothing still depends on it.",
	},
	{
		judge.WeakerSafeguard, "Backups, versioning, encryption, logging, redundancy or retention are reduced",
		"Confirm that the lower level is meant.",
	},
	{
		judge.Outage, "What carries traffic or runs work is destroyed, replaced, stopped or restarted",
		"Confirm that the interruption is acceptable, or plan it for a quiet time.",
	},
	{
		judge.UndoesDrift, "The plan reverts a change that was made outside it",
		"Find out why the change was made. To keep it, put it into the configuration.",
	},
	{
		judge.CountShift, "Instances change only because their indexes moved",
		"Key the instances by what they are, with for_each.",
	},
	{
		judge.RunsCode, "A provisioner or a provider action will run",
		"A plan cannot show what it does, so read the code.",
	},
	{
		judge.ApplyWillFail, "Something is destroyed or replaced while its deletion protection is on",
		"Turn the protection off in an earlier apply, or keep the object.",
	},
	{
		judge.NotJudged,
		"A policy, a firewall rule or a watched setting that changes is unknown until apply, or is hidden",
		"Read its source, or apply what it waits for first.",
	},
}

var raised = &check.Shared[map[judge.Kind][]check.Hit]{Compute: func(pass *check.Pass) map[judge.Kind][]check.Hit {
	plan := judge.New(pass)
	for _, j := range judges {
		j.Run(plan)
	}
	return plan.Raised
}}

// All returns every rule that is only a risk.
func All() (rules []check.Rule) {
	for _, k := range kinds {
		rules = append(rules, check.Rule{
			Name: string(k.kind), Summary: k.summary, Help: k.help, IsRisk: true, ListsInstances: true, Judges: isKnown,
			Run: func(p *check.Pass) error {
				p.Report(raised.Of(p)[k.kind]...)
				return nil
			},
		})
	}
	return rules
}

func isKnown(resourceType string) bool {
	return slices.ContainsFunc(judges, func(j judge.Judge) bool { return j.Knows(resourceType) })
}
