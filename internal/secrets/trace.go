package secrets

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/planfile/value"
)

// origin says how sure it is that a literal is itself the secret.
type origin uint8

const (
	// ingredient: it is a part of a secret, such as a host in a connection string. It is hidden where it is
	// written if it is distinctive, but its copies are not.
	ingredient origin = iota
	// alreadyKnown: the plan hides the result, so its copies are looked for anyway.
	alreadyKnown
	direct
	fromVariable
)

// tracer follows an expression that yields a secret back to the literals and root variables that supply it.
// A path narrows the search to a part of the value; in it, an index stands for every member.
type tracer struct {
	*Mask
	seen  map[traceKey]bool
	queue []func()
}

type traceKey struct {
	module *config.Module
	place  hcl.Range
	path   string
	how    origin
}

const (
	// maxTracePath ends a cycle of references that grows the path on each round.
	maxTracePath = 16
	// maxNarrowTraces ends paths that multiply at each step. Past it, whole values count as secret.
	maxNarrowTraces = 100_000
)

// expr queues its work, since a chain of references can be longer than the stack is deep.
func (t *tracer) expr(scope config.Scope, expr *config.Expr, name string, at value.Path, how origin) {
	if expr == nil {
		return
	}
	at = at[:min(len(at), maxTracePath)]
	if len(t.seen) > maxNarrowTraces {
		at = nil
	}
	key := traceKey{scope.Module, expr.Range, at.String(), how}
	if !t.seen[key] {
		t.seen[key] = true
		t.queue = append(t.queue, func() { t.follow(scope, expr, name, at, how) })
	}
}

func (t *tracer) finish() {
	for i := 0; i < len(t.queue); i++ {
		t.queue[i]()
	}
}

func (t *tracer) follow(scope config.Scope, expr *config.Expr, name string, at value.Path, how origin) {
	if expr.Syntax != nil {
		t.syntax(scope, expr.Syntax, name, at, how)
		return
	}
	if constant, ok := expr.Constant(); ok {
		t.literal(expr.Range, name, markAt(constant, at), how)
	}
	// JSON input lists references but not what is done with them. One that stands alone is probably passed on whole.
	traversals := expr.RecordedTraversals()
	if len(traversals) > 1 || how == direct && !isCredentialName(name) {
		how = ingredient
	}
	for _, traversal := range traversals {
		t.reference(scope, traversal, at, how)
	}
}

func (t *tracer) literal(place hcl.Range, name string, marked value.Value, how origin) {
	if how >= direct {
		t.learn(marked, name, how == fromVariable)
	}
	if marked.HasSensitive() && marked.Kind() != value.Null && (how > ingredient || holdsDistinctive(marked, name)) {
		t.literals[place.Filename] = append(t.literals[place.Filename], Literal{Range: place, Value: marked})
	}
}

func markAt(v value.Value, at value.Path) value.Value {
	if len(at) == 0 {
		return v.Mark()
	}
	return v.Rewrite(func(step value.Step, member value.Value) value.Value {
		if at[0].Name == "" || at[0].Name == step.Name {
			return markAt(member, at[1:])
		}
		return member
	})
}

func (t *tracer) syntax(scope config.Scope, node hclsyntax.Expression, name string, at value.Path, how origin) {
	follow := func(how origin, at value.Path, nodes ...hclsyntax.Expression) {
		for _, node := range nodes {
			t.syntax(scope, node, name, at, how)
		}
	}
	below := at[min(1, len(at)):]
	switch node := node.(type) {
	case *hclsyntax.LiteralValueExpr:
		t.literal(node.SrcRange, name, markAt(config.FromCty(node.Val), at), how)
	case *hclsyntax.TemplateExpr:
		if len(at) == 0 {
			t.template(scope, node, name, how)
		}
	case *hclsyntax.ObjectConsExpr:
		for _, item := range node.Items {
			if key := config.KeyName(item.KeyExpr); len(at) == 0 || at[0].Name == "" || key == "" || key == at[0].Name {
				t.syntax(scope, item.ValueExpr, cmp.Or(key, name), below, how)
				if len(at) == 0 && how >= direct && !IsAttributeName(key) {
					t.literal(item.KeyExpr.Range(), name, value.NewString(key).Mark(), alreadyKnown)
				}
			}
		}
	case *hclsyntax.TupleConsExpr:
		follow(how, below, node.Exprs...)
	case *hclsyntax.ScopeTraversalExpr:
		t.reference(scope, node.Traversal, at, how)
	case *hclsyntax.RelativeTraversalExpr:
		follow(how, slices.Concat(config.PathOf(node.Traversal), at), node.Source)
	case *hclsyntax.IndexExpr:
		follow(how, slices.Concat(value.Path{config.Every}, at), node.Collection)
	case *hclsyntax.ConditionalExpr:
		follow(how, at, node.TrueResult, node.FalseResult)
	case *hclsyntax.ParenthesesExpr:
		follow(how, at, node.Expression)
	case *hclsyntax.TemplateWrapExpr:
		follow(how, at, node.Wrapped)
	case *hclsyntax.TemplateJoinExpr:
		follow(min(how, alreadyKnown), nil, node.Tuple)
	case *hclsyntax.UnaryOpExpr:
		follow(how, at, node.Val)
	case *hclsyntax.ForExpr:
		t.syntax(scope.InFor(node), node.ValExpr, name, below, min(how, alreadyKnown))
		follow(ingredient, nil, node.CollExpr)
	case *hclsyntax.SplatExpr:
		follow(ingredient, nil, node.Source)
	case *hclsyntax.FunctionCallExpr:
		t.call(scope, node, name, at, how)
	}
}

func (t *tracer) call(scope config.Scope, call *hclsyntax.FunctionCallExpr, name string, at value.Path, how origin) {
	const passOn = " sensitive nonsensitive tostring tonumber tolist toset tomap coalesce try merge concat" +
		" trimspace chomp base64encode base64decode bcrypt urlencode "
	for i, argument := range call.Args {
		switch {
		case among(call.Name, passOn) || call.Name == "lookup" && i == 2:
			t.syntax(scope, argument, name, at, how)
		case call.Name == "lookup" && i == 0 && len(call.Args) > 1:
			key := stepNamed((&config.Expr{Syntax: call.Args[1]}).Text())
			t.syntax(scope, argument, name, slices.Concat(value.Path{key}, at), how)
		case len(at) > 0 || call.Name == "lookup":
		default:
			t.mixedIn(scope, argument, name, how)
		}
	}
}

// mixedIn traces something that is built into a secret. Its own literals are hidden, but what it refers to
// is often harmless, and used elsewhere in the open.
func (t *tracer) mixedIn(scope config.Scope, node hclsyntax.Expression, name string, how origin) {
	t.syntax(scope, node, name, nil, min(how, alreadyKnown))
	if how >= direct {
		t.named(scope, &config.Expr{Syntax: node}, "", isCredentialName)
	}
}

func (t *tracer) template(scope config.Scope, template *hclsyntax.TemplateExpr, name string, how origin) {
	if text, ok := literalText(template); ok {
		t.literal(template.SrcRange, name, value.NewString(text).Mark(), how)
		return
	}
	for _, part := range template.Parts {
		t.mixedIn(scope, part, name, how)
	}
}

// literalText returns the text of a template that has no interpolation.
func literalText(template *hclsyntax.TemplateExpr) (string, bool) {
	for _, part := range template.Parts {
		if _, isLiteral := part.(*hclsyntax.LiteralValueExpr); !isLiteral {
			return "", false
		}
	}
	return (&config.Expr{Syntax: template}).Text(), true
}

// stepNamed takes the name "" for every member, as a pathSet does.
func stepNamed(name string) value.Step {
	if name == "" {
		return config.Every
	}
	return value.Step{Name: name}
}

func (t *tracer) reference(scope config.Scope, traversal hcl.Traversal, at value.Path, how origin) {
	if how == alreadyKnown {
		how = ingredient
	}
	switch ref := scope.ResolveTraversal(traversal, at); ref.Target {
	case config.Variable, config.Local, config.ModuleCall, config.Element:
		t.origins(ref, how)
	}
}

// origins follows every place that may supply a reference, even a default that is not in use.
func (t *tracer) origins(ref config.Reference, how origin) {
	for _, from := range ref.Origins() {
		if from.Kind == config.FromInput {
			t.input(from, how)
		} else {
			t.expr(from.Scope, from.Expr, from.Name, from.Path, how)
		}
	}
}

func (t *tracer) input(from config.Origin, how origin) {
	supplied, given := t.plan.Variable(from.Name)
	if !given {
		supplied, _ = from.Block.Attr("default").Constant()
	}
	paths := markAt(supplied, from.Path).SensitivePaths()
	if how > ingredient {
		t.variables[from.Name] = append(t.variables[from.Name], paths...)
	} else {
		t.ingredients[from.Name] = append(t.ingredients[from.Name], paths...)
	}
}

// named traces the strings that an expression gives to a name that picks chooses, its own or a key within it.
func (t *tracer) named(scope config.Scope, expr *config.Expr, name string, picks func(string) bool) {
	if expr == nil {
		return
	}
	if expr.Syntax == nil {
		if constant, ok := expr.Constant(); ok {
			t.literal(expr.Range, name, markStrings(constant, name, picks), direct)
		} else if picks(name) {
			t.expr(scope, expr, name, nil, direct)
		}
		return
	}
	if yieldsText(expr.Syntax) && picks(name) {
		t.syntax(scope, expr.Syntax, name, nil, direct)
	}
	_ = hclsyntax.VisitAll(expr.Syntax, func(node hclsyntax.Node) hcl.Diagnostics {
		if object, ok := node.(*hclsyntax.ObjectConsExpr); ok {
			for _, item := range object.Items {
				if key := config.KeyName(item.KeyExpr); yieldsText(item.ValueExpr) && picks(key) {
					t.syntax(scope, item.ValueExpr, key, nil, direct)
				}
			}
		}
		return nil
	})
}

// yieldsText is false for what is plainly a switch, a number or a structure, which no name makes a credential.
func yieldsText(node hclsyntax.Expression) bool {
	switch node := node.(type) {
	case *hclsyntax.LiteralValueExpr:
		return config.FromCty(node.Val).Kind() == value.String
	case *hclsyntax.ObjectConsExpr, *hclsyntax.ForExpr, *hclsyntax.BinaryOpExpr, *hclsyntax.UnaryOpExpr:
		return false
	}
	return true
}

// sensitiveCalls traces the argument of each call of sensitive.
func (t *tracer) sensitiveCalls(scope config.Scope, expr *config.Expr, name string) {
	if expr.Syntax == nil {
		return
	}
	_ = hclsyntax.VisitAll(expr.Syntax, func(node hclsyntax.Node) hcl.Diagnostics {
		if call, ok := node.(*hclsyntax.FunctionCallExpr); ok && call.Name == "sensitive" {
			t.call(scope, call, name, nil, direct)
		}
		return nil
	})
}
