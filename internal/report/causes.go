package report

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/verbs"
	"github.com/planinspect/planinspect/internal/why"
)

// writeCauses draws explanations as trees, in which each step is a cause of the one that it hangs from.
func writeCauses(w io.Writer, result *why.Result, options Options) error {
	d := stepDrawer{terminal: newTerminal(w, options)}
	if result.Causes != nil {
		d.rootCauses(result.Causes, options.All)
	}
	for _, explanation := range result.Explanations {
		d.hasFolded = d.hasFolded || explanation.Folded > 0
		for _, change := range explanation.Changes {
			d.tree(change)
		}
		if len(explanation.Dependents) > 0 {
			d.tree(why.Step{Text: "Dependents:", Causes: explanation.Dependents})
		}
	}
	if d.hasInferred || d.hasFolded {
		d.say("", "")
	}
	if d.hasInferred {
		d.say("", "[inferred] marks a likely cause: a plan does not hold the old configuration or the old variables.")
	}
	if d.hasFolded {
		d.say("", "--all shows what is left out here.")
	}
	return d.Flush()
}

type stepDrawer struct {
	*terminal
	hasInferred, hasFolded bool
}

// rootCauses draws each cause with its changes, the most dangerous first.
func (d *stepDrawer) rootCauses(causes []why.Cause, all bool) {
	const mostCauses, mostLines, fewestRows = 20, 40, 3
	if len(causes) == 0 {
		d.say("", "No resource or output changes.")
		return
	}
	shown, mostRows := causes, math.MaxInt
	if !all {
		shown = causes[:min(mostCauses, len(causes))]
		mostRows = max(fewestRows, mostLines/max(2, len(shown)))
	}
	for _, cause := range shown {
		d.rootCause(cause, mostRows)
	}
	if rest := causes[len(shown):]; len(rest) > 0 {
		var changes []*diff.Resource
		for _, cause := range rest {
			changes = append(changes, cause.Changes...)
		}
		d.paragraph("", "And "+diff.Count(len(rest), "more cause")+": "+countByVerb(changes))
		d.hasFolded = true
	}
}

func (d *stepDrawer) rootCause(cause why.Cause, mostRows int) {
	verb := " come from "
	if len(cause.Changes) == 1 {
		verb = " comes from "
	}
	text := diff.Count(len(cause.Changes), "change") + verb + cause.Text
	head := d.colors.paint(bold, diag.EscapeInline(text))
	if d.wrote {
		d.say("", "")
	}
	d.step(why.Step{File: cause.File, Line: cause.Line, Code: cause.Code, Inferred: cause.Inferred}, head, "    ")
	if cause.Shifted > 0 {
		d.say("", fmt.Sprintf("    It shifts the count indexes of %d of them.", cause.Shifted))
	}
	rows := byResource(cause.Changes)
	if len(rows) == mostRows+1 { // a count of one would take the place of the row itself
		mostRows++
	}
	for _, row := range rows[:min(mostRows, len(rows))] {
		d.line(line{symbol: row[0].Verb.Symbol(row[0].Action), text: d.instances(row, mostRows == math.MaxInt)})
	}
	if len(rows) > mostRows {
		d.say("", "    and more: "+countByVerb(slices.Concat(rows[mostRows:]...)))
		d.hasFolded = true
	}
	d.wrote = true
}

// byResource puts the instances of a resource that have the same action into one row.
func byResource(changes []*diff.Resource) (rows [][]*diff.Resource) {
	changes = slices.Clone(changes)
	slices.SortStableFunc(changes, func(a, b *diff.Resource) int { return cmp.Compare(a.Verb, b.Verb) })
	isAlike := func(a, b *diff.Resource) bool {
		return a.Verb == b.Verb && a.Action == b.Action && a.Key != "" && b.Key != "" &&
			strings.TrimSuffix(a.Address, a.Key) == strings.TrimSuffix(b.Address, b.Key)
	}
	for i, change := range changes {
		if i == 0 || !isAlike(changes[i-1], change) {
			rows = append(rows, nil)
		}
		rows[len(rows)-1] = append(rows[len(rows)-1], change)
	}
	return rows
}

// instances writes a row as `aws_subnet.a[1], [2]`.
func (d *stepDrawer) instances(row []*diff.Resource, all bool) string {
	const mostWidth = 100
	names, width := []string{row[0].Address}, len(row[0].Address)
	for i, change := range row[1:] {
		width += len(", ") + len(change.Key)
		if width > mostWidth && i > 0 && !all {
			d.hasFolded = true
			return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(row)-1-i)
		}
		names = append(names, change.Key)
	}
	return strings.Join(names, ", ")
}

// countByVerb returns, for example, "2 to replace, 3 to update". It counts a change once.
func countByVerb(changes []*diff.Resource) string {
	var counts [verbs.Count]int
	isCounted := map[*diff.Resource]bool{}
	for _, change := range changes {
		if !isCounted[change] {
			isCounted[change] = true
			counts[change.Verb]++
		}
	}
	var parts []string
	for verb, n := range counts {
		if n > 0 {
			parts = append(parts, fmt.Sprintf("%d to %s", n, strings.ToLower(verbs.Verb(verb).Title())))
		}
	}
	return strings.Join(parts, ", ")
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
	if code := d.colors.paint(cyan, diag.EscapeInline(step.Code)); code != "" && step.File == "" {
		fmt.Fprintln(d, indent+code)
	} else if code != "" {
		fmt.Fprintln(d, indent+d.colors.paint(faint, "at "+place+":"), code)
	}
	for i, cause := range step.Causes {
		branch, below := "|- ", "|  "
		if i == len(step.Causes)-1 {
			branch, below = "`- ", "   "
		}
		d.step(cause, indent+branch+diag.EscapeInline(cause.Text), indent+below)
	}
}
