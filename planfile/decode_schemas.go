package planfile

import (
	"errors"
	"slices"
	"strings"

	"github.com/planinspect/planinspect/planfile/schema"
	"github.com/planinspect/planinspect/planfile/value"
)

// readSchemas reads the provider schemas that OpenTofu embeds from 1.13 on.
func (p *Plan) readSchemas() (schema.Catalog, error) {
	data, err := p.Archive.Read(schemasMember)
	if err != nil {
		return nil, err
	}
	d, catalog := &decoder{plan: p}, schema.Catalog{}
	for f := range d.fields(data) {
		if f.number == 1 {
			source, provider := d.mapEntry(f)
			catalog[source] = d.providerSchema(provider)
		}
	}
	return catalog, d.err
}

func (d *decoder) mapEntry(f *field) (key string, content []byte) {
	for f := range d.fields(d.bytes(f)) {
		if f.number == 1 {
			key = d.text(f)
		} else {
			content = d.bytes(f)
		}
	}
	return key, content
}

func (d *decoder) providerSchema(message []byte) *schema.Release {
	release := &schema.Release{schema.Managed: {}, schema.Data: {}, schema.Identity: {}, schema.ProviderConfig: {}}
	for f := range d.fields(message) {
		switch f.number {
		case 1:
			release[schema.ProviderConfig][""] = d.versionedBlock(d.bytes(f), false)
		case 2, 3:
			category := schema.Managed
			if f.number == 3 {
				category = schema.Data
			}
			name, resource := d.mapEntry(f)
			for f := range d.fields(resource) {
				switch f.number {
				case 1:
					release[category][name] = d.versionedBlock(d.bytes(f), false)
				case 2:
					release[schema.Identity][name] = d.versionedBlock(d.bytes(f), true)
				}
			}
		}
	}
	return release
}

func (d *decoder) versionedBlock(message []byte, isObject bool) *schema.Schema {
	result := &schema.Schema{Block: &schema.Block{}}
	for f := range d.fields(message) {
		switch f.number {
		case 1:
			result.Version = int64(d.uint(f))
		case 2:
			result.Block, _ = d.schemaBlock(d.bytes(f), isObject, d.plan.Limits.Depth)
		}
	}
	return result
}

// schemaBlock reads a Block or an Object, which has its nesting where a Block has nested blocks.
func (d *decoder) schemaBlock(
	message []byte, isObject bool, depthLeft int,
) (block *schema.Block, nesting schema.Nesting) {
	if depthLeft == 0 {
		d.fail(value.ErrTooDeep)
	}
	block = &schema.Block{}
	for f := range d.fields(message) {
		switch {
		case f.number == 1:
			block.Attributes = append(block.Attributes, d.schemaAttribute(d.bytes(f), depthLeft-1))
		case f.number == 2 && isObject:
			nesting = d.nesting(f)
		case f.number == 2:
			block.Attributes = append(block.Attributes, d.nestedBlock(d.bytes(f), depthLeft-1))
		}
	}
	slices.SortFunc(block.Attributes, func(a, b schema.Attribute) int { return strings.Compare(a.Name, b.Name) })
	return block, nesting
}

func (d *decoder) nesting(f *field) schema.Nesting {
	code := d.uint(f)
	if code < 1 || code > 5 {
		d.fail(errors.New("a nesting mode is unknown"))
		return schema.Single
	}
	return schema.Nesting(code - 1)
}

func (d *decoder) schemaAttribute(message []byte, depthLeft int) (attr schema.Attribute) {
	for f := range d.fields(message) {
		switch f.number {
		case 1:
			attr.Name = d.text(f)
		case 2:
			var err error
			if attr.Type, err = value.ParseType(d.text(f)); err != nil {
				d.fail(err)
			}
		case 3:
			attr.Nested, attr.Nesting = d.schemaBlock(d.bytes(f), true, depthLeft)
		case 6:
			attr.Computed = d.bool(f)
		case 7:
			attr.Sensitive = d.bool(f)
		case 8:
			attr.WriteOnly = d.bool(f)
		}
	}
	return attr
}

func (d *decoder) nestedBlock(message []byte, depthLeft int) schema.Attribute {
	attr := schema.Attribute{IsBlock: true, Nested: &schema.Block{}}
	for f := range d.fields(message) {
		switch f.number {
		case 1:
			attr.Name = d.text(f)
		case 2:
			attr.Nested, _ = d.schemaBlock(d.bytes(f), false, depthLeft)
		case 3:
			attr.Nesting = d.nesting(f)
		}
	}
	return attr
}
