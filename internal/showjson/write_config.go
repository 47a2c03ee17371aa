package showjson

import (
	"cmp"
	"maps"
	"slices"

	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/fastjson"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/schema"
)

func (w writer) configuration(cfg *config.Config) {
	providers := providerTable{}
	providers.addModule(cfg.Root, w.plan.Producer)
	if keys := providers.ownKeys(); len(keys) > 0 {
		w.Key("provider_config").Object(func() {
			for _, key := range keys {
				w.Key(key).Object(func() { w.providerConfig(providers[key]) })
			}
		})
	}
	w.Key("root_module").Object(func() { w.module(cfg.Root, providers) })
}

func (w writer) providerConfig(entry providerEntry) {
	w.Key("name").String(entry.name)
	w.Key("full_name").String(entry.source)
	w.OptionalString("alias", entry.block.Attr("alias").Text())
	w.OptionalString("version_constraint", entry.constraint)
	w.OptionalString("module_address", entry.module)
	if entry.block != nil {
		w.expressions(entry.block, w.plan.Schemas.Lookup(schema.Ref{
			Provider: entry.source, Category: schema.ProviderConfig,
		}).Block)
	}
}

// named writes an object with a member for each block, unless there are none.
func (w writer) named(key string, blocks map[string]*config.Block, members func(name string, block *config.Block)) {
	if len(blocks) > 0 {
		w.Key(key).Object(func() {
			for _, name := range slices.Sorted(maps.Keys(blocks)) {
				w.Key(name).Object(func() { members(name, blocks[name]) })
			}
		})
	}
}

func (w writer) module(module *config.Module, providers providerTable) {
	w.named("outputs", module.Outputs, func(_ string, block *config.Block) {
		w.OptionalBool("sensitive", block.Attr("sensitive").IsTrue())
		w.Key("expression").Object(func() { w.expression(block.Attr("value")) })
		w.OptionalStrings("depends_on", block.Attr("depends_on").Traversals())
		w.annotations(block)
	})
	order := map[string]int{"resource": 0, "data": 1, "ephemeral": 2}
	resources := keep(slices.Collect(maps.Values(module.Resources)), func(b *config.Block) bool {
		return b.Type != "ephemeral" || w.isTofuSince("1.11")
	})
	slices.SortFunc(resources, func(a, b *config.Block) int {
		return cmp.Or(order[a.Type]-order[b.Type], cmp.Compare(a.Address().String(), b.Address().String()))
	})
	fastjson.OptionalObjects(w.Writer, "resources", resources, func(block *config.Block) {
		w.resourceConfig(module, block, providers)
	})
	w.named("module_calls", module.Calls, func(name string, block *config.Block) {
		w.OptionalString("source", w.moduleSource(block, module.Children[name]))
		w.expressions(w.withoutDirectives(block), nil)
		w.repetition(block)
		w.Key("module").Object(func() {
			if child := module.Children[name]; child != nil {
				w.module(child, providers)
			}
		})
		w.OptionalString("version_constraint", block.Attr("version").Text())
	})
	w.named("variables", module.Variables, w.variableConfig)
	actions := module.BlocksOfType("action")
	slices.SortFunc(actions, func(a, b *config.Block) int { return slices.Compare(a.Labels, b.Labels) })
	fastjson.OptionalObjects(w.Writer, "actions", actions, func(block *config.Block) {
		w.Key("address").String("action." + block.Address().Type + "." + block.Name())
		w.Key("type").String(block.Address().Type)
		w.Key("name").String(block.Name())
		w.Key("provider_config_key").String(providers.resolve(module, config.ProviderOf(block)))
		w.repetition(block)
	})
}

// moduleSource returns a call's source as it is written or, if that is an expression, as init evaluated it.
func (w writer) moduleSource(call *config.Block, child *config.Module) string {
	if written := call.Attr("source").Text(); written != "" || child == nil {
		return written
	}
	return w.sources()[child.Key]
}

// moduleSources reads the manifest, which loading the configuration has checked.
func moduleSources(archive *planfile.Archive) map[string]string {
	modules, _ := archive.Snapshot()
	sources := map[string]string{}
	for _, module := range modules {
		sources[module.Key] = module.Source
	}
	return sources
}

// withoutDirectives drops the argument of a call that Terraform reads itself, and that elsewhere sets a variable.
func (w writer) withoutDirectives(call *config.Block) *config.Block {
	if w.plan.Producer != planfile.Terraform || !w.plan.Since("1.15") {
		return call
	}
	rest := *call
	rest.Attrs = maps.Clone(call.Attrs)
	delete(rest.Attrs, "ignore_nested_deprecations")
	return &rest
}

func (w writer) annotations(block *config.Block) {
	w.OptionalString("description", block.Attr("description").Text())
	if w.isTofuSince("1.10") {
		w.OptionalString("deprecated", block.Attr("deprecated").Text())
	}
	w.OptionalBool("ephemeral", block.Attr("ephemeral").IsTrue() && w.isTofuSince("1.11"))
}

func (w writer) variableConfig(_ string, block *config.Block) {
	if w.isTofuSince("1.11") {
		declared, _ := config.DeclaredType(block)
		if text, err := ctyjson.MarshalType(declared); err == nil && string(text) != `"dynamic"` {
			w.Key("type").Raw(string(text))
		}
		w.OptionalBool("required", block.Attr("default") == nil)
	}
	if v, ok := config.Default(block); ok {
		w.value("default", config.FromCty(v))
	}
	w.OptionalBool("sensitive", block.Attr("sensitive").IsTrue())
	w.annotations(block)
}

func (w writer) resourceConfig(module *config.Module, block *config.Block, providers providerTable) {
	address, provider := block.Address(), config.ProviderOf(block)
	ref := address.SchemaRef(planfile.Provider{Source: module.ProviderSource(provider, w.plan.Producer)})
	w.Key("address").String(address.String())
	w.Key("mode").String(string(address.Mode))
	w.Key("type").String(address.Type)
	w.Key("name").String(address.Name)
	w.Key("provider_config_key").String(providers.resolve(module, provider))
	fastjson.OptionalObjects(w.Writer, "provisioners", block.Nested("provisioner"), func(provisioner *config.Block) {
		w.Key("type").String(provisioner.Name())
		w.expressions(provisioner, nil)
	})
	w.expressions(block, w.plan.Schemas.Lookup(ref).Block)
	w.Key("schema_version").Int(w.schemaVersion(ref))
	w.repetition(block)
}

func (w writer) repetition(block *config.Block) {
	for _, name := range []string{"count", "for_each"} {
		if _, isConstant := block.Attr(name).Constant(); isConstant || len(block.Attr(name).References()) > 0 {
			w.Key(name + "_expression").Object(func() { w.expression(block.Attr(name)) })
		}
	}
	w.OptionalStrings("depends_on", block.Attr("depends_on").Traversals())
}
