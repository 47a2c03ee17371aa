package showjson

import (
	"strings"

	"github.com/planinspect/planinspect/internal/fastjson"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// identify looks ahead for the address of the next entry.
func (r *rewriter) identify(module string) instance {
	id := identification{address: planfile.Address{Module: module}}
	ahead := *r.in
	p := &parser{Scanner: &ahead}
	for key := range ahead.Object() {
		if id.read(p, key) {
			continue
		}
		// The rest is long, and adds nothing to a full address.
		if id.text != "" && id.provider.Source != "" && r.plan.Since("0.13") {
			break
		}
		p.Skip()
	}
	address := id.resolve(&parser{Scanner: fastjson.Rescan("")})
	return instance{address, id.provider}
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
		r.object(func(name string) {
			r.change(func() side { return side{masked: r.value(r.outputMarker(name))} }, r.mask.Value)
		})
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

func (r *rewriter) besideMarker(of instance) marker {
	return func(v value.Value) value.Value { return r.mask.Beside(of.address, v) }
}

func (r *rewriter) resourceChange() {
	of := r.identify("")
	r.only("change", func() { r.change(func() side { return r.attributes(of) }, r.besideMarker(of)) })
}

func (r *rewriter) change(copySide func() side, beside marker) {
	var before, after side
	var isListed bool
	r.objectThen(func(key string) {
		switch key {
		case "before":
			before = copySide()
		case "after":
			after = copySide()
		case "importing", "before_identity", "after_identity":
			r.value(beside)
		case "generated_config": // source text, with the imported object's secrets in it
			r.value(value.Value.Mark)
		case hiddenChangesKey: // the document was masked before, perhaps with fewer secrets known
			isListed = true
			r.paths(append(pathsOf(decode(r.in.Skip(), nil)), changedSecrets(before, after)...))
		case "after_unknown":
			r.Buf = r.withoutSecretKeys(decode(r.in.Skip(), nil), after.masked, true).AppendJSON(r.Buf)
		case "before_sensitive", "after_sensitive":
			r.flags()
		case "replace_paths":
			r.array(func() { r.pathOutside(before.masked, after.masked) })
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
	of := r.identify(module)
	r.object(func(key string) {
		switch key {
		case "values":
			r.attributes(of)
		case "sensitive_values":
			r.flags()
		case "identity":
			r.value(r.besideMarker(of))
		default:
			r.copy()
		}
	})
}
