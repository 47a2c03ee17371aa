package schema

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/planinspect/planinspect/internal/fastjson"
	"github.com/planinspect/planinspect/internal/text"
	"github.com/planinspect/planinspect/planfile/value"
)

const maxSchemaDepth = 1000

// Parse reads the output of `terraform providers schema -json` or `tofu providers schema -json`.
// The result shares data, which must not change.
func Parse(data []byte) (Catalog, error) {
	s := fastjson.Scan(fastjson.Text(text.Decode(data)), maxSchemaDepth)
	var catalog Catalog
	for key := range s.Object() {
		if key != "provider_schemas" {
			s.Skip()
			continue
		}
		catalog = Catalog{}
		for source := range s.Object() {
			catalog[source] = parseRelease(s)
		}
	}
	if err := s.End(); err != nil {
		return nil, fmt.Errorf("not the output of `providers schema -json`: %w", err)
	}
	if catalog == nil {
		return nil, errors.New("not the output of `providers schema -json`: it has no provider_schemas")
	}
	return catalog, nil
}

func parseRelease(s *fastjson.Scanner) *Release {
	sections := []string{
		Managed: "resource_schemas", Data: "data_source_schemas", Ephemeral: "ephemeral_resource_schemas",
		Identity: "resource_identity_schemas", ProviderConfig: "provider", Action: "action_schemas",
	}
	var release Release
	for key := range s.Object() {
		switch category := slices.Index(sections, key); category {
		case -1:
			s.Skip()
		case int(ProviderConfig):
			release[category] = map[string]*Schema{"": parseSchema(s)}
		default:
			release[category] = map[string]*Schema{}
			for name := range s.Object() {
				release[category][name] = parseSchema(s)
			}
		}
	}
	return &release
}

func parseSchema(s *fastjson.Scanner) *Schema {
	result := &Schema{Block: &Block{}}
	for key := range s.Object() {
		switch key {
		case "version":
			result.Version, _ = strconv.ParseInt(s.Number(), 10, 64)
		case "block":
			result.Block = parseBlock(s, nil)
		case "attributes": // an identity has no block around them
			result.Block.parseAttributes(s)
		default:
			s.Skip()
		}
	}
	return result
}

// parseBlock reads a block, or the nested type of the attribute owner.
func parseBlock(s *fastjson.Scanner, owner *Attribute) *Block {
	block := &Block{}
	for key := range s.Object() {
		switch {
		case key == "attributes" || key == "block_types":
			block.parseAttributes(s)
		case key == "nesting_mode" && owner != nil:
			owner.Nesting = parseNesting(s)
		default:
			s.Skip()
		}
	}
	return block
}

func parseNesting(s *fastjson.Scanner) Nesting {
	i := slices.Index([]string{Single: "single", Group: "group", List: "list", Set: "set", Map: "map"}, s.String())
	if i < 0 {
		s.Fail("a nesting mode")
	}
	return Nesting(max(i, 0))
}

func (b *Block) parseAttributes(s *fastjson.Scanner) {
	for name := range s.Object() {
		attr := Attribute{Name: name}
		for key := range s.Object() {
			switch key {
			case "type":
				var err error
				if attr.Type, err = value.ParseType(s.Skip()); err != nil {
					s.Fail("a type")
				}
			case "nested_type":
				attr.Nested = parseBlock(s, &attr)
			case "block":
				attr.Nested, attr.IsBlock = parseBlock(s, nil), true
			case "nesting_mode":
				attr.Nesting = parseNesting(s)
			case "sensitive":
				attr.Sensitive = s.Bool()
			case "write_only":
				attr.WriteOnly = s.Bool()
			case "computed":
				attr.Computed = s.Bool()
			default:
				s.Skip()
			}
		}
		b.Attributes = append(b.Attributes, attr)
	}
	slices.SortFunc(b.Attributes, func(a, b Attribute) int { return strings.Compare(a.Name, b.Name) })
}
