package compare

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/eval"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// meaning stands for an expression in all of its instances. Equal digests give equal values, but for the doubts.
// It is never printed.
type meaning struct {
	digest [sha256.Size]byte
	doubts doubts
}

// combine gives the meaning of an operation on some parts.
func combine(operation string, parts ...meaning) (m meaning) {
	text := fmt.Appendf(nil, "%q", operation)
	for _, part := range parts {
		text = append(text, part.digest[:]...)
		m.doubts |= part.doubts
	}
	m.digest = sha256.Sum256(text)
	return m
}

func (m meaning) doubting(more doubts) meaning {
	m.doubts |= more
	return m
}

func sorted(parts []meaning) []meaning {
	slices.SortFunc(parts, func(a, b meaning) int { return slices.Compare(a.digest[:], b.digest[:]) })
	return parts
}

// meanings works out the meanings in one plan. What can be evaluated means its value. Anything else means
// its operation and operands, where a reference stands for all that may supply it.
type meanings struct {
	*side
	ignoring ignoring
	known    map[meaningKey]meaning
	values   map[meaningKey]value.Value
	depth    int
}

type meaningKey struct {
	module *config.Module
	// A key has a node, or else the block of a resource.
	node  hclsyntax.Expression
	block *config.Block
	path  string
}

// The most references that are followed from one another, and the most expressions that are looked at.
const (
	maxChain    = 1000
	maxMeanings = 500_000
)

// once remembers a meaning, and ends cycles and chains that are too long.
func (m *meanings) once(key meaningKey, compute func() meaning) meaning {
	if known, found := m.known[key]; found {
		return known
	}
	m.gaveUp = m.gaveUp || m.depth > maxChain || len(m.known) > maxMeanings
	if m.gaveUp {
		return meaning{}
	}
	m.known[key] = combine("cycle")
	m.depth++
	m.known[key] = compute()
	m.depth--
	return m.known[key]
}

// expr returns the meaning of the part of an expression's value at path. The expression may be nil.
func (m *meanings) expr(scope config.Scope, expr *config.Expr, path value.Path) meaning {
	if expr == nil {
		return meaning{}
	}
	node := m.evaluator.Syntax(expr)
	return m.once(meaningKey{module: scope.Module, node: node, path: path.String()}, func() meaning {
		return m.syntax(m.evaluator.Anywhere(scope), node, path)
	})
}

func (m *meanings) constant(v value.Value) meaning {
	if !m.plan.Config.HasSource { // JSON has the variables as they were supplied, and not their types
		v = asText(v)
	}
	text := v.AppendJSON([]byte("constant "))
	v.Walk(func(path value.Path, part value.Value) bool {
		if part.Kind() == value.Set { // a loop over a set has other keys than one over a list
			text = fmt.Append(text, " set ", path)
		}
		return true
	})
	return combine(string(text))
}

// evaluate returns the value of a node in any instance and any round.
func (m *meanings) evaluate(scope eval.Scope, node hclsyntax.Expression) value.Value {
	if m.ignoring != nothing && !eval.IsConstant(node) { // the value could hold what is to be ignored
		return value.NewUnknown(nil)
	}
	key := meaningKey{module: scope.Module.Config, node: node}
	v, found := m.values[key]
	if !found {
		v = config.FromCty(scope.Value(node))
		m.values[key] = v
	}
	return v
}

// partAt narrows a value for as far as the path leads into it.
func partAt(v value.Value, path value.Path) (value.Value, value.Path) {
	for ; len(path) > 0 && path[0] != config.Every; path = path[1:] {
		part, found := v.At(path[:1])
		if path[0] == config.Keys && v.Kind().IsMapping() {
			return v.Rewrite(func(value.Step, value.Value) value.Value { return value.NewBool(true) }), path
		}
		if !found {
			return v, path
		}
		v = part
	}
	if len(path) > 1 {
		v = v.Rewrite(func(_ value.Step, member value.Value) value.Value {
			part, _ := partAt(member, path[1:])
			return part
		})
	}
	return v, path
}

// within is the meaning of the part at a path of something that could not be narrowed.
func within(whole meaning, path value.Path) meaning {
	if len(path) == 0 {
		return whole
	}
	return combine("part "+pathText(path), whole)
}

// pathText spells .a and ["a"] alike.
func pathText(path value.Path) string {
	var steps []string
	for _, step := range path {
		steps = append(steps, config.StepText(step))
	}
	return fmt.Sprintf("%q", steps)
}

func (m *meanings) syntax(scope eval.Scope, node hclsyntax.Expression, path value.Path) meaning {
	if object, ok := node.(*hclsyntax.ObjectConsExpr); !ok || !m.hasComputedKeys(object) {
		term := eval.Term{Scope: scope, Expr: node, Path: path}.Narrow()
		if term.Expr != node {
			return m.syntax(scope, term.Expr, term.Path)
		}
	}
	if part, rest := partAt(m.evaluate(scope, node), path); part.IsKnown() {
		return within(m.constant(part), rest)
	}
	switch node := node.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return m.reference(scope.Names().ResolveTraversal(node.Traversal, path))
	case *hclsyntax.AnonSymbolExpr:
		return m.reference(scope.Names().Resolve(config.SplatItem, path))
	case *hclsyntax.RelativeTraversalExpr:
		return m.syntax(scope, node.Source, append(config.PathOf(node.Traversal), path...))
	case *hclsyntax.ParenthesesExpr, *hclsyntax.TemplateWrapExpr:
		return m.syntax(scope, config.Children(node)[0], path)
	case *hclsyntax.IndexExpr:
		return m.index(scope, node, path)
	case *hclsyntax.ConditionalExpr:
		return m.conditional(scope, node, path)
	case *hclsyntax.ObjectConsExpr:
		return m.object(scope, node, path)
	case *hclsyntax.ForExpr:
		return within(m.loop(scope, node), path)
	case *hclsyntax.SplatExpr:
		return within(m.splat(scope, node), path)
	case *hclsyntax.FunctionCallExpr:
		return m.call(scope, node, path)
	}
	return within(combine(m.operation(node), m.each(scope, config.Children(node)...)...), path)
}

// hasComputedKeys reports whether an item could take the place of the one that a path selects.
func (m *meanings) hasComputedKeys(object *hclsyntax.ObjectConsExpr) bool {
	computed, found := m.computedKeys[object]
	if !found {
		computed = slices.ContainsFunc(object.Items, func(item hclsyntax.ObjectConsItem) bool {
			return !eval.IsConstant(item.KeyExpr)
		})
		m.computedKeys[object] = computed
	}
	return computed
}

func (m *meanings) each(scope eval.Scope, nodes ...hclsyntax.Expression) (parts []meaning) {
	for _, node := range nodes {
		parts = append(parts, m.syntax(scope, node, nil))
	}
	return parts
}

func (m *meanings) operation(node hclsyntax.Expression) string {
	switch node := node.(type) {
	case *hclsyntax.BinaryOpExpr:
		return fmt.Sprintf("%p", node.Op) // operators are singletons, and both plans are in this process
	case *hclsyntax.UnaryOpExpr:
		return fmt.Sprintf("%p", node.Op)
	case *hclsyntax.LiteralValueExpr: // a number too large to write out, or any literal once the budget is spent
		if node.Val.Type() == cty.Number && !node.Val.IsNull() && node.Val.IsKnown() {
			return "number " + node.Val.AsBigFloat().Text('p', 0)
		}
		m.gaveUp = m.gaveUp || !node.Val.IsWhollyKnown()
		return "literal " + string(config.FromCty(node.Val).AppendJSON(nil))
	case *hclsyntax.ObjectConsKeyExpr:
		return "key " + config.KeyName(node)
	}
	return fmt.Sprintf("%T", node)
}

func (m *meanings) index(scope eval.Scope, node *hclsyntax.IndexExpr, path value.Path) meaning {
	step := config.Every
	if m.evaluate(scope, node.Key).IsKnown() {
		step = config.StepOf(scope.Value(node.Key))
	}
	members := m.syntax(scope, node.Collection, slices.Concat(value.Path{step}, path))
	if step != config.Every {
		return members
	}
	return combine("index", members, m.syntax(scope, node.Key, nil))
}

func (m *meanings) conditional(scope eval.Scope, node *hclsyntax.ConditionalExpr, path value.Path) meaning {
	switch m.evaluate(scope, node.Condition).Reveal() {
	case "true":
		return m.syntax(scope, node.TrueResult, path)
	case "false":
		return m.syntax(scope, node.FalseResult, path)
	}
	condition := m.syntax(scope, node.Condition, nil)
	return combine("if", condition, m.syntax(scope, node.TrueResult, path), m.syntax(scope, node.FalseResult, path))
}

func (m *meanings) object(scope eval.Scope, node *hclsyntax.ObjectConsExpr, path value.Path) meaning {
	step, rest := config.First(path)
	var items []meaning
	for _, item := range node.Items {
		parts := m.each(scope, item.KeyExpr)
		if step != config.Keys {
			parts = append(parts, m.syntax(scope, item.ValueExpr, rest))
		}
		items = append(items, combine("item", parts...))
	}
	if !m.hasComputedKeys(node) { // else a later item can replace an earlier one
		items = sorted(items)
	}
	return within(combine("object", items...), path)
}

// keysOnly asks which members there are. What the rounds read of them is added where they read it.
var keysOnly = value.Path{config.Keys}

func (m *meanings) loop(scope eval.Scope, node *hclsyntax.ForExpr) meaning {
	inner := scope.Within(scope.Names().InFor(node))
	parts := append(m.each(inner, config.Children(node)[1:]...), m.syntax(scope, node.CollExpr, keysOnly))
	return combine(fmt.Sprint("for", node.Group, node.KeyExpr == nil, node.CondExpr == nil), parts...)
}

func (m *meanings) splat(scope eval.Scope, node *hclsyntax.SplatExpr) meaning {
	var path value.Path // a splat wraps what is not a list, so in general any part of the source may be read
	if source, ok := node.Source.(*hclsyntax.ScopeTraversalExpr); ok {
		ref := scope.Names().ResolveTraversal(source.Traversal, keysOnly)
		if ref.AsksForInstances() && ref.Block.KeyKind() == planfile.IntKey {
			path = keysOnly
		}
	}
	inner := scope.Within(scope.Names().InSplat(node))
	return combine("splat", m.syntax(scope, node.Source, path), m.syntax(inner, node.Each, nil))
}

func (m *meanings) call(scope eval.Scope, node *hclsyntax.FunctionCallExpr, path value.Path) meaning {
	name := config.FunctionName(node)
	if (name == "length" || name == "keys") && len(node.Args) == 1 && !node.ExpandFinal {
		return within(combine(name, m.syntax(scope, node.Args[0], keysOnly)), path)
	}
	arguments := m.each(scope, node.Args...)
	switch {
	case name == eval.RecordedCall && len(arguments) == 1:
		return arguments[0]
	case name == eval.RecordedCall:
		arguments = sorted(arguments)
	case name == "plantimestamp":
		arguments = append(arguments, combine(m.plan.Time.UTC().String()))
	}
	result := combine(fmt.Sprint("call ", name, node.ExpandFinal), arguments...)
	return within(result, path).doubting(functionDoubts[name])
}
