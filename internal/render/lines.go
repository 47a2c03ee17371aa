// Package render draws the tree of package diff, one file for each format. Text from a plan stays text in all of them.
package render

import (
	"strings"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/planfile"
)

// line is one line of a difference. Its text is not yet escaped.
type line struct {
	depth  int
	symbol string // "+", "-", "~", "-/+" and so on, or ""
	text   string
	// comment is what follows a #. Where it tells of a replacement, alarm is set.
	comment string
	alarm   bool
}

// appendTo appends the line in Terraform's layout, without a line end.
func (l line) appendTo(dst []byte, colors palette) []byte {
	if l.symbol == "" && l.text == "" && l.comment == "" {
		return dst
	}
	dst = append(appendBlanks(dst, max(0, 4*l.depth+3-len(l.symbol))), colors.symbol(l.symbol)...)
	dst = append(dst, ' ')
	if l.symbol == "" { // only here can the text be the first thing on its line
		dst = append(dst, diag.Escape(l.text)...)
	} else {
		dst = append(dst, diag.EscapeInline(l.text)...)
	}
	if l.comment == "" {
		return dst
	}
	if l.text != "" {
		dst = append(dst, ' ')
	}
	color := faint
	if l.alarm {
		color = red
	}
	return append(dst, colors.paint(color, "# "+diag.EscapeInline(l.comment))...)
}

func appendBlanks(dst []byte, count int) []byte {
	const blanks = "                                "
	for ; count > len(blanks); count -= len(blanks) {
		dst = append(dst, blanks...)
	}
	return append(dst, blanks[:count]...)
}

var opSymbols = [...]string{diff.Added: "+", diff.Removed: "-", diff.Edited: "~"}

// maxNameWidth keeps one long key from pushing all values off the screen.
const maxNameWidth = 60

// eachLine calls emit for every line of the members of one container.
func eachLine(nodes []diff.Node, depth int, isList bool, emit func(line)) {
	width := 0
	for i := range nodes {
		if nodes[i].Form != diff.Block && len(nodes[i].Name) <= maxNameWidth {
			width = max(width, len(nodes[i].Name))
		}
	}
	for i := range nodes {
		node := &nodes[i]
		if node.Form == diff.Block && i > 0 && (nodes[i-1].Form != diff.Block || nodes[i-1].Name != node.Name) {
			emit(line{})
		}
		nodeLines(node, depth, width, isList, emit)
	}
}

func nodeLines(node *diff.Node, depth, width int, isList bool, emit func(line)) {
	first := line{depth: depth, symbol: opSymbols[node.Op], comment: node.Note, alarm: node.Forces}
	if node.Forces {
		first.comment = strings.TrimSuffix("forces replacement; "+node.Note, "; ")
	}
	var name, padding, equals, comma string
	if node.Name != "" {
		name, padding, equals = node.Name, strings.Repeat(" ", max(0, width-len(node.Name))), " = "
	}
	if isList {
		comma = ","
	}
	switch node.Form {
	case diff.Fold:
		emit(line{depth: depth, comment: "(" + node.New + ")"})
	case diff.Line:
		first.text = node.New
		emit(first)
	case diff.Leaf:
		first.text = name + padding + equals + node.Old + arrow(node.Old != "" && node.New != "") + node.New + comma
		emit(first)
	default:
		brackets := [...][2]string{
			diff.Object: {"{", "}"}, diff.List: {"[", "]"}, diff.Block: {" {", "}"}, diff.JSON: {"jsonencode(", ")"}, diff.Text: {"<<-EOT", "EOT"},
		}[node.Form]
		if node.Form == diff.Block {
			padding, equals = "", ""
		}
		first.text = name + padding + equals + node.Old + arrow(node.Old != "") + brackets[0]
		emit(first)
		eachLine(node.Children, depth+1, node.Form == diff.List, emit)
		emit(line{depth: depth, text: brackets[1] + arrow(node.New != "") + node.New + comma})
	}
}

func arrow(wanted bool) string {
	if wanted {
		return " -> "
	}
	return ""
}

// resourceLines calls emit for a resource's block.
func resourceLines(r *diff.Resource, emit func(line)) {
	emit(line{symbol: symbolOf(r), text: r.Keyword + ` "` + r.Type + `" "` + r.Name + `" {`})
	eachLine(r.Body, 1, false, emit)
	emit(line{text: "}"})
}

func symbolOf(r *diff.Resource) string {
	switch r.Action {
	case planfile.DeleteThenCreate:
		return "-/+"
	case planfile.CreateThenDelete:
		return "+/-"
	case planfile.ForgetThenCreate:
		return "./+"
	case planfile.CreateThenForget:
		return "+/."
	}
	return [diff.VerbCount]string{diff.Unrecognised: "?", diff.Delete: "-", diff.Forget: ".", diff.Update: "~", diff.Create: "+", diff.Read: "<="}[r.Verb]
}

// subject returns the address, with the key of a deposed object.
func subject(r *diff.Resource) string {
	if r.DeposedKey != "" {
		return r.Address + " (deposed object " + r.DeposedKey + ")"
	}
	return r.Address
}

// heading returns the sentence above a change, in the producers' wording.
func heading(r *diff.Resource, producer planfile.Producer) string {
	if r.Verb == diff.Move {
		return r.MovedFrom + " has moved to " + subject(r)
	}
	return subject(r) + " " + predicate(r, producer)
}

func predicate(r *diff.Resource, producer planfile.Producer) string {
	switch {
	case r.DeferredReason != "":
		return "was deferred"
	case r.Verb == diff.Unrecognised:
		return "has an UNKNOWN action (" + string(r.Action) + "), which could be destructive"
	case r.Verb == diff.Forget:
		return "will no longer be managed by " + string(producer) + ", but will not be destroyed"
	case r.Reason == "replace_because_tainted":
		return "is tainted, so must be replaced"
	case r.Reason == "replace_by_request":
		return "will be replaced, as requested"
	case r.Reason == "replace_by_triggers":
		return "will be replaced due to changes in replace_triggered_by"
	}
	return [diff.VerbCount]string{
		diff.Delete: "will be destroyed", diff.Replace: "must be replaced", diff.Update: "will be updated in-place", diff.Create: "will be created",
		diff.Import: "will be imported", diff.Move: "has moved", diff.Read: "will be read during apply", diff.Invoke: "will be invoked",
	}[r.Verb]
}

func driftHeading(r *diff.Resource) string {
	switch r.Verb {
	case diff.Delete:
		return subject(r) + " has been deleted"
	case diff.Move:
		return heading(r, "")
	}
	return subject(r) + " has changed"
}

// remarks returns what is said in brackets under a heading.
func remarks(r *diff.Resource) (found []string) {
	add := func(applies bool, text string) {
		if applies {
			found = append(found, text)
		}
	}
	add(r.Because != "", r.Because)
	add(r.DeferredReason != "", "because of "+strings.ReplaceAll(r.DeferredReason, "_", " "))
	add(r.MovedFrom != "" && r.Verb != diff.Move, "moved from "+r.MovedFrom)
	add(r.ImportFrom != "", "imported from "+r.ImportFrom)
	add(r.ImportFrom != "" && r.Action.Includes(planfile.Delete), "Warning: this will destroy the imported resource")
	add(r.Verb == diff.Replace && r.Action.Includes(planfile.Forget), "the old object is forgotten, not destroyed")
	return found
}

// verdict returns the last word on a plan. It never says "No changes" of one that is not whole.
func verdict(plan *diff.Plan) string {
	switch {
	case plan.Totals != diff.Totals{} || len(plan.Changes)+plan.FilteredOut > 0:
		return "Plan: " + plan.Totals.String() + "."
	case plan.Errored:
		return "Planning failed before any change to a resource was planned."
	case plan.HasChanges && plan.Mode == planfile.RefreshOnlyMode:
		return "Applying this plan records what changed outside in the state, and changes no real object."
	case plan.HasChanges && len(plan.Deferred) > 0:
		return "Every change to a resource was deferred."
	case plan.HasChanges:
		return "Only outputs change. Applying this plan changes the state and no real object."
	case !plan.Complete:
		return "No changes in the part of the configuration that was planned."
	case plan.Mode == planfile.DestroyMode:
		return "No changes. No objects need to be destroyed."
	}
	return "No changes. Your infrastructure matches the configuration."
}

func filterRemark(plan *diff.Plan) string {
	if plan.FilteredOut == 0 {
		return ""
	}
	return "The filter hides " + diff.Count(plan.FilteredOut, "change") + "; the totals are of the whole plan."
}

func outputsHeading(plan *diff.Plan) string {
	if plan.OutputsAreChanges {
		return "Changes to Outputs"
	}
	return "Outputs (this release does not record whether they change)"
}

func grandTotal(reports []Report) (total diff.Totals) {
	for _, report := range reports {
		total = total.Plus(report.Totals)
	}
	return total
}

// overall sums up several plans in one line.
func overall(reports []Report, unreadable int) string {
	errored := 0
	for _, report := range reports {
		if report.Errored {
			errored++
		}
	}
	text := "Total of " + diff.Count(len(reports), "plan") + ": " + grandTotal(reports).String() + "."
	if errored > 0 {
		text += " Planning FAILED for " + diff.Count(errored, "plan") + "."
	}
	if unreadable > 0 {
		text += " INCOMPLETE: " + diff.Count(unreadable, "error") + " in finding or reading the plans."
	}
	return text
}
