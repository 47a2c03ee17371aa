package report

import (
	"fmt"
	"io"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/why"
)

// writeCauses draws explanations as trees, in which each step is a cause of the one that it hangs from.
func writeCauses(w io.Writer, result *why.Result, options Options) error {
	d := stepDrawer{terminal: newTerminal(w, options)}
	for _, explanation := range result.Explanations {
		for _, change := range explanation.Changes {
			d.tree(change)
		}
		if len(explanation.Dependents) > 0 {
			d.tree(why.Step{Text: "It drags along:", Causes: explanation.Dependents})
		}
	}
	if d.hasInferred {
		d.paragraph("", "[inferred] marks a likely cause: a plan does not hold the old configuration or the old variables.")
	}
	return d.Flush()
}

type stepDrawer struct {
	*terminal
	hasInferred bool
}

func (d *stepDrawer) tree(root why.Step) {
	if d.wrote {
		d.say("", "")
	}
	d.step(root, d.colors.paint(bold, diag.Escape(root.Text)), "")
	d.wrote = true
}

// step draws a step, whose first line starts with head.
func (d *stepDrawer) step(step why.Step, head, indent string) {
	place := fmt.Sprintf("%s:%d", diag.EscapeInline(step.File), step.Line)
	if step.Inferred {
		head += " " + d.colors.paint(yellow, "[inferred]")
		d.hasInferred = true
	}
	if step.File != "" && step.Code == "" {
		head += " " + d.colors.paint(faint, "("+place+")")
	}
	fmt.Fprintln(d, head)
	if step.Code != "" {
		fmt.Fprintln(d, indent+d.colors.paint(faint, "at "+place+":"), d.colors.paint(cyan, diag.EscapeInline(step.Code)))
	}
	for i, cause := range step.Causes {
		branch, below := "|- ", "|  "
		if i == len(step.Causes)-1 {
			branch, below = "`- ", "   "
		}
		d.step(cause, indent+branch+diag.EscapeInline(cause.Text), indent+below)
	}
}
