package compare

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/secrets"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// meanings reduces expressions to text that is the same if they mean the same. Layout and comments fall away,
// and variables, locals and module outputs are replaced by what they stand for. The text is never printed.
type meanings struct {
	plan      *loaded.Plan
	source    *secrets.Source
	variables map[string]value.Value
	// data holds what was read from each data source, by module key and address.
	data  map[string][]*planfile.Instance
	known map[meaningKey]string
	// withoutData is set for provider settings, where a data source often gives a fresh token for every plan.
	withoutData bool
	depth       int
	gaveUp      bool
}

type meaningKey struct {
	module      *config.Module
	expr        *config.Expr
	path        string
	withoutData bool
}

func newMeanings(plan *loaded.Plan) (*meanings, error) {
	state, err := plan.State()
	if err != nil {
		return nil, &loaded.ReadError{Name: plan.Input.Name, Err: err}
	}
	m := &meanings{plan: plan, source: plan.Source(), variables: rootVariables(plan), data: map[string][]*planfile.Instance{}, known: map[meaningKey]string{}}
	for _, instance := range state.Sorted() {
		if address := instance.Address; address.Mode == planfile.DataResource {
			key := address.ModuleKey() + " data." + address.Type + "." + address.Name
			m.data[key] = append(m.data[key], instance)
		}
	}
	return m, nil
}

// digest keeps the text short, however often a local is used.
func digest(parts ...string) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}

func blocksMaking(block *config.Block, name string) []*config.Block {
	if block == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(block.Blocks), func(nested *config.Block) bool { return nested.Makes() != name })
}

func (m *meanings) setting(at scope, name string) string {
	m.withoutData = true
	defer func() { m.withoutData = false }()
	return m.argument(at, name, nil)
}

// argument returns the meaning of an attribute, or of the nested blocks of that name.
func (m *meanings) argument(at scope, name string, path value.Path) string {
	if expr := at.block.Attr(name); expr != nil {
		return m.expr(at, expr, path)
	}
	var parts []string
	for _, nested := range blocksMaking(at.block, name) {
		parts = append(parts, m.block(at, nested))
	}
	return strings.Join(parts, " ")
}

func (m *meanings) block(at scope, block *config.Block) string {
	parts := slices.Concat([]string{block.Type}, block.Labels)
	for _, name := range block.AttrNames() {
		parts = append(parts, name, m.expr(at, block.Attrs[name], nil))
	}
	for _, nested := range block.Blocks {
		parts = append(parts, m.block(at, nested))
	}
	return digest(parts...)
}

// The most references that are followed from one another, and the most expressions that are looked at.
const (
	maxChain    = 1000
	maxMeanings = 500_000
)

// expr returns the meaning of the part of an expression's value at path.
func (m *meanings) expr(at scope, expr *config.Expr, path value.Path) string {
	key := meaningKey{at.module, expr, path.String(), m.withoutData}
	if meaning, known := m.known[key]; known || expr == nil {
		return meaning
	}
	if m.gaveUp = m.gaveUp || m.depth > maxChain || len(m.known) > maxMeanings; m.gaveUp {
		return ""
	}
	m.known[key] = "cycle"
	m.depth++
	defer func() { m.depth-- }()
	if expr.Syntax != nil {
		m.known[key] = m.syntax(at, expr.Syntax, path)
		return m.known[key]
	}
	var parts []string
	for _, traversal := range expr.RecordedTraversals() {
		parts = append(parts, m.reference(at, traversal, nil))
	}
	slices.Sort(parts)
	if constant, ok := expr.Constant(); ok {
		parts = append(parts, constantAt(constant, path))
	}
	m.known[key] = strings.Join(parts, " ")
	if len(parts) > 1 {
		m.known[key] = digest(parts...)
	}
	return m.known[key]
}

func constantAt(v value.Value, path value.Path) string {
	if part, found := v.At(path); found {
		return digest(canonical(part))
	}
	return digest(canonical(v), path.String())
}

func (m *meanings) syntax(at scope, node hclsyntax.Expression, path value.Path) string {
	switch node := node.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return m.reference(at, node.Traversal, path)
	case *hclsyntax.RelativeTraversalExpr:
		return m.syntax(at, node.Source, slices.Concat(config.PathOf(node.Traversal), path))
	case *hclsyntax.ParenthesesExpr:
		return m.syntax(at, node.Expression, path)
	case *hclsyntax.TemplateWrapExpr:
		return m.syntax(at, node.Wrapped, path)
	case *hclsyntax.ObjectConsExpr:
		for _, item := range node.Items {
			if len(path) > 0 && path[0].Name != "" && config.KeyName(item.KeyExpr) == path[0].Name {
				return m.syntax(at, item.ValueExpr, path[1:])
			}
		}
	}
	if constant, ok := (&config.Expr{Syntax: node}).Constant(); ok {
		return constantAt(constant, path)
	}
	return digest(append(m.operands(at, node), fmt.Sprintf("%T", node), path.String())...)
}

// operands returns the meaning of each part of a compound expression.
func (m *meanings) operands(at scope, node hclsyntax.Expression) (parts []string) {
	add := func(operands ...hclsyntax.Expression) {
		for _, operand := range operands {
			if operand != nil {
				parts = append(parts, m.syntax(at, operand, nil))
			}
		}
	}
	switch node := node.(type) {
	case *hclsyntax.FunctionCallExpr:
		parts = []string{node.Name, fmt.Sprint(node.ExpandFinal)}
		add(node.Args...)
	case *hclsyntax.BinaryOpExpr:
		parts = []string{fmt.Sprintf("%p", node.Op)} // operators are singletons, and both plans are in this process
		add(node.LHS, node.RHS)
	case *hclsyntax.UnaryOpExpr:
		parts = []string{fmt.Sprintf("%p", node.Op)}
		add(node.Val)
	case *hclsyntax.ForExpr:
		parts = []string{node.KeyVar, node.ValVar, fmt.Sprint(node.Group, node.KeyExpr == nil)}
		add(node.CollExpr, node.KeyExpr, node.ValExpr, node.CondExpr)
	case *hclsyntax.ObjectConsExpr:
		for _, item := range node.Items {
			parts = append(parts, digest(m.syntax(at, item.KeyExpr, nil), m.syntax(at, item.ValueExpr, nil)))
		}
		slices.Sort(parts)
	case *hclsyntax.ObjectConsKeyExpr:
		add(node.Wrapped)
	case *hclsyntax.ConditionalExpr:
		add(node.Condition, node.TrueResult, node.FalseResult)
	case *hclsyntax.IndexExpr:
		add(node.Collection, node.Key)
	case *hclsyntax.SplatExpr:
		add(node.Source, node.Each)
	case *hclsyntax.TupleConsExpr:
		add(node.Exprs...)
	case *hclsyntax.TemplateExpr:
		add(node.Parts...)
	case *hclsyntax.TemplateJoinExpr:
		add(node.Tuple)
	case *hclsyntax.LiteralValueExpr: // a number too large to write out
		parts = []string{string(m.plan.Config.Files[node.SrcRange.Filename].Content[node.SrcRange.Start.Byte:node.SrcRange.End.Byte])}
	}
	return parts
}

func (m *meanings) reference(at scope, traversal hcl.Traversal, path value.Path) string {
	root, written := traversal.RootName(), config.FormatTraversal(traversal)
	if len(traversal) < 2 || at.module == nil {
		return digest(written, path.String())
	}
	name, below := config.StepName(traversal[1]), slices.Concat(config.PathOf(traversal[2:]), path)
	switch {
	case root == "var":
		return m.variable(at.module, name, below)
	case root == "local" && at.module.Locals[name] != nil:
		return m.expr(scope{module: at.module}, at.module.Locals[name], below)
	case root == "each":
		return digest(written, path.String(), m.expr(scope{module: at.module}, at.block.Attr("for_each"), nil))
	case root == "module" && at.module.Children[name] != nil:
		return m.call(at.module.Children[name], below)
	case root == "data" && len(below) > 0 && !m.withoutData:
		parts := []string{at.module.Key, written, path.String()}
		for _, instance := range m.data[at.module.Key+" data."+name+"."+below[0].Name] {
			parts = append(parts, constantAt(instance.Attributes.Get(), withoutKey(below[1:])))
		}
		return digest(parts...)
	}
	return digest(at.module.Key, root, name, below.String())
}

func withoutKey(path value.Path) value.Path {
	if len(path) > 0 && path[0].Kind != value.Attr {
		return path[1:]
	}
	return path
}

func (m *meanings) variable(module *config.Module, name string, path value.Path) string {
	if module.Parent == nil {
		return constantAt(m.variables[name], path)
	}
	if argument := module.Call.Attr(name); argument != nil {
		return m.expr(scope{module.Parent, module.Call}, argument, path)
	}
	return m.expr(scope{module: module}, module.Variables[name].Attr("default"), path)
}

func (m *meanings) call(module *config.Module, path value.Path) string {
	inside := withoutKey(path)
	parts := []string{path[:len(path)-len(inside)].String()}
	if len(inside) > 0 && module.Outputs[inside[0].Name] != nil {
		return parts[0] + m.expr(scope{module: module}, module.Outputs[inside[0].Name].Attr("value"), inside[1:])
	}
	for _, name := range sortedKeys(module.Outputs, nil) {
		parts = append(parts, name, m.expr(scope{module: module}, module.Outputs[name].Attr("value"), nil))
	}
	return digest(parts...)
}
