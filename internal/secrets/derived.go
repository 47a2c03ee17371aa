package secrets

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// derivedMarks stands in for the marks that Terraform 0.14 does not store: it has sensitive variables, but its
// changes do not say which attributes were computed from one.
func (m *Mask) derivedMarks() map[*planfile.ResourceChange][]value.Path {
	if m.config == nil || !m.config.HasSource || m.plan.Since("0.15") {
		return nil
	}
	marks, flow := map[*planfile.ResourceChange][]value.Path{}, sensitiveFlow{}
	for _, change := range m.plan.Changes {
		module, block := m.config.Resource(change.Address)
		if block == nil {
			continue
		}
		scope := module.Inside(block)
		for _, name := range block.Arguments() {
			path := value.Path{{Name: name}}
			if expr := block.Attr(name); expr != nil {
				marks[change] = flow.appendPaths(marks[change], scope, expr.Syntax, path)
			}
		}
		done := map[string]bool{}
		for _, nested := range block.Blocks {
			if done[nested.Makes()] {
				continue
			}
			done[nested.Makes()] = true
			path := value.Path{{Name: nested.Makes()}}
			if slices.ContainsFunc(scope.Settings(block, path), flow.comesFrom) {
				marks[change] = append(marks[change], path)
			}
		}
		if marks[change] == nil {
			delete(marks, change)
		}
	}
	return marks
}

// sensitiveFlow remembers which named expressions depend on a sensitive variable.
type sensitiveFlow map[traceKey]bool

func (f sensitiveFlow) appendPaths(paths []value.Path, scope config.Scope, node hclsyntax.Expression, at value.Path) []value.Path {
	object, isObject := node.(*hclsyntax.ObjectConsExpr)
	if isObject && !slices.ContainsFunc(object.Items, func(item hclsyntax.ObjectConsItem) bool { return config.KeyName(item.KeyExpr) == "" }) {
		for _, item := range object.Items {
			paths = f.appendPaths(paths, scope, item.ValueExpr, append(slices.Clip(at), value.Step{Name: config.KeyName(item.KeyExpr)}))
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
	key := traceKey{module: from.Scope.Module, place: from.Expr.Range}
	if _, known := f[key]; !known {
		if len(f) > maxNarrowTraces {
			return true // rather than follow a chain that could outgrow the stack
		}
		f[key] = false // ends a cycle
		f[key] = f.reaches(from.Scope, from.Expr.Syntax)
	}
	return f[key]
}
