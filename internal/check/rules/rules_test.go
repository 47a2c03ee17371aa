package rules

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/planfile"
)

const (
	typesPlan = "testdata/types/tf-1.15.5.plan"
	rulesPlan = "testdata/rules/tf-1.15.5.plan"
)

func corpus(name string) string { return "../../../testdata/corpus/" + name + "/tf-1.15.5.plan" }

// open reads a plan, with each member passed through the edits.
func open(t testing.TB, path string, edits ...func(member, content string) string) *loaded.Plan {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	for _, edit := range edits {
		old, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
		require.NoError(t, err)
		var edited bytes.Buffer
		archive := zip.NewWriter(&edited)
		for _, file := range old.File {
			r, err := file.Open()
			require.NoError(t, err)
			content, err := io.ReadAll(r)
			require.NoError(t, err)
			w, err := archive.Create(file.Name)
			require.NoError(t, err)
			_, err = io.WriteString(w, edit(file.Name, string(content)))
			require.NoError(t, err)
		}
		require.NoError(t, archive.Close())
		data = edited.Bytes()
	}
	plan, err := loaded.Open(loaded.Input{Name: "live/app/tfplan", IsJSON: strings.HasSuffix(path, ".json")}, data, loaded.Options{})
	require.NoError(t, err)
	return plan
}

func replacing(member, old, now string) func(string, string) string {
	return func(name, content string) string {
		if name != member {
			return content
		}
		if old == "" {
			return content + now
		}
		return strings.ReplaceAll(content, old, now)
	}
}

type result struct{ *check.Result }

func run(t testing.TB, settings *check.Settings, plans ...*loaded.Plan) result {
	t.Helper()
	settings.Rules = All()
	found, err := check.Run(plans, settings)
	require.NoError(t, err)
	return result{found}
}

func settingsOf(t *testing.T, flags ...string) *check.Settings {
	t.Helper()
	settings := &check.Settings{Rules: All()}
	for _, flag := range flags {
		kind, text, _ := strings.Cut(flag, " ")
		_, err := settings.Add(check.Kind(kind), text)
		require.NoError(t, err)
	}
	return settings
}

func (r result) of(rule check.Rule) []check.Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f check.Finding) bool { return f.Rule != rule.Name })
}

func (r result) instances(rule check.Rule) (all []string) {
	for _, finding := range r.of(rule) {
		all = append(all, finding.Instances...)
	}
	return all
}

func TestFindingsAreTheMarkedLines(t *testing.T) {
	paths, err := filepath.Glob("../../../testdata/corpus/*/*.plan")
	require.NoError(t, err)
	marker := regexp.MustCompile(`# finding: ([a-z, -]+)`)
	for _, path := range append(paths, typesPlan, rulesPlan) {
		if scenario := filepath.Base(filepath.Dir(path)); scenario == "legacy" || scenario == "encrypted" {
			continue
		}
		plan := open(t, path)
		var want, have []string
		if path == typesPlan { // JSON has no comments
			want = []string{"mixed-type-comparison extra.tf.json:3", "mixed-type-comparison extra.tf.json:11"}
		}
		for name, file := range plan.Config.Files {
			for i, line := range strings.Split(string(file.Content), "\n") {
				if match := marker.FindStringSubmatch(line); match != nil {
					for rule := range strings.SplitSeq(match[1], ", ") {
						want = append(want, fmt.Sprintf("%s %s:%d", rule, name, i+1))
					}
				}
			}
		}
		found := run(t, &check.Settings{}, plan)
		findings, skipped := found.Findings, found.Skipped
		assert.Empty(t, skipped, path)
		for _, f := range findings {
			if f.File != "" && f.Rule != failedCheck.Name {
				have = append(have, fmt.Sprintf("%s %s:%d", f.Rule, f.File, f.Line))
			}
		}
		assert.ElementsMatch(t, want, have, path)
		text, err := json.Marshal(findings)
		require.NoError(t, err)
		assert.NotContains(t, strings.ToUpper(string(text)), "CANARY", path)
	}
}

func TestEachRuleHasDocsAndFiresOnlyWhenItShould(t *testing.T) {
	docs, err := os.ReadFile("../../../docs/rules.md")
	require.NoError(t, err)
	future := open(t, corpus("lifecycle"))
	future.Changes[0].Action = "teleport"
	gated := settingsOf(t, "deny destroy")
	gated.State, gated.Lock = &check.StateVersion{Lineage: "other", Serial: 1}, &check.LockFile{}
	fired := run(t, gated, future, open(t, typesPlan), open(t, rulesPlan), open(t, corpus("errored")), open(t, corpus("targeted")), open(t, corpus("aws-stack")))
	calm := open(t, corpus("no-changes"))
	state, err := calm.State()
	require.NoError(t, err)
	gated.State, gated.Lock = &check.StateVersion{Lineage: state.Lineage, Serial: state.Serial}, (*check.LockFile)(&calm.Locks)
	quiet := run(t, gated, calm)

	assert.Equal(t, dataLoss.Name, fired.Findings[0].Rule)
	assert.Equal(t, len(All()), strings.Count(string(docs), "\n## "))
	for _, rule := range All() {
		_, section, _ := strings.Cut(string(docs), "\n## "+rule.Name+"\n")
		section, _, _ = strings.Cut(section, "\n## ")
		for _, part := range []string{"Severity: " + string(rule.Severity), "```", "**Fix:**"} {
			assert.Contains(t, section, part, rule.Name)
		}
		require.NotEmpty(t, fired.of(rule), rule.Name)
		assert.NotEmpty(t, fired.of(rule)[len(fired.of(rule))-1].Fix, rule.Name)
	}
	assert.Empty(t, quiet.Findings)
	assert.Empty(t, quiet.Skipped)
}

func TestComparisonSaysWhereEachTypeCameFrom(t *testing.T) {
	findings := run(t, &check.Settings{}, open(t, corpus("comparisons"))).Findings
	assert.Equal(t, []string{"var.some_machine_count is a string, passed at main.tf:79", "0 is a number"}, findings[0].Details)
	assert.Equal(t, "null_resource.app[0], null_resource.app[1]: == compares a number with a string, so it is always false", findings[1].Message)
	assert.Equal(t, "write tonumber(local.prod_index)", findings[1].Fix)

	instances := run(t, &check.Settings{}, open(t, typesPlan)).instances(mixedTypeComparison)
	assert.Contains(t, instances, `module.svc["b"].module.inner[1].terraform_data.this`)
	assert.NotContains(t, instances, `module.svc["a"].module.inner[1].terraform_data.this`)
}

func TestDownloadedModuleIsANoteUnlessAnArgumentCausesIt(t *testing.T) {
	downloaded := replacing(planfile.ManifestMember, `"./lib"`, `"example.test/a/lib/null"`)
	have := map[string]string{}
	for _, f := range run(t, &check.Settings{}, open(t, typesPlan, downloaded), open(t, rulesPlan, downloaded)).Findings {
		if name, found := strings.CutPrefix(f.Address, "module.lib."); found {
			have[name] = fmt.Sprint(f.Severity, " ", f.File, " ", strings.Fields(f.Excerpt[0])[0])
		}
	}
	assert.Equal(t, map[string]string{
		"local.ours": "warning main.tf enabled", "local.theirs": "note main.tf module",
		"terraform_data.named": "warning main.tf name", "terraform_data.archive": "warning main.tf archive", "terraform_data.script": "note main.tf module",
	}, have)
	denied := run(t, settingsOf(t, "deny create:module.lib"), open(t, rulesPlan, downloaded))
	assert.Equal(t, 1, denied.AtLeast(check.Error))
}

func TestGates(t *testing.T) {
	const record = "module.net.module.dns.null_resource.record"
	for _, test := range []struct {
		scenario string
		flags    []string
		want     []string
	}{
		{"lifecycle", []string{"deny destroy:null_resource.record"}, []string{record}},
		{"lifecycle", []string{"deny delete:null_resource.record"}, nil},
		{"lifecycle", []string{"deny destroy:null_resource.record", "allow replace:null_resource.record"}, []string{record}},
		{"lifecycle", []string{"deny destroy:null_resource.record", "allow replace:*"}, []string{record}},
		{"lifecycle", []string{"deny destroy:null_resource.record", "allow delete:" + record}, []string{record}},
		{"lifecycle", []string{"deny destroy:null_resource.record", "allow replace:module.net"}, nil},
		{"lifecycle", []string{"deny delete:null_resource.counted", "allow destroy:null_resource.counted[9]", "ignore denied-action:null_resource.counted[11]"}, []string{"null_resource.counted[10]"}},
		{"refactor", []string{"deny update:terraform_data.old_and_edited"}, []string{"terraform_data.new_and_edited"}},
		{"refactor", []string{"deny update,move:terraform_data.new_and_edited", "allow move:terraform_data.new_and_edited"}, []string{"terraform_data.new_and_edited"}},
		{"refactor", []string{"deny forget", "deny import"}, []string{"terraform_data.released", "random_integer.adopted"}},
	} {
		assert.ElementsMatch(t, test.want, run(t, settingsOf(t, test.flags...), open(t, corpus(test.scenario))).instances(deniedAction), test.flags)
	}
}

func TestUnknownActionMatchesEveryDeny(t *testing.T) {
	plan := open(t, corpus("no-changes"))
	plan.Changes[0].Action = "teleport"
	assert.Len(t, run(t, settingsOf(t, "deny destroy", "ignore unknown-action"), plan).of(deniedAction), 1)
}

func TestErroredPlanNeverPasses(t *testing.T) {
	settings := settingsOf(t, "ignore errored-plan", "ignore failed-check")
	settings.Severities = map[string]check.Severity{erroredPlan.Name: check.Note}
	plan := open(t, corpus("errored"))
	assert.Equal(t, 1, run(t, settings, plan).AtLeast(check.Error))
	assert.Equal(t, "cannot-ignore", settings.Doubts([]*loaded.Plan{plan})[0].Code)
}

func TestRuleThatCannotRunSaysSo(t *testing.T) {
	severities := func(r result) map[string]check.Severity {
		found := map[string]check.Severity{}
		for _, skip := range r.Skipped {
			found[skip.Rule] = skip.Severity
		}
		return found
	}
	document := open(t, strings.TrimSuffix(corpus("comparisons"), "plan")+"json")
	assert.Equal(t, map[string]check.Severity{mixedTypeComparison.Name: check.Note, stalePlan.Name: check.Error, lockMismatch.Name: check.Error},
		severities(run(t, &check.Settings{State: &check.StateVersion{}, Lock: &check.LockFile{}}, document)))

	costly := open(t, corpus("comparisons"), replacing("tfconfig/m-/main.tf", "", `locals { x = format("%999999999999d", 1) == "" }`))
	result := run(t, &check.Settings{}, costly)
	assert.Len(t, result.Findings, 14)
	assert.Equal(t, map[string]check.Severity{mixedTypeComparison.Name: check.Warning}, severities(result))
	assert.Equal(t, map[string]check.Severity{mixedTypeComparison.Name: check.Error}, severities(run(t, &check.Settings{FailOn: check.Warning}, costly)))
	assert.Empty(t, run(t, settingsOf(t, "ignore mixed-type-comparison"), costly).Skipped)
}

func TestConfigFile(t *testing.T) {
	const text = `
fail_on = "warning"
rule "data-loss" { severity = "error" }
deny "destroy" { address = "aws_subnet" }
allow "replace" {
  address = "aws_subnet.private[b]"
  unit    = "live/app"
  reason  = "renumbering"
  expires = "2027-01-31"
}`
	outcome := func(now, plan string) (result, *check.Settings) {
		settings := &check.Settings{Rules: All()}
		plain, err := settings.ReadConfig([]byte(text), "c.hcl")
		require.NoError(t, err)
		assert.Equal(t, map[string]string{"fail_on": "warning"}, plain.Flags)
		settings.Now, err = time.Parse(time.DateTime, now)
		require.NoError(t, err)
		stack := open(t, corpus("aws-stack"))
		stack.Input.Name = plan
		return run(t, settings, stack), settings
	}
	result, _ := outcome("2027-01-31 23:59:59", `live\app\tfplan`)
	assert.Empty(t, result.of(deniedAction))
	assert.Equal(t, 1, result.AtLeast(check.Error))
	assert.Equal(t, []check.Waiver{{
		Exception: "allow replace:aws_subnet.private[b] in live/app", Reason: "renumbering", Expires: "2027-01-31", Count: 1,
	}}, result.Waived)
	for _, other := range []string{"live/app2/tfplan", "old/live/app/tfplan", "live/app/db/tfplan"} {
		result, _ = outcome("2027-01-01 00:00:00", other)
		assert.Len(t, result.of(deniedAction), 1, other)
	}
	result, settings := outcome("2027-02-01 00:00:00", "live/app/tfplan")
	assert.Len(t, result.of(deniedAction), 1)
	assert.Equal(t, "exception-expired", settings.Doubts([]*loaded.Plan{open(t, corpus("aws-stack"))})[0].Code)

	for text, want := range map[string]string{
		`failon = "note"`:    `line 1: An argument named "failon" is not expected here. Did you mean "fail_on"?`,
		`denny "destroy" {}`: `Did you mean "deny"?`,
		`deny {}`:            "must have 1 label",
		`deny "remove" {}`:   "not an action",
		`deny "destroy" { address = aws_vpc.main }`:                       "in quotes",
		`deny "destroy" { expires = "2027-01-31" }`:                       "not expected here",
		`allow "destroy" { reason = "x" }`:                                "needs an address",
		`ignore "data-loss" {}`:                                           "needs a reason",
		`ignore "dataloss" { reason = "x" }`:                              "not a rule",
		`ignore "data-loss" { expires = "31.1.2027" }`:                    "must be a date",
		`rule "data-loss" { severity = "off" }`:                           "severity must be",
		strings.Repeat("rule \"data-loss\" { severity = \"note\" }\n", 2): "has a block already",
		`rule "errored-plan" { severity = "note" }`:                       "never passes",
	} {
		_, err := (&check.Settings{Rules: All()}).ReadConfig([]byte(text), "c.hcl")
		assert.ErrorContains(t, err, want)
	}
}

func FuzzReadConfig(f *testing.F) {
	f.Add("fail_on = \"note\"\nallow \"delete\" {\naddress = \"a.b[c]\"\nreason = \"r\"\n}")
	f.Fuzz(func(t *testing.T, text string) {
		settings := check.Settings{Rules: All()}
		if _, err := settings.ReadConfig([]byte(text), "c.hcl"); err == nil {
			for _, exception := range run(t, &settings).Waived {
				assert.NotEmpty(t, exception.Reason)
			}
		}
	})
}

func TestStateAndLock(t *testing.T) {
	for _, text := range []string{"[]", "{}", `{"serial": 1}`, `{"lineage": "a"}`, `{"serial": "CANARY", "lineage": ""}`, `{"serial": 1, "lineage": "a", "backend": {}}`} {
		_, err := check.ParseStateVersion([]byte(text))
		require.Error(t, err, text)
		assert.NotContains(t, err.Error(), "CANARY")
	}
	none, err := check.ParseStateVersion([]byte("\n"))
	require.NoError(t, err)
	assert.Empty(t, run(t, &check.Settings{State: none}, open(t, corpus("comparisons"))).of(stalePlan))
	assert.Len(t, run(t, &check.Settings{State: none}, open(t, corpus("lifecycle"))).of(stalePlan), 1)
	assert.Len(t, run(t, &check.Settings{State: &check.StateVersion{Lineage: "new", Serial: 1}}, open(t, corpus("comparisons"))).of(stalePlan), 1)

	assert.Equal(t, []string{
		"a is 1 in the plan and 2 in the file", "b has 1 checksum only in the plan and 0 only in the file", "d is only in the plan", "e is only in the file",
	}, lockDifferences(
		check.LockFile{{Source: "a", Version: "1"}, {Source: "b", Hashes: []string{"x", "y"}}, {Source: "c", Hashes: []string{"x", "y"}}, {Source: "d"}},
		check.LockFile{{Source: "a", Version: "2"}, {Source: "b", Hashes: []string{"x"}}, {Source: "c", Hashes: []string{"y", "x"}, Constraints: "> 1"}, {Source: "e"}}))
}

func manyModules(t testing.TB) *loaded.Plan {
	return open(t, typesPlan, replacing("tfconfig/m-/main.tf", `{ a = 1, b = "1", c = 2 }`, `{ for p in setproduct(range(1000), ["a", "b"]) : join("", p) => p[1] }`))
}

func TestTwoThousandModuleInstances(t *testing.T) {
	result := run(t, &check.Settings{}, manyModules(t))
	assert.Empty(t, result.Skipped)
	findings := result.of(mixedTypeComparison)
	assert.Len(t, findings[len(findings)-1].Instances, 4000)
}

func BenchmarkCheck(b *testing.B) {
	for name, plan := range map[string]*loaded.Plan{
		"aws-1000": open(b, "../../../testdata/large/aws-1000.plan"), "aws-10000": open(b, "../../../testdata/large/aws-10000.plan"), "2000-modules": manyModules(b),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				require.Empty(b, run(b, &check.Settings{}, plan).Skipped)
			}
		})
	}
}
