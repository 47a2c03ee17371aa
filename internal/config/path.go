package config

import (
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planinspect/planinspect/planfile/value"
)

// Steps of a path that select no one member.
var (
	// Every stands for every member.
	Every = value.Step{Kind: value.Index, Index: -1}
	// Keys stands for which members there are, whatever their values.
	Keys = value.Step{Kind: value.Index, Index: -2}
)

// IsWild reports whether a step is Every or Keys.
func IsWild(step value.Step) bool { return step.Index < 0 }

// First splits a path. The empty path wants Every member, whole.
func First(path value.Path) (value.Step, value.Path) {
	if len(path) == 0 {
		return Every, nil
	}
	return path[0], path[1:]
}

// PathOf converts the steps of a traversal.
func PathOf(traversal hcl.Traversal) value.Path {
	path := make(value.Path, len(traversal))
	for i, step := range traversal {
		if index, isIndex := step.(hcl.TraverseIndex); isIndex {
			path[i] = StepOf(index.Key)
		} else {
			path[i].Name = StepName(step)
		}
	}
	return path
}

// StepOf returns the step that a key selects, or Every if that is not known.
func StepOf(key cty.Value) value.Step {
	switch {
	case !key.IsKnown() || key.IsNull():
	case key.Type() == cty.String:
		return value.Step{Kind: value.Key, Name: key.AsString()}
	case key.Type() == cty.Number && key.AsBigFloat().IsInt():
		if n, _ := key.AsBigFloat().Int64(); n >= 0 {
			return value.Step{Kind: value.Index, Index: int(n)}
		}
	}
	return Every
}

// StepText returns the name or the digits of a step, which the language converts into each other.
func StepText(step value.Step) string {
	if step.Kind == value.Index {
		return strconv.Itoa(step.Index)
	}
	return step.Name
}
