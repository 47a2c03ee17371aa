package secrets

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/schema"
)

// scanConfig finds each place in the configuration that takes a secret, and follows what is given to it.
func (m *Mask) scanConfig(l *learner, blocks []writtenBlock) {
	sinks := m.plannedSinks()
	t := &tracer{Mask: m, learner: l, stored: map[planfile.Address]*pathSet{}, seen: map[traceKey]bool{}}
	for _, written := range blocks {
		module, block := written.module, written.block
		address := block.Address()
		address.Module = module.Key
		t.scanBlock(module, block, sinks[address])
		for _, argument := range written.telling {
			t.search(module.Inside(block), argument.expr, argument.name)
		}
	}
	t.finish()
	m.storeTraced(t.stored)
	for file, literals := range m.literals {
		m.literals[file] = inOrder(literals)
	}
}

// plannedSinks says, by block, what its instances hide, and whether all of them are published.
func (m *Mask) plannedSinks() map[planfile.Address]sink {
	sinks := map[planfile.Address]sink{}
	for _, r := range m.gathered {
		block := blockOf(r.address)
		s, isSeen := sinks[block]
		s.marked = s.marked.with(r.declared...)
		s.isPublished = r.published != nil && (s.isPublished || !isSeen)
		sinks[block] = s
	}
	return sinks
}

// sink says which arguments of a block take a secret.
type sink struct {
	schema *schema.Block
	// marked is what the plan hides of its instances.
	marked      *pathSet
	isPublished bool
	// picks, if set, chooses arguments by name even where the schema knows them.
	picks func(name string) bool
	// picked is the role of what goes into an argument that is chosen by name.
	picked role
}

func (t *tracer) scanBlock(module *config.Module, block *config.Block, s sink) {
	name, scope := block.Name(), module.Inside(block)
	s.picked = guessed
	switch block.Type {
	case "variable":
		t.variable(module, block)
	case "output":
		if isSensitive(module.Outputs[name]) {
			t.expr(scope, block.Attr("value"), trail{name: name, role: itself})
		}
		if isSensitive(module.Outputs[name]) && module.Key == "" {
			t.outputs[name] = newPathSet(nil)
		}
	case "module", "locals":
		child := module.Children[name]
		for argument, expr := range block.Attrs {
			if block.Type == "module" && child != nil && isSensitive(child.Variables[argument]) {
				t.expr(scope, expr, trail{name: argument, role: input})
			}
			t.named(scope, expr, argument, likelyHint)
		}
	case "provider":
		ref := schema.Ref{Provider: module.ProviderSource(name, t.plan.Producer), Category: schema.ProviderConfig}
		t.body(scope, block, sink{schema: t.plan.Schemas.Lookup(ref).Block, picks: isSuspectName, picked: guessed})
	case "terraform":
		for _, settings := range block.Blocks {
			if settings.Type != "required_providers" {
				t.body(scope, settings, s)
			}
		}
	case "resource", "data", "ephemeral":
		t.resource(module, block, s)
	case "check":
		for _, data := range block.Nested("data") {
			t.resource(module, data, s)
		}
	case "action", "removed":
		t.body(scope, block, s)
	case "import":
		if strings.Contains(block.Attr("to").Traversal(), "random_password.") { // its id is the password
			t.expr(scope, block.Attr("id"), trail{name: "password", role: itself})
		}
	}
}

func isSensitive(block *config.Block) bool {
	flag := block.Attr("sensitive")
	return flag != nil && flag.Text() != "false" || block.Attr("ephemeral").IsTrue() && block.Type == "variable"
}

func (t *tracer) variable(module *config.Module, block *config.Block) {
	name := block.Name()
	if module.Key == "" && t.options.Hide.forNamed("var", name) != nil {
		t.expr(module.Scope(), block.Attr("default"), trail{name: name, role: ingredient})
	}
	if isSensitive(module.Variables[name]) {
		t.origins(module.Variable(block).Origins(), input)
		if description := block.Attr("description"); description != nil { // people give the value as an example
			t.learner.pieces(lesson{text: description.Text()}, 0)
		}
	}
	t.named(module.Scope(), block.Attr("default"), name, likelyHint)
	if !block.Attr("type").MayHaveKey(isTellingKey) {
		return
	}
	for _, from := range module.Variable(block).Origins() {
		if from.Kind == config.FromOptionalDefault {
			t.named(module.Scope(), from.Expr, from.Name, likelyHint)
		}
	}
}

func (t *tracer) resource(module *config.Module, block *config.Block, s sink) {
	address := block.Address()
	ref := address.SchemaRef(planfile.Provider{
		Source: module.ProviderSource(config.ProviderOf(block), t.plan.Producer),
	})
	s.schema = t.plan.Schemas.Lookup(ref).Block
	open := publications[address.Type]
	s.isPublished = s.isPublished || open.isOpen(block.Attr(open.kindAttribute).Text())
	switch {
	case t.isBlind(ref):
		arguments := block.Arguments()
		s.picked = ingredient
		s.picks = func(name string) bool { return block.Attr(name) == nil || slices.Contains(arguments, name) }
	case s.schema == nil && isSecretType(address.Type):
		s.picks = func(name string) bool { return isSuspectName(name) || isPayloadName(name) }
	}
	t.body(module.Inside(block), block, s)
}

// body traces the arguments that the schema, the plan's marks or their names make secret.
func (t *tracer) body(scope config.Scope, body *config.Block, s sink) {
	whole, part := itself, ingredient
	if s.isPublished {
		whole, part = setting, setting
	}
	for name, expr := range body.Attrs {
		attr := s.schema.Attribute(name)
		switch {
		case attr != nil && attr.IsSecret():
			t.expr(scope, expr, trail{name: name, role: whole})
		case attr != nil && attr.IsBlock: // in a JSON file
			for _, inner := range body.Nested(name) {
				t.nested(scope, name, inner, s)
			}
		case s.picks != nil && s.picks(name), attr == nil && isSuspectName(name):
			t.expr(scope, expr, trail{name: name, role: s.picked})
		}
		t.paths(scope, expr, trail{name: name, role: whole}, secretPaths(attr))
		t.paths(scope, expr, trail{name: name, role: part}, s.marked.child(name))
	}
	if value := body.Attr("value"); value != nil {
		t.named(scope, value, cmp.Or(body.Attr("name"), body.Attr("key")).Text(), strongHint)
	}
	for _, inner := range body.Blocks {
		switch inner.Type {
		case "lifecycle":
		case "dynamic":
			for _, content := range inner.Nested("content") {
				t.nested(scope.InDynamic(inner), inner.Name(), content, s)
			}
		default:
			t.nested(scope, inner.Type, inner, s)
		}
	}
}

func (t *tracer) nested(scope config.Scope, name string, body *config.Block, s sink) {
	attr, marked := s.schema.Attribute(name), s.marked.child(name)
	switch {
	case attr == nil:
		s.schema = nil
	case attr.IsSecret():
		t.origins(scope.Settings(body, nil), itself)
		return
	case attr.Nested == nil: // an attribute in block syntax
		s.schema = &schema.Block{}
	default:
		s.schema = attr.Nested
	}
	// The marks are those of one object, or of the elements of a list.
	s.marked = marked
	if marked != nil && marked.below[""] != nil {
		s.marked = marked.child("")
	}
	t.body(scope, body, s)
}

// secretPaths returns where the value of an attribute with a nested type holds secrets.
func secretPaths(attr *schema.Attribute) *pathSet {
	if attr == nil || attr.IsBlock || !attr.Nested.HasSecrets() {
		return nil
	}
	object := &pathSet{below: map[string]*pathSet{}}
	for i := range attr.Nested.Attributes {
		if inner := &attr.Nested.Attributes[i]; inner.IsSecret() {
			object.below[inner.Name] = &pathSet{whole: true}
		} else if below := secretPaths(inner); below != nil {
			object.below[inner.Name] = below
		}
	}
	if attr.Nesting > schema.Group {
		return &pathSet{below: map[string]*pathSet{"": object}}
	}
	return object
}

// paths traces the parts of an expression that a set names.
func (t *tracer) paths(scope config.Scope, expr *config.Expr, wanted trail, set *pathSet) {
	if set == nil {
		return
	}
	if set.whole {
		t.expr(scope, expr, wanted)
		return
	}
	for step, below := range set.below {
		deeper := wanted
		deeper.at = append(slices.Clip(wanted.at), stepNamed(step))
		t.paths(scope, expr, deeper, below)
	}
}
