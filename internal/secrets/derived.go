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
		for _, name := range block.Arguments() {
			path := value.Path{{Name: name}}
			if expr := block.Attr(name); expr != nil {
				marks[change] = flow.appendPaths(marks[change], module, expr.Syntax, path)
			}
		}
		for _, nested := range block.Blocks {
			nested.EachExpr(func(_ *config.Block, _ string, expr *config.Expr) {
				if flow.reaches(module, expr.Syntax) {
					marks[change] = append(marks[change], value.Path{{Name: nested.Makes()}})
				}
			})
		}
		if marks[change] == nil {
			delete(marks, change)
		}
	}
	return marks
}

// sensitiveFlow remembers which named expressions depend on a sensitive variable.
type sensitiveFlow map[traceKey]bool

func (f sensitiveFlow) appendPaths(paths []value.Path, module *config.Module, node hclsyntax.Expression, at value.Path) []value.Path {
	object, isObject := node.(*hclsyntax.ObjectConsExpr)
	if isObject && !slices.ContainsFunc(object.Items, func(item hclsyntax.ObjectConsItem) bool { return config.KeyName(item.KeyExpr) == "" }) {
		for _, item := range object.Items {
			paths = f.appendPaths(paths, module, item.ValueExpr, append(slices.Clip(at), value.Step{Name: config.KeyName(item.KeyExpr)}))
		}
	} else if f.reaches(module, node) {
		paths = append(paths, at)
	}
	return paths
}

func (f sensitiveFlow) reaches(module *config.Module, node hclsyntax.Expression) bool {
	return slices.ContainsFunc(node.Variables(), func(traversal hcl.Traversal) bool {
		if len(traversal) < 2 {
			return false
		}
		switch name := config.StepName(traversal[1]); traversal.RootName() {
		case "var":
			return isSensitive(module.Variables[name]) || f.named(module.Parent, module.Call.Attr(name))
		case "local":
			return f.named(module, module.Locals[name])
		case "module":
			if child := module.Children[name]; child != nil {
				output := child.Outputs[lastName(config.PathOf(traversal[2:min(3, len(traversal))]))]
				return isSensitive(output) || f.named(child, output.Attr("value"))
			}
		}
		return false
	})
}

func (f sensitiveFlow) named(module *config.Module, expr *config.Expr) bool {
	key := traceKey{module: module, expr: expr}
	if _, known := f[key]; !known && expr != nil {
		if len(f) > maxNarrowTraces {
			return true // rather than follow a chain that could outgrow the stack
		}
		f[key] = false // ends a cycle
		f[key] = f.reaches(module, expr.Syntax)
	}
	return f[key]
}
