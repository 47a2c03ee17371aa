package eval

import (
	"errors"
	"fmt"
	"slices"

	"github.com/agext/levenshtein"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// Condition is a user's test of the two sides of a change, such as after.size < before.size.
//
// It differs from the language in one way: ==, != and contains compare data and not types, so that a list equals
// ["a"] and 22 equals "22". Otherwise a gate would never fire for a reason that its author cannot see,
// and would depend on whether a schema is at hand.
type Condition struct {
	expr hclsyntax.Expression
	// Paths lead to the parts of either side that the condition names. The empty path is a whole side.
	Paths []value.Path
}

// The names of the sides.
const beforeName, afterName = "before", "after"

// NewCondition refuses the mistakes that show without a plan.
func NewCondition(expr hclsyntax.Expression) (*Condition, error) {
	if _, isQuoted := expr.(*hclsyntax.TemplateExpr); isQuoted {
		return nil, errors.New("write the condition without quotes around it")
	}
	c := &Condition{expr: expr}
	for _, traversal := range expr.Variables() {
		if name := traversal.RootName(); name != beforeName && name != afterName {
			return nil, fmt.Errorf("%s is not known; a condition reads before and after", name)
		}
		c.Paths = append(c.Paths, config.PathOf(traversal[1:]))
	}
	return c, checkCalls(expr)
}

func checkCalls(expr hclsyntax.Expression) error {
	if call, isCall := expr.(*hclsyntax.FunctionCallExpr); isCall {
		name := config.FunctionName(call)
		if name != "try" && name != "can" && functions()[name] == nil {
			return fmt.Errorf("%s is not a function that a condition can call", name)
		}
	}
	for _, child := range config.Children(expr) {
		if err := checkCalls(child); err != nil {
			return err
		}
	}
	return nil
}

// Tester tests the changes of one plan, within one budget. It is not safe for concurrent use.
type Tester struct {
	*Condition
	module *Module
	// names binds the two sides as a for expression binds its key and its value.
	names config.Scope
}

// On returns a Tester for a plan.
func (c *Condition) On(plan *planfile.Plan) *Tester {
	e := New(plan, &config.Config{Root: &config.Module{}})
	e.comparesData = true
	loop := &hclsyntax.ForExpr{KeyVar: beforeName, ValVar: afterName, CollExpr: c.expr}
	return &Tester{c, e.root, e.root.Scope().Names().InFor(loop)}
}

// Test returns whether the condition holds, if that is known. Its error quotes names in the condition, and no value.
func (t *Tester) Test(before, after value.Value) (holds, isKnown bool, err error) {
	scope := t.module.Scope().with(t.names, round{t.side(before), t.side(after)})
	result, err := scope.eval(t.expr)
	if failed, isFailure := errors.AsType[*failure](err); isFailure {
		return false, false, failed.explain()
	}
	if !result.IsKnown() {
		return false, false, t.module.evaluator.Err()
	}
	if result.IsNull() {
		return false, false, errors.New("its result is null; for an attribute that may be unset, write == true")
	}
	holds, isKnown = decide(result)
	if !isKnown {
		return false, false, errors.New("its result is neither true nor false")
	}
	return holds, true, nil
}

// side converts only the attributes that the condition can read.
func (t *Tester) side(v value.Value) cty.Value {
	return t.module.evaluator.toCty(v.Rewrite(func(step value.Step, member value.Value) value.Value {
		if slices.ContainsFunc(t.Paths, func(path value.Path) bool { return len(path) == 0 || path[0].Matches(step) }) {
			return member
		}
		return value.Value{}
	}), true)
}

// sameData is equality in a condition.
func sameData(a, b cty.Value) cty.Value {
	if !a.IsWhollyKnown() || !b.IsWhollyKnown() {
		return cty.UnknownVal(cty.Bool)
	}
	a, b = orderedLike(a, b), orderedLike(b, a)
	return cty.BoolVal(config.FromCty(a).Matches(config.FromCty(b), value.AnyCollection|value.AnySpelling))
}

// orderedLike makes a set of a sequence that is compared with one.
func orderedLike(v, other cty.Value) cty.Value {
	if !other.Type().IsSetType() {
		return v
	}
	if set, err := convert.Convert(v, other.Type()); err == nil {
		return set
	}
	return v
}

// containsData is contains in a condition.
func containsData(e *Evaluator, _ string, args []cty.Value) (cty.Value, error) {
	if len(args) != 2 || args[0].IsKnown() && !config.FromCty(args[0]).Kind().IsSequence() {
		return cty.DynamicVal, errFails
	}
	if w, ok := e.weigh(args...); !ok || w.huge || !args[0].IsKnown() {
		return cty.DynamicVal, nil
	}
	found := cty.False
	for _, item := range args[0].AsValueSlice() {
		same := sameData(item, args[1])
		if same.RawEquals(cty.True) {
			return same, nil
		}
		found = found.Or(same)
	}
	return found, nil
}

// failure is errFails with the innermost expression that failed.
type failure struct {
	scope Scope
	expr  hclsyntax.Expression
}

func (*failure) Error() string { return errFails.Error() }

func (f *failure) explain() error {
	subject := "the expression"
	switch expr := f.expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return f.explainTraversal(expr)
	case *hclsyntax.FunctionCallExpr:
		subject = "the call of " + expr.Name
	}
	start := f.expr.Range().Start
	subject += fmt.Sprintf(" at line %d, column %d", start.Line, start.Column)
	for _, child := range config.Children(f.expr) {
		name, isName := child.(*hclsyntax.ScopeTraversalExpr)
		if isName && f.scope.Value(name).IsNull() {
			return fmt.Errorf("%s cannot use %s, which is null", subject, config.FormatTraversal(name.Traversal))
		}
	}
	return errors.New(subject + " cannot use the values that it is given")
}

// explainTraversal finds the step that fails.
func (f *failure) explainTraversal(expr *hclsyntax.ScopeTraversalExpr) error {
	steps := expr.Traversal
	var container cty.Value
	for {
		steps = steps[:len(steps)-1]
		var err error
		container, err = f.scope.eval(&hclsyntax.ScopeTraversalExpr{Traversal: steps})
		if err == nil || len(steps) == 1 {
			break
		}
	}
	name, wanted := config.FormatTraversal(steps), config.FormatTraversal(expr.Traversal[:len(steps)+1])
	isSide := name == beforeName || name == afterName
	switch t := container.Type(); {
	case container.IsNull() && isSide:
		return fmt.Errorf("%s is null for this action; test %s != null first", name, name)
	case container.IsNull():
		return fmt.Errorf("%s is null; write try(%s, null)", name, wanted)
	case t.IsSetType():
		return fmt.Errorf("%s is a set; go through it with for", name)
	case t.IsListType() && config.PathOf(expr.Traversal[len(steps):])[0].Kind != value.Index:
		return fmt.Errorf("%s is a list; pick an element, as in %s[0]", name, name)
	case isSide && t.IsObjectType(): // further down, names may be the keys of a secret
		for _, attribute := range config.FromCty(container).Members() {
			if levenshtein.Distance(wanted, name+"."+attribute.Name, nil) <= 2 {
				return fmt.Errorf("there is no %s; did you mean %s.%s?", wanted, name, attribute.Name)
			}
		}
	}
	return fmt.Errorf("there is no %s; where it may be missing, write try(%s, null)", wanted, wanted)
}
