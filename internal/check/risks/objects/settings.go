package objects

import (
	"iter"
	"slices"
	"strings"

	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/check/risks/catalog"
	"github.com/planinspect/planinspect/internal/check/risks/judge"
	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

var kindOfHarm = map[catalog.Harm]judge.Kind{
	catalog.Exposes: judge.Exposure, catalog.Weakens: judge.WeakerSafeguard, catalog.Interrupts: judge.Outage,
	catalog.Grants: judge.AccessGained,
}

// reading is one setting on both sides of a change.
type reading struct {
	catalog.Setting
	old, now values
	// wasExempt and isExempt are whether the row's Unless picks each side.
	wasExempt, isExempt bool
}

func read(setting catalog.Setting, old, now diff.Value) reading {
	path, unless := setting.Path, setting.Move.Unless
	return reading{setting, at(old, path), at(now, path), matches(old, unless...), matches(now, unless...)}
}

// attributesOf gives the top-level attributes that a row reads.
func attributesOf(setting catalog.Setting) iter.Seq[string] {
	return func(yield func(string) bool) {
		if !yield(topOf(setting.Path)) {
			return
		}
		for _, match := range setting.Move.Unless {
			if !yield(topOf(match.Path)) {
				return
			}
		}
	}
}

func readsAny(setting catalog.Setting, attributes []string) bool {
	for name := range attributesOf(setting) {
		if slices.Contains(attributes, name) {
			return true
		}
	}
	return false
}

// judgeSettings raises one risk for each effect of a change. The first setting that has it is in the message.
func (p *plan) judgeSettings(change *planfile.ResourceChange, k *kind, edited []string) {
	old, now := p.Sides(change)
	// A new object is not restarted, and the loss of the one that it replaces is a risk of its own.
	mayInterrupt := change.Action == planfile.Update && !matches(now, k.Except...)
	var effects []catalog.Effect
	readings := map[catalog.Effect][]reading{}
	for _, setting := range k.Settings {
		if !readsAny(setting, edited) || setting.Effect.Harm == catalog.Interrupts && !mayInterrupt {
			continue
		}
		r := read(setting, old, now)
		effect, applies := p.effectOf(change, r)
		isRepeat := slices.ContainsFunc(readings[effect], func(other reading) bool { return other.Path == r.Path })
		if !applies || isRepeat {
			continue
		}
		if readings[effect] == nil {
			effects = append(effects, effect)
		}
		readings[effect] = append(readings[effect], r)
	}
	for _, effect := range effects {
		p.Raise(change, riskOf(change, effect, readings[effect], now))
	}
}

// unreadable stands in for the effect of a setting that cannot be compared.
var unreadable = catalog.Effect{Rank: check.Routine, Words: "a setting that matters changes, and cannot be read"}

// effectOf returns what follows from a reading, if anything does.
func (p *plan) effectOf(change *planfile.ResourceChange, r reading) (effect catalog.Effect, applies bool) {
	switch {
	case r.isExempt:
		return effect, false
	case change.Action == planfile.Create:
		return p.effectWhenNew(change, r)
	case r.old.equal(r.now) && !r.wasExempt, !p.isConfigured(change, r):
		return effect, false
	case r.isDecided():
		return r.Effect, r.hasMoved()
	case r.Move.Way == catalog.Fewer && len(r.now) >= len(r.old),
		r.Effect.Harm == catalog.Grants && r.now.hasUnknown():
		return effect, false // what is new is unknown, and is judged where it is created
	case r.Effect.Harm == catalog.Interrupts: // a new target's id is always unknown
		mayLose := r.old.hasOpaque() || len(r.old.without(r.now)) > 0
		return r.Effect, r.Move.Way == catalog.Differs || r.Move.Way == catalog.Loses && mayLose
	}
	return unreadable, true
}

func (p *plan) effectWhenNew(change *planfile.ResourceChange, r reading) (effect catalog.Effect, applies bool) {
	effect = r.Effect
	if !effect.WhenNew || len(r.now) == 0 || r.now.hasOpaque() {
		return effect, false
	}
	if r.Move.Way == catalog.Becomes {
		return effect, r.now.fit(r.Move.Patterns...)
	}
	effect.Rank = check.Routine
	return effect, r.Move.Way == catalog.Leaves && !r.now.fit(r.Move.Patterns...) && p.isWritten(change, r.Path)
}

// isWritten reports whether the source sets an attribute, rather than leaves it to the provider's default.
func (p *plan) isWritten(change *planfile.ResourceChange, path string) bool {
	if p.Config == nil {
		return false
	}
	scope, block := p.Evaluator().Resource(change.Address)
	if block == nil {
		return false
	}
	for _, term := range scope.Settings(block, pathOf(path)) {
		if !term.Scope.Value(term.Expr).IsNull() {
			return true
		}
	}
	return false
}

// pathOf turns a path of the catalog into one that runs through every nested block.
func pathOf(path string) (steps value.Path) {
	for _, name := range stepsOf(path) {
		if steps != nil {
			steps = append(steps, config.Every)
		}
		steps = append(steps, value.Step{Name: name})
	}
	return steps
}

// isConfigured is false for a value that is unknown only because the provider will compute it again.
func (p *plan) isConfigured(change *planfile.ResourceChange, r reading) bool {
	return !r.now.hasUnknown() || p.isWritten(change, r.Path)
}

// isDecided reports whether enough is known and visible to tell whether the setting has moved.
func (r reading) isDecided() bool {
	needsOnlyPresence := r.Move.Way == catalog.Empties || slices.Equal(r.Move.Patterns, []string{"*"})
	return needsOnlyPresence || !r.old.hasOpaque() && !r.now.hasOpaque()
}

func (r reading) hasMoved() bool {
	old, now, patterns := r.old, r.now, r.Move.Patterns
	switch r.Move.Way {
	case catalog.Becomes:
		return now.fit(patterns...) && (r.wasExempt || !old.fit(patterns...))
	case catalog.Leaves:
		return old.fit(patterns...) && !now.fit(patterns...)
	case catalog.Descends:
		from := slices.IndexFunc(patterns, func(pattern string) bool { return old.fit(pattern) })
		to := slices.IndexFunc(patterns, func(pattern string) bool { return now.fit(pattern) })
		return 0 <= to && to < from
	case catalog.Loses:
		return len(old.without(now)) > 0
	case catalog.Fewer:
		return len(now) < len(old)
	case catalog.Empties:
		return len(old) > 0 && len(now) == 0
	case catalog.Falls:
		return isLess(now.amounts(0), old.amounts(0))
	case catalog.Shortens:
		return isLess(now.amounts(noLimit), old.amounts(noLimit))
	case catalog.Lengthens:
		return isLess(old.amounts(noLimit), now.amounts(noLimit))
	case catalog.Reaches:
		floor := []float64{r.Move.Floor}
		return len(now) > 0 && isLess(floor, old.amounts(0)) && !isLess(floor, now.amounts(0))
	case catalog.OlderTLS:
		return len(old) > 0 && len(now) > 0 && leastTLS(now[0].Text()) < leastTLS(old[0].Text())
	}
	// Older providers store a zero for what was never set.
	return slices.Concat(old.without(now), now.without(old)).fit("*")
}

// fact says what happens to the setting.
func (r reading) fact(change *planfile.ResourceChange) string {
	switch {
	case change.Action == planfile.Create:
		return r.Path + " is " + r.now.String()
	case r.old.equal(r.now):
		return r.Path + " is " + r.now.String() + ", and what kept it private goes"
	case len(r.now) == 0 && (r.Move.Way == catalog.Empties || !r.old.areBrief()):
		return r.Path + " is removed"
	case len(r.old) == 0 && !r.now.areBrief():
		return r.Path + " is added"
	case r.Move.Way == catalog.Fewer && r.isDecided(),
		r.Move.Way == catalog.Loses && r.isDecided() && (len(r.old) > 1 || len(r.now) != 1):
		return r.Path + " loses " + r.old.without(r.now).String()
	case !r.old.areBrief() || !r.now.areBrief() || r.old.String() == r.now.String():
		return r.Path + " changes"
	}
	return r.Path + " goes from " + r.old.String() + " to " + r.now.String()
}

func riskOf(change *planfile.ResourceChange, effect catalog.Effect, readings []reading, now diff.Value) judge.Risk {
	risk := judge.Risk{Kind: kindOfHarm[effect.Harm], Rank: effect.Rank, Attribute: topOf(readings[0].Path)}
	if effect == unreadable {
		risk.Kind = judge.NotJudged
	}
	words := effect.Words
	if effect.Waits() && now.Get("apply_immediately").Text() == "false" {
		words += " in its next maintenance window"
		risk.Rank = check.Routine
	}
	if effect.Harm == catalog.Interrupts && readings[0].now.hasUnknown() {
		words = strings.Replace(words, "will", "may", 1)
	}
	risk.Message = words + ": " + readings[0].fact(change)
	for _, r := range readings[1:] {
		risk.Details = append(risk.Details, r.fact(change))
	}
	return risk
}
