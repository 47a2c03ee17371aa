package access

import (
	"flag"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/afero"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/check/risks/judge"
	"github.com/planinspect/planinspect/internal/check/risks/judgetest"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/planfile"
)

var (
	update = flag.Bool("update", false, "rewrite the golden files")
	fsys   = afero.NewOsFs()
)

func open(t testing.TB, path string) *loaded.Plan {
	t.Helper()
	data, err := afero.ReadFile(fsys, path)
	require.NoError(t, err)
	plan, err := loaded.Open(loaded.Input{Name: path, IsJSON: filepath.Ext(path) == ".json"}, data, loaded.Options{})
	require.NoError(t, err)
	return plan
}

var rankNames = map[check.Rank]string{
	check.Critical: "critical", check.Serious: "serious", check.Notable: "notable", check.Routine: "routine",
}

// reported returns the risks as a report has them: joined, and ranked.
func reported(t testing.TB, plan *loaded.Plan) string {
	t.Helper()
	raised := &check.Shared[*judge.Plan]{Compute: func(pass *check.Pass) *judge.Plan {
		p := judge.New(pass)
		Judge.Run(p)
		return p
	}}
	var rules []check.Rule
	for _, kind := range []judge.Kind{judge.Exposure, judge.AccessGained, judge.AccessLost, judge.NotJudged} {
		rules = append(rules, check.Rule{Name: string(kind), IsRisk: true, Run: func(pass *check.Pass) error {
			for _, hit := range raised.Of(pass).Raised[kind] {
				pass.Report(hit)
			}
			return nil
		}})
	}
	result, err := check.Run([]*loaded.Plan{plan}, &check.Settings{Rules: rules})
	require.NoError(t, err)
	var text strings.Builder
	for _, risk := range result.Risks {
		fmt.Fprintln(&text, rankNames[risk.Rank], risk.Rule, strings.Join(append([]string{risk.Message}, risk.Details...), "\n    "))
	}
	return text.String()
}

// Terraform made these plans with the real providers.
func TestRealPlans(t *testing.T) {
	for _, name := range []string{
		"aws-access.plan", "aws-access-reversed.plan", "azure.plan", "google.plan", "kubernetes.plan", "first.plan", "first.json",
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join("testdata", name)
			got := reported(t, open(t, path))
			if *update {
				require.NoError(t, afero.WriteFile(fsys, path+".txt", []byte(got), 0o644))
			}
			want, err := afero.ReadFile(fsys, path+".txt")
			require.NoError(t, err)
			assert.Equal(t, string(want), got)
		})
	}
}

func BenchmarkLargePlan(b *testing.B) {
	plan := open(b, plantest.Large("aws-10000.plan"))
	rule := check.Rule{Name: "access", Run: func(pass *check.Pass) error {
		for b.Loop() {
			Judge.Run(judge.New(pass))
		}
		return nil
	}}
	_, err := check.Run([]*loaded.Plan{plan}, &check.Settings{Rules: []check.Rule{rule}})
	require.NoError(b, err)
}

// edit is a change in brief. Its JSON has ' for ", and <...> for a string that holds an IAM policy's statements.
type edit struct {
	address, before, after string
	action                 planfile.Action
	sensitive              []string
}

func created(address, after string) edit { return edit{address: address, before: "null", after: after} }
func deleted(address, before string) edit {
	return edit{address: address, before: before, after: "null"}
}
func updated(address, before, after string) edit {
	return edit{address: address, before: before, after: after}
}

func replaced(address, before, after string) edit {
	return edit{address: address, before: before, after: after, action: planfile.DeleteThenCreate}
}

func kept(address, both string) edit {
	return edit{address: address, before: both, after: both, action: planfile.NoOp}
}

func (e edit) hiding(attributes ...string) edit {
	e.sensitive = attributes
	return e
}

func expand(text string) string {
	text = strings.ReplaceAll(text, "'", `"`)
	for {
		start, rest, found := strings.Cut(text, "<")
		if !found {
			return text
		}
		statements, end, _ := strings.Cut(rest, ">")
		text = fmt.Sprintf("%s%q%s", start, `{"Statement":[`+statements+`]}`, end)
	}
}

func planOf(t *testing.T, source string, edits []edit) *loaded.Plan {
	t.Helper()
	var changes []*planfile.ResourceChange
	for _, e := range edits {
		change := plantest.Change(t, e.address, expand(e.before), expand(e.after), e.sensitive...)
		if e.action != "" {
			change.Action = e.action
		}
		changes = append(changes, change)
	}
	return judgetest.Open(t, plantest.New(source, changes...))
}

type scenario struct {
	name, source string
	edits        []edit
	want         []string
}

func runScenarios(t *testing.T, scenarios []scenario) {
	t.Helper()
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			want := strings.Join(s.want, "\n")
			assert.Equal(t, want, strings.TrimSpace(reported(t, planOf(t, s.source, s.edits))))
		})
	}
}

func risks(lines ...string) []string { return lines }
