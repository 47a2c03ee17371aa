package diff

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/planinspect/planinspect/internal/config"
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
		isReset := change.Action.IsReplace() && n.New().Exists() && n.now.Kind() == value.Null &&
			n.Old().IsEmptyOrZero()
		if !isComputed && !isReset {
			return true
		}
		if isReset {
			n.Recomputed = block == nil || len(scope.Settings(block, path)) == 0
		} else {
			n.Recomputed = len(arguments(scope, block, path)) == 0
		}
		return false
	})
}

// arguments returns what sets a part of a resource, whose block may be nil.
// An argument that evaluates to null is as good as not written, and so is a dynamic block over nothing.
func arguments(scope eval.Scope, block *config.Block, path value.Path) (terms []eval.Term) {
	if block == nil {
		return nil
	}
	for _, origin := range scope.Names().Settings(block, path) {
		term := scope.Within(origin.Scope).Term(origin.Expr, origin.Path)
		v := term.Scope.Value(term.Expr)
		makesNothing := origin.Kind == config.FromCollection && isEmptyCollection(v)
		if !v.IsNull() && !makesNothing && hasRounds(scope, origin.Scope) {
			terms = append(terms, term)
		}
	}
	return terms
}

// hasRounds reports whether each dynamic block between a resource's scope and an inner one may make a block.
func hasRounds(scope eval.Scope, inner config.Scope) bool {
	for ; inner.Loop != scope.Names().Loop; inner = inner.Loop.Outer {
		over := scope.Within(inner.Loop.Outer).Term(inner.Loop.Over, nil)
		if isEmptyCollection(over.Scope.Value(over.Expr)) {
			return false
		}
	}
	return true
}

func isEmptyCollection(v cty.Value) bool {
	return v.IsKnown() && !v.IsNull() && v.CanIterateElements() && v.LengthInt() == 0
}
