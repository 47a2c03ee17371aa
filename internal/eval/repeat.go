package eval

import (
	"strconv"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// keyKind says how the instances of a block are told apart.
func keyKind(block *config.Block) planfile.KeyKind {
	switch {
	case block.Attr("count") != nil:
		return planfile.IntKey
	case block.Attr("for_each") != nil:
		return planfile.StringKey
	}
	return planfile.NoKey
}

// keys returns the instance keys of a block, and whether its count or for_each could be evaluated.
func (m *Module) keys(block *config.Block) (keys []planfile.Key, ok bool) {
	switch keyKind(block) {
	case planfile.NoKey:
		return []planfile.Key{{}}, true
	case planfile.IntKey:
		count := m.repetition(block)
		if isHuge(count) {
			return nil, false
		}
		count, err := convert.Convert(count, cty.Number)
		if err != nil || !count.IsKnown() || count.IsNull() {
			return nil, false
		}
		n, _ := count.AsBigFloat().Int64()
		if n < 0 || !m.evaluator.spend(int(min(n, maxValueSteps))*4) {
			return nil, false
		}
		for i := range n {
			keys = append(keys, planfile.Key{Kind: planfile.IntKey, Int: i})
		}
		return keys, true
	}
	collection := m.repetition(block)
	for r := range m.evaluator.rounds(collection) {
		step := stepOf(r.key)
		if step.Kind != value.Key {
			return nil, false
		}
		keys = append(keys, planfile.Key{Kind: planfile.StringKey, Text: step.Name})
	}
	return keys, true
}

func (m *Module) repetition(block *config.Block) cty.Value {
	term, _ := m.Repetition(block)
	return m.once(named{block: block, name: "repetition"}, func() cty.Value { return m.Scope().Value(term.Expr) })
}

// instanceScope binds count or each for one instance of a block.
func (m *Module) instanceScope(block *config.Block, key planfile.Key) Scope {
	s := m.Scope()
	switch keyKind(block) {
	case planfile.IntKey:
		r := round{key: cty.UnknownVal(cty.Number)}
		if key.Kind == planfile.IntKey {
			r.key = keyValue(key)
		}
		return s.with(binding{name: "count", role: bindsCount, round: r, over: s.Term(block.Attr("count"), nil)})
	case planfile.StringKey:
		collection := m.repetition(block)
		r := round{cty.UnknownVal(cty.String), anyRound(collection.Type()).element}
		if key.Kind == planfile.StringKey {
			r.key = keyValue(key)
			if collection.Type().IsSetType() {
				r.element = r.key
			} else if element, err := member(collection, r.key); err == nil {
				r.element = element
			}
		}
		return s.with(binding{name: "each", role: bindsPair, round: r, over: s.Term(block.Attr("for_each"), nil)})
	}
	return s
}

// Repetition returns what decides the instances of a block, and whether that is "count" or "for_each". Both are empty if it has neither.
func (m *Module) Repetition(block *config.Block) (term Term, name string) {
	switch keyKind(block) {
	case planfile.IntKey:
		return m.Scope().Term(block.Attr("count"), nil), "count"
	case planfile.StringKey:
		return m.Scope().Term(block.Attr("for_each"), value.Path{Keys}), "for_each"
	}
	return Term{}, ""
}

// takeKey reads the instance key of a block from the start of a path. It is UnknownKey where all instances are meant.
func takeKey(block *config.Block, path value.Path) (planfile.Key, value.Path) {
	kind := keyKind(block)
	switch {
	case kind == planfile.NoKey:
		return planfile.Key{}, path
	case len(path) == 0:
		return planfile.Key{Kind: planfile.UnknownKey}, nil
	}
	text := stepText(path[0])
	if n, err := strconv.ParseInt(text, 10, 64); !IsWild(path[0]) && kind == planfile.IntKey && err == nil {
		return planfile.Key{Kind: kind, Int: n}, path[1:]
	} else if !IsWild(path[0]) && kind == planfile.StringKey {
		return planfile.Key{Kind: kind, Text: text}, path[1:]
	}
	return planfile.Key{Kind: planfile.UnknownKey}, path[1:]
}

func stepText(step value.Step) string {
	if step.Kind == value.Index {
		return strconv.Itoa(step.Index)
	}
	return step.Name
}

// gather makes the value of a repeated block: a tuple for count, and an object for for_each.
func gather(kind planfile.KeyKind, keys []planfile.Key, instance func(planfile.Key) cty.Value) cty.Value {
	var items []cty.Value
	members := map[string]cty.Value{}
	for i, key := range keys {
		switch {
		case key.Kind != kind || kind == planfile.IntKey && key.Int != int64(i):
			return cty.DynamicVal
		case kind == planfile.IntKey:
			items = append(items, instance(key))
		default:
			members[key.Text] = instance(key)
		}
	}
	if kind == planfile.IntKey {
		return cty.TupleVal(items)
	}
	return cty.ObjectVal(members)
}
