package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/diff"
)

// GitHub keeps so many annotations of each level for a step, and so many characters of each.
const (
	mostAnnotations = 10
	annotationSize  = 4096
)

type annotation struct {
	level      check.Severity
	properties string
	lines      []string
}

// writeAnnotations prints the findings as workflow commands, which GitHub Actions turns into annotations.
// What GitHub would drop in silence is counted, and printed as ordinary lines of the log.
func writeAnnotations(w io.Writer, r *check.Result, _ Options) error {
	all := annotationsOf(r)
	total, seen := map[check.Severity]int{}, map[check.Severity]int{}
	for _, a := range all {
		total[a.level]++
	}
	t := newTerminal(w, Options{})
	var rest []annotation
	for _, a := range all {
		seen[a.level]++
		switch {
		case total[a.level] <= mostAnnotations || seen[a.level] < mostAnnotations:
			if isCut := t.annotate(a); !isCut {
				continue
			}
		case seen[a.level] == mostAnnotations:
			more := diff.Count(total[a.level]-mostAnnotations+1, "more "+string(a.level))
			t.annotate(annotation{a.level, "title=planinspect", []string{more + "; the log has them."}})
		}
		rest = append(rest, a)
	}
	for _, a := range rest {
		t.say("", string(a.level)+": "+a.lines[0])
		for _, line := range a.lines[1:] {
			t.say("", "  "+line)
		}
	}
	t.say("", findingTotals(r))
	return t.Flush()
}

var propertyEscaper = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")

// worstFirst keeps ordinary warnings from crowding out a critical risk, which has the same level.
func worstFirst(all []check.Finding) []check.Finding {
	var worst, rest []check.Finding
	for _, f := range all {
		if f.Hazard != "" || f.IsRisk && f.Rank == check.Critical {
			worst = append(worst, f)
		} else {
			rest = append(rest, f)
		}
	}
	return append(worst, rest...)
}

// annotationsOf puts a gate that could not run before all findings.
func annotationsOf(r *check.Result) (all []annotation) {
	for _, skip := range r.Skipped {
		if skip.Severity == check.Error {
			all = append(all, skipAnnotation(skip))
		}
	}
	for _, f := range worstFirst(withRisks(r)) {
		properties := "title=" + f.Rule
		if f.File != "" {
			file := propertyEscaper.Replace(diag.EscapeInline(f.Location.Path))
			properties = fmt.Sprintf("file=%s,line=%d,col=%d,%s", file, f.Location.Line, f.Location.Column, properties)
		}
		all = append(all, annotation{f.Severity, properties, findingLines(f, r.Plans > 1)})
	}
	for _, skip := range r.Skipped {
		if skip.Severity != check.Error {
			all = append(all, skipAnnotation(skip))
		}
	}
	return all
}

func skipAnnotation(skip check.Skipped) annotation {
	return annotation{skip.Severity, "title=" + skip.Rule, []string{skip.Plan + ": " + skip.String()}}
}

func (t *terminal) annotate(a annotation) (isCut bool) {
	lines := make([]string, len(a.lines))
	for i, line := range a.lines {
		lines[i] = diag.EscapeInline(line)
	}
	message := strings.Join(lines, "\n")
	isCut = characters(message) > annotationSize
	if isCut {
		const notice = "\nThe log has the rest."
		message = diff.Shortened(message, annotationSize-len(notice+"...")) + notice
	}
	level := string(a.level)
	if a.level == check.Note {
		level = "notice"
	}
	fmt.Fprintf(t, "::%s %s::%s\n", level, a.properties, strings.NewReplacer("%", "%25", "\n", "%0A").Replace(message))
	return isCut
}
