package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/planfile"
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
		return access{name: expr.Traversal.RootName(), path: pathOf(expr.Traversal[1:])}, nil
	case *hclsyntax.AnonSymbolExpr:
		return access{name: splatItem}, nil
	case *hclsyntax.RelativeTraversalExpr:
		a, err = s.access(expr.Source)
		a.path = append(a.path, pathOf(expr.Traversal)...)
	case *hclsyntax.IndexExpr:
		a, err = s.access(expr.Collection)
		key, keyErr := s.eval(expr.Key)
		if a.path, a.keys = append(a.path, stepOf(key)), append(a.keys, expr.Key); keyErr != nil || key.IsNull() {
			err = errFails
		}
	default:
		a.base = expr
	}
	return a, err
}

func pathOf(traversal hcl.Traversal) value.Path {
	path := make(value.Path, len(traversal))
	for i, step := range traversal {
		if index, isIndex := step.(hcl.TraverseIndex); isIndex {
			path[i] = stepOf(index.Key)
		} else {
			path[i].Name = config.StepName(step)
		}
	}
	return path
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
	for _, step := range a.path {
		if err != nil {
			break
		}
		key := cty.StringVal(step.Name)
		if step == Every {
			key = cty.DynamicVal
		} else if step.Kind == value.Index {
			key = cty.NumberIntVal(int64(step.Index))
		}
		v, err = member(v, key)
	}
	if err != nil {
		return cty.DynamicVal, err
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
	switch b := s.lookUp(root); {
	case b != nil && b.role == bindsSelf:
		block, _ := m.resourceBlock(string(b.self.Mode), value.Path{{Name: b.self.Type}, {Name: b.self.Name}})
		v, rest := m.instance(block, b.self.Key, path)
		return v, rest, nil
	case b != nil:
		return b.value(), path, nil
	case len(path) == 0:
		return cty.DynamicVal, nil, nil
	}
	switch name := path[0].Name; root {
	case "var":
		return m.variable(name), path[1:], nil
	case "local":
		return m.local(name), path[1:], nil
	case "module":
		return m.call(name, path[1:])
	case "path":
		return cty.UnknownVal(cty.String), path[1:], nil
	case "terraform", "tofu":
		if workspace := m.evaluator.plan.Backend.Workspace; name == "workspace" && workspace != "" {
			return cty.StringVal(workspace), path[1:], nil
		}
		return cty.DynamicVal, nil, nil
	}
	return m.resource(m.resourceBlock(root, path))
}

// resourceBlock reads the address of a resource from the start of a chain. The block is nil if there is none.
func (m *Module) resourceBlock(root string, path value.Path) (*config.Block, value.Path) {
	address := planfile.Address{Mode: planfile.ResourceMode(root)}
	if !slices.Contains([]string{"data", "ephemeral", "resource", string(planfile.ManagedResource)}, root) {
		path = slices.Concat(value.Path{{Name: root}}, path)
		address.Mode = planfile.ManagedResource
	}
	if len(path) < 2 {
		return nil, nil
	}
	address.Type, address.Name = path[0].Name, path[1].Name
	return m.Config.Resources[address.String()], path[2:]
}
