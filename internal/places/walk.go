package places

import (
	"slices"

	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// walker is the list. It runs several times over every object of a large plan, so it allocates nothing to read.
type walker struct {
	kinds Kind
	visit func(Value)
	// rewriter is nil for a walk that only reads values, and so writes nothing.
	rewriter Rewriter
}

const privateData = "providers' private data"

func (w *walker) wants(kinds Kind) bool { return w.kinds&kinds != 0 }

func (w *walker) plan(plan *planfile.Plan, states []*planfile.State) {
	for i := range plan.Variables {
		variable := &plan.Variables[i]
		w.value(Value{Kind: Variable, Name: variable.Name, ready: &variable.Value})
	}
	if w.wants(Attributes | Identity | Import) {
		for _, changes := range [][]*planfile.ResourceChange{plan.Changes, plan.Drift, plan.Deferred} {
			for _, change := range changes {
				w.change(change)
			}
		}
	}
	for _, output := range plan.Outputs {
		w.value(Value{Kind: Output, Name: output.Name, Sensitive: output.Sensitive, lazy: &output.Before})
		w.value(Value{Kind: Output, Name: output.Name, Sensitive: output.Sensitive, lazy: &output.After})
	}
	for i := range plan.Invocations {
		w.invocation(&plan.Invocations[i])
	}
	w.relevant(plan.Relevant)
	w.backend(&plan.Backend)
	w.checks(plan.Checks)
	w.texts(plan.Targets)
	w.texts(plan.ActionTargets)
	w.texts(plan.Excludes)
	w.texts(plan.ForceReplace)
	var earlier []*planfile.Instance
	for _, state := range states {
		w.state(state, earlier)
		earlier = state.Instances
	}
}

func (w *walker) change(c *planfile.ResourceChange) {
	address, provider := &c.Address, &c.Provider
	w.paths(c, &c.ReplacePaths)
	repeats := c.Action == planfile.NoOp && slices.EqualFunc(c.Before.Sensitive, c.After.Sensitive, slices.Equal)
	w.value(Value{Kind: Attributes, Address: address, Provider: provider, lazy: &c.Before})
	w.value(Value{Kind: Attributes, Address: address, Provider: provider, lazy: &c.After, Repeats: repeats})
	if w.wants(Identity) {
		w.value(Value{Kind: Identity, Address: address, Provider: provider, lazy: &c.BeforeIdentity})
		w.value(Value{Kind: Identity, Address: address, Provider: provider, lazy: &c.AfterIdentity})
	}
	if c.Import != nil {
		w.value(Value{Kind: Import, Address: address, Provider: provider, text: &c.Import.ID})
		w.value(Value{Kind: Import, Address: address, Provider: provider, ready: &c.Import.Identity})
	}
	drop(w, privateData, &c.Private)
	drop(w, "generated configuration", &c.GeneratedConfig)
	w.address(address)
	w.address(c.MovedFrom)
	w.provider(provider)
}

func (w *walker) invocation(call *planfile.Invocation) {
	w.value(Value{Kind: Invocation, Name: call.Address, Call: call, lazy: &call.Config})
	w.text(&call.Address)
	w.text(&call.Caller)
	if call.Trigger != nil {
		w.text(&call.Trigger.Resource)
	}
	w.provider(&call.Provider)
}

func (w *walker) relevant(attributes []planfile.ResourceAttribute) {
	if w.rewriter == nil {
		return
	}
	for i := range attributes {
		attribute := &attributes[i]
		w.text(&attribute.Resource)
		attribute.Path = w.rewriter.Paths(nil, []value.Path{attribute.Path})[0]
	}
}

func (w *walker) backend(backend *planfile.Backend) {
	w.value(Value{Kind: Settings, Name: backend.Type, ready: &backend.Config})
	w.text(&backend.Workspace)
	if backend.Store != nil {
		w.value(Value{Kind: Settings, Name: backend.Type, ready: &backend.Store.Config})
	}
}

func (w *walker) checks(checks []planfile.Check) {
	if !w.wants(Message) {
		return
	}
	for i := range checks {
		w.text(&checks[i].Address) // Terraform 1.2 gives it a key
		for k := range checks[i].Instances {
			instance := &checks[i].Instances[k]
			for m := range instance.Messages {
				w.value(Value{Kind: Message, Name: instance.Address, text: &instance.Messages[m]})
			}
			w.text(&instance.Address)
		}
	}
}

func (w *walker) state(state *planfile.State, earlier []*planfile.Instance) {
	w.checks(state.Checks)
	for i := range state.Outputs {
		output := &state.Outputs[i]
		w.value(Value{Kind: Output, Name: output.Name, Sensitive: output.Sensitive, ready: &output.Value})
		w.text(&output.Deprecated)
	}
	if !w.wants(Attributes | Identity) {
		return
	}
	for i, instance := range state.Instances {
		if i >= len(earlier) || earlier[i] != instance { // the states share what refresh left alone
			w.instance(instance)
		}
	}
}

func (w *walker) instance(instance *planfile.Instance) {
	address, provider := &instance.Address, &instance.Provider
	w.value(Value{Kind: Attributes, Address: address, Provider: provider, lazy: &instance.Attributes})
	if w.wants(Identity) {
		w.value(Value{Kind: Identity, Address: address, Provider: provider, lazy: &instance.Identity})
	}
	drop(w, privateData, &instance.Private)
	w.address(address)
	w.texts(instance.Dependencies)
	w.provider(provider)
}

// provider covers the instance keys that OpenTofu's providers and their modules can have.
func (w *walker) provider(provider *planfile.Provider) {
	w.text(&provider.Module)
	w.text(&provider.Alias)
}

func (w *walker) value(place Value) {
	if w.wants(place.Kind) && (place.lazy == nil || place.lazy.Decode != nil) {
		w.visit(place)
	}
}

func (w *walker) address(address *planfile.Address) {
	if w.rewriter != nil && address != nil {
		*address = w.rewriter.Address(*address)
	}
}

func (w *walker) text(text *string) {
	if w.rewriter != nil {
		*text = w.rewriter.Text(*text)
	}
}

func (w *walker) texts(texts []string) {
	for i := range texts {
		w.text(&texts[i])
	}
}

func (w *walker) paths(into *planfile.ResourceChange, paths *[]value.Path) {
	if w.rewriter != nil && len(*paths) > 0 {
		*paths = w.rewriter.Paths(into, *paths)
	}
}

func drop[Data string | []byte](w *walker, what string, data *Data) {
	if w.rewriter != nil && len(*data) > 0 {
		w.rewriter.Dropped(what)
		*data = Data("")
	}
}
