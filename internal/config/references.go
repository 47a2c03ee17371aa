package config

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planinspect/planinspect/planfile"
)

// References lists what the expression refers to as `show -json` does: each reference in full,
// and then shortened a step at a time.
func (e *Expr) References() (references []string) {
	if e == nil {
		return nil
	}
	for _, recorded := range e.recorded.Get("references").Members() {
		references = append(references, recorded.Value.Reveal())
	}
	if e.Syntax() != nil {
		for _, traversal := range e.Syntax().Variables() {
			references = append(references, shortenings(traversal)...)
		}
	}
	return references
}

// RecordedTraversals returns the references that JSON input lists for the expression, without their shortenings.
func (e *Expr) RecordedTraversals() (traversals []hcl.Traversal) {
	previous := ""
	for _, recorded := range e.recorded.Get("references").Members() {
		text := recorded.Value.Reveal()
		if !strings.HasPrefix(previous, text+".") && !strings.HasPrefix(previous, text+"[") {
			traversal, problems := hclsyntax.ParseTraversalAbs([]byte(text), "", hcl.InitialPos)
			if !problems.HasErrors() {
				traversals = append(traversals, traversal)
			}
		}
		previous = text
	}
	return traversals
}

func shortenings(traversal hcl.Traversal) (texts []string) {
	shortest := 2
	switch traversal.RootName() {
	case "self":
		shortest = 1
	case "data", "ephemeral", "action":
		shortest = 3
	case "resource":
		if len(traversal) < 3 {
			return nil
		}
		traversal = append(hcl.Traversal{hcl.TraverseRoot{Name: StepName(traversal[1])}}, traversal[2:]...)
	case "module":
		if len(traversal) > 3 && StepName(traversal[2]) == "" {
			shortest = 3 // an output of one instance names that instance, but not the call
		}
	}
	if len(traversal) > 1 && shortest > 1 && StepName(traversal[1]) == "" {
		return nil // not a reference, such as the iterator of a dynamic block
	}
	for end := len(traversal); end >= shortest; end-- {
		texts = append(texts, FormatTraversal(traversal[:end]))
	}
	return texts
}

// StepName returns the name in a step of a traversal, or "" for an index.
func StepName(step hcl.Traverser) string {
	switch step := step.(type) {
	case hcl.TraverseRoot:
		return step.Name
	case hcl.TraverseAttr:
		return step.Name
	}
	return ""
}

// FormatTraversal returns a traversal as it is written.
func FormatTraversal(traversal hcl.Traversal) string {
	var text strings.Builder
	for i, step := range traversal {
		index, isIndex := step.(hcl.TraverseIndex)
		switch {
		case isIndex && index.Key.Type() == cty.String:
			text.WriteString(planfile.Key{Kind: planfile.StringKey, Text: FromCty(index.Key).Reveal()}.String())
		case isIndex:
			text.WriteString("[" + FromCty(index.Key).Reveal() + "]")
		case i > 0:
			text.WriteString("." + StepName(step))
		default:
			text.WriteString(StepName(step))
		}
	}
	return text.String()
}
