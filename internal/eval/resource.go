package eval

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/schema"
	"github.com/planinspect/planinspect/planfile/value"
)

// objects indexes the resource instances that exist once the plan is applied.
type objects struct {
	values map[planfile.Address]*value.Lazy
	// keys are by resource, and moduleKeys by module call, each without its last key.
	keys       map[planfile.Address][]planfile.Key
	moduleKeys map[string][]planfile.Key
}

func (e *Evaluator) index() *objects {
	if e.objects != nil {
		return e.objects
	}
	x := &objects{
		map[planfile.Address]*value.Lazy{}, map[planfile.Address][]planfile.Key{}, map[string][]planfile.Key{},
	}
	modules := map[string]bool{"": true}
	add := func(address planfile.Address, v *value.Lazy) {
		if x.values[address] != nil {
			return
		}
		x.values[address] = v
		resource := address
		resource.Key = planfile.Key{}
		x.keys[resource] = append(x.keys[resource], address.Key)
		if modules[address.Module] {
			return
		}
		for steps := address.ModuleSteps(); !modules[planfile.FormatModule(steps)]; steps = steps[:len(steps)-1] {
			modules[planfile.FormatModule(steps)] = true
			key := steps[len(steps)-1].Key
			steps[len(steps)-1].Key = planfile.Key{}
			call := planfile.FormatModule(steps)
			x.moduleKeys[call] = append(x.moduleKeys[call], key)
		}
	}
	for _, change := range e.plan.Changes {
		isGone := change.DeposedKey != "" || change.Action == planfile.Delete || change.Action == planfile.Forget
		if !isGone && change.Address.Mode != planfile.EphemeralResource { // that is opened anew for the apply
			add(change.Address, &change.After)
		}
	}
	if state, err := e.plan.State(); err == nil { // without it, data sources are unknown
		for _, instance := range state.Instances {
			if instance.Address.Mode == planfile.DataResource {
				add(instance.Address, &instance.Attributes)
			}
		}
	}
	e.objects = x
	return x
}

func (m *Module) addressOf(block *config.Block, key planfile.Key) planfile.Address {
	address := block.Address()
	address.Module, address.Key = m.Address, key
	return address
}

// resourceKeys returns the keys of a resource's instances, and whether those are surely all.
func (m *Module) resourceKeys(block *config.Block) (keys []planfile.Key, exact bool) {
	keys, exact = m.keys(block)
	if exact {
		return keys, true
	}
	keys = m.evaluator.index().keys[m.addressOf(block, planfile.Key{})]
	plan := m.evaluator.plan
	return keys, plan.Complete && plan.Mode == planfile.NormalMode && block.Type == "resource" && !m.isAny
}

// resource returns a part of the value of a resource. It converts only what the path names.
func (m *Module) resource(ref config.Reference) (cty.Value, value.Path, error) {
	block, key := ref.Block, ref.Key
	if slices.ContainsFunc(block.Nested("lifecycle"), func(b *config.Block) bool { return b.Attr("enabled") != nil }) {
		return cty.DynamicVal, nil, nil
	}
	if key.Kind != planfile.UnknownKey &&
		(key.Kind == planfile.NoKey || m.evaluator.index().values[m.addressOf(block, key)] != nil) {
		v, rest := m.instance(block, key, ref.Path)
		return v, rest, nil
	}
	return m.once(named{block: block}, func() cty.Value {
		keys, exact := m.resourceKeys(block)
		if !exact {
			return cty.DynamicVal
		}
		return gather(block.KeyKind(), keys, func(key planfile.Key) cty.Value {
			v, _ := m.instance(block, key, nil)
			return v
		})
	}), ref.Steps, nil
}

// instance returns the part of an instance that the start of a path leads to, and the rest of the path.
func (m *Module) instance(block *config.Block, key planfile.Key, path value.Path) (cty.Value, value.Path) {
	e, address := m.evaluator, m.addressOf(block, key)
	const decoding = 20
	if !e.spend(decoding) {
		return cty.DynamicVal, nil
	}
	provider := planfile.Provider{Source: m.Config.ProviderSource(config.ProviderOf(block), e.plan.Producer)}
	found := e.plan.Schema(provider, address)
	if found.Outdated {
		found = schema.Schema{}
	}
	var v value.Value
	if stored := e.index().values[address]; stored != nil && stored.Decode != nil {
		v = stored.Decode()
	}
	if !v.Kind().IsMapping() {
		if found.Block == nil {
			return cty.DynamicVal, nil
		}
		return cty.UnknownVal(toCtyType(found.Block.Type())), path
	}
	if len(path) == 0 {
		members := make(map[string]cty.Value, v.Len())
		for _, member := range v.Members() {
			members[member.Name] = e.toCty(member.Value, found.Block.Attribute(member.Name) != nil)
		}
		return cty.ObjectVal(members), nil
	}
	isTyped := found.Block.Attribute(path[0].Name) != nil
	for i := range path {
		part, exists := v.At(path[i : i+1])
		if !exists || v.Kind() == value.Set {
			if i == 0 {
				return cty.DynamicVal, nil
			}
			return e.toCty(v, isTyped), path[i:]
		}
		v, isTyped = part, isTyped || part.IsDynamic()
	}
	return e.toCty(v, isTyped), nil
}
