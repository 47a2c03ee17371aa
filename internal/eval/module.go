package eval

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// Module is one instance of a module.
type Module struct {
	Config *config.Module
	// Address is, for example, `module.a[0]`. It is empty for the root module.
	Address string
	// Call is where the arguments have their values. Its Module is nil for the root module.
	Call Scope

	key planfile.Key
	// isAny is whether the module stands for any of several instances.
	isAny      bool
	evaluator  *Evaluator
	values     map[named]cty.Value
	invariants map[hclsyntax.Expression]outcome
	children   map[planfile.ModuleStep]*Module
	calls      map[string]*expansion
	loops      map[*hclsyntax.ForExpr]map[string]round
}

// named identifies a value that is worked out once: a local by its name, and others by their block.
type named struct {
	block *config.Block
	name  string
}

// Scope is the module's top level.
func (m *Module) Scope() Scope { return Scope{Module: m} }

// Qualify puts the module's address in front of a name.
func (m *Module) Qualify(name string) string { return strings.TrimPrefix(m.Address+"."+name, ".") }

// once remembers a value. One that refers to itself is unknown.
func (m *Module) once(key named, compute func() cty.Value) cty.Value {
	if v, found := m.values[key]; found {
		return v
	}
	store(&m.values, key, cty.DynamicVal)
	return store(&m.values, key, compute())
}

// Module returns the module instance that steps lead to, or nil if the configuration has no such call.
func (e *Evaluator) Module(steps []planfile.ModuleStep) *Module {
	m := e.root
	for _, step := range steps {
		if m.Config.Children[step.Name] == nil {
			return nil
		}
		m = m.child(step)
	}
	return m
}

// Resource returns the block of a resource instance and the scope of its arguments.
// The block is nil if it is not configured.
func (e *Evaluator) Resource(address planfile.Address) (Scope, *config.Block) {
	m := e.Module(address.ModuleSteps())
	if m == nil {
		return Scope{}, nil
	}
	block := m.Config.Resource(address)
	return m.instanceScope(block, address.Key), block
}

func (m *Module) child(step planfile.ModuleStep) *Module {
	if child := m.children[step]; child != nil {
		return child
	}
	cfg := m.Config.Children[step.Name]
	call := m.instanceScope(cfg.Call, step.Key)
	return store(&m.children, step, &Module{
		Config: cfg, Address: m.Qualify("module." + step.Name + step.Key.String()), Call: call,
		key: step.Key, isAny: m.isAny || step.Key.Kind == planfile.UnknownKey, evaluator: m.evaluator,
	})
}

// IsCalled reports whether the call of a child module still gives this instance, as far as can be told.
func (m *Module) IsCalled() bool {
	return m.Call.Module.expand(m.Config.Call.Name()).has[m.key]
}

// expansion is the instances of one module call.
type expansion struct {
	keys []planfile.Key
	has  map[planfile.Key]bool
	// exact is false if the keys are only those under which the plan has resources.
	exact bool
}

func (m *Module) expand(name string) *expansion {
	if x := m.calls[name]; x != nil {
		return x
	}
	x := store(&m.calls, name, &expansion{has: map[planfile.Key]bool{}})
	x.keys, x.exact = m.keys(m.Config.Calls[name])
	if !x.exact {
		x.keys = m.evaluator.index().moduleKeys[m.Qualify("module."+name)]
	}
	for i, key := range x.keys {
		if !m.evaluator.spend(instanceSteps) {
			x.keys, x.exact = x.keys[:i], false
			break
		}
		x.has[key] = true
	}
	return x
}

// call returns a part of the value of a module call. It evaluates only the output that the path names.
func (m *Module) call(ref config.Reference) (cty.Value, value.Path, error) {
	name, key, rest := ref.Name, ref.Key, ref.Path
	cfg := ref.Child()
	x := m.expand(name)
	switch {
	case key.Kind == planfile.UnknownKey && x.exact:
		return m.once(named{block: cfg.Call}, func() cty.Value {
			return gather(cfg.Call.KeyKind(), x.keys, func(key planfile.Key) cty.Value {
				return m.child(planfile.ModuleStep{Name: name, Key: key}).outputs()
			})
		}), ref.Steps, nil
	case !x.has[key] && x.exact:
		return cty.DynamicVal, nil, errFails
	case !x.has[key] || cfg.Call.Nested("lifecycle") != nil: // OpenTofu's enabled can make it null
		return cty.DynamicVal, nil, nil
	}
	child := m.child(planfile.ModuleStep{Name: name, Key: key})
	if len(rest) == 0 || cfg.Outputs[rest[0].Name] == nil {
		return child.outputs(), rest, nil
	}
	return child.output(cfg.Outputs[rest[0].Name]), rest[1:], nil
}

func (m *Module) outputs() cty.Value {
	members := map[string]cty.Value{}
	for _, block := range m.Config.BlocksOfType("output") {
		members[block.Name()] = m.output(block)
	}
	return m.evaluator.built(cty.ObjectVal(members))
}

func (m *Module) output(block *config.Block) cty.Value {
	return m.once(named{block: block}, func() cty.Value {
		return m.evaluator.declared(block, m.Scope().Value(m.evaluator.Syntax(block.Attr("value"))))
	})
}

func (m *Module) local(name string) cty.Value {
	return m.once(named{name: name}, func() cty.Value {
		return m.Scope().Value(m.evaluator.Syntax(m.Config.Locals[name]))
	})
}

func (m *Module) variable(name string) cty.Value {
	block := m.Config.Variables[name]
	if block == nil {
		return cty.DynamicVal
	}
	return m.once(named{block: block}, func() cty.Value { return m.evaluator.declared(block, m.given(block)) })
}

// given returns the value of a variable before its type is applied.
func (m *Module) given(variable *config.Block) cty.Value {
	return m.once(named{block: variable, name: "given"}, func() cty.Value {
		v, isSet := m.argument(variable.Name())
		if !isSet || v.IsNull() && !variable.IsNullable() {
			return m.defaultOf(variable)
		}
		return v
	})
}

func (m *Module) argument(name string) (v cty.Value, isSet bool) {
	e := m.evaluator
	if m.Call.Module != nil {
		expr := m.Config.Call.Attr(name)
		return m.Call.Value(e.Syntax(expr)), expr != nil
	}
	if m.Config.Variables[name].Attr("ephemeral").IsTrue() { // its value is not stored
		return cty.DynamicVal, true
	}
	if supplied, found := e.plan.Variable(name); found {
		return e.toCty(supplied, true), true
	}
	return cty.DynamicVal, false
}

func (m *Module) defaultOf(variable *config.Block) cty.Value {
	expr := variable.Attr("default")
	if expr != nil && strings.HasSuffix(expr.Range().Filename, ".json") { // there, a default is no template
		v, _ := expr.CtyConstant()
		return v
	}
	return m.Scope().Value(m.evaluator.Syntax(expr))
}

// DeclaredType is config.DeclaredType, remembered.
func (e *Evaluator) DeclaredType(block *config.Block) cty.Type {
	if t, found := e.types[block]; found {
		return t
	}
	t, _ := config.DeclaredType(block)
	return store(&e.types, block, t)
}

// declared converts a value to the type that a variable or an output declares.
func (e *Evaluator) declared(block *config.Block, v cty.Value) cty.Value {
	t := e.DeclaredType(block)
	if t.IsListType() || t.IsSetType() {
		v = e.asList(v)
	}
	if t == cty.DynamicPseudoType ||
		v.Type().IsCollectionType() && v.Type().ElementType().IsPrimitiveType() && v.Type().Equals(t) {
		return v
	}
	// A part of unknown type could change what "any" turns out to be for the others.
	if w, ok := e.weighToConvert(v); ok && (!w.vague || !t.HasDynamicTypes()) {
		if converted, ok := config.ConvertToDeclared(block, v); ok {
			return converted
		}
	}
	return cty.UnknownVal(t.WithoutOptionalAttributesDeep())
}
