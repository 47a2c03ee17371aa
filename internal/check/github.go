package check

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/planinspect/planinspect/diag"
)

// WriteGitHub prints the findings as workflow commands, which GitHub Actions turns into annotations.
func (r *Result) WriteGitHub(w io.Writer) error {
	out := bufio.NewWriter(w)
	property := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	annotate := func(severity Severity, properties string, lines ...string) {
		if severity == Note {
			severity = "notice"
		}
		for i, line := range lines {
			lines[i] = strings.ReplaceAll(diag.EscapeInline(line), "%", "%25")
		}
		fmt.Fprintf(out, "::%s %s::%s\n", severity, properties, strings.Join(lines, "%0A"))
	}
	for _, f := range r.Findings {
		properties := "title=" + f.Rule
		if f.File != "" {
			properties = fmt.Sprintf("file=%s,line=%d,col=%d,%s", property.Replace(diag.EscapeInline(f.pathInRepository())), f.Line, f.Column, properties)
		}
		annotate(f.Severity, properties, f.whole(r.Plans > 1)...)
	}
	for _, skip := range r.Skipped {
		annotate(skip.Severity, "title="+skip.Rule, skip.Plan+": "+skip.String())
	}
	fmt.Fprintln(out, r.Summary())
	return out.Flush()
}
