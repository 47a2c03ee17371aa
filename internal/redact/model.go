package redact

import (
	"slices"

	"github.com/planinspect/planinspect/internal/secrets"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// No real state has this lineage and serial, so the producers refuse to apply the plan.
const (
	redactedLineage = "redacted-by-planinspect"
	redactedSerial  = 999_999_999
)

func (r *redactor) lazy(original value.Lazy, mark func(value.Value) value.Value) value.Lazy {
	if original.Decode == nil {
		return value.Lazy{}
	}
	marked := mark(original.Get())
	replaced := r.Value(marked)
	return value.Lazy{Sensitive: r.paths(original.Sensitive, marked), Decode: func() value.Value { return replaced }}
}

func (r *redactor) markers(address planfile.Address, provider planfile.Provider) (attributes, beside func(value.Value) value.Value) {
	return func(v value.Value) value.Value { return r.mask.Resource(address, provider, v) },
		func(v value.Value) value.Value { return r.mask.Beside(address, v) }
}

func (r *redactor) model() {
	plan, mask := r.plan, r.mask
	r.drop("fields that this release does not know, and hashes of function calls", plan.DropOpaque())
	for i, variable := range plan.Variables {
		plan.Variables[i].Value = r.Value(mask.Variable(variable.Name, variable.Value))
	}
	for _, change := range slices.Concat(plan.Changes, plan.Drift, plan.Deferred) {
		r.change(change)
	}
	for _, output := range plan.Outputs {
		mark := func(v value.Value) value.Value { return mask.Output(output.Name, v) }
		output.Before, output.After = r.lazy(output.Before, mark), r.lazy(output.After, mark)
	}
	for i, call := range plan.Invocations {
		plan.Invocations[i].Config = r.lazy(call.Config, func(value.Value) value.Value { return mask.Invocation(call) })
		if plan.Invocations[i].Address = r.Text(call.Address); call.Trigger != nil {
			call.Trigger.Resource = r.Text(call.Trigger.Resource)
		}
	}
	for i, attribute := range plan.Relevant {
		plan.Relevant[i] = planfile.ResourceAttribute{Resource: r.Text(attribute.Resource), Path: r.paths([]value.Path{attribute.Path}, value.Value{})[0]}
	}
	plan.Backend.Config, plan.Backend.Workspace = r.Value(mask.Settings(plan.Backend.Config)), r.Text(plan.Backend.Workspace)
	if store := plan.Backend.Store; store != nil {
		store.Config = r.Value(mask.Settings(store.Config))
	}
	r.checks(plan.Checks)
	r.texts(plan.Targets)
	r.texts(plan.Excludes)
	r.texts(plan.ForceReplace)
}

func (r *redactor) change(c *planfile.ResourceChange) {
	attributes, beside := r.markers(c.Address, c.Provider)
	if len(c.ReplacePaths) > 0 {
		c.ReplacePaths = r.paths(r.paths(c.ReplacePaths, attributes(c.Before.Get())), attributes(c.After.Get()))
	}
	c.Before, c.After = r.lazy(c.Before, attributes), r.lazy(c.After, attributes)
	c.BeforeIdentity, c.AfterIdentity = r.lazy(c.BeforeIdentity, beside), r.lazy(c.AfterIdentity, beside)
	if c.Import != nil {
		c.Import.ID, c.Import.Identity = r.Value(beside(value.NewString(c.Import.ID))).Reveal(), r.Value(beside(c.Import.Identity))
	}
	r.drop("providers' private data", len(c.Private) > 0)
	r.drop("generated configuration", c.GeneratedConfig != "")
	c.Private, c.GeneratedConfig, c.Address = nil, "", r.address(c.Address)
	if c.MovedFrom != nil {
		c.MovedFrom = new(r.address(*c.MovedFrom))
	}
}

func (r *redactor) checks(checks []planfile.Check) {
	for _, check := range checks {
		for i, instance := range check.Instances {
			check.Instances[i].Address = r.Text(instance.Address)
			for k, message := range instance.Messages {
				instance.Messages[k] = r.Value(r.mask.Value(value.NewString(message))).Reveal()
			}
		}
	}
}

func (r *redactor) states() error {
	state, err := r.plan.State()
	if err != nil {
		return err
	}
	previous, err := r.plan.PreviousState()
	if err != nil {
		return err
	}
	current := r.state(state)
	current.Lineage, current.Serial = redactedLineage, redactedSerial
	r.plan.SetState(current)
	if r.plan.Archive.Has(planfile.PreviousStateMember) {
		r.plan.SetPreviousState(r.state(previous))
	}
	return nil
}

func (r *redactor) state(state *planfile.State) *planfile.State {
	result := &planfile.State{Version: state.Version, Checks: state.Checks}
	r.checks(result.Checks)
	for _, output := range state.Outputs {
		output.Value = r.Value(r.mask.Output(output.Name, output.Value))
		result.Outputs = append(result.Outputs, output)
	}
	for _, original := range state.Instances {
		instance := *original
		attributes, beside := r.markers(instance.Address, instance.Provider)
		instance.Attributes, instance.Identity = r.lazy(instance.Attributes, attributes), r.lazy(instance.Identity, beside)
		r.drop("providers' private data", instance.Private != "")
		instance.Private, instance.Address = "", r.address(instance.Address)
		instance.Dependencies = slices.Clone(instance.Dependencies)
		r.texts(instance.Dependencies)
		result.Instances = append(result.Instances, &instance)
	}
	return result
}

func (r *redactor) address(address planfile.Address) planfile.Address {
	return secrets.ReplaceKeys(address, r.Text)
}
