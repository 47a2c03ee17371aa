package eval

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/planfile/value"
)

// access is a chain such as a.b[k].c, taken as one so that only its end needs a value.
type access struct {
	// The chain starts at name, or else at base.
	name string
	base hclsyntax.Expression
	path value.Path
	// keys are the expressions that were evaluated for the path.
	keys []hclsyntax.Expression
}

func (s Scope) access(expr hclsyntax.Expression) (a access, err error) {
	switch expr := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return access{name: expr.Traversal.RootName(), path: config.PathOf(expr.Traversal[1:])}, nil
	case *hclsyntax.AnonSymbolExpr:
		return access{name: config.SplatItem}, nil
	case *hclsyntax.RelativeTraversalExpr:
		a, err = s.access(expr.Source)
		a.path = append(a.path, config.PathOf(expr.Traversal)...)
	case *hclsyntax.IndexExpr:
		a, err = s.access(expr.Collection)
		key, keyErr := s.eval(expr.Key)
		a.path = append(a.path, config.StepOf(key))
		a.keys = append(a.keys, expr.Key)
		if keyErr != nil || key.IsNull() {
			err = errFails
		}
	default:
		a.base = expr
	}
	return a, err
}

func (s Scope) evalAccess(expr hclsyntax.Expression) (v cty.Value, err error) {
	a, err := s.access(expr)
	switch {
	case err != nil:
	case a.base != nil:
		v, err = s.eval(a.base)
	default:
		v, a.path, err = s.reference(a.name, a.path)
	}
	if err != nil {
		return cty.DynamicVal, err
	}
	return part(v, a.path)
}

// part returns the part of a value at a path. It is unknown past a step that is config.Every.
func part(v cty.Value, path value.Path) (cty.Value, error) {
	for _, step := range path {
		key := cty.StringVal(step.Name)
		if step == config.Every {
			key = cty.DynamicVal
		} else if step.Kind == value.Index {
			key = cty.NumberIntVal(int64(step.Index))
		}
		var err error
		v, err = member(v, key)
		if err != nil {
			return cty.DynamicVal, err
		}
	}
	return v, nil
}

func member(collection, key cty.Value) (cty.Value, error) {
	t := collection.Type()
	switch {
	case !key.IsKnown() && (t.IsListType() || t.IsMapType()):
		return cty.UnknownVal(t.ElementType()), nil
	case isHuge(key) && !t.IsMapType() && !t.IsObjectType():
		return cty.DynamicVal, errFails
	case t.IsObjectType() && !collection.IsNull() && key.IsKnown() && !key.IsNull() && key.Type() == cty.String:
		if !t.HasAttribute(key.AsString()) {
			return cty.DynamicVal, errFails
		}
		return collection.GetAttr(key.AsString()), nil
	}
	return checked(hcl.Index(collection, key, nil))
}

func checked(v cty.Value, problems hcl.Diagnostics) (cty.Value, error) {
	if problems.HasErrors() {
		return cty.DynamicVal, errFails
	}
	return v, nil
}

// reference returns what the start of a chain names, and the rest of the path.
func (s Scope) reference(root string, path value.Path) (cty.Value, value.Path, error) {
	m := s.Module
	switch ref := s.Names().Resolve(root, path); ref.Target {
	case config.Variable:
		return m.variable(ref.Name), ref.Path, nil
	case config.Local:
		return m.local(ref.Name), ref.Path, nil
	case config.ModuleCall:
		return m.call(ref)
	case config.Resource:
		return m.resource(ref)
	case config.Self:
		v, rest := m.instance(ref.Block, s.bindingOf(ref).instance, ref.Path)
		return v, rest, nil
	case config.Element:
		return s.bindingOf(ref).element, ref.Path, nil
	case config.Key:
		return s.bindingOf(ref).key, ref.Path, nil
	case config.Round:
		return s.bindingOf(ref).object(ref.Loop), ref.Path, nil
	case config.ModuleDir, config.RootDir, config.WorkingDir:
		return cty.UnknownVal(cty.String), ref.Path, nil
	case config.Workspace:
		if workspace := m.evaluator.plan.Backend.Workspace; workspace != "" {
			return cty.StringVal(workspace), ref.Path, nil
		}
	}
	return cty.DynamicVal, nil, nil
}

// object is the value of each, count or an iterator.
func (r round) object(loop *config.Loop) cty.Value {
	if loop.Kind == config.Count {
		return cty.ObjectVal(map[string]cty.Value{"index": r.key})
	}
	return cty.ObjectVal(map[string]cty.Value{"key": r.key, "value": r.element})
}
