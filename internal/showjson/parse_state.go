package showjson

import (
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/schema"
	"github.com/planinspect/planinspect/planfile/value"
)

func (p *parser) state() *planfile.State {
	state := &planfile.State{}
	for key := range p.Object() {
		if key == "values" {
			state = p.values()
		} else {
			p.skipUnknown(key)
		}
	}
	return state
}

// values reads the outputs and objects of the prior state, or those that are planned.
func (p *parser) values() *planfile.State {
	state := &planfile.State{}
	for key := range p.Object() {
		switch key {
		case "outputs":
			for _, output := range p.tree().Members() {
				state.Outputs = append(state.Outputs, planfile.StateOutput{
					Name: output.Name, Value: output.Value.Get("value"),
					Sensitive: isTrue(output.Value.Get("sensitive")),
				})
			}
		case "root_module":
			p.stateModule(state)
		default:
			p.skipUnknown(key)
		}
	}
	return state
}

func (p *parser) stateModule(state *planfile.State) {
	var own []*planfile.Instance
	var module string
	for key := range p.Object() {
		switch key {
		case "address":
			module = p.String()
		case "resources":
			for range p.Array() {
				own = append(own, p.instance())
			}
		case "child_modules":
			for range p.Array() {
				p.stateModule(state)
			}
		default:
			p.skipUnknown(key)
		}
	}
	for _, instance := range own {
		if instance.Address.Module == "" {
			instance.Address.Module = module
		}
	}
	state.Instances = append(state.Instances, own...)
}

func (p *parser) instance() *planfile.Instance {
	instance := &planfile.Instance{}
	var id identification
	var text string
	for key := range p.Object() {
		switch {
		case id.read(p, key):
		case key == "values":
			text = p.Skip()
		case key == "sensitive_values":
			instance.Attributes.Sensitive = truePaths(p.Skip())
		case key == "schema_version":
			instance.SchemaVersion = keyOf(p.tree()).Int
		case key == "identity":
			instance.Identity = value.Ready(p.tree())
		case key == "depends_on":
			instance.Dependencies = p.Strings()
		case key == "tainted":
			instance.Tainted = p.Bool()
		case key == "deposed_key":
			instance.DeposedKey = p.String()
		default:
			p.skipUnknown(key)
		}
	}
	instance.Address = id.resolve(p)
	instance.Provider = id.provider
	ref, plan := instance.Address.SchemaRef(instance.Provider), p.plan
	instance.Attributes.Decode = func() value.Value { return decode(text, plan.Schemas.Lookup(ref).Block.Type()) }
	if ref.Category == schema.Data && len(text) > len(p.samples[ref]) { // a planned read lacks what is unknown
		p.samples[ref] = text
	}
	return instance
}
