package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/diff"
)

var severityColors = map[check.Severity]string{check.Error: red, check.Warning: yellow, check.Note: cyan}

// writeFindings prints the findings for people, and ends with a line of totals.
func writeFindings(w io.Writer, result *check.Result, options Options) error {
	t := newTerminal(w, options)
	for _, f := range result.Findings {
		t.finding(f, result.Plans > 1)
	}
	t.riskList(result)
	for _, waiver := range result.Waived {
		if waiver.Count > 0 {
			t.say("", waiverText(waiver))
		}
	}
	t.say("", findingTotals(result))
	return t.Flush()
}

func (t *terminal) finding(f check.Finding, namePlan bool) {
	labelled := func(label, text string) { fmt.Fprintln(t, strings.TrimRight("  "+label+diag.Escape(text), " ")) }
	title := t.colors.paint(bold+";"+severityColors[f.Severity], string(f.Severity)) +
		": " + t.colors.paint(bold, f.Rule)
	if f.File != "" {
		title += fmt.Sprintf(" at %s:%d", diag.EscapeInline(f.Location.Path), f.Location.Line)
	}
	if namePlan {
		title += " in " + diag.EscapeInline(f.Plan)
	}
	fmt.Fprintln(t, title)
	labelled("", f.Message)
	for i, source := range f.Excerpt {
		labelled(t.colors.paint(faint, fmt.Sprintf("%4d | ", f.Line+i)), source)
	}
	for _, detail := range f.Details {
		labelled("- ", detail)
	}
	for _, instance := range f.Unnamed {
		labelled("- ", "also "+instance)
	}
	label := t.colors.paint(bold, "fix:") + " "
	for fix := range strings.Lines(f.Fix) {
		labelled(label, strings.TrimSuffix(fix, "\n"))
		label = "     "
	}
	fmt.Fprintln(t)
}

// findingLines returns the message, the details, the fix and the other instances,
// for a format that has one text for a finding.
func findingLines(f check.Finding, namePlan bool) []string {
	lines := slices.Concat([]string{f.Message}, f.Details)
	if namePlan {
		lines[0] = f.Plan + ": " + f.Message
	}
	if f.Fix != "" {
		lines = append(lines, strings.Split("Fix: "+f.Fix, "\n")...)
	}
	for _, instance := range f.Unnamed {
		lines = append(lines, "also "+instance)
	}
	return lines
}

func waiverText(w check.Waiver) string {
	text := fmt.Sprintf("Waived %d by %s", w.Count, w.Exception)
	if w.Expires != "" {
		text += ", until " + w.Expires
	}
	return strings.TrimSuffix(text+": "+w.Reason, ": ")
}

// findingTotals counts the findings, and what was waived or not checked, in one line.
func findingTotals(r *check.Result) string {
	bySeverity := map[check.Severity]int{}
	for _, f := range r.Findings {
		bySeverity[f.Severity]++
	}
	var counts []string
	for _, severity := range []check.Severity{check.Error, check.Warning, check.Note} {
		if n := bySeverity[severity]; n > 0 {
			counts = append(counts, diff.Count(n, string(severity)))
		}
	}
	text := cmp.Or(strings.Join(counts, ", "), "No findings")
	if len(r.Risks) > 0 {
		text += " and " + diff.Count(len(r.Risks), "risk")
	}
	text += " in " + diff.Count(r.Plans, "plan")

	waived := 0
	for _, waiver := range r.Waived {
		waived += waiver.Count
	}
	if waived > 0 {
		text += fmt.Sprintf("; %d waived", waived)
	}
	var skipped []string
	for _, skip := range r.Skipped {
		if !slices.Contains(skipped, skip.Rule) {
			skipped = append(skipped, skip.Rule)
		}
	}
	if skipped != nil {
		text += "; could not run: " + strings.Join(skipped, ", ")
	}
	if r.Problems > 0 {
		text += "; INCOMPLETE after " + diff.Count(r.Problems, "error") + " in finding or reading plans"
	}
	return text + "."
}

// fingerprints numbers the findings that have the same fingerprint, so that a reader does not merge them.
type fingerprints map[string]int

func (seen fingerprints) next(f check.Finding) string {
	seen[f.Fingerprint]++
	return f.Fingerprint + ":" + strconv.Itoa(seen[f.Fingerprint])
}
