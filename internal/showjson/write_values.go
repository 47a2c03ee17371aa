package showjson

import (
	"maps"
	"slices"
	"strings"

	"github.com/planinspect/planinspect/internal/fastjson"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// moduleTree groups entries by module instance. Ancestors are there even if they hold nothing.
type moduleTree[T any] struct {
	entries  map[string][]T
	children map[string]map[string]bool
}

func groupByModule[T any](entries []T, addressOf func(T) planfile.Address) moduleTree[T] {
	tree := moduleTree[T]{map[string][]T{}, map[string]map[string]bool{}}
	for _, entry := range entries {
		address := addressOf(entry)
		if tree.entries[address.Module] == nil {
			steps := address.ModuleSteps()
			for i := range steps {
				parent := planfile.FormatModule(steps[:i])
				if tree.children[parent] == nil {
					tree.children[parent] = map[string]bool{}
				}
				tree.children[parent][planfile.FormatModule(steps[:i+1])] = true
			}
		}
		tree.entries[address.Module] = append(tree.entries[address.Module], entry)
	}
	return tree
}

func (t moduleTree[T]) write(w writer, module string, resource func(writer, T)) {
	manyObjects(w, "resources", t.entries[module], resource)
	w.OptionalString("address", module)
	fastjson.OptionalObjects(w.Writer, "child_modules", slices.Sorted(maps.Keys(t.children[module])),
		func(child string) { t.write(w, child, resource) })
}

func (w writer) plannedValues() {
	outputs := keep(w.plan.Outputs, func(o *planfile.OutputChange) bool { return o.Action != planfile.Delete })
	if len(outputs) > 0 {
		w.Key("outputs").Object(func() {
			for _, output := range outputs {
				w.Key(output.Name).Object(func() { w.output(output.After.Get(), output.Sensitive) })
			}
		})
	}
	type entry struct {
		address string
		*planfile.ResourceChange
	}
	listsForgets := w.plan.Producer == planfile.OpenTofu || !w.plan.Since("1.15.6")
	var entries []entry
	for _, c := range w.plan.Changes {
		if c.Action != planfile.Delete && c.DeposedKey == "" && (c.Action != planfile.Forget || listsForgets) {
			entries = append(entries, entry{c.Address.String(), c})
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.address, b.address) })
	tree := groupByModule(entries, func(e entry) planfile.Address { return e.Address })
	w.Key("root_module").Object(func() {
		tree.write(w, "", func(w writer, e entry) {
			ref, after := e.Address.SchemaRef(e.Provider), e.After.Get()
			w.Key("address").String(e.address)
			w.identify(e.Address, e.Provider)
			w.Key("schema_version").Int(w.schemaVersion(ref))
			w.attributes(after)
			w.Buf = appendSensitive(w.Key("sensitive_values").Buf, after)
			if identity := e.AfterIdentity.Get(); identity.Kind() != value.Null {
				w.Key("identity_schema_version").Int(w.schemaVersion(identityRef(ref)))
				w.value("identity", identity)
			}
		})
	})
}

// attributes writes nothing for an object of which no attribute is known.
func (w writer) attributes(object value.Value) {
	isKnown := func(member value.Member) bool { return member.Value.Kind() != value.Unknown }
	if slices.ContainsFunc(object.Members(), isKnown) {
		w.attributeValues("values", object)
	}
}

func (w writer) output(v value.Value, sensitive bool) {
	w.Key("sensitive").Bool(sensitive)
	if v.IsKnown() {
		w.Buf = v.Type().AppendJSON(w.Key("type").Buf)
		w.value("value", v)
	}
}

func (w writer) priorState(state *planfile.State) {
	if len(state.Instances)+len(state.Outputs) == 0 {
		return
	}
	w.Key("prior_state").Object(func() {
		w.Key("format_version").String("1.0")
		w.Key("terraform_version").String(state.Version)
		w.Key("values").Object(func() {
			if len(state.Outputs) > 0 {
				w.Key("outputs").Object(func() {
					for _, output := range state.Outputs {
						w.Key(output.Name).Object(func() {
							w.output(output.Value, output.Sensitive)
							w.OptionalString("deprecated", output.Deprecated)
						})
					}
				})
			}
			tree := groupByModule(state.Sorted(), func(i *planfile.Instance) planfile.Address { return i.Address })
			w.Key("root_module").Object(func() { tree.write(w, "", writer.instance) })
		})
		w.checks(state.Checks)
	})
}

func (w writer) instance(instance *planfile.Instance) {
	attributes, version := instance.Attributes.Get(), instance.SchemaVersion
	if instance.DeposedKey != "" {
		version = 0 // as the producers print it
	}
	w.Key("address").String(instance.Address.String())
	w.identify(instance.Address, instance.Provider)
	w.Key("schema_version").Int(version)
	w.attributes(attributes)
	marked := w.withSchemaMarks(w.plan.Schema(instance.Provider, instance.Address).Block, attributes)
	w.Buf = appendSensitive(w.Key("sensitive_values").Buf, marked)
	w.OptionalStrings("depends_on", instance.Dependencies)
	w.OptionalBool("tainted", instance.Tainted)
	w.OptionalString("deposed_key", instance.DeposedKey)
	if identity := instance.Identity.Get(); identity.Kind() != value.Null {
		w.Key("identity_schema_version").Int(instance.IdentitySchemaVersion)
		w.value("identity", identity)
	}
}
