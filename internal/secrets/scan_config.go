package secrets

import (
	"slices"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/schema"
	"github.com/planinspect/planinspect/planfile/value"
)

// scanConfig finds each place in the configuration that takes a secret, and follows what is given to it.
func (m *Mask) scanConfig() {
	marked := map[*config.Block]*pathSet{}
	blocks := map[planfile.Address]*config.Block{}
	for _, r := range m.resources {
		address := r.address
		address.Key = planfile.Key{}
		block, known := blocks[address]
		if !known {
			_, block = m.config.Resource(address)
			blocks[address] = block
		}
		if marked[block] == nil {
			marked[block] = &pathSet{}
		}
		marked[block].add(r.hidden...)
	}
	t := &tracer{Mask: m, seen: map[traceKey]bool{}}
	for _, module := range m.config.Sorted() {
		for _, block := range module.Blocks {
			t.scanBlock(module, block, marked[block])
		}
		// What an override replaced is still in the file, and takes a secret if its replacement does.
		for _, block := range module.Overridden {
			t.scanBlock(module, block, marked[module.Resource(block.Address())])
		}
	}
	t.finish()
	for file, literals := range m.literals {
		slices.SortFunc(literals, func(a, b Literal) int { return a.Range.Start.Byte - b.Range.Start.Byte })
		m.literals[file] = slices.CompactFunc(literals, func(a, b Literal) bool { return a.Range == b.Range })
	}
}

func (t *tracer) scanBlock(module *config.Module, block *config.Block, marked *pathSet) {
	name := block.Name()
	scope := module.Inside(block)
	switch block.Type {
	case "variable":
		if isSensitive(module.Variables[name]) {
			t.origins(module.Variable(module.Variables[name]), fromVariable)
			t.origins(module.Variable(block), fromVariable) // it differs if it is overridden
		}
		t.named(scope, block.Attr("default"), name, isCredentialName)
		for _, from := range module.Variable(block).Origins() {
			if from.Kind == config.FromOptionalDefault {
				t.named(scope, from.Expr, from.Name, isCredentialName)
			}
		}
	case "output":
		if isSensitive(module.Outputs[name]) {
			t.expr(scope, block.Attr("value"), name, nil, direct)
			if module.Key == "" {
				t.outputs[name] = whole
			}
		}
	case "module", "locals":
		for argument, expr := range block.Attrs {
			if child := module.Children[name]; block.Type == "module" && child != nil && isSensitive(child.Variables[argument]) {
				t.expr(scope, expr, argument, nil, fromVariable)
			}
			t.named(scope, expr, argument, isCredentialName)
		}
	case "provider":
		ref := schema.Ref{Provider: module.ProviderSource(name, t.plan.Producer), Category: schema.ProviderConfig}
		t.body(scope, block, t.plan.Schemas.Lookup(ref).Block, nil, isSuspectName)
	case "terraform":
		for _, settings := range block.Blocks {
			if settings.Type != "required_providers" {
				t.body(scope, settings, nil, nil, isSuspectName)
			}
		}
	case "resource", "data", "ephemeral":
		t.resource(module, block, marked)
	case "check":
		for _, data := range block.Nested("data") {
			t.resource(module, data, nil)
		}
	case "action", "removed":
		t.body(scope, block, nil, nil, nil)
	}
	block.EachExpr(func(_ *config.Block, name string, expr *config.Expr) { t.sensitiveCalls(scope, expr, name) })
}

func isSensitive(block *config.Block) bool {
	flag := block.Attr("sensitive")
	return flag != nil && flag.Text() != "false" || block.Attr("ephemeral").IsTrue() && block.Type == "variable"
}

func (t *tracer) resource(module *config.Module, block *config.Block, marked *pathSet) {
	address := block.Address()
	s := t.plan.Schema(planfile.Provider{Source: module.ProviderSource(config.ProviderOf(block), t.plan.Producer)}, address)
	var alsoNamed func(string) bool
	switch {
	case (s.Block == nil || s.Outdated) && isSecretType(address.Type):
		alsoNamed = func(name string) bool { return isSuspectName(name) || isPayloadName(name) }
	case s.Outdated:
		alsoNamed = isSuspectName
	}
	t.body(module.Inside(block), block, s.Block, marked, alsoNamed)
}

// body traces the attributes that the schema, the plan's marks or their names make secret.
// Names count where the schema is silent, and everywhere if alsoNamed is set.
func (t *tracer) body(scope config.Scope, body *config.Block, block *schema.Block, marked *pathSet, alsoNamed func(string) bool) {
	nested := func(scope config.Scope, name string, inner *config.Block) {
		attr, below := block.Attribute(name), marked.child(name)
		switch {
		case attr != nil && attr.IsSecret():
			for _, from := range scope.Settings(inner, nil) {
				t.expr(from.Scope, from.Expr, from.Name, nil, direct)
			}
		case attr != nil && attr.Nested == nil: // an attribute in block syntax
			t.body(scope, inner, &schema.Block{}, below.child(""), alsoNamed)
		default:
			for _, paths := range []*pathSet{below, below.child("")} {
				t.body(scope, inner, nestedBlock(attr), paths, alsoNamed)
			}
		}
	}
	for name, expr := range body.Attrs {
		attr := block.Attribute(name)
		switch {
		case attr != nil && attr.IsSecret():
			t.expr(scope, expr, name, nil, direct)
		case attr != nil && attr.IsBlock: // in a JSON file
			for _, inner := range body.Nested(name) {
				nested(scope, name, inner)
			}
		case alsoNamed != nil:
			t.named(scope, expr, name, alsoNamed)
		case attr == nil && name != "for_each":
			t.named(scope, expr, name, isSuspectName)
		}
		t.paths(scope, expr, name, nil, secretPaths(attr), direct)
		t.paths(scope, expr, name, nil, marked.child(name), alreadyKnown)
	}
	for _, inner := range body.Blocks {
		if inner.Type != "dynamic" {
			nested(scope, inner.Type, inner)
			continue
		}
		for _, content := range inner.Nested("content") {
			nested(scope.InDynamic(inner), inner.Name(), content)
		}
	}
}

func nestedBlock(attr *schema.Attribute) *schema.Block {
	if attr == nil {
		return nil
	}
	return attr.Nested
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
func (t *tracer) paths(scope config.Scope, expr *config.Expr, name string, at value.Path, set *pathSet, how origin) {
	if set == nil {
		return
	}
	if set.whole {
		t.expr(scope, expr, name, at, how)
		return
	}
	for step, below := range set.below {
		t.paths(scope, expr, name, append(slices.Clip(at), stepNamed(step)), below, how)
	}
}
