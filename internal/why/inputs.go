package why

import (
	"strings"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/eval"
	"github.com/planinspect/planinspect/planfile/value"
)

// input is a root variable as it may be shown.
type input struct {
	shown diff.Value
	// remark compares the value with the default, if there is one.
	remark string
	// isSet is whether the value is other than the default.
	isSet bool
}

func (x *Explainer) input(name string, block *config.Block) input {
	if in, known := x.inputs[name]; known {
		return in
	}
	supplied := x.variables[name]
	in := input{shown: diff.Masked(x.plan.Mask.Variable(name, supplied)), isSet: true}
	switch fallback, hasDefault := block.Attr("default").Constant(); {
	case hasDefault && fallback.Equal(supplied):
		in.remark, in.isSet = ", its default", false
	case hasDefault:
		in.remark = ", not its default"
	}
	x.inputs[name] = in
	return in
}

func (x *Explainer) inputLink(source eval.Source) *link {
	name := strings.TrimPrefix(source.Name, "var.")
	text := source.Name + " is not stored in the plan"
	variable := &suspect{label: source.Name, isInput: true}
	if _, isStored := x.variables[name]; isStored {
		in := x.input(name, source.Variable)
		shown, path := in.shown, attributePath(name)
		for _, step := range source.Path {
			part, _ := shown.At(value.Path{step})
			if !part.Exists() || shown.IsHidden() {
				break
			}
			shown = part
			path = append(path, step)
		}
		variable.value, variable.isSet = shown, in.isSet
		text = "var." + path.String() + " is " + diff.Shortened(shown.String(), codeWidth) + in.remark
	}
	l := inferred(text).in(source.Variable)
	l.suspect = variable
	return l
}
