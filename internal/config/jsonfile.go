package config

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planinspect/planinspect/internal/safehcl"
)

// jsonNode is a value in a .tf.json file, with the native syntax that means the same.
type jsonNode struct {
	source   hcl.Expression
	syntax   hclsyntax.Expression
	key      string
	keyRange hcl.Range
	children []*jsonNode
	isObject bool
	maxDepth int
}

func parseJSON(content []byte, name string, maxDepth int) (*jsonNode, error) {
	source, err := safehcl.JSON(content, name, maxDepth)
	if err != nil {
		return nil, err
	}
	return convertJSON(source, maxDepth), nil
}

func convertJSON(source hcl.Expression, maxDepth int) *jsonNode {
	n := &jsonNode{source: source, maxDepth: maxDepth}
	if pairs, problems := hcl.ExprMap(source); !problems.HasErrors() {
		object := &hclsyntax.ObjectConsExpr{SrcRange: source.Range(), OpenRange: source.StartRange()}
		n.syntax, n.isObject = object, true
		for _, pair := range pairs {
			key, child := convertJSON(pair.Key, maxDepth), convertJSON(pair.Value, maxDepth)
			child.key, child.keyRange = key.text(), pair.Key.Range()
			n.children = append(n.children, child)
			object.Items = append(object.Items, hclsyntax.ObjectConsItem{KeyExpr: key.syntax, ValueExpr: child.syntax})
		}
		return n
	}
	if items, problems := hcl.ExprList(source); !problems.HasErrors() {
		tuple := &hclsyntax.TupleConsExpr{SrcRange: source.Range(), OpenRange: source.StartRange()}
		n.syntax = tuple
		for _, item := range items {
			child := convertJSON(item, maxDepth)
			n.children, tuple.Exprs = append(n.children, child), append(tuple.Exprs, child.syntax)
		}
		return n
	}
	literal, _ := source.Value(nil)
	n.syntax = &hclsyntax.LiteralValueExpr{Val: literal, SrcRange: source.Range()}
	if text := n.text(); strings.Contains(text, "${") || strings.Contains(text, "%{") {
		// A string that is no valid template, such as a description, stays a literal.
		template, err := safehcl.Template([]byte(text), source.Range().Filename, n.contentStart(), maxDepth)
		if err == nil {
			n.syntax = template
		}
	}
	return n
}

func (n *jsonNode) text() string {
	if n.children == nil {
		if v, _ := n.source.Value(nil); v.Type() == cty.String {
			return v.AsString()
		}
	}
	return ""
}

func (n *jsonNode) contentStart() hcl.Pos {
	start := n.source.Range().Start
	start.Byte, start.Column = start.Byte+1, start.Column+1
	return start
}

// labelCounts gives the number of labels of each block type that the language itself defines in a parent.
func labelCounts(parent string) map[string]int {
	switch parent {
	case "":
		return map[string]int{
			"resource": 2, "data": 2, "ephemeral": 2, "action": 2, "variable": 1, "output": 1,
			"module": 1, "provider": 1,
			"check": 1, "locals": 0, "terraform": 0, "moved": 0, "import": 0, "removed": 0,
		}
	case "terraform":
		return map[string]int{"backend": 1, "state_store": 1, "required_providers": 0, "cloud": 0, "encryption": 0}
	case "check":
		return map[string]int{"data": 2, "assert": 0}
	case "variable":
		return map[string]int{"validation": 0}
	case "lifecycle", "output":
		return map[string]int{"precondition": 0, "postcondition": 0}
	case "dynamic":
		return map[string]int{"content": 0}
	case "resource", "data", "ephemeral", "provisioner", "removed":
		return map[string]int{"lifecycle": 0, "provisioner": 1, "connection": 0, "dynamic": 1}
	case "locals", "module", "required_providers":
		return nil
	}
	return map[string]int{"dynamic": 1}
}

// holdsCode reports whether a string in this attribute is an expression rather than a template.
func holdsCode(block *Block, name string) bool {
	switch block.Type {
	case "variable":
		return name == "type"
	case "moved", "removed", "import":
		return name == "from" || name == "to"
	case "lifecycle":
		return name == "replace_triggered_by" || name == "ignore_changes"
	case "dynamic":
		return name == "iterator"
	case "resource", "data", "ephemeral", "module", "output":
		return slices.Contains([]string{"depends_on", "provider", "providers"}, name)
	}
	return false
}

func (n *jsonNode) body(block *Block) *Block {
	block.Attrs = map[string]*Expr{}
	labels := labelCounts(block.Type)
	for _, child := range n.children {
		switch count, isBlock := labels[child.key]; {
		case isBlock:
			block.Blocks = append(block.Blocks, child.blocks(child.key, count)...)
		case child.key == "//":
		case holdsCode(block, child.key):
			block.Attrs[child.key] = &Expr{syntax: child.code(), place: child.source.Range()}
		default:
			block.Attrs[child.key] = &Expr{syntax: child.syntax, place: child.source.Range(), json: child}
		}
	}
	return block
}

func (n *jsonNode) code() hclsyntax.Expression {
	switch syntax := n.syntax.(type) {
	case *hclsyntax.TupleConsExpr:
		for i, child := range n.children {
			syntax.Exprs[i] = child.code()
		}
	case *hclsyntax.ObjectConsExpr:
		for i, child := range n.children {
			syntax.Items[i].ValueExpr = child.code()
		}
	case *hclsyntax.LiteralValueExpr:
		code, err := safehcl.Expression([]byte(n.text()), n.source.Range().Filename, n.contentStart(), n.maxDepth)
		if err == nil {
			return code
		}
	}
	return n.syntax
}

func (n *jsonNode) blocks(blockType string, labelsLeft int, labels ...string) (blocks []*Block) {
	if n.isObject && labelsLeft == 0 {
		header := n.keyRange
		if header.Empty() {
			header = n.source.StartRange()
		}
		return []*Block{n.body(&Block{
			Type: blockType, Labels: labels, Range: header, Whole: hcl.RangeBetween(header, n.source.Range()),
		})}
	}
	for _, child := range n.children {
		if !n.isObject {
			blocks = append(blocks, child.blocks(blockType, labelsLeft, labels...)...)
		} else if child.key != "//" {
			blocks = append(blocks, child.blocks(blockType, labelsLeft-1, append(slices.Clip(labels), child.key)...)...)
		}
	}
	return blocks
}

// InString returns the text of an expression within a string of a JSON file.
// Its range counts the string's bytes once the escapes are read, so the file's own bytes there can be others.
func (f *File) InString(place hcl.Range) (string, bool) {
	for n := f.json; n != nil; {
		text, start := n.text(), n.contentStart().Byte
		if start <= place.Start.Byte && place.Start.Byte < place.End.Byte && place.End.Byte <= start+len(text) {
			return text[place.Start.Byte-start : place.End.Byte-start], true
		}
		i := slices.IndexFunc(n.children, func(child *jsonNode) bool {
			return child.source.Range().ContainsOffset(place.Start.Byte)
		})
		if i < 0 {
			break
		}
		n = n.children[i]
	}
	return "", false
}

// Strings calls visit for each string value in a JSON file, with the place of its quotes.
func (f *File) Strings(visit func(key, text string, place hcl.Range)) {
	var walk func(*jsonNode)
	walk = func(n *jsonNode) {
		if text := n.text(); text != "" {
			visit(n.key, text, n.source.Range())
		}
		for _, child := range n.children {
			walk(child)
		}
	}
	if f.json != nil {
		walk(f.json)
	}
}
