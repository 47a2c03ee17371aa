package showjson

import (
	"cmp"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/fastjson"
	"github.com/planinspect/planinspect/internal/secrets"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/schema"
	"github.com/planinspect/planinspect/planfile/value"
)

type writer struct {
	*fastjson.Writer
	plan  *planfile.Plan
	state *planfile.State
	// held is set while an outline is written.
	held *outline
	// versions are the schema versions in the state, which are surer than those of the built-in table.
	versions map[schema.Ref]int64
	// sources returns the evaluated source of each module, by key.
	sources func() map[string]string
}

// Write streams the document of a plan, with secrets in clear and no line end.
// A plan that was read from JSON gives that JSON back, and needs no configuration.
func Write(out io.Writer, plan *planfile.Plan, cfg *config.Config) error {
	if plan.Document != nil {
		return (&rewriter{mask: secrets.Reveal(), plan: plan, filter: keepAll{}}).run(out, fastjson.Text(plan.Document))
	}
	w, err := newWriter(plan)
	if err != nil {
		return err
	}
	w.Writer = fastjson.NewWriter(out)
	w.Object(func() { w.document(cfg) })
	return w.Flush()
}

// newWriter returns a writer for a saved plan, which has nowhere to write yet.
func newWriter(plan *planfile.Plan) (writer, error) {
	state, err := plan.State()
	if err != nil {
		return writer{}, err
	}
	w := writer{plan: plan, state: state, versions: map[schema.Ref]int64{}}
	w.sources = sync.OnceValue(func() map[string]string { return moduleSources(plan.Archive) })
	for _, instance := range state.Instances {
		if ref := instance.Address.SchemaRef(instance.Provider); instance.DeposedKey == "" {
			w.versions[ref] = max(w.versions[ref], instance.SchemaVersion)
			if instance.Identity.Decode != nil {
				w.versions[identityRef(ref)] = instance.IdentitySchemaVersion
			}
		}
	}
	return w, nil
}

func (w writer) document(cfg *config.Config) {
	w.Key("format_version").String("1.2")
	w.Key("terraform_version").String(w.plan.Version)
	w.variables(config.RootVariables(w.plan, cfg))
	w.Key("planned_values").Object(w.plannedValues)
	w.changes()
	w.priorState(w.state)
	w.Key("configuration").Object(func() { w.configuration(cfg) })
	w.relevantAttributes()
	w.checks(w.plan.Checks)
	w.status()
}

func identityRef(ref schema.Ref) schema.Ref {
	ref.Category = schema.Identity
	return ref
}

func (w writer) schemaVersion(ref schema.Ref) int64 {
	if version, stored := w.versions[ref]; stored {
		return version
	}
	return w.plan.Schemas.Lookup(ref).Version
}

func (w writer) isTofuSince(release string) bool {
	return w.plan.Producer == planfile.OpenTofu && w.plan.Since(release)
}

func (w writer) value(key string, v value.Value) { w.Buf = v.AppendJSON(w.Key(key).Buf) }

func (w writer) status() {
	if !w.plan.Time.IsZero() {
		w.Key("timestamp").String(w.plan.Time.UTC().Format(time.RFC3339))
	}
	if w.plan.Producer == planfile.Terraform {
		w.Key("applyable").Bool(w.plan.Applyable)
		w.Key("complete").Bool(w.plan.Complete)
	}
	w.Key("errored").Bool(w.plan.Errored)
	w.OptionalBool(redactedKey, w.plan.Redacted)
}

func (w writer) variables(variables []planfile.Variable) {
	if len(variables) > 0 {
		w.Key("variables").Object(func() {
			for _, variable := range variables {
				w.Key(variable.Name).Object(func() { w.value("value", variable.Value) })
			}
		})
	}
}

func (w writer) path(out *fastjson.Writer, path value.Path) {
	out.Array(func() {
		for _, step := range path {
			if step.Kind == value.Index {
				w.Item().Int(int64(step.Index))
			} else {
				w.Item().String(step.Name)
			}
		}
	})
}

func (w writer) key(name string, key planfile.Key) {
	switch key.Kind {
	case planfile.IntKey:
		w.Key(name).Int(key.Int)
	case planfile.StringKey:
		w.Key(name).String(key.Text)
	case planfile.UnknownKey:
		w.Key(name + "_unknown").Bool(true)
	}
}

func (w writer) identify(address planfile.Address, provider planfile.Provider) {
	w.Key("mode").String(string(address.Mode))
	w.Key("type").String(address.Type)
	w.Key("name").String(address.Name)
	w.key("index", address.Key)
	w.Key("provider_name").String(provider.Source)
}

func (w writer) checks(checks []planfile.Check) {
	checks = slices.SortedFunc(slices.Values(checks), func(a, b planfile.Check) int {
		return strings.Compare(a.Address, b.Address)
	})
	fastjson.OptionalObjects(w.Writer, "checks", checks, func(check planfile.Check) {
		w.Key("address").Object(func() {
			address, _ := planfile.ParseAddress(check.Address) // "output.x" and the like parse as a type and a name
			w.Key("kind").String(check.Kind)
			w.OptionalString("module", address.Module)
			w.Key("name").String(address.Name)
			w.Key("to_display").String(check.Address)
			if check.Kind == "resource" {
				w.Key("mode").String(string(address.Mode))
				w.Key("type").String(address.Type)
			}
		})
		w.Key("status").String(check.Status)
		instances := slices.SortedFunc(slices.Values(check.Instances), func(a, b planfile.CheckInstance) int {
			return cmp.Compare(a.Address, b.Address)
		})
		fastjson.OptionalObjects(w.Writer, "instances", instances, w.checkInstance)
	})
}

func (w writer) checkInstance(instance planfile.CheckInstance) {
	w.Key("address").Object(func() {
		address, _ := planfile.ParseAddress(instance.Address)
		w.key("instance_key", address.Key)
		w.OptionalString("module", address.Module)
		w.Key("to_display").String(instance.Address)
	})
	w.Key("status").String(instance.Status)
	fastjson.OptionalObjects(w.Writer, "problems", slices.Sorted(slices.Values(instance.Messages)),
		func(message string) { w.Key("message").String(message) })
}
