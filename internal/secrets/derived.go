package secrets

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// derivedParts stands in for marks that a plan lacks: it returns, by blockOf, the attributes that are computed from
// a sensitive variable. Terraform 0.14 stores no marks at all, and several later releases none on a data source.
func (m *Mask) derivedParts() map[planfile.Address]*pathSet {
	if m.config == nil || !m.config.HasSource {
		return nil
	}
	var addresses []planfile.Address
	for _, instance := range m.states[0].Instances {
		if instance.Address.Mode == planfile.DataResource && len(instance.Attributes.Sensitive) == 0 {
			addresses = append(addresses, instance.Address)
		}
	}
	if !m.plan.Since("0.15") {
		for _, change := range m.plan.Changes {
			addresses = append(addresses, change.Address)
		}
	}
	derived, flow := map[planfile.Address]*pathSet{}, sensitiveFlow{}
	for _, address := range addresses {
		if _, isDone := derived[blockOf(address)]; isDone {
			continue
		}
		if module, block := m.config.Resource(address); block != nil {
			derived[blockOf(address)] = newPathSet(flow.inBody(module.Inside(block), block, nil)...)
		}
	}
	maps.DeleteFunc(derived, func(_ planfile.Address, parts *pathSet) bool { return parts == nil })
	return derived
}

// sensitiveFlow remembers which named expressions depend on a sensitive variable.
type sensitiveFlow map[traceKey]bool

func (f sensitiveFlow) inBody(scope config.Scope, body *config.Block, at value.Path) (paths []value.Path) {
	for _, name := range body.Arguments() {
		if expr := body.Attr(name); expr != nil {
			paths = append(paths, f.inExpr(scope, expr.Syntax(), below(at, name))...)
		}
	}
	for _, nested := range body.Blocks {
		inner, bodies := scope, []*config.Block{nested}
		if nested.Type == "dynamic" {
			inner, bodies = scope.InDynamic(nested), nested.Nested("content")
		}
		for _, content := range bodies {
			// Only a schema knows whether the block is one object or a list of them.
			for _, path := range f.inBody(inner, content, nil) {
				one := below(at, nested.Makes())
				paths = append(paths, slices.Concat(one, path), slices.Concat(one, value.Path{every}, path))
			}
		}
	}
	return paths
}

func below(at value.Path, name string) value.Path {
	return append(slices.Clip(at), value.Step{Name: name})
}

func (f sensitiveFlow) inExpr(scope config.Scope, node hclsyntax.Expression, at value.Path) (paths []value.Path) {
	object, isObject := node.(*hclsyntax.ObjectConsExpr)
	isComputed := func(item hclsyntax.ObjectConsItem) bool { return config.KeyName(item.KeyExpr) == "" }
	if isObject && !slices.ContainsFunc(object.Items, isComputed) {
		for _, item := range object.Items {
			paths = append(paths, f.inExpr(scope, item.ValueExpr, below(at, config.KeyName(item.KeyExpr)))...)
		}
	} else if f.reaches(scope, node) {
		paths = append(paths, at)
	}
	return paths
}

func (f sensitiveFlow) reaches(scope config.Scope, node hclsyntax.Expression) bool {
	return slices.ContainsFunc(node.Variables(), func(traversal hcl.Traversal) bool {
		switch ref := scope.ResolveTraversal(traversal, nil); ref.Target {
		case config.Variable:
			return isSensitive(ref.Block) || slices.ContainsFunc(ref.Origins(), f.comesFrom)
		case config.Local, config.ModuleCall, config.Element:
			return slices.ContainsFunc(ref.Origins(), f.comesFrom)
		}
		return false
	})
}

func (f sensitiveFlow) comesFrom(from config.Origin) bool {
	if from.Expr == nil {
		return false
	}
	if from.Kind == config.FromOutput && isSensitive(from.Block) {
		return true
	}
	key := traceKey{module: from.Scope.Module, place: from.Expr.Range()}
	if _, known := f[key]; !known {
		if len(f) > maxNarrowTraces {
			return true // rather than follow a chain that could outgrow the stack
		}
		f[key] = false // ends a cycle
		f[key] = f.reaches(from.Scope, from.Expr.Syntax())
	}
	return f[key]
}
