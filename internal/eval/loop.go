package eval

import (
	"cmp"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// yield is what one round of a for expression adds to its result.
type yield struct {
	round
	// step selects the member of the result.
	step value.Step
}

// yields runs the filter and the keys of a for expression. It reports false if the shape of the result is unknown.
func (s Scope) yields(loop *hclsyntax.ForExpr) (yields []yield, known bool, err error) {
	collection, err := s.eval(loop.CollExpr)
	switch {
	case err != nil || collection.IsKnown() && !isIterable(collection):
		return nil, false, cmp.Or(err, errFails)
	case !collection.IsKnown() || collection.Type().IsSetType() && !collection.Length().IsKnown():
		return nil, false, nil
	}
	count := 0
	for r := range s.Module.evaluator.rounds(collection) {
		count++
		inner, step := s.inLoop(loop, r), value.Step{Kind: value.Index, Index: len(yields)}
		if loop.CondExpr != nil {
			condition, err := inner.eval(loop.CondExpr)
			if holds, known := decide(condition); !known {
				return nil, false, err
			} else if !holds {
				continue
			}
		}
		if loop.KeyExpr != nil {
			key, err := inner.eval(loop.KeyExpr)
			if err == nil {
				key, err = asText(key)
			}
			step = config.StepOf(key)
			if step == config.Every {
				return nil, false, err
			}
		}
		yields = append(yields, yield{r, step})
	}
	return yields, count == collection.LengthInt(), nil
}

func (s Scope) loop(loop *hclsyntax.ForExpr) (cty.Value, error) {
	yields, known, err := s.yields(loop)
	if !known {
		return cty.DynamicVal, err
	}
	items := make([]cty.Value, len(yields))
	for i, y := range yields {
		if items[i], err = s.inLoop(loop, y.round).eval(loop.ValExpr); err != nil {
			return cty.DynamicVal, err
		}
	}
	if loop.KeyExpr == nil {
		return s.Module.evaluator.built(cty.TupleVal(items)), nil
	}
	members, groups := make(map[string]cty.Value, len(items)), map[string][]cty.Value{}
	for i, y := range yields {
		members[y.step.Name] = items[i]
		if loop.Group {
			groups[y.step.Name] = append(groups[y.step.Name], items[i])
		}
	}
	for name, group := range groups {
		members[name] = cty.TupleVal(group)
	}
	return s.Module.evaluator.built(cty.ObjectVal(members)), nil
}

func (s Scope) inSplat(splat *hclsyntax.SplatExpr, r round) Scope {
	return s.with(s.Names().InSplat(splat), r)
}

// resourceSplat gives type.name[*].attribute without converting the other attributes of every instance.
func (s Scope) resourceSplat(splat *hclsyntax.SplatExpr) (v cty.Value, applies bool) {
	source, isPlain := splat.Source.(*hclsyntax.ScopeTraversalExpr)
	each, isAttribute := splat.Each.(*hclsyntax.RelativeTraversalExpr)
	if !isPlain || !isAttribute || each.Source != splat.Item || len(each.Traversal) != 1 {
		return v, false
	}
	ref := s.Names().ResolveTraversal(source.Traversal, nil)
	block := ref.Block
	if ref.Target != config.Resource || len(ref.Steps) > 0 || block.KeyKind() != planfile.IntKey {
		return v, false
	}
	keys, exact := s.Module.resourceKeys(block)
	if !exact {
		return cty.DynamicVal, true
	}
	return gather(planfile.IntKey, keys, func(key planfile.Key) cty.Value {
		part, rest := s.Module.instance(block, key, config.PathOf(each.Traversal))
		if len(rest) > 0 {
			part, _ = member(part, cty.StringVal(rest[0].Name))
		}
		return part
	}), true
}

func (s Scope) splat(splat *hclsyntax.SplatExpr) (cty.Value, error) {
	if v, applies := s.resourceSplat(splat); applies {
		return v, nil
	}
	source, err := s.eval(splat.Source)
	t := source.Type()
	isList := t.IsListType() || t.IsSetType()
	switch {
	case err != nil || source.IsNull() && (isList || t.IsTupleType()):
		return cty.DynamicVal, cmp.Or(err, errFails)
	case source.IsNull():
		return cty.EmptyTupleVal, nil
	case isList && (!source.IsKnown() || source.LengthInt() == 0):
		item, _ := s.inSplat(splat, anyRound(t)).eval(splat.Each)
		if source.IsKnown() {
			return cty.ListValEmpty(item.Type()), nil
		}
		return cty.UnknownVal(cty.List(item.Type())), nil
	case !source.IsKnown():
		return cty.DynamicVal, nil
	case !isList && !t.IsTupleType():
		source = cty.TupleVal([]cty.Value{source})
	}
	var items []cty.Value
	for r := range s.Module.evaluator.rounds(source) {
		item, err := s.inSplat(splat, r).eval(splat.Each)
		if err != nil {
			return cty.DynamicVal, err
		}
		items = append(items, item)
	}
	switch {
	case len(items) != source.LengthInt():
		return cty.DynamicVal, nil
	case isList:
		return s.Module.evaluator.built(cty.ListVal(items)), nil
	}
	return s.Module.evaluator.built(cty.TupleVal(items)), nil
}
