package planfile

import (
	"slices"
	"strings"
	"sync"

	"github.com/planinspect/planinspect/planfile/schema"
	"github.com/planinspect/planinspect/planfile/value"
)

// typeHints are the types that the state implies for resources without a schema.
// A change stores 0.1 as text, but the state's JSON shows whether it is a number.
type typeHints struct {
	once  sync.Once
	types map[schema.Ref]*value.Type
}

func (p *Plan) resourceType(ref schema.Ref) *value.Type {
	if block := p.Schemas.Lookup(ref).Block; block != nil {
		return block.Type()
	}
	p.hints.once.Do(func() {
		state, err := p.State()
		if err != nil {
			return // the hints are optional, and whoever needs the state gets its error
		}
		p.hints.types = map[schema.Ref]*value.Type{}
		for _, instance := range state.Instances {
			ref := instance.Address.SchemaRef(instance.Provider)
			if !instance.Flat && p.Schemas.Lookup(ref).Block == nil {
				p.hints.types[ref] = widen(p.hints.types[ref], instance.Attributes.Get())
			}
		}
	})
	return p.hints.types[ref]
}

// maxHintFields stops a large map, which looks like an object, from growing a hint without end.
const maxHintFields = 500

// widen returns t extended by what v shows. Where a place holds both numbers and strings, it is a string.
func widen(t *value.Type, v value.Value) *value.Type {
	switch kind := v.Kind(); {
	case kind == value.Null || v.IsDynamic():
	case kind == value.String || kind.IsPrimitive() && t == nil:
		return v.Type()
	case kind.IsSequence() && (t == nil || t.Kind == value.List):
		if t == nil {
			t = &value.Type{Kind: value.List}
		}
		for _, item := range v.Members() {
			t.Element = widen(t.Element, item.Value)
		}
	case kind.IsMapping() && (t == nil || t.Kind == value.Object):
		if t == nil {
			t = &value.Type{Kind: value.Object}
		}
		for _, member := range v.Members() {
			i, found := slices.BinarySearchFunc(t.Fields, member.Name, func(f value.Field, name string) int {
				return strings.Compare(f.Name, name)
			})
			if !found && len(t.Fields) >= maxHintFields {
				continue
			}
			if !found {
				t.Fields = slices.Insert(t.Fields, i, value.Field{Name: member.Name})
			}
			t.Fields[i].Type = widen(t.Fields[i].Type, member.Value)
		}
	}
	return t
}
