package planfile

import (
	"strconv"
	"strings"

	"github.com/planinspect/planinspect/internal/fastjson"
	"github.com/planinspect/planinspect/planfile/value"
)

type stateEncoder struct {
	*fastjson.Writer
	plan *Plan
}

func (p *Plan) encodeState(state *State) []byte {
	w := stateEncoder{&fastjson.Writer{}, p}
	w.Object(func() {
		w.Key("version").Int(4)
		w.Key("terraform_version").String(state.Version)
		w.Key("serial").Raw(strconv.FormatUint(state.Serial, 10))
		w.Key("lineage").String(state.Lineage)
		w.Key("outputs").Object(func() {
			for _, output := range state.Outputs {
				w.Key(output.Name).Object(func() { w.output(output) })
			}
		})
		fastjson.OptionalObjects(w.Writer, "resources", byResource(state.Sorted()), w.resource)
		fastjson.OptionalObjects(w.Writer, "check_results", state.Checks, w.check)
	})
	return append(w.Buf, '\n')
}

func byResource(sorted []*Instance) (groups [][]*Instance) {
	var last Address
	for _, instance := range sorted {
		resource := instance.Address
		resource.Key = Key{}
		if resource != last || groups == nil {
			groups, last = append(groups, nil), resource
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], instance)
	}
	return groups
}

func (w stateEncoder) output(output StateOutput) {
	w.Buf = output.Value.AppendJSON(w.Key("value").Buf)
	w.Buf = output.Value.Type().AppendJSON(w.Key("type").Buf)
	w.OptionalBool("sensitive", output.Sensitive)
	w.OptionalString("deprecated", output.Deprecated)
}

func (w stateEncoder) resource(instances []*Instance) {
	address, provider := instances[0].Address, instances[0].Provider
	w.OptionalString("module", address.Module)
	w.Key("mode").String(string(address.Mode))
	w.Key("type").String(address.Type)
	w.Key("name").String(address.Name)
	if !w.plan.Since("0.13") {
		w.OptionalString("each", map[KeyKind]string{IntKey: "list", StringKey: "map"}[address.Key.Kind])
	}
	eachHasProvider := strings.HasSuffix(provider.Alias, "]") // OpenTofu's provider instances
	if !eachHasProvider {
		w.Key("provider").String(provider.format(w.plan.Since("0.13")))
	}
	fastjson.OptionalObjects(w.Writer, "instances", instances, func(instance *Instance) {
		if eachHasProvider {
			w.Key("provider").String(instance.Provider.String())
		}
		w.instance(instance)
	})
}

func (w stateEncoder) instance(instance *Instance) {
	switch key := instance.Address.Key; key.Kind {
	case IntKey:
		w.Key("index_key").Int(key.Int)
	case StringKey:
		w.Key("index_key").String(key.Text)
	}
	if instance.Tainted {
		w.Key("status").String("tainted")
	}
	w.OptionalString("deposed", instance.DeposedKey)
	w.Key("schema_version").Int(instance.SchemaVersion)
	if attributes := instance.Attributes.Get(); instance.Flat {
		w.Buf = attributes.AppendJSON(w.Key("attributes_flat").Buf)
	} else {
		w.Buf = attributes.AppendStateJSON(w.Key("attributes").Buf, w.plan.Schema(instance.Provider, instance.Address).
			Block.Type())
	}
	w.Key("sensitive_attributes").Array(func() {
		for _, path := range instance.Attributes.Sensitive {
			w.Item().Array(func() { w.steps(path) })
		}
	})
	if identity := instance.Identity.Get(); identity.Kind() != value.Null {
		w.Key("identity_schema_version").Int(instance.IdentitySchemaVersion)
		w.Buf = identity.AppendStateJSON(w.Key("identity").Buf, nil)
	}
	w.OptionalString("private", instance.Private)
	w.OptionalStrings("dependencies", instance.Dependencies)
	w.OptionalBool("create_before_destroy", instance.CreateBeforeDestroy)
	w.OptionalBool("skip_destroy", instance.SkipDestroy)
}

func (w stateEncoder) steps(path value.Path) {
	for _, step := range path {
		w.Item().Object(func() {
			if step.Kind == value.Attr {
				w.Key("type").String("get_attr")
				w.Key("value").String(step.Name)
				return
			}
			key := value.NewString(step.Name)
			if step.Kind == value.Index {
				key = value.NewInt(int64(step.Index))
			}
			w.Key("type").String("index")
			w.Buf = key.AppendStateJSON(w.Key("value").Buf, dynamicType)
		})
	}
}

func (w stateEncoder) check(check Check) {
	w.Key("object_kind").String(strings.TrimSuffix(check.Kind, "_value"))
	w.Key("config_addr").String(check.Address)
	w.Key("status").String(check.Status)
	fastjson.OptionalObjects(w.Writer, "objects", check.Instances, func(instance CheckInstance) {
		w.Key("object_addr").String(instance.Address)
		w.Key("status").String(instance.Status)
		w.OptionalStrings("failure_messages", instance.Messages)
	})
}
