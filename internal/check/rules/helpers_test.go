package rules

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/spf13/afero"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/planfile"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func sample(name string) string { return "testdata/cases/" + name + ".plan" }

// load returns a plan as the command would have it.
func load(t testing.TB, plan *planfile.Plan) *loaded.Plan {
	t.Helper()
	data, err := plan.Bytes()
	require.NoError(t, err)
	opened, err := loaded.Open(loaded.Input{Name: "x.plan"}, data, loaded.Options{})
	require.NoError(t, err)
	return opened
}

func planOf(t testing.TB, changes ...*planfile.ResourceChange) *loaded.Plan {
	t.Helper()
	return load(t, plantest.New("", changes...))
}

func configured(t testing.TB, text string) *check.Settings {
	t.Helper()
	settings := &check.Settings{Rules: All()}
	_, err := settings.ReadConfig([]byte(text), "c.hcl")
	require.NoError(t, err)
	return settings
}

func (r result) messages(rule check.Rule) (all []string) {
	for _, finding := range r.of(rule) {
		all = append(all, finding.Message)
	}
	return all
}

// spelledOut gives all that the findings say.
func spelledOut(findings []check.Finding) string {
	var text strings.Builder
	for _, f := range findings {
		fmt.Fprintf(&text, "%s %s %s:%d %s\n", f.Severity, f.Rule, f.File, f.Line, f.Message)
		for _, detail := range f.Details {
			fmt.Fprintf(&text, "  - %s\n", detail)
		}
		fmt.Fprintf(&text, "  fix: %s\n", strings.ReplaceAll(f.Fix, "\n", "\n    "))
	}
	return text.String()
}

func matchGolden(t *testing.T, name, got string) {
	t.Helper()
	fsys, path := afero.NewOsFs(), "testdata/"+name+".txt"
	if *update {
		require.NoError(t, afero.WriteFile(fsys, path, []byte(got), 0o644))
	}
	want, err := afero.ReadFile(fsys, path)
	require.NoError(t, err)
	assert.Equal(t, string(want), got, "if the change is meant: go test ./internal/check/rules -update")
}
