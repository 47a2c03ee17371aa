package showjson

import (
	"strings"

	"github.com/planinspect/planinspect/internal/fastjson"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// identify looks ahead for the address of the next entry.
func (r *rewriter) identify(module string) (planfile.Address, planfile.Provider) {
	id := identification{address: planfile.Address{Module: module}}
	ahead := *r.in
	p := &parser{Scanner: &ahead}
	for key := range ahead.Object() {
		if id.read(p, key) {
			continue
		}
		if id.text != "" && id.provider.Source != "" && r.plan.Since("0.13") { // the rest is long, and adds nothing to a full address
			break
		}
		p.Skip()
	}
	address := id.resolve(&parser{Scanner: fastjson.Rescan("")})
	return address, id.provider
}

func (r *rewriter) section(key string) {
	switch key {
	case "variables":
		r.object(func(name string) {
			r.only("value", func() { r.value(func(v value.Value) value.Value { return r.mask.Variable(name, v) }) })
		})
	case "planned_values":
		r.values()
	case "prior_state":
		r.only("values", r.values)
	case "resource_changes", "resource_drift":
		r.entries((*rewriter).resourceChange)
	case "deferred_changes":
		r.array(func() { r.only("resource_change", r.resourceChange) })
	case "action_invocations":
		r.array(r.invocation)
	case "deferred_action_invocations":
		r.array(func() { r.only("action_invocation", r.invocation) })
	case "output_changes":
		r.object(func(name string) { r.change(r.outputMarker(name), r.mask.Value) })
	case "configuration":
		r.configuration()
	case "checks":
		r.array(func() {
			r.only("instances", func() { r.array(func() { r.only("problems", func() { r.value(r.mask.Value) }) }) })
		})
	case "format_version", "terraform_version", "timestamp", "relevant_attributes", "errored", "applyable", "complete",
		redactedKey, hostedVersionKey, "provider_format_version", "provider_schemas":
		r.copy()
	default:
		r.value(func(v value.Value) value.Value {
			return r.mask.Settings(value.NewMapping(value.Object, value.Member{Name: key, Value: v})).Get(key)
		})
	}
}

type marker = func(value.Value) value.Value

func (r *rewriter) outputMarker(name string) marker {
	return func(v value.Value) value.Value { return r.mask.Output(name, v) }
}

func (r *rewriter) resourceMarkers(module string) (attributes, beside marker) {
	address, provider := r.identify(module)
	return func(v value.Value) value.Value { return r.mask.Resource(address, provider, v) },
		func(v value.Value) value.Value { return r.mask.Beside(address, v) }
}

func (r *rewriter) resourceChange() {
	attributes, beside := r.resourceMarkers("")
	r.only("change", func() { r.change(attributes, beside) })
}

func (r *rewriter) change(attributes, beside marker) {
	var before, after value.Value
	var isListed bool
	r.objectThen(func(key string) {
		switch key {
		case "before":
			before = r.value(attributes)
		case "after":
			after = r.value(attributes)
		case "importing", "before_identity", "after_identity":
			r.value(beside)
		case "generated_config": // source text, with the imported object's secrets in it
			r.value(value.Value.Mark)
		case hiddenChangesKey: // the document was masked before, perhaps with fewer secrets known
			isListed = true
			r.paths(append(pathsOf(decode(r.in.Skip(), nil)), changedSecrets(before, after)...))
		case "after_unknown":
			r.Buf = r.withoutSecretKeys(decode(r.in.Skip(), nil), after, true).AppendJSON(r.Buf)
		case "replace_paths":
			r.array(func() { r.pathOutside(before, after) })
		default:
			r.copy()
		}
	}, func() {
		if paths := changedSecrets(before, after); !r.redacts && !isListed && len(paths) > 0 {
			r.Key(hiddenChangesKey)
			r.paths(paths)
		}
	})
}

func (r *rewriter) paths(paths []value.Path) {
	r.Array(func() {
		for _, path := range paths {
			writer{Writer: r.Writer}.path(r.Item(), path)
		}
	})
}

func (r *rewriter) invocation() {
	ahead := *r.in
	call := (&parser{Scanner: &ahead}).invocation()
	r.only("config_values", func() {
		r.value(func(value.Value) value.Value { return r.mask.Invocation(call) })
	})
}

func (r *rewriter) values() {
	r.object(func(key string) {
		switch key {
		case "outputs":
			r.object(func(name string) { r.only("value", func() { r.value(r.outputMarker(name)) }) })
		case "root_module":
			r.module()
		default:
			r.copy()
		}
	})
}

func (r *rewriter) module() {
	var module string
	if !r.plan.Since("0.13") { // later releases give each resource its full address
		r.peek(func(p *parser, key string) {
			if text := p.Skip(); key == "address" && strings.HasPrefix(text, `"`) {
				module = decode(text, nil).Reveal()
			}
		})
	}
	r.object(func(key string) {
		switch key {
		case "resources":
			r.entries(func(r *rewriter) { r.resource(module) })
		case "child_modules":
			r.array(r.module)
		default:
			r.copy()
		}
	})
}

func (r *rewriter) resource(module string) {
	attributes, beside := r.resourceMarkers(module)
	r.object(func(key string) {
		switch key {
		case "values":
			r.value(attributes)
		case "identity":
			r.value(beside)
		default:
			r.copy()
		}
	})
}
