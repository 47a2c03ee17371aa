package diff

import (
	"slices"

	"github.com/planinspect/planinspect/internal/eval"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/schema"
	"github.com/planinspect/planinspect/planfile/value"
)

// markSensitivityChanges makes an edit of each attribute that stays the same, but becomes or stops being sensitive.
func markSensitivityChanges(root *Node, change *planfile.ResourceChange) {
	const oldSide, newSide = 1, 2
	sides := map[string]int{}
	for _, path := range change.Before.Sensitive {
		sides[path.String()] |= oldSide
	}
	for _, path := range change.After.Sensitive {
		sides[path.String()] |= newSide
	}
	names := map[string]bool{}
	for _, path := range slices.Concat(change.Before.Sensitive, change.After.Sensitive) {
		if len(path) > 0 && sides[path.String()] != oldSide|newSide && !isDeclared(root.block, path) {
			names[path[0].Name] = true
		}
	}
	for i := range root.parts {
		if part := &root.parts[i]; names[part.Step.Name] && part.Op == Same && !part.now.IsEmpty() {
			part.Op, part.Invisible = Edited, Sensitivity
		}
	}
}

// isDeclared reports whether a mark comes from the schema. Whether those are stored varies by release, not by edit.
func isDeclared(block *schema.Block, path value.Path) bool {
	for _, step := range path {
		attr := block.Attribute(step.Name)
		if attr == nil {
			continue
		}
		if attr.IsSecret() {
			return true
		}
		block = attr.Nested
	}
	return block.HasSecrets()
}

// markRecomputed finds the parts that the configuration leaves to the provider: those that it will compute,
// and the zeros that it filled in, which a new object starts without.
func (d *Differ) markRecomputed(root *Node, change *planfile.ResourceChange) {
	scope, block := d.Evaluator.Resource(change.Address)
	root.WalkEdits(func(path value.Path, n *Node) bool {
		isComputed := n.New().Kind() == value.Unknown && !n.isGiven
		isReset := change.Action.IsReplace() && n.New().Exists() && n.now.Kind() == value.Null && n.Old().IsEmptyOrZero()
		if !isComputed && !isReset {
			return true
		}
		var terms []eval.Term
		if block != nil {
			terms = scope.Settings(block, path)
		}
		// An argument that evaluates to null is as good as not written.
		n.Recomputed = !slices.ContainsFunc(terms, func(term eval.Term) bool {
			return isReset || !term.Scope.Value(term.Expr).IsNull()
		})
		return false
	})
}
