package objects

import (
	"slices"

	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/check/risks/catalog"
	"github.com/planinspect/planinspect/internal/check/risks/judge"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/planfile"
)

func ending(change *planfile.ResourceChange) string {
	if change.Action.IsReplace() {
		return "replaced"
	}
	return "destroyed"
}

// judgeLocks looks at the old side only: a replacement destroys the old object without updating it first.
func (p *plan) judgeLocks(change *planfile.ResourceChange, k *kind) {
	if len(k.locks) == 0 || catalog.OutlivesDelete(change.Before.Get()) {
		return
	}
	old, now := p.Sides(change)
	for _, lock := range k.locks {
		if !matches(old, lock.Match) || old.Get(lock.Override).Text() == "true" {
			continue
		}
		risk := judge.Risk{
			Kind: judge.ApplyWillFail, Rank: check.Serious,
			Message: "cannot be " + ending(change) + " while " + lock.Path + " is " + at(old, lock.Path).String(),
			Fix:     "turn the protection off in an earlier apply, or keep the object",
		}
		if change.Action.IsReplace() && !matches(now, lock.Match) {
			risk.Details = []string{"the new value comes too late, since it is for the new object only"}
		}
		p.Raise(change, risk)
		return
	}
}

// judgeLoss judges the end of an object that serves or guards. A deposed one has a successor already.
func (p *plan) judgeLoss(change *planfile.ResourceChange, k *kind) {
	if k.Role == catalog.Passive || change.DeposedKey != "" || catalog.OutlivesDelete(change.Before.Get()) {
		return
	}
	old, _ := p.Sides(change)
	if matches(old, k.Except...) || p.isGoing(old.Get(k.Of), change) {
		return
	}
	if k.Role == catalog.Guards {
		p.judgeLostGuard(change, k, old)
		return
	}
	if k.Role == catalog.Links && (change.Action.IsReplace() || p.hasSuccessor(change, k.Of)) {
		return
	}
	risk := judge.Risk{Kind: judge.Outage, Rank: check.Serious}
	risk.Message = "this " + k.Noun + " will be " + ending(change)
	if change.Action == planfile.CreateThenDelete {
		if k.Role == catalog.Swaps {
			return
		}
		risk.Rank = check.Notable
		risk.Message += ", the new one first"
	}
	var forcing []string
	for _, path := range change.ReplacePaths {
		_, name := p.Shown(change, path)
		forcing = append(forcing, name)
	}
	if forcing != nil {
		risk.Attribute = change.ReplacePaths[0][:min(1, len(change.ReplacePaths[0]))].String()
		risk.Details = []string{"the replacement is forced by " + check.Some(slices.Compact(forcing))}
	}
	p.Raise(change, risk)
}

func (p *plan) judgeLostGuard(change *planfile.ResourceChange, k *kind, old diff.Value) {
	if change.Action.IsReplace() || p.hasSuccessor(change, k.Of) {
		return
	}
	risk := judge.Risk{Kind: judge.WeakerSafeguard, Rank: check.Serious, Message: "this " + k.Noun + " will be removed"}
	// A guard with switches guards only while one of them is on, and what that one keeps off says the kind of risk.
	hasSwitch, isOn := false, false
	for _, setting := range catalog.Lookup(change.Address.Type).Settings {
		r := read(setting, old, diff.Value{})
		if setting.Move.Way == catalog.Leaves && len(r.old) > 0 && !isOn {
			hasSwitch, isOn = true, r.hasMoved() || r.old.hasOpaque()
			risk.Kind = kindOfHarm[setting.Effect.Harm]
		}
	}
	if hasSwitch && !isOn {
		return
	}
	if owner := at(old, k.Of); len(owner) == 1 && owner.areBrief() {
		risk.Message += " from " + owner.String()
	}
	p.Raise(change, risk)
}
