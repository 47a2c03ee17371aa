package showjson

import (
	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/fastjson"
	"github.com/planinspect/planinspect/planfile/schema"
	"github.com/planinspect/planinspect/planfile/value"
)

func (w writer) expressions(body *config.Block, block *schema.Block) {
	if len(body.Arguments()) > 0 {
		w.Key("expressions").Object(func() { w.body(body, block) })
	}
}

func (w writer) body(body *config.Block, block *schema.Block) {
	for _, name := range body.Arguments() {
		attr, expr := block.Attribute(name), body.Attr(name)
		switch nested := body.Nested(name); {
		case attr != nil && attr.IsBlock || attr == nil && expr == nil:
			w.nestedBlocks(name, nested, attr)
		case expr != nil:
			w.Key(name).Object(func() { w.expression(expr) })
		default:
			w.Key(name).Object(func() { w.blocksAsAttribute(nested, attr.Type) })
		}
	}
}

func (w writer) nestedBlocks(name string, nested []*config.Block, attr *schema.Attribute) {
	if attr == nil {
		attr = &schema.Attribute{Nesting: schema.List}
		if name == "timeouts" { // the one single block that nearly every provider has
			attr.Nesting = schema.Single
		}
	}
	switch {
	case len(nested) == 0:
	case attr.Nesting <= schema.Group:
		w.Key(name).Object(func() { w.body(nested[0], attr.Nested) })
	case attr.Nesting == schema.Map:
		w.Key(name).Object(func() {
			for _, inner := range nested {
				w.Key(inner.Name()).Object(func() { w.body(inner, attr.Nested) })
			}
		})
	default:
		fastjson.OptionalObjects(w.Writer, name, nested, func(inner *config.Block) { w.body(inner, attr.Nested) })
	}
}

func (w writer) expression(expr *config.Expr) {
	if constant, ok := expr.Constant(); ok {
		w.value("constant_value", constant)
	}
	w.OptionalStrings("references", expr.References())
}

// blocksAsAttribute covers a list of objects that is written in block syntax, which the producers print as one
// expression.
func (w writer) blocksAsAttribute(blocks []*config.Block, t *value.Type) {
	if constant, ok := constantBlocks(blocks, t); ok {
		w.value("constant_value", constant)
	}
	var references []string
	for _, block := range blocks {
		block.EachExpr(func(_ *config.Block, _ string, expr *config.Expr) {
			references = append(references, expr.References()...)
		})
	}
	w.OptionalStrings("references", references)
}

func constantBlocks(blocks []*config.Block, t *value.Type) (value.Value, bool) {
	if t == nil || t.Element == nil {
		return value.Value{}, false
	}
	var items []value.Value
	for _, block := range blocks {
		var members []value.Member
		for _, field := range t.Element.Fields {
			v, ok := block.Attr(field.Name).Constant()
			if nested := block.Nested(field.Name); block.Attr(field.Name) == nil {
				ok = true
				if len(nested) > 0 {
					v, ok = constantBlocks(nested, field.Type)
				}
			}
			if !ok {
				return value.Value{}, false
			}
			members = append(members, value.Member{Name: field.Name, Value: v})
		}
		items = append(items, value.NewMapping(value.Object, members...))
	}
	return config.Conform(value.NewSequence(value.Tuple, items...), t), true
}
