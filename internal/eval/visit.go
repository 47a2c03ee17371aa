package eval

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/planfile"
)

// Site is an expression in one instance, and in one round of each loop around it.
type Site struct {
	Scope
	Expr hclsyntax.Expression
	// Logic is the outermost run of &&, || and conditionals that has Expr as a condition, or else Expr.
	Logic hclsyntax.Expression
	// Owner is the resource instance. For a local, an output and the like, its Type is "local", "output" and so on.
	Owner planfile.Address
}

// Visit calls visit for each site of an expression that wanted picks. It expands only the blocks that hold one.
// An attribute is not looked at, and so not parsed, unless it is written with one of the clues.
func (e *Evaluator) Visit(clues []string, wanted func(hclsyntax.Expression) bool, visit func(Site)) {
	v := &visitor{
		Evaluator: e, clues: clues, wanted: wanted, visit: visit,
		exprs: map[hclsyntax.Expression]bool{}, blocks: map[*config.Block]bool{}, modules: map[*config.Module]bool{},
	}
	if v.markModule(e.root.Config) {
		v.module(e.root)
	}
}

type visitor struct {
	*Evaluator
	clues  []string
	wanted func(hclsyntax.Expression) bool
	visit  func(Site)
	// These say what holds a wanted expression.
	exprs   map[hclsyntax.Expression]bool
	blocks  map[*config.Block]bool
	modules map[*config.Module]bool
	owner   planfile.Address
}

func (v *visitor) markModule(module *config.Module) (holds bool) {
	for _, block := range module.Blocks {
		holds = v.markBlock(block) || holds
	}
	for _, child := range module.Children {
		holds = v.markModule(child) || holds
	}
	v.modules[module] = holds
	return holds
}

func (v *visitor) markBlock(block *config.Block) bool {
	holds, seen := v.blocks[block]
	if seen {
		return holds
	}
	for _, attr := range block.Attrs {
		if v.mayHold(attr) {
			holds = v.markExpr(attr.Syntax()) || holds
		}
	}
	for _, nested := range block.Blocks {
		holds = v.markBlock(nested) || holds
	}
	v.blocks[block] = holds
	return holds
}

func (v *visitor) mayHold(attr *config.Expr) bool {
	return slices.ContainsFunc(v.clues, attr.MayContain)
}

func (v *visitor) markExpr(expr hclsyntax.Expression) bool {
	holds := v.wanted(expr)
	for _, child := range config.Children(expr) {
		holds = v.markExpr(child) || holds
	}
	if holds {
		v.exprs[expr] = true
	}
	return holds
}

func (v *visitor) module(m *Module) {
	for _, block := range m.Config.Blocks {
		if v.blocks[block] {
			v.topBlock(m, block)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(m.Config.Children)) {
		if v.modules[m.Config.Children[name]] {
			for _, key := range m.expand(name).keys {
				v.module(m.child(planfile.ModuleStep{Name: name, Key: key}))
			}
		}
	}
}

func (v *visitor) topBlock(m *Module, block *config.Block) {
	v.owner = planfile.Address{Module: m.Address, Mode: planfile.ManagedResource, Type: block.Type, Name: block.Name()}
	isResource := m.Config.Resources[block.Address().String()] == block
	switch {
	case isResource:
		v.owner = m.addressOf(block, planfile.Key{})
	case block.Type == "locals":
		for _, name := range block.AttrNames() {
			v.owner.Type, v.owner.Name = "local", name
			if m.Config.Locals[name] == block.Attrs[name] { // else it is overridden
				v.expr(m.Scope(), block.Attrs[name].Syntax(), nil)
			}
		}
		return
	case block.Type == "variable":
		v.owner.Type = "var"
	case block.Name() == "":
		v.owner.Name = "block"
	}
	for _, name := range []string{"count", "for_each"} {
		v.expr(m.Scope(), v.Syntax(block.Attr(name)), nil)
	}
	var keys []planfile.Key
	switch {
	case isResource:
		keys, _ = m.resourceKeys(block)
	case block.Type == "module" && m.Config.Children[block.Name()] != nil:
		keys = m.expand(block.Name()).keys
	default:
		keys, _ = m.keys(block)
	}
	for _, key := range keys {
		if !v.spend(instanceSteps + len(block.Attrs) + len(block.Blocks)) {
			return
		}
		v.owner.Key = key
		s := m.instanceScope(block, key)
		if isResource {
			s = m.Inside(block, key)
		}
		v.body(s, block, "count", "for_each")
	}
}

func (v *visitor) body(s Scope, block *config.Block, except ...string) {
	var names []string
	for name, attr := range block.Attrs {
		if v.mayHold(attr) && v.exprs[attr.Syntax()] && !slices.Contains(except, name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	for _, name := range names {
		// Blocks of a JSON file look like attributes.
		if blocks := block.Nested(name); slices.ContainsFunc(blocks, hasDynamic) {
			for _, nested := range blocks {
				v.markBlock(nested)
				v.body(s, nested)
			}
			continue
		}
		v.expr(s, block.Attrs[name].Syntax(), nil)
	}
	for _, nested := range block.Blocks {
		switch {
		case !v.blocks[nested]:
		case nested.Type != "dynamic":
			v.body(s, nested)
		default:
			collection := v.Syntax(nested.Attr("for_each"))
			v.expr(s, collection, nil)
			v.eachRound(s.Value(collection), func(r round) { v.body(s.inDynamic(nested, r), nested, "for_each") })
		}
	}
}

func hasDynamic(block *config.Block) bool {
	return len(block.Nested("dynamic")) > 0 ||
		slices.ContainsFunc(block.AttrNames(), func(name string) bool {
			return slices.ContainsFunc(block.Nested(name), hasDynamic)
		})
}

// eachRound makes one round even over an empty list, set or map, whose type still says what its elements would be.
func (v *visitor) eachRound(collection cty.Value, visit func(round)) {
	if isIterable(collection) && collection.Type().IsCollectionType() && collection.LengthInt() == 0 {
		collection = cty.UnknownVal(collection.Type())
	}
	for r := range v.rounds(collection) {
		visit(r)
	}
}

func (v *visitor) expr(s Scope, expr, logic hclsyntax.Expression) {
	if !v.exprs[expr] || !v.spend(1) {
		return
	}
	if logic == nil {
		logic = expr
	}
	if v.wanted(expr) {
		v.visit(Site{s, expr, logic, v.owner})
	}
	switch expr := expr.(type) {
	case *hclsyntax.ForExpr:
		v.loop(s, expr)
		return
	case *hclsyntax.ConditionalExpr:
		v.expr(s, expr.Condition, logic)
		if !v.rulesOut(s, expr.Condition, true) {
			v.expr(s, expr.TrueResult, logic)
		}
		if !v.rulesOut(s, expr.Condition, false) {
			v.expr(s, expr.FalseResult, logic)
		}
		return
	case *hclsyntax.BinaryOpExpr:
		if isAnd := expr.Op == hclsyntax.OpLogicalAnd; isAnd || expr.Op == hclsyntax.OpLogicalOr {
			if !v.exprs[expr.LHS] || !v.rulesOut(s, expr.RHS, isAnd) {
				v.expr(s, expr.LHS, logic)
			}
			if !v.exprs[expr.RHS] || !v.rulesOut(s, expr.LHS, isAnd) {
				v.expr(s, expr.RHS, logic)
			}
			return
		}
	}
	if !IsLogic(expr) {
		logic = nil
	}
	for _, child := range config.Children(expr) {
		v.expr(s, child, logic)
	}
}

// IsLogic reports whether an expression only combines conditions.
func IsLogic(expr hclsyntax.Expression) bool {
	switch expr := expr.(type) {
	case *hclsyntax.BinaryOpExpr:
		return expr.Op == hclsyntax.OpLogicalAnd || expr.Op == hclsyntax.OpLogicalOr
	case *hclsyntax.ParenthesesExpr, *hclsyntax.UnaryOpExpr, *hclsyntax.ConditionalExpr:
		return true
	case *hclsyntax.FunctionCallExpr:
		return slices.Contains([]string{"try", "anytrue", "alltrue"}, config.FunctionName(expr))
	}
	_, isTuple := expr.(*hclsyntax.TupleConsExpr)
	return isTuple
}

// rulesOut reports whether a condition tests for a type, and what it guards is not known to be reached.
// Code behind any other condition is visited even if it is not reached, since it will be one day.
func (v *visitor) rulesOut(s Scope, condition hclsyntax.Expression, reachedIf bool) bool {
	if !v.testsType(condition) {
		return false
	}
	holds, known := decide(s.Value(condition))
	return !known || holds != reachedIf
}

func (v *visitor) testsType(expr hclsyntax.Expression) bool {
	if call, ok := expr.(*hclsyntax.FunctionCallExpr); ok && config.FunctionName(call) == "can" {
		return true
	}
	return v.spend(1) && IsLogic(expr) && slices.ContainsFunc(config.Children(expr), v.testsType)
}

func (v *visitor) loop(s Scope, loop *hclsyntax.ForExpr) {
	v.expr(s, loop.CollExpr, nil)
	inResult := v.exprs[loop.KeyExpr] || v.exprs[loop.ValExpr]
	if !inResult && !v.exprs[loop.CondExpr] {
		return
	}
	v.eachRound(s.Value(loop.CollExpr), func(r round) {
		inner := s.inLoop(loop, r)
		v.expr(inner, loop.CondExpr, nil)
		if !inResult {
			return
		}
		if holds, known := decide(inner.Value(loop.CondExpr)); holds || !known && !v.testsType(loop.CondExpr) {
			v.expr(inner, loop.KeyExpr, nil)
			v.expr(inner, loop.ValExpr, nil)
		}
	})
}
