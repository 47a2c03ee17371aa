package redact

import (
	"slices"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/places"
	"github.com/planinspect/planinspect/internal/secrets"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// No real state has this lineage and serial, so the producers refuse to apply the plan.
const (
	redactedLineage = "redacted-by-planinspect"
	redactedSerial  = 999_999_999
)

// model rewrites the plan member and both states.
func (r *redactor) model() error {
	state, err := r.plan.State()
	if err != nil {
		return err
	}
	previous, err := r.plan.PreviousState()
	if err != nil {
		return err
	}
	state, previous = unshared(state), unshared(previous)
	if r.plan.DropOpaque() {
		r.Dropped("fields that this release does not know, and hashes of function calls")
	}
	places.Rewrite(r.plan.Plan, []*planfile.State{state, previous}, r)
	state.Lineage, state.Serial = redactedLineage, redactedSerial
	r.plan.SetState(state)
	if r.plan.Archive.Has(planfile.PreviousStateMember) {
		r.plan.SetPreviousState(previous)
	}
	return nil
}

// unshared returns a state with objects of its own, and with no lineage or serial.
func unshared(state *planfile.State) *planfile.State {
	result := &planfile.State{Version: state.Version, Outputs: state.Outputs, Checks: state.Checks}
	for _, original := range state.Instances {
		instance := *original
		instance.Dependencies = slices.Clone(instance.Dependencies)
		result.Instances = append(result.Instances, &instance)
	}
	return result
}

func (r *redactor) Value(place places.Value) {
	masked := r.mask.At(place)
	var k keys
	if place.Kind == places.Variable && r.plan.Config != nil {
		declared, _ := config.DeclaredType(r.plan.Config.Root.Variables[place.Name])
		k.areTyped = !declared.HasDynamicTypes()
	}
	place.Set(r.replace(masked, k).Unmark(), r.paths(place.Lazy().Sensitive, masked))
}

func (r *redactor) Address(address planfile.Address) planfile.Address {
	return secrets.ReplaceKeys(address, r.Text)
}

func (r *redactor) Paths(into *planfile.ResourceChange, paths []value.Path) []value.Path {
	var before, after value.Value
	if into != nil {
		before, after = r.mask.Change(into)
	}
	return r.paths(r.paths(paths, before), after)
}

func (r *redactor) Dropped(what string) { r.dropped[what]++ }
