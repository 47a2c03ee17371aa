// Package eval evaluates the configuration in a plan against the plan's own values.
//
// It evaluates only what it is asked for, within a budget, and never reads a file. Whatever it cannot be sure of
// is unknown, and of an unknown type unless the type is certain. Its values carry no marks, so none may be printed.
package eval

import (
	"errors"
	"math"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/planfile"
)

// Evaluator remembers what it has worked out for one plan. It is not safe for concurrent use.
type Evaluator struct {
	budget
	plan *planfile.Plan
	root *Module

	objects    *objects
	types      map[*config.Block]cty.Type
	recorded   map[*config.Expr]hclsyntax.Expression
	objectKeys map[*hclsyntax.ObjectConsExpr]objectKeys
	// outermost is the depth of the outermost binding that the current expression has read.
	outermost int
	// comparesData is set for a Condition.
	comparesData bool
}

// New evaluates nothing yet.
func New(plan *planfile.Plan, cfg *config.Config) *Evaluator {
	e := &Evaluator{
		budget: newBudget(plan), plan: plan, types: map[*config.Block]cty.Type{},
		recorded: map[*config.Expr]hclsyntax.Expression{},
	}
	e.root = &Module{evaluator: e, Config: cfg.Root}
	return e
}

// errFails means that the producer too would fail on an expression, which matters to try and can.
var errFails = errors.New("the expression fails")

// Scope is a place where expressions have values: a module instance, and the names that loops and repetition bind.
type Scope struct {
	Module *Module
	bound  *binding
}

// Value returns the value of an expression, or cty.DynamicVal.
func (s Scope) Value(expr hclsyntax.Expression) cty.Value {
	e := s.Module.evaluator
	defer func(outermost int) { e.outermost = outermost }(e.outermost)
	if v, err := s.eval(expr); err == nil {
		return v
	}
	return cty.DynamicVal
}

// Spend charges a caller's own work on values to the budget, and reports whether it fits.
func (s Scope) Spend(steps int) bool { return s.Module.evaluator.spend(steps) }

type outcome struct {
	value cty.Value
	err   error
}

func (s Scope) eval(expr hclsyntax.Expression) (cty.Value, error) {
	e := s.Module.evaluator
	if expr == nil || !e.enter() {
		return cty.DynamicVal, nil
	}
	defer e.leave()
	if !isWorthRemembering(expr) {
		return s.compute(expr)
	}
	// What reads no binding is the same for every instance and every round of a loop, so it is computed once.
	if known, found := s.Module.invariants[expr]; found {
		return known.value, known.err
	}
	before := e.outermost
	e.outermost = math.MaxInt
	v, err := s.compute(expr)
	if e.outermost > s.bound.level() {
		store(&s.Module.invariants, expr, outcome{v, err})
	}
	e.outermost = min(e.outermost, before)
	return v, err
}

func isWorthRemembering(expr hclsyntax.Expression) bool {
	const few = 8
	switch expr := expr.(type) {
	case *hclsyntax.FunctionCallExpr, *hclsyntax.ForExpr, *hclsyntax.SplatExpr, *hclsyntax.ConditionalExpr:
		return true
	case *hclsyntax.ObjectConsExpr:
		return len(expr.Items) > few
	case *hclsyntax.TupleConsExpr:
		return len(expr.Exprs) > few
	}
	return false
}

// store makes the map on first use, since most module instances need few of theirs.
func store[K comparable, V any](m *map[K]V, key K, v V) V {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = v
	return v
}

// Syntax returns an attribute's expression, or nil. For JSON input it is a stand-in that has the same references.
func (e *Evaluator) Syntax(expr *config.Expr) hclsyntax.Expression {
	switch {
	case expr == nil:
		return nil
	case expr.Syntax() != nil:
		return expr.Syntax()
	case e.recorded[expr] != nil:
		return e.recorded[expr]
	}
	if constant, ok := expr.Constant(); ok {
		return store(&e.recorded, expr, hclsyntax.Expression(literal(e.toCty(constant, true))))
	}
	call := &hclsyntax.FunctionCallExpr{Name: RecordedCall}
	for _, traversal := range expr.RecordedTraversals() {
		call.Args = append(call.Args, &hclsyntax.ScopeTraversalExpr{Traversal: traversal})
	}
	return store(&e.recorded, expr, hclsyntax.Expression(call))
}

// RecordedCall stands for whatever an expression of JSON input does with its references.
const RecordedCall = "(recorded)"

func literal(v cty.Value) *hclsyntax.LiteralValueExpr { return &hclsyntax.LiteralValueExpr{Val: v} }
