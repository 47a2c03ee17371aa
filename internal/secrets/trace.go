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
// A path narrows the search to a part of the value; in it, the name "" stands for every member.
type tracer struct {
	*Mask
	*traces
	iterators []*config.Block // the dynamic blocks around the expression
	owner     *config.Block
}

type traces struct {
	seen  map[traceKey]bool
	queue []func()
}

type traceKey struct {
	module *config.Module
	expr   *config.Expr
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
func (t *tracer) expr(module *config.Module, expr *config.Expr, name string, at value.Path, how origin) {
	if at = at[:min(len(at), maxTracePath)]; len(t.seen) > maxNarrowTraces {
		at = nil
	}
	key := traceKey{module, expr, at.String(), how}
	if expr != nil && !t.seen[key] {
		inner := &tracer{Mask: t.Mask, traces: t.traces, iterators: slices.Clone(t.iterators), owner: t.owner}
		t.seen[key], t.queue = true, append(t.queue, func() { inner.follow(module, expr, name, at, how) })
	}
}

func (t *tracer) finish() {
	for i := 0; i < len(t.queue); i++ {
		t.queue[i]()
	}
}

func (t *tracer) follow(module *config.Module, expr *config.Expr, name string, at value.Path, how origin) {
	if expr.Syntax != nil {
		t.syntax(module, expr.Syntax, name, at, how)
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
		t.reference(module, traversal, at, how)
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

func (t *tracer) syntax(module *config.Module, node hclsyntax.Expression, name string, at value.Path, how origin) {
	follow := func(how origin, at value.Path, nodes ...hclsyntax.Expression) {
		for _, node := range nodes {
			t.syntax(module, node, name, at, how)
		}
	}
	below := at[min(1, len(at)):]
	switch node := node.(type) {
	case *hclsyntax.LiteralValueExpr:
		t.literal(node.SrcRange, name, markAt(config.FromCty(node.Val), at), how)
	case *hclsyntax.TemplateExpr:
		if len(at) == 0 {
			t.template(module, node, name, how)
		}
	case *hclsyntax.ObjectConsExpr:
		for _, item := range node.Items {
			if key := config.KeyName(item.KeyExpr); len(at) == 0 || at[0].Name == "" || key == "" || key == at[0].Name {
				t.syntax(module, item.ValueExpr, cmp.Or(key, name), below, how)
				if len(at) == 0 && how >= direct && !IsAttributeName(key) {
					t.literal(item.KeyExpr.Range(), name, value.NewString(key).Mark(), alreadyKnown)
				}
			}
		}
	case *hclsyntax.TupleConsExpr:
		follow(how, below, node.Exprs...)
	case *hclsyntax.ScopeTraversalExpr:
		t.reference(module, node.Traversal, at, how)
	case *hclsyntax.RelativeTraversalExpr:
		follow(how, slices.Concat(config.PathOf(node.Traversal), at), node.Source)
	case *hclsyntax.IndexExpr:
		follow(how, slices.Concat(value.Path{{}}, at), node.Collection)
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
		follow(min(how, alreadyKnown), below, node.ValExpr)
		follow(ingredient, nil, node.CollExpr)
	case *hclsyntax.SplatExpr:
		follow(ingredient, nil, node.Source)
	case *hclsyntax.FunctionCallExpr:
		t.call(module, node, name, at, how)
	}
}

func (t *tracer) call(module *config.Module, call *hclsyntax.FunctionCallExpr, name string, at value.Path, how origin) {
	const passOn = " sensitive nonsensitive tostring tonumber tolist toset tomap coalesce try merge concat" +
		" trimspace chomp base64encode base64decode bcrypt urlencode "
	for i, argument := range call.Args {
		switch {
		case among(call.Name, passOn) || call.Name == "lookup" && i == 2:
			t.syntax(module, argument, name, at, how)
		case call.Name == "lookup" && i == 0 && len(call.Args) > 1:
			key := value.Step{Name: (&config.Expr{Syntax: call.Args[1]}).Text()}
			t.syntax(module, argument, name, slices.Concat(value.Path{key}, at), how)
		case len(at) > 0 || call.Name == "lookup":
		default:
			t.mixedIn(module, argument, name, how)
		}
	}
}

// mixedIn traces something that is built into a secret. Its own literals are hidden, but what it refers to
// is often harmless, and used elsewhere in the open.
func (t *tracer) mixedIn(module *config.Module, node hclsyntax.Expression, name string, how origin) {
	t.syntax(module, node, name, nil, min(how, alreadyKnown))
	if how >= direct {
		t.named(module, &config.Expr{Syntax: node}, "", isCredentialName)
	}
}

func (t *tracer) template(module *config.Module, template *hclsyntax.TemplateExpr, name string, how origin) {
	if text, ok := literalText(template); ok {
		t.literal(template.SrcRange, name, value.NewString(text).Mark(), how)
		return
	}
	for _, part := range template.Parts {
		t.mixedIn(module, part, name, how)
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

func (t *tracer) reference(module *config.Module, traversal hcl.Traversal, at value.Path, how origin) {
	if len(traversal) < 2 {
		return
	}
	if how == alreadyKnown {
		how = ingredient
	}
	root, name := traversal.RootName(), config.StepName(traversal[1])
	at = slices.Concat(config.PathOf(traversal[2:]), at)
	switch root {
	case "var":
		t.variable(module, name, at, how)
	case "local":
		t.expr(module, module.Locals[name], name, at, how)
	case "module":
		if len(at) > 0 && at[0].Kind != value.Attr {
			at = at[1:]
		}
		if child := module.Children[name]; child != nil && len(at) > 0 {
			t.expr(child, child.Outputs[at[0].Name].Attr("value"), at[0].Name, at[1:], how)
		}
	default:
		if name == "value" {
			t.expr(module, t.collectionOf(root), "", slices.Concat(value.Path{{}}, at), how)
		}
	}
}

// collectionOf returns what each, or the iterator of a dynamic block, runs over.
func (t *tracer) collectionOf(iterator string) *config.Expr {
	for _, dynamic := range slices.Backward(t.iterators) {
		if cmp.Or(dynamic.Attr("iterator").Traversal(), dynamic.Name()) == iterator {
			return dynamic.Attr("for_each")
		}
	}
	if iterator == "each" {
		return t.owner.Attr("for_each")
	}
	return nil
}

func (t *tracer) variable(module *config.Module, name string, at value.Path, how origin) {
	t.expr(module, module.Variables[name].Attr("default"), name, at, how)
	if module.Parent != nil {
		owner := t.owner
		t.owner = module.Call
		t.expr(module.Parent, module.Call.Attr(name), name, at, how)
		t.owner = owner
		return
	}
	if module.Key != "" {
		return
	}
	supplied, given := t.plan.Variable(name)
	if !given {
		supplied, _ = module.Variables[name].Attr("default").Constant()
	}
	if how > ingredient {
		t.variables[name] = append(t.variables[name], markAt(supplied, at).SensitivePaths()...)
		return
	}
	t.ingredients[name] = append(t.ingredients[name], markAt(supplied, at).SensitivePaths()...)
}

// named traces the strings that an expression gives to a name that picks chooses, its own or a key within it.
func (t *tracer) named(module *config.Module, expr *config.Expr, name string, picks func(string) bool) {
	if expr == nil {
		return
	}
	if expr.Syntax == nil {
		if constant, ok := expr.Constant(); ok {
			t.literal(expr.Range, name, markStrings(constant, name, picks), direct)
		} else if picks(name) {
			t.expr(module, expr, name, nil, direct)
		}
		return
	}
	if yieldsText(expr.Syntax) && picks(name) {
		t.syntax(module, expr.Syntax, name, nil, direct)
	}
	_ = hclsyntax.VisitAll(expr.Syntax, func(node hclsyntax.Node) hcl.Diagnostics {
		if object, ok := node.(*hclsyntax.ObjectConsExpr); ok {
			for _, item := range object.Items {
				if key := config.KeyName(item.KeyExpr); yieldsText(item.ValueExpr) && picks(key) {
					t.syntax(module, item.ValueExpr, key, nil, direct)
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
func (t *tracer) sensitiveCalls(module *config.Module, expr *config.Expr, name string) {
	if expr.Syntax == nil {
		return
	}
	_ = hclsyntax.VisitAll(expr.Syntax, func(node hclsyntax.Node) hcl.Diagnostics {
		if call, ok := node.(*hclsyntax.FunctionCallExpr); ok && call.Name == "sensitive" {
			t.call(module, call, name, nil, direct)
		}
		return nil
	})
}
