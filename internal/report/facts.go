package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/info"
)

// maxPlaces is how many places with secrets the text lists.
const maxPlaces = 40

func writeFacts(w io.Writer, f *info.Facts, _ Options) error {
	var out strings.Builder
	rows := func(title string, lines ...string) {
		title += ":"
		for _, line := range lines {
			out.WriteString(diag.Escape(fmt.Sprintf("%-11s%s", title, line)) + "\n")
			title = ""
		}
	}
	rows("Plan", f.Plan+" ("+f.Form+")")
	rows("Producer", string(f.Producer)+" "+f.Version)
	if !f.Time.IsZero() {
		rows("Made", f.Time.Format(time.RFC3339))
	}
	rows("Mode", modeOf(f))
	rows("Targets", f.Targets...)
	rows("Changes", f.Totals.String())
	if f.Backend != nil {
		rows("Backend", append([]string{f.Backend.Type}, settingLines(f.Backend.Settings)...)...)
		rows("Workspace", f.Backend.Workspace)
		rows("State", fmt.Sprintf("serial %d, lineage %s, %s", f.State.Serial, cmp.Or(f.State.Lineage, "none yet"),
			diff.Count(f.State.Objects, "object")))
	}
	var providers []string
	for _, provider := range f.Providers {
		providers = append(providers, strings.TrimSpace(provider.Source+" "+provider.Version))
	}
	rows("Providers", providers...)
	rows("Modules", moduleLines(f.Modules)...)
	rows("Variables", settingLines(f.Variables)...)
	rows("Secrets", secretLines(f)...)
	_, err := io.WriteString(w, out.String())
	return err
}

func modeOf(f *info.Facts) string {
	mode := string(f.Mode)
	switch {
	case f.Errored:
		mode += "; planning FAILED, so the plan is partial"
	case !f.Complete:
		mode += "; incomplete (targeted or deferring)"
	}
	if f.Redacted {
		mode += "; redacted"
	}
	return mode
}

// moduleLines has a line for each source, with the calls of it.
func moduleLines(modules []info.Module) (lines []string) {
	calls := map[string][]string{}
	for _, module := range modules {
		source := strings.TrimSpace(module.Source + " " + module.Version)
		calls[source] = append(calls[source], module.Address)
	}
	for _, source := range slices.Sorted(maps.Keys(calls)) {
		lines = append(lines, source+" ("+strings.Join(calls[source], ", ")+")")
	}
	return lines
}

func settingLines(settings []info.Setting) (lines []string) {
	for _, setting := range settings {
		line := setting.Name + " = " + setting.Text
		if setting.Default {
			line += " (default)"
		}
		lines = append(lines, line)
	}
	return lines
}

func secretLines(f *info.Facts) []string {
	if len(f.Secrets) == 0 {
		return []string{"none found"}
	}
	lines := []string{"the file holds these unprotected:"}
	if f.Redacted {
		lines[0] = "placeholders stand in these places:"
	}
	prefixes := map[string]string{"variables": "var.", "outputs": "output.", "backend": "backend "}
	for _, place := range f.Secrets[:min(maxPlaces, len(f.Secrets))] {
		lines = append(lines,
			strings.TrimSuffix(prefixes[place.Section]+place.Name+": "+strings.Join(place.Parts, ", "), ": "))
	}
	if more := len(f.Secrets) - maxPlaces; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more, which --format json lists", more))
	}
	return lines
}
