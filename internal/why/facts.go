package why

import (
	"slices"
	"sync"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// outputType stands for "output" in an address, so that a root output can be explained like a resource.
const outputType = "output"

// facts is what the plan records, by address.
type facts struct {
	// addresses are in the plan's order.
	addresses []planfile.Address
	changes   map[planfile.Address][]*planfile.ResourceChange
	drift     map[planfile.Address]*planfile.ResourceChange
	// instances are by resource, without its key.
	instances map[planfile.Address][]planfile.Address
	// read and lastRead are the data sources now and at the last apply.
	read     map[planfile.Address]*planfile.Instance
	lastRead func() map[planfile.Address]*planfile.Instance
	// existed holds each resource, without its key, and each module instance, that has objects already.
	existed   map[planfile.Address]bool
	variables map[string]value.Value
	// requested are the instances that -replace named.
	requested map[planfile.Address]bool
	// inCall holds the instances below each module call, which is given without its key. It is nil until it is needed.
	inCall map[string][]planfile.Address
}

func gatherFacts(plan *loaded.Plan) facts {
	f := facts{
		changes:   map[planfile.Address][]*planfile.ResourceChange{},
		drift:     map[planfile.Address]*planfile.ResourceChange{},
		instances: map[planfile.Address][]planfile.Address{},
		existed:   map[planfile.Address]bool{},
		variables: map[string]value.Value{},
		requested: map[planfile.Address]bool{},
		read:      dataSources(plan.State),
	}
	f.lastRead = sync.OnceValue(func() map[planfile.Address]*planfile.Instance {
		return dataSources(plan.PreviousState)
	})
	for _, change := range slices.Concat(plan.Changes, plan.Deferred) {
		f.add(change)
	}
	for _, drift := range plan.Drift {
		f.drift[drift.Address] = drift
		if f.changes[drift.Address] == nil {
			f.add(unchanged(drift.Address, drift.Provider))
		}
	}
	if state, err := plan.State(); err == nil {
		for _, instance := range state.Instances {
			if f.changes[instance.Address] == nil {
				f.add(unchanged(instance.Address, instance.Provider))
			}
		}
	}
	for _, output := range plan.Outputs {
		address := planfile.Address{Mode: planfile.ManagedResource, Type: outputType, Name: output.Name}
		f.add(&planfile.ResourceChange{Address: address, Change: output.Change})
	}
	for _, variable := range config.RootVariables(plan.Plan, plan.Config) {
		f.variables[variable.Name] = variable.Value
	}
	for _, text := range plan.ForceReplace {
		if address, err := planfile.ParseAddress(text); err == nil {
			f.requested[address] = true
		}
	}
	return f
}

func unchanged(address planfile.Address, provider planfile.Provider) *planfile.ResourceChange {
	noOp := planfile.Change{Action: planfile.NoOp}
	return &planfile.ResourceChange{Address: address, Provider: provider, Change: noOp}
}

func (f *facts) add(change *planfile.ResourceChange) {
	address := change.Address
	if f.changes[address] == nil {
		f.addresses = append(f.addresses, address)
		f.instances[withoutKey(address)] = append(f.instances[withoutKey(address)], address)
	}
	f.changes[address] = append(f.changes[address], change)
	if change.Action == planfile.Create || address.Mode != planfile.ManagedResource || address.Type == outputType {
		return
	}
	f.existed[withoutKey(address)] = true
	if !f.existed[planfile.Address{Module: address.Module}] {
		steps := address.ModuleSteps()
		for end := range len(steps) + 1 {
			f.existed[planfile.Address{Module: planfile.FormatModule(steps[:end])}] = true
		}
	}
}

func withoutKey(address planfile.Address) planfile.Address {
	address.Key = planfile.Key{}
	return address
}

// dataSources gives none for a state that cannot be read, which only makes the chains less exact.
func dataSources(load func() (*planfile.State, error)) map[planfile.Address]*planfile.Instance {
	found := map[planfile.Address]*planfile.Instance{}
	if state, err := load(); err == nil {
		for _, instance := range state.Instances {
			if instance.Address.Mode == planfile.DataResource {
				found[instance.Address] = instance
			}
		}
	}
	return found
}

// current returns the change to an instance's current object, or nil.
func (f *facts) current(address planfile.Address) *planfile.ResourceChange {
	for _, change := range f.changes[address] {
		if change.DeposedKey == "" {
			return change
		}
	}
	return nil
}
