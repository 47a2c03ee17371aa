package cli_test

import (
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/afero"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/inspect"
	"github.com/planinspect/planinspect/internal/plantest"
)

var (
	showFormats  = []inspect.Format{inspect.Text, inspect.Brief, inspect.Markdown, inspect.HTML, inspect.JSON}
	checkFormats = []inspect.Format{inspect.Text, inspect.JSON, inspect.SARIF, inspect.GitHub, inspect.GitLab}
)

func decoded[T any](t *testing.T, document string) (result T) {
	require.NoError(t, json.Unmarshal([]byte(document), &result))
	return result
}

// One Plans serves for all calls, so none of them may change what a later one gives.
func TestTheLibraryWritesWhatTheCommandDoes(t *testing.T) {
	stack, secrets := plantest.Path("aws-stack/tf-1.15.5.plan"), plantest.Path("secrets/tf-1.15.5.json")
	config := filepath.Join(t.TempDir(), "gates.hcl")
	require.NoError(t, afero.WriteFile(afero.NewOsFs(), config, []byte(`
fail_on = "note"
fail_on_risk = "outage"
secrets { hide = ["aws_vpc.main.tags"] }`), 0o600))

	for name, c := range map[string]struct {
		paths, flags []string
		options      inspect.Options
	}{
		"one plan": {paths: []string{stack}},
		"JSON":     {paths: []string{secrets}},
		"a folder": {paths: []string{plantest.Path("approved")}},
		"errored":  {paths: []string{plantest.Path("errored/tf-1.15.5.plan")}},
		"revealed": {[]string{secrets}, []string{"--show-sensitive"}, inspect.Options{ShowSensitive: true}},
		"config":   {[]string{stack}, []string{"--config", config}, inspect.Options{ConfigFile: config}},
		"bad file": {[]string{stack, config, secrets}, nil, inspect.Options{KeepGoing: true}},
		"gates": {
			[]string{stack},
			strings.Fields("--deny destroy --allow replace:aws_subnet.* --ignore data-loss --fail-on-risk exposure"),
			inspect.Options{
				Deny: []string{"destroy"}, Allow: []string{"replace:aws_subnet.*"}, Ignore: []string{"data-loss"},
				FailOnRisks: []string{"exposure"},
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			plans, err := inspect.OpenAll(c.paths, c.options)
			require.NoError(t, err)
			_, err = plans.Redact(inspect.RedactOptions{AllStrings: true})
			require.NoError(t, err)
			run := func(command string, format inspect.Format, flags ...string) *call {
				return new(call).run(slices.Concat([]string{command, "--format", string(format)}, flags, c.flags, c.paths)...)
			}
			for _, format := range showFormats {
				if format == inspect.JSON && name == "gates" {
					continue // the command refuses
				}
				var got strings.Builder
				require.NoError(t, plans.Write(&got, format, inspect.ReportOptions{}))
				assert.Equal(t, run("show", format).stdout.String(), got.String(), format)
			}
			for flags, options := range map[string]inspect.ReportOptions{
				"--all --color always": {All: true, Color: true}, "--concise --show-keys": {Concise: true, ShowKeys: true},
			} {
				var got strings.Builder
				require.NoError(t, plans.Write(&got, inspect.Text, options))
				assert.Equal(t, run("show", inspect.Text, strings.Fields(flags)...).stdout.String(), got.String(), flags)
			}
			for _, format := range checkFormats {
				var got strings.Builder
				require.NoError(t, plans.WriteCheck(&got, format, inspect.ReportOptions{}))
				assert.Equal(t, run("check", format).stdout.String(), got.String(), format)
			}

			result, err := plans.Check()
			require.NoError(t, err)
			checked := run("check", inspect.JSON)
			want := decoded[inspect.Result](t, checked.stdout.String())
			assert.Equal(t, checked.status == 0, result.Passed)
			assert.Equal(t, withoutRanks(t, want.Findings), withoutRanks(t, result.Findings))
			assert.Equal(t, withoutRanks(t, want.Risks), withoutRanks(t, result.Risks))
			assert.Equal(t, want.Unjudged, result.Unjudged)
		})
	}
}

func TestTheLibraryWarnsOnceOfAMaskedDocument(t *testing.T) {
	plans, err := inspect.Open(plantest.Path("secrets/tf-1.15.5.plan"), inspect.Options{})
	require.NoError(t, err)
	require.Empty(t, plans.Diagnostics())

	require.NoError(t, plans.Write(io.Discard, inspect.JSON, inspect.ReportOptions{}))
	require.NoError(t, plans.Write(io.Discard, inspect.JSON, inspect.ReportOptions{}))
	require.Len(t, plans.Diagnostics(), 1)
	assert.Equal(t, "values-hidden", plans.Diagnostics()[0].Code)
}

func TestEditingAResultOfTheLibraryChangesNoLaterOne(t *testing.T) {
	path := plantest.Path("aws-stack/tf-1.15.5.plan")
	plans, err := inspect.Open(path, inspect.Options{})
	require.NoError(t, err)
	result, err := plans.Check()
	require.NoError(t, err)
	clear(result.Unjudged)
	for _, risk := range result.Risks {
		clear(risk.Instances)
		clear(risk.Excerpt)
		clear(risk.Details)
	}

	var got strings.Builder
	require.NoError(t, plans.WriteCheck(&got, inspect.JSON, inspect.ReportOptions{}))
	assert.Equal(t, printed(t, "check", "--format", "json", path), got.String())
}

func TestTheLibraryAnnotatesBelowTheSourceRoot(t *testing.T) {
	path := plantest.Path("aws-stack/tf-1.15.5.plan")
	config := filepath.Join(t.TempDir(), "gates.hcl")
	require.NoError(t, afero.WriteFile(afero.NewOsFs(), config, []byte(`source_root = "elsewhere"`), 0o600))
	plans, err := inspect.Open(path, inspect.Options{ConfigFile: config, SourceRoot: "infra/live"})
	require.NoError(t, err)

	var got strings.Builder
	require.NoError(t, plans.WriteCheck(&got, inspect.GitHub, inspect.ReportOptions{}))
	assert.Contains(t, got.String(), "file=infra/live/main.tf")
	assert.NotContains(t, got.String(), "elsewhere")
}

// withoutRanks marshals findings with the keys that the command has.
func withoutRanks(t *testing.T, findings []inspect.Finding) string {
	for i := range findings {
		findings[i].Rank = ""
	}
	document, err := json.Marshal(findings)
	require.NoError(t, err)
	return string(document)
}

func TestTheLibraryAnswersAsTheCommandDoes(t *testing.T) {
	pathA, pathB := plantest.Path("aws-stack/tf-1.15.5.plan"), plantest.Path("secrets/tf-1.15.5.json")
	a, err := inspect.Open(pathA, inspect.Options{})
	require.NoError(t, err)
	b, err := inspect.Open(pathB, inspect.Options{ShowSensitive: true})
	require.NoError(t, err)

	comparison, err := inspect.Compare(a, b)
	require.NoError(t, err)
	want := endsWith(t, 3, "diff", "--format", "json", pathA, pathB).stdout.String()
	assert.Equal(t, decoded[*inspect.Comparison](t, want), comparison, "masked, since one side is")

	for path, plans := range map[string]*inspect.Plans{pathA: a, pathB: b} {
		copies, err := plans.Redact(inspect.RedactOptions{})
		require.NoError(t, err)
		assert.Equal(t, printed(t, "redact", path, "-o", "-"), string(copies[0].Data))
	}

	type answer struct {
		Causes       []inspect.Cause
		Explanations []struct{ Changes, Drags []inspect.Step }
	}
	causes, err := a.Causes()
	require.NoError(t, err)
	wantCauses := decoded[answer](t, printed(t, "why", "--format", "json", pathA)).Causes
	for i := range wantCauses {
		wantCauses[i].Plan = pathA
	}
	assert.Equal(t, wantCauses, causes)

	const address = `aws_subnet.private["b"]`
	explanations, err := a.Why(address)
	require.NoError(t, err)
	steps := decoded[answer](t, printed(t, "why", "--format", "json", pathA, address)).Explanations[0]
	assert.Equal(t, []inspect.Explanation{
		{Plan: pathA, Address: address, Changes: steps.Changes, Dependents: steps.Drags},
	}, explanations)
}

func TestTheLibraryFailsAsTheCommandDoes(t *testing.T) {
	for _, name := range []string{
		"none.plan", "legacy/tf-0.11.14.plan", "encrypted/tofu-1.11.5.plan", "aws-stack/tf-1.15.5.txt", "aws-stack/config",
	} {
		_, err := inspect.Open(plantest.Path(name), inspect.Options{})
		var got strings.Builder
		for _, problem := range diag.From(err) {
			require.NoError(t, problem.WriteText(&got))
		}
		assert.Equal(t, endsWith(t, 1, "show", plantest.Path(name)).stderr.String(), got.String())
	}
}

// everythingIn marshals and prints all that the library gives.
func everythingIn(t *testing.T, path string, options inspect.Options) string {
	plans, err := inspect.Open(path, options)
	require.NoError(t, err)
	other, err := inspect.Open(plantest.Path("no-changes/tf-1.15.5.plan"), options)
	require.NoError(t, err)
	var all strings.Builder
	add := func(result any, err error) {
		document, marshalErr := json.Marshal(result)
		require.NoError(t, marshalErr)
		fmt.Fprintf(&all, "%s %v %+[2]v %#[2]v %[2]s %v\n", document, result, diag.From(err))
	}
	add(plans, nil)
	add(plans.Summaries(), nil)
	add(plans.Changes(), nil)
	add(plans.Drift(), nil)
	add(plans.Check())
	add(plans.Causes())
	add(plans.Why("*"))
	add(plans.Why("terraform_data.renamd"))
	add(inspect.Compare(other, plans))
	add(plans.Diagnostics(), nil)
	return all.String()
}

func TestSecretsReachNoResultOfTheLibrary(t *testing.T) {
	paths := []string{
		plantest.Path("secrets/tf-1.15.5.plan"), plantest.Path("secrets/tf-0.14.11.plan"),
		plantest.Path("secrets/tofu-1.11.5.json"), plantest.Path("tangle/tf-1.15.5.plan"),
		plantest.Path("aws-stack/tf-1.15.5.plan"), plantest.Path("actions/tf-1.15.5.plan"),
	}
	for _, secret := range plantedSecrets {
		paths = append(paths, plantest.Save(t, planWithSecret(t, secret)))
	}
	gates := []string{"create,update,destroy,import,move,invoke"}
	const cut = "zq[a-p]{10}[a-z][a-p]{16}"
	for _, path := range paths {
		require.Contains(t, everythingIn(t, path, inspect.Options{ShowSensitive: true}), "CANARY", path)
		assert.NotRegexp(t, "CANARY|Secret1|internal error|"+cut, everythingIn(t, path, inspect.Options{Deny: gates}), path)
	}
}
