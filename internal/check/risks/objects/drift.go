package objects

import (
	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/check/risks/judge"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

func (p *plan) judgeDrift() {
	drifted := map[planfile.Address]bool{}
	for _, drift := range p.Drift {
		drifted[drift.Address] = true
	}
	for _, change := range p.changes {
		if !drifted[change.Address] {
			continue
		}
		r := p.Differ.Resource(change)
		if r.RecreatesDeleted() {
			message := "was deleted outside " + string(p.Producer) + ", and will be created again"
			p.Raise(change, judge.Risk{Kind: judge.UndoesDrift, Message: message})
		}
		if paths := r.UndoneDrift(); len(paths) > 0 {
			p.Raise(change, p.undoneDrift(change, paths))
		}
	}
}

func (p *plan) undoneDrift(change *planfile.ResourceChange, paths []value.Path) judge.Risk {
	old, now := p.Sides(change)
	risk := judge.Risk{Kind: judge.UndoesDrift, Rank: check.Routine}
	var names, facts []string
	for _, path := range paths {
		if !diff.IsLabels(path[0].Name) {
			risk.Rank = check.Serious
		}
		names = append(names, path.String())
		found, _ := old.At(path)
		planned, _ := now.At(path)
		if sides := (values{found, planned}); sides.areBrief() && !sides.hasOpaque() {
			facts = append(facts, path.String()+" goes from "+found.String()+" back to "+planned.String())
		}
	}
	risk.Message = "undoes a change made outside " + string(p.Producer)
	if len(paths) == 1 && len(facts) == 1 {
		risk.Message += ": " + facts[0]
		return risk
	}
	risk.Message += " to " + check.Some(names)
	risk.Details = facts[:min(len(facts), check.MaxVariants)]
	return risk
}
