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
	t := &tracer{Mask: m, traces: &traces{seen: map[traceKey]bool{}}}
	for _, module := range m.config.Sorted() {
		for _, block := range module.Blocks {
			t.scanBlock(module, block, marked[block])
		}
		// What an override replaced is still in the file, and takes a secret if its replacement does.
		for _, file := range module.Files {
			for _, block := range file.Blocks {
				if isOverridden(module, block) {
					t.scanBlock(module, block, marked[module.Resource(block.Address())])
				}
			}
		}
	}
	t.finish()
	for file, literals := range m.literals {
		slices.SortFunc(literals, func(a, b Literal) int { return a.Range.Start.Byte - b.Range.Start.Byte })
		m.literals[file] = slices.CompactFunc(literals, func(a, b Literal) bool { return a.Range == b.Range })
	}
}

func isOverridden(module *config.Module, block *config.Block) bool {
	switch block.Type {
	case "resource", "data", "ephemeral":
		return module.Resource(block.Address()) != block
	case "variable", "output", "module", "provider":
		return !slices.Contains(module.Blocks, block)
	}
	return false
}

func (t *tracer) scanBlock(module *config.Module, block *config.Block, marked *pathSet) {
	name := block.Name()
	t.owner = block
	switch block.Type {
	case "variable":
		if isSensitive(module.Variables[name]) {
			t.variable(module, name, nil, fromVariable)
			t.expr(module, block.Attr("default"), name, nil, fromVariable)
		}
		t.named(module, block.Attr("default"), name, isCredentialName)
	case "output":
		if isSensitive(module.Outputs[name]) {
			t.expr(module, block.Attr("value"), name, nil, direct)
			if module.Key == "" {
				t.outputs[name] = whole
			}
		}
	case "module", "locals":
		for argument, expr := range block.Attrs {
			if child := module.Children[name]; block.Type == "module" && child != nil && isSensitive(child.Variables[argument]) {
				t.expr(module, expr, argument, nil, fromVariable)
			}
			t.named(module, expr, argument, isCredentialName)
		}
	case "provider":
		ref := schema.Ref{Provider: module.ProviderSource(name, t.plan.Producer), Category: schema.ProviderConfig}
		t.body(module, block, t.plan.Schemas.Lookup(ref).Block, nil, isSuspectName)
	case "terraform":
		for _, settings := range block.Blocks {
			if settings.Type != "required_providers" {
				t.body(module, settings, nil, nil, isSuspectName)
			}
		}
	case "resource", "data", "ephemeral":
		t.resource(module, block, marked)
	case "check":
		for _, data := range block.Nested("data") {
			t.resource(module, data, nil)
		}
	case "action", "removed":
		t.body(module, block, nil, nil, nil)
	}
	block.EachExpr(func(_ *config.Block, name string, expr *config.Expr) { t.sensitiveCalls(module, expr, name) })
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
	t.body(module, block, s.Block, marked, alsoNamed)
}

// body traces the attributes that the schema, the plan's marks or their names make secret.
// Names count where the schema is silent, and everywhere if alsoNamed is set.
func (t *tracer) body(module *config.Module, body *config.Block, block *schema.Block, marked *pathSet, alsoNamed func(string) bool) {
	nested := func(name string, inner *config.Block) {
		attr, below := block.Attribute(name), marked.child(name)
		switch {
		case attr != nil && attr.IsSecret():
			inner.EachExpr(func(_ *config.Block, name string, expr *config.Expr) { t.expr(module, expr, name, nil, direct) })
		case attr != nil && attr.Nested == nil: // an attribute in block syntax
			t.body(module, inner, &schema.Block{}, below.child(""), alsoNamed)
		default:
			for _, paths := range []*pathSet{below, below.child("")} {
				t.body(module, inner, nestedBlock(attr), paths, alsoNamed)
			}
		}
	}
	for name, expr := range body.Attrs {
		attr := block.Attribute(name)
		switch {
		case attr != nil && attr.IsSecret():
			t.expr(module, expr, name, nil, direct)
		case attr != nil && attr.IsBlock: // in a JSON file
			for _, inner := range body.Nested(name) {
				nested(name, inner)
			}
		case alsoNamed != nil:
			t.named(module, expr, name, alsoNamed)
		case attr == nil && name != "for_each":
			t.named(module, expr, name, isSuspectName)
		}
		t.paths(module, expr, name, nil, secretPaths(attr), direct)
		t.paths(module, expr, name, nil, marked.child(name), alreadyKnown)
	}
	for _, inner := range body.Blocks {
		if inner.Type != "dynamic" {
			nested(inner.Type, inner)
		}
		for _, content := range inner.Nested("content") {
			if inner.Type == "dynamic" {
				t.iterators = append(t.iterators, inner)
				nested(inner.Name(), content)
				t.iterators = t.iterators[:len(t.iterators)-1]
			}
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
func (t *tracer) paths(module *config.Module, expr *config.Expr, name string, at value.Path, set *pathSet, how origin) {
	if set == nil {
		return
	}
	if set.whole {
		t.expr(module, expr, name, at, how)
		return
	}
	for step, below := range set.below {
		t.paths(module, expr, name, append(slices.Clip(at), value.Step{Name: step}), below, how)
	}
}
