package check

import (
	"bufio"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/diff"
)

// WriteText prints the findings for people, and ends with a line of totals.
func (r *Result) WriteText(w io.Writer, color bool) error {
	out := bufio.NewWriter(w)
	paint := func(code, text string) string {
		if color {
			return "\x1b[" + code + "m" + text + "\x1b[0m"
		}
		return text
	}
	line := func(label, text string) { fmt.Fprintln(out, strings.TrimRight("  "+label+diag.Escape(text), " ")) }
	for _, f := range r.Findings {
		heading := paint("1;"+map[Severity]string{Error: "31", Warning: "33", Note: "36"}[f.Severity], string(f.Severity)) + ": " + paint("1", f.Rule)
		if f.File != "" {
			heading += fmt.Sprintf(" at %s:%d", diag.EscapeInline(f.pathInRepository()), f.Line)
		}
		if r.Plans > 1 {
			heading += " in " + diag.EscapeInline(f.Plan)
		}
		fmt.Fprintln(out, heading)
		line("", f.Message)
		for i, source := range f.Excerpt {
			line(paint("2", fmt.Sprintf("%4d | ", f.Line+i)), source)
		}
		for _, detail := range slices.Concat(f.Details, f.unnamed()) {
			line("- ", detail)
		}
		label := paint("1", "fix:") + " "
		for fix := range strings.Lines(f.Fix) {
			line(label, strings.TrimSuffix(fix, "\n"))
			label = "     "
		}
		fmt.Fprintln(out)
	}
	for _, waiver := range r.Waived {
		if waiver.Count > 0 {
			fmt.Fprintln(out, diag.Escape(waiver.String()))
		}
	}
	fmt.Fprintln(out, r.Summary())
	return out.Flush()
}

func (f *Finding) pathInRepository() string { return path.Join(f.sourceRoot, f.File) }

// unnamed returns the instances that the message only counts, where each is a loss or a breach.
func (f *Finding) unnamed() (lines []string) {
	if f.Rule == dataLoss.Name || f.Rule == deniedAction.Name {
		for _, instance := range f.Instances[min(mostNamed, len(f.Instances)):] {
			lines = append(lines, "also "+instance)
		}
	}
	return lines
}

// whole returns the message, the details and the fix as lines, for a format that has one text for a finding.
func (f *Finding) whole(namePlan bool) []string {
	lines := slices.Concat([]string{f.Message}, f.Details)
	if namePlan {
		lines[0] = f.Plan + ": " + f.Message
	}
	if f.Fix != "" {
		lines = append(lines, strings.Split("Fix: "+f.Fix, "\n")...)
	}
	return lines
}

func (w Waiver) String() string {
	text := fmt.Sprintf("Waived %d by %s", w.Count, w.Exception)
	if w.Expires != "" {
		text += ", until " + w.Expires
	}
	return strings.TrimSuffix(text+": "+w.Reason, ": ")
}

// Summary counts the findings, and what was waived or not checked, in one line.
func (r *Result) Summary() string {
	var counts []string
	for _, severity := range []Severity{Error, Warning, Note} {
		if n := len(slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return f.Severity != severity })); n > 0 {
			counts = append(counts, diff.Count(n, string(severity)))
		}
	}
	if counts == nil {
		counts = []string{"No findings"}
	}
	text := strings.Join(counts, ", ") + " in " + diff.Count(r.Plans, "plan")
	waived, skipped := 0, []string(nil)
	for _, waiver := range r.Waived {
		waived += waiver.Count
	}
	for _, skip := range r.Skipped {
		if !slices.Contains(skipped, skip.Rule) {
			skipped = append(skipped, skip.Rule)
		}
	}
	if waived > 0 {
		text += fmt.Sprintf("; %d waived", waived)
	}
	if skipped != nil {
		text += "; could not run: " + strings.Join(skipped, ", ")
	}
	if r.Problems > 0 {
		text += "; INCOMPLETE after " + diff.Count(r.Problems, "error") + " in finding or reading plans"
	}
	return text + "."
}
