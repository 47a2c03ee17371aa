package why

import (
	"bufio"
	"fmt"
	"io"

	"github.com/planinspect/planinspect/diag"
)

// WriteText draws explanations as trees, in which each step is a cause of the one that it hangs from.
func WriteText(w io.Writer, explanations []Explanation, color bool) error {
	d := drawing{Writer: bufio.NewWriter(w), color: color}
	for i, explanation := range explanations {
		for j, change := range explanation.Changes {
			if i+j > 0 {
				fmt.Fprintln(d)
			}
			change.Text = d.paint("1", diag.Escape(change.Text))
			d.step(change, "", "")
		}
		if len(explanation.Drags) > 0 {
			fmt.Fprintln(d)
			d.step(Step{Text: d.paint("1", "It drags along:"), Causes: explanation.Drags}, "", "")
		}
	}
	if d.hasInferred {
		fmt.Fprintln(d, "\n[inferred] marks a likely cause: a plan does not hold the old configuration or the old variables.")
	}
	return d.Flush()
}

type drawing struct {
	*bufio.Writer
	color, hasInferred bool
}

func (d *drawing) paint(code, text string) string {
	if d.color {
		return "\x1b[" + code + "m" + text + "\x1b[0m"
	}
	return text
}

// step draws a step whose Text is escaped already.
func (d *drawing) step(step Step, branch, indent string) {
	line, place := branch+step.Text, fmt.Sprintf("%s:%d", diag.EscapeInline(step.File), step.Line)
	if step.Inferred {
		line, d.hasInferred = line+" "+d.paint("33", "[inferred]"), true
	}
	if step.File != "" && step.Code == "" {
		line += " " + d.paint("2", "("+place+")")
	}
	fmt.Fprintln(d, line)
	if step.Code != "" {
		fmt.Fprintln(d, indent+d.paint("2", "at "+place+":")+" "+d.paint("36", diag.EscapeInline(step.Code)))
	}
	for i, cause := range step.Causes {
		cause.Text = diag.EscapeInline(cause.Text)
		if i < len(step.Causes)-1 {
			d.step(cause, indent+"|- ", indent+"|  ")
		} else {
			d.step(cause, indent+"`- ", indent+"   ")
		}
	}
}
