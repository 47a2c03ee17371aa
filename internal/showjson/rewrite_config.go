package showjson

import (
	"slices"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// configuration walks the section beside the outline, which says which expressions hold a secret.
// A constant that the outline does not account for is hidden.
func (r *rewriter) configuration() {
	if r.config == nil {
		r.value(value.Value.Mark)
		return
	}
	r.object(func(key string) {
		switch key {
		case "provider_config":
			r.object(func(string) { r.providerConfig() })
		case "root_module":
			r.moduleConfig(r.config.Root)
		default:
			r.copy()
		}
	})
}

// labels looks ahead for the string members of the next object.
func (r *rewriter) labels() map[string]string {
	found := map[string]string{}
	r.peek(func(p *parser, key string) {
		if p.Peek() == '"' {
			found[key] = p.String()
		} else {
			p.Skip()
		}
	})
	return found
}

func (r *rewriter) providerConfig() {
	labels := r.labels()
	var match *config.Block
	for _, block := range r.config.ModuleAt(labels["module_address"]).BlocksOfType("provider") {
		if block.Name() == labels["name"] && block.Attr("alias").Text() == labels["alias"] {
			match = block
		}
	}
	r.blockConfig(match, nil)
}

func (r *rewriter) moduleConfig(module *config.Module) {
	if module == nil {
		module = &config.Module{}
	}
	r.object(func(key string) {
		switch key {
		case "variables":
			r.object(func(name string) { r.only("default", func() { r.constant(module.Variables[name], "default") }) })
		case "outputs":
			r.object(func(name string) { r.only("expression", func() { r.expression(module.Outputs[name], "value") }) })
		case "module_calls":
			r.object(func(name string) { r.blockConfig(module.Calls[name], module.Children[name]) })
		case "resources", "actions":
			r.array(func() {
				labels := r.labels()
				r.blockConfig(module.Resource(planfile.Address{
					Mode: planfile.ResourceMode(labels["mode"]), Type: labels["type"], Name: labels["name"],
				}), nil)
			})
		default:
			r.copy()
		}
	})
}

func (r *rewriter) blockConfig(block *config.Block, child *config.Module) {
	r.object(func(key string) {
		switch key {
		case "expressions":
			r.body(block)
		case "count_expression":
			r.expression(block, "count")
		case "for_each_expression":
			r.expression(block, "for_each")
		case "provisioners":
			r.eachBlock(block.Nested("provisioner"), func(provisioner *config.Block) {
				r.blockConfig(provisioner, nil)
			})
		case "module":
			r.moduleConfig(child)
		default:
			r.copy()
		}
	})
}

func (r *rewriter) eachBlock(blocks []*config.Block, visit func(*config.Block)) {
	r.array(func() {
		var next *config.Block
		if len(blocks) > 0 {
			next, blocks = blocks[0], blocks[1:]
		}
		visit(next)
	})
}

func (r *rewriter) body(block *config.Block) {
	r.object(func(name string) {
		ahead, nested := *r.in, block.Nested(name)
		switch recorded := decode(ahead.Skip(), nil); {
		case config.IsRecordedExpr(recorded):
			r.expression(block, name)
		case recorded.Kind() != value.Object:
			r.eachBlock(nested, r.body)
		case len(nested) == 1 && len(nested[0].Labels) == 0:
			r.body(nested[0])
		default:
			r.object(func(label string) {
				if i := slices.IndexFunc(nested, func(b *config.Block) bool { return b.Name() == label }); i >= 0 {
					r.body(nested[i])
				} else {
					r.value(value.Value.Mark)
				}
			})
		}
	})
}

func (r *rewriter) expression(block *config.Block, name string) {
	r.only("constant_value", func() { r.constant(block, name) })
}

func (r *rewriter) constant(block *config.Block, name string) {
	var exprs []*config.Expr
	if expr := block.Attr(name); expr != nil {
		exprs = append(exprs, expr)
	}
	for _, nested := range block.Nested(name) {
		nested.EachExpr(func(_ *config.Block, _ string, expr *config.Expr) { exprs = append(exprs, expr) })
	}
	if len(exprs) == 0 ||
		slices.ContainsFunc(exprs, func(expr *config.Expr) bool { return r.mask.Overlaps(expr.Range()) }) {
		r.value(value.Value.Mark)
	} else {
		r.value(r.mask.Value)
	}
}
