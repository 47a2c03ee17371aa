package eval

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// keys returns the instance keys of a block, and whether its count or for_each could be evaluated.
func (m *Module) keys(block *config.Block) (keys []planfile.Key, ok bool) {
	switch block.KeyKind() {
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
		step := config.StepOf(r.key)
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

// instanceScope is the scope of the arguments of one instance of a block.
func (m *Module) instanceScope(block *config.Block, key planfile.Key) Scope {
	if block.KeyKind() == planfile.NoKey {
		return m.Scope()
	}
	return m.Inside(block, key)
}

// Inside is the scope of the whole body of one instance of a top-level block: it also binds self.
func (m *Module) Inside(block *config.Block, key planfile.Key) Scope {
	s := m.Scope().with(m.Config.Inside(block), m.instanceRound(block, key))
	s.bound.instance = key
	return s
}

func (m *Module) instanceRound(block *config.Block, key planfile.Key) round {
	switch kind := block.KeyKind(); {
	case kind == planfile.NoKey:
		return round{}
	case kind == planfile.IntKey && key.Kind == kind:
		return round{key: keyValue(key)}
	case kind == planfile.IntKey:
		return round{key: cty.UnknownVal(cty.Number)}
	}
	collection := m.repetition(block)
	r := round{cty.UnknownVal(cty.String), anyRound(collection.Type()).element}
	if key.Kind != planfile.StringKey {
		return r
	}
	r.key = keyValue(key)
	if collection.Type().IsSetType() {
		r.element = r.key
	} else if element, err := member(collection, r.key); err == nil {
		r.element = element
	}
	return r
}

// Repetition returns what decides the instances of a block, and whether that is "count" or "for_each".
// Both are empty if it has neither.
func (m *Module) Repetition(block *config.Block) (term Term, name string) {
	switch block.KeyKind() {
	case planfile.IntKey:
		return m.Scope().Term(block.Attr("count"), nil), "count"
	case planfile.StringKey:
		return m.Scope().Term(block.Attr("for_each"), value.Path{config.Keys}), "for_each"
	}
	return Term{}, ""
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
