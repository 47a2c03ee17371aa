package main

import (
	"encoding/binary"
	"maps"
	"slices"

	"github.com/planinspect/planinspect/planfile/schema"
	"github.com/planinspect/planinspect/planfile/schema/internal/table"
	"github.com/planinspect/planinspect/planfile/value"
)

// encoder writes the format that package table describes. Each method returns a reference.
type encoder struct {
	table   []byte
	offsets map[string]int
}

func encode(releases []release) []byte {
	e := &encoder{offsets: map[string]int{}}
	directory := []int{len(releases)}
	for _, r := range releases {
		directory = append(directory, e.text(r.provider), e.text(r.version))
		for _, schemas := range r.schemas {
			directory = append(directory, e.index(schemas))
		}
	}
	root := e.numbers(directory...)
	return appendFixed(e.table, root)
}

func appendFixed(dst []byte, offset int) []byte {
	return append(dst, byte(offset), byte(offset>>8), byte(offset>>16))
}

func (e *encoder) record(data []byte) int {
	offset, stored := e.offsets[string(data)]
	if !stored {
		offset = len(e.table)
		e.offsets[string(data)], e.table = offset, append(e.table, data...)
	}
	return offset
}

func (e *encoder) numbers(numbers ...int) int {
	var data []byte
	for _, n := range numbers {
		data = binary.AppendUvarint(data, uint64(n))
	}
	return e.record(data)
}

func (e *encoder) text(text string) int {
	return e.record(append(binary.AppendUvarint(nil, uint64(len(text))), text...))
}

func (e *encoder) index(schemas map[string]*schema.Schema) int {
	data := binary.AppendUvarint(nil, uint64(len(schemas)))
	for _, name := range slices.Sorted(maps.Keys(schemas)) {
		data = appendFixed(data, e.text(name))
		data = appendFixed(data, e.numbers(int(schemas[name].Version), e.block(schemas[name].Block)))
	}
	return e.record(data)
}

func (e *encoder) block(block *schema.Block) int {
	record := []int{len(block.Attributes)}
	for _, attr := range block.Attributes {
		record = append(record, e.attribute(attr))
	}
	return e.numbers(record...)
}

func (e *encoder) attribute(attr schema.Attribute) int {
	flags := int(attr.Nesting) << table.NestingShift
	for bit, set := range [...]bool{
		attr.Nested != nil, attr.IsBlock, attr.Sensitive, attr.SensitiveElsewhere, attr.WriteOnly, attr.Computed,
	} {
		if set {
			flags |= 1 << bit
		}
	}
	if attr.Nested != nil {
		return e.numbers(e.text(attr.Name), flags, e.block(attr.Nested))
	}
	return e.numbers(e.text(attr.Name), flags, e.valueType(attr.Type))
}

func (e *encoder) valueType(t *value.Type) int {
	if t == nil { // the protocol's way to say "any"
		return e.numbers(int(value.Dynamic))
	}
	record := []int{int(t.Kind)}
	switch t.Kind {
	case value.List, value.Set, value.Map:
		record = append(record, e.valueType(t.Element))
	case value.Object, value.Tuple:
		record = append(record, len(t.Fields))
		for _, field := range t.Fields {
			record = append(record, e.text(field.Name), e.valueType(field.Type))
		}
	}
	return e.numbers(record...)
}
