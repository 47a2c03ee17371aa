package secrets

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// role says what the end of a trail is to the secret at its start. Whatever its role, it is hidden where it stands.
type role uint8

const (
	// setting goes into a value that is published, so it is no secret anywhere else.
	setting role = iota
	// guessed goes into something that is only named like a credential. A path or a switch there stays in view.
	guessed
	// ingredient is built into the secret, as a host is into a connection string.
	ingredient
	// itself is passed on unchanged.
	itself
	// input is passed on unchanged to a sensitive variable.
	input
)

func (r role) mixed() role { return min(r, ingredient) }

func (r role) isSecret(v value.Value) bool {
	return r >= itself || r == guessed || r == ingredient && looksLikeCredential(v.Reveal())
}

var evidenceOf = [...]evidence{guessed: hinted, ingredient: hinted, itself: declared, input: declaredInput}

// trail is what is being followed: the part of a value at a path, in which a step with no name is every member.
type trail struct {
	name string
	at   value.Path
	role role
}

func (t trail) under(steps ...value.Step) trail {
	t.at = slices.Concat(steps, t.at)
	return t
}

// widened is the trail for something of which it is not known which part goes where.
func (t trail) widened() trail { return trail{name: t.name, role: t.role.mixed()} }

// tracer follows an expression that yields a secret back to the literals, root variables and stored values behind it.
type tracer struct {
	*Mask
	learner *learner
	// stored has, by blockOf, the parts of data sources and carriers that a trail ends in.
	stored map[planfile.Address]*pathSet
	seen   map[traceKey]bool
	queue  []func()
}

type traceKey struct {
	module *config.Module
	place  hcl.Range
	path   string
	role   role
}

const (
	// maxTracePath ends a cycle of references that grows the path on each round.
	maxTracePath = 16
	// maxNarrowTraces ends paths that multiply at each step. Past it, whole values count as secret.
	maxNarrowTraces = 100_000
)

// expr queues its work, since a chain of references can be longer than the stack is deep.
func (t *tracer) expr(scope config.Scope, expr *config.Expr, wanted trail) {
	if expr == nil {
		return
	}
	wanted.at = wanted.at[:min(len(wanted.at), maxTracePath)]
	if len(t.seen) > maxNarrowTraces {
		wanted.at = nil
	}
	key := traceKey{scope.Module, expr.Range(), wanted.at.String(), wanted.role}
	if !t.seen[key] {
		t.seen[key] = true
		t.queue = append(t.queue, func() { t.follow(scope, expr, wanted) })
	}
}

func (t *tracer) finish() {
	for i := 0; i < len(t.queue); i++ {
		t.queue[i]()
	}
}

func (t *tracer) follow(scope config.Scope, expr *config.Expr, wanted trail) {
	if expr.Syntax() != nil {
		t.syntax(scope, expr.Syntax(), wanted)
		return
	}
	if constant, ok := expr.Constant(); ok {
		t.literal(expr.Range(), constant, wanted)
	}
	// JSON input lists references, but not what is done with them.
	for _, traversal := range expr.RecordedTraversals() {
		t.reference(scope.ResolveTraversal(traversal, nil), wanted.widened())
	}
}

// literal hides a value that is written in the configuration.
func (t *tracer) literal(place hcl.Range, v value.Value, wanted trail) {
	isHidden, isSecret := false, false
	for _, path := range t.reach(v, wanted) {
		part, _ := v.At(path)
		isHidden = true
		isSecret = isSecret || wanted.role.isSecret(part)
	}
	if isHidden {
		t.literals[place.Filename] = append(t.literals[place.Filename], literal{place, v, isSecret})
	}
}

// reach returns the parts of a value at the end of a trail that have anything to hide, and learns from them.
func (t *tracer) reach(v value.Value, wanted trail) (paths []value.Path) {
	for _, path := range newPathSet(wanted.at).in(v) {
		part, _ := v.At(path)
		isEmpty := part.Len() == 0 && strings.TrimSpace(part.Reveal()) == ""
		isPlain := part.Kind() != value.String || !isNamedSecret(strongHint, strongHint, part.Reveal())
		if isEmpty || part.Kind() == value.Bool && wanted.role < itself || wanted.role == guessed && isPlain {
			continue
		}
		paths = append(paths, path)
		if wanted.role > setting {
			t.learner.value(cmp.Or(lastName(path), wanted.name), part, evidenceOf[wanted.role])
		}
	}
	return paths
}

func (t *tracer) syntax(scope config.Scope, node hclsyntax.Expression, wanted trail) {
	follow := func(wanted trail, nodes ...hclsyntax.Expression) {
		for _, node := range nodes {
			t.syntax(scope, node, wanted)
		}
	}
	member := wanted
	member.at = wanted.at[min(1, len(wanted.at)):]
	switch node := node.(type) {
	case *hclsyntax.LiteralValueExpr:
		t.literal(node.SrcRange, config.FromCty(node.Val), wanted)
	case *hclsyntax.TemplateExpr:
		t.template(scope, node, wanted)
	case *hclsyntax.ObjectConsExpr:
		t.object(scope, node, wanted, member)
	case *hclsyntax.TupleConsExpr:
		follow(member, node.Exprs...)
	case *hclsyntax.ScopeTraversalExpr:
		t.reference(scope.ResolveTraversal(node.Traversal, wanted.at), wanted)
	case *hclsyntax.RelativeTraversalExpr:
		follow(wanted.under(config.PathOf(node.Traversal)...), node.Source)
	case *hclsyntax.IndexExpr:
		follow(wanted.under(config.Every), node.Collection)
	case *hclsyntax.ConditionalExpr:
		follow(wanted, node.TrueResult, node.FalseResult)
	case *hclsyntax.ParenthesesExpr:
		follow(wanted, node.Expression)
	case *hclsyntax.TemplateWrapExpr:
		follow(wanted, node.Wrapped)
	case *hclsyntax.TemplateJoinExpr:
		follow(wanted.widened(), node.Tuple)
	case *hclsyntax.UnaryOpExpr:
		follow(wanted, node.Val)
	case *hclsyntax.BinaryOpExpr:
		if node.Op.Type == cty.Number {
			follow(wanted.widened(), node.LHS, node.RHS)
		}
	case *hclsyntax.ForExpr:
		t.loop(scope, node, wanted, member)
	case *hclsyntax.SplatExpr:
		t.syntax(scope.InSplat(node), node.Each, member)
	case *hclsyntax.AnonSymbolExpr:
		t.reference(scope.Resolve(config.SplatItem, wanted.at), wanted)
	case *hclsyntax.FunctionCallExpr:
		t.call(scope, node, wanted)
	}
}

func (t *tracer) object(scope config.Scope, object *hclsyntax.ObjectConsExpr, wanted, member trail) {
	step, _ := config.First(wanted.at)
	for _, item := range object.Items {
		key := config.KeyName(item.KeyExpr)
		if step.Name != "" && key != "" && key != step.Name {
			continue
		}
		member.name = cmp.Or(key, wanted.name)
		t.syntax(scope, item.ValueExpr, member)
		switch {
		case len(wanted.at) > 0 || wanted.role < ingredient:
		case key == "":
			t.syntax(scope, config.Children(item.KeyExpr)[0], wanted.widened())
		case looksLikeCredential(key), wanted.role >= itself && !mayBeDeclared(key):
			t.literal(item.KeyExpr.Range(), value.NewString(key), trail{role: ingredient})
		}
	}
}

func (t *tracer) loop(scope config.Scope, loop *hclsyntax.ForExpr, wanted, member trail) {
	inner := scope.InFor(loop)
	if loop.Group {
		member = wanted.widened()
	}
	t.syntax(inner, loop.ValExpr, member)
	if loop.KeyExpr != nil && len(wanted.at) == 0 {
		t.syntax(inner, loop.KeyExpr, wanted.widened())
	}
}

// template takes the text between interpolations for ingredients, and a text without any for a literal.
func (t *tracer) template(scope config.Scope, template *hclsyntax.TemplateExpr, wanted trail) {
	if len(wanted.at) > 0 { // a text has no parts, so this is another branch or another member
		return
	}
	isComputed := func(part hclsyntax.Expression) bool {
		_, isLiteral := part.(*hclsyntax.LiteralValueExpr)
		return !isLiteral
	}
	if !slices.ContainsFunc(template.Parts, isComputed) {
		t.literal(template.SrcRange, value.NewString(config.ExprOf(template).Text()), wanted)
		return
	}
	for _, part := range template.Parts {
		t.syntax(scope, part, wanted.widened())
	}
}

var (
	// These return one of their arguments, or keep the parts of each where they were.
	passingFunctions = setOf("sensitive", "nonsensitive", "ephemeralasnull", "tostring", "tonumber", "tolist", "toset",
		"tomap", "coalesce", "coalescelist", "try", "merge", "concat", "compact", "distinct", "reverse", "sort",
		"trimspace", "chomp")
	// These tell something about their arguments, or read a file, and pass on nothing of them.
	opaqueFunctions = setOf("length", "can", "contains", "startswith", "endswith", "strcontains", "alltrue", "anytrue",
		"index", "issensitive", "file", "filebase64", "fileexists", "fileset")
)

func (t *tracer) call(scope config.Scope, call *hclsyntax.FunctionCallExpr, wanted trail) {
	name := config.FunctionName(call)
	for i, argument := range call.Args {
		switch isExpanded := call.ExpandFinal && i == len(call.Args)-1; {
		case opaqueFunctions[name], name == "templatefile" && i == 0, (name == "lookup" || name == "element") && i == 1:
		case passingFunctions[name] && isExpanded:
			t.syntax(scope, argument, wanted.under(config.Every))
		case passingFunctions[name], name == "lookup" && i == 2:
			t.syntax(scope, argument, wanted)
		case name == "lookup" && len(call.Args) > 1:
			t.syntax(scope, argument, wanted.under(stepNamed(config.ExprOf(call.Args[1]).Text())))
		case name == "element" || name == "one":
			t.syntax(scope, argument, wanted.under(config.Every))
		default:
			t.syntax(scope, argument, wanted.widened())
		}
	}
}

// stepNamed takes the name "" for every member, as a pathSet does.
func stepNamed(name string) value.Step {
	if name == "" {
		return config.Every
	}
	return value.Step{Name: name}
}

// reference follows every place that may supply a value, even a default that is not in use.
func (t *tracer) reference(ref config.Reference, wanted trail) {
	switch ref.Target {
	case config.Variable, config.Local, config.ModuleCall, config.Element, config.Round:
		t.origins(ref.Origins(), wanted.role)
	case config.Resource:
		t.resourcePart(ref, wanted.role)
	}
}

func (t *tracer) origins(origins []config.Origin, role role) {
	for _, from := range origins {
		wanted := trail{from.Name, from.Path, role}
		if from.Kind == config.FromInput {
			t.rootVariable(from.Block, wanted)
		} else {
			t.expr(from.Scope, from.Expr, wanted)
		}
	}
}

func (t *tracer) rootVariable(block *config.Block, wanted trail) {
	name := wanted.name
	supplied, isGiven := t.plan.Variable(name)
	if !isGiven {
		supplied, _ = block.Attr("default").Constant()
	}
	switch {
	case wanted.role == input:
		t.variables[name] = t.variables[name].with(wanted.at)
		t.reach(supplied, wanted)
	case wanted.role > setting && t.options.Show.forNamed("var", name) != nil:
	default:
		t.ingredients[name] = t.ingredients[name].with(t.reach(supplied, wanted)...)
	}
}

// resourcePart ends a trail where a data source or a carrier stores the value, and goes on into what sets it there.
func (t *tracer) resourcePart(ref config.Reference, role role) {
	address := ref.Block.Address()
	spellings, isCarrier := carriers[address.Type]
	if role == setting || address.Mode == planfile.ManagedResource && !isCarrier {
		return
	}
	step, _ := config.First(ref.Path)
	paths := append(mirroredFrom(address.Type, ref.Path), ref.Path)
	switch {
	case len(ref.Path) == 0:
		paths = []value.Path{{config.Every}}
	case slices.Contains(spellings, step.Name):
		for _, name := range spellings {
			paths = append(paths, value.Path{{Name: name}})
		}
	}
	module := ref.Scope.Module
	address.Module = module.Key
	t.stored[address] = t.stored[address].with(paths...)
	for _, path := range paths {
		t.origins(module.Inside(ref.Block).Settings(ref.Block, path), role.mixed())
	}
}
