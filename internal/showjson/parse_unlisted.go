package showjson

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// objects holds the attributes of resource instances.
type objects map[planfile.Address]*value.Lazy

// accountForObjects holds the list of changes against the planned values and the prior state. A filter such as jq
// can remove any of the three. Removing no-ops does no harm, but a change that is gone would pass every gate.
func (p *parser) accountForObjects() error {
	plan := p.plan
	// Older releases shorten addresses in those sections, and move objects without saying so.
	if !p.has["planned_values"] || len(plan.Changes) > 0 && (!p.has["prior_state"] || !plan.Since("1.1")) {
		return nil
	}
	state, err := plan.State()
	if err != nil {
		return err
	}
	prior, planned := p.unlisted(state), p.unlisted(p.planned)
	for address, now := range planned {
		if old := prior[address]; old != nil && old.Get().Matches(now.Get(), value.AnyCollection|value.MissingAsNull) {
			delete(prior, address)
			delete(planned, address)
		}
	}
	switch {
	case len(planned) > 0:
		return unlistedError(len(planned), "that planned_values creates or changes")
	case !p.has["resource_changes"] && plan.Applyable && !plan.HasChanges():
		return errors.New("it is missing, although the plan is applyable and has no other change")
	case len(prior) == 0 || !plan.Complete || plan.Errored || plan.IsInvoke():
		return nil
	case p.drops(prior):
		return unlistedError(len(prior), "that prior_state has and planned_values lacks")
	case len(plan.Changes) > 0: // as with -target, which only Terraform records, and from 1.8 on
		plan.Complete = false
	case !p.has["applyable"] && len(plan.Drift) == 0:
		plan.Complete = false
		plan.Notes = append(plan.Notes, "the JSON lists none of the objects in its state, which is right only "+
			"for -refresh-only or -target; the saved plan records which it is")
	}
	return nil
}

// unlisted returns the attributes of the managed objects that no change is about.
func (p *parser) unlisted(state *planfile.State) objects {
	found := make(objects, len(state.Instances))
	for _, instance := range state.Instances {
		if instance.Address.Mode == planfile.ManagedResource && instance.DeposedKey == "" {
			found[instance.Address] = &instance.Attributes
		}
	}
	for _, change := range slices.Concat(p.plan.Changes, p.plan.Deferred) {
		if change.DeposedKey == "" {
			delete(found, change.Address)
		}
		if change.MovedFrom != nil {
			delete(found, *change.MovedFrom)
		}
	}
	return found
}

// drops reports whether objects of the state that are not planned must be taken for destroyed or forgotten.
// A refresh-only plan lists no object at all, and a targeted one only some.
func (p *parser) drops(unplanned objects) bool {
	plan := p.plan
	stays := func(output *planfile.OutputChange) bool { return output.Action != planfile.Delete }
	switch {
	case len(plan.Changes) > 0:
		return p.has["complete"] && !p.allAreConfigured(unplanned)
	case len(p.planned.Instances) > 0:
		return true
	case len(plan.Outputs) > 0 && !slices.ContainsFunc(plan.Outputs, stays): // as in a destroy plan
		return true
	}
	return plan.Applyable && !plan.HasChanges()
}

// allAreConfigured reports whether the configuration calls for each of the objects. It cannot tell for one with a key.
func (p *parser) allAreConfigured(unplanned objects) bool {
	cfg, err := config.Load(p.plan)
	if err != nil {
		return false
	}
	for address := range unplanned {
		_, block := cfg.Resource(address)
		if block == nil || address.Key.Kind != planfile.NoKey || strings.Contains(address.Module, "[") {
			return false
		}
	}
	return true
}

func unlistedError(count int, which string) error {
	if count == 1 {
		return errors.New("it lacks an object " + which + ", so changes are missing")
	}
	return fmt.Errorf("it lacks %d objects %s, so changes are missing", count, which)
}
