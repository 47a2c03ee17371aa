package inspect_test

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/spf13/afero"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/inspect"
	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

const stack = "aws-stack/tf-1.15.5.plan"

func bytesOf(t *testing.T, plan *planfile.Plan) []byte {
	data, err := plan.Bytes()
	require.NoError(t, err)
	return data
}

func parsed(t *testing.T, plan *planfile.Plan) *inspect.Plans {
	plans, err := inspect.Parse("x.plan", bytesOf(t, plan), inspect.Options{})
	require.NoError(t, err)
	return plans
}

func files(t *testing.T, contents map[string]string) afero.Fs {
	fsys := afero.NewMemMapFs()
	for name, content := range contents {
		require.NoError(t, afero.WriteFile(fsys, name, []byte(content), 0o600))
	}
	return fsys
}

func codes(problems []*diag.Diagnostic) (codes []string) {
	for _, problem := range problems {
		codes = append(codes, problem.Code)
	}
	return codes
}

func withSecret(plan *planfile.Plan, secret string) *planfile.Plan {
	plan.Archive.Set(planfile.SourceModule{}.Member("secret.tf"), []byte(`variable "s" { sensitive = true }`))
	plan.Variables = []planfile.Variable{{Name: "s", Value: value.NewString(secret)}}
	return plan
}

func TestChangesMarshalWithStableKeys(t *testing.T) {
	change := plantest.Change(t, `module.m.thing.a["k"]`,
		`{"n": 9007199254740993, "on": true, "key": "old-CANARY", "list": [], "cmd": "run"}`,
		`{"n": "?", "on": null, "key": "new-CANARY", "list": [], "cmd": "run CANARY-Secret1 now"}`, "key")
	change.Action, change.Reason = planfile.DeleteThenCreate, planfile.ReasonCannotUpdate
	change.ReplacePaths = []value.Path{{{Name: "cmd"}}}
	changes := parsed(t, withSecret(plantest.New("", change), "CANARY-Secret1")).Changes()
	document, err := json.Marshal(changes)
	require.NoError(t, err)
	assert.JSONEq(t, `[{
		"plan": "x.plan", "address": "module.m.thing.a[\"k\"]", "block": "resource", "module": "module.m", "type": "thing",
		"name": "a", "action": "replace", "destroys": true, "reason": "replace_because_cannot_update",
		"before": {"kind": "map", "members": {
			"cmd": {"kind": "string", "text": "run"}, "key": {"kind": "hidden"}, "list": {"kind": "list"},
			"n": {"kind": "number", "text": "9007199254740993"}, "on": {"kind": "bool", "text": "true"}}},
		"after": {"kind": "map", "members": {
			"cmd": {"kind": "string", "text": "run (sensitive value) now"}, "key": {"kind": "hidden"},
			"list": {"kind": "list"}, "n": {"kind": "unknown"}, "on": {"kind": "null"}}},
		"edits": [
			{"path": "cmd", "before": {"kind": "string", "text": "run"},
			 "after": {"kind": "string", "text": "run (sensitive value) now"}, "forces_replacement": true},
			{"path": "key", "before": {"kind": "hidden"}, "after": {"kind": "hidden"}},
			{"path": "n", "before": {"kind": "number", "text": "9007199254740993"}, "after": {"kind": "unknown"}},
			{"path": "on", "before": {"kind": "bool", "text": "true"}, "after": {"kind": "null"}}
		]}]`, string(document))

	var back []inspect.Change
	require.NoError(t, json.Unmarshal(document, &back))
	assert.Equal(t, changes, back)
	after := changes[0].After
	assert.Equal(t,
		`{cmd = "run (sensitive value) now", key = (sensitive value), list = [], n = (known after apply), on = null}`,
		after.String())
	assert.Equal(t, []inspect.Kind{inspect.Hidden, inspect.Unknown, inspect.Missing},
		[]inspect.Kind{after.Get("key").Get("x").Kind, after.Get("n").Get("x").Kind, after.Get("none").Get("x").Kind})
}

func TestAMarkOnOneSideHidesBoth(t *testing.T) {
	change := plantest.Change(t, "thing.a", `{"in": {"x": "first"}}`, `{"in": {"x": "second"}}`)
	change.After.Sensitive = []value.Path{{{Name: "in"}, {Name: "x"}}}
	got := parsed(t, plantest.New("", change)).Changes()[0]
	assert.Equal(t, "{in = {x = (sensitive value)}} {in = {x = (sensitive value)}} "+
		"[{in.x (sensitive value) (sensitive value) false}]", fmt.Sprint(got.Before, got.After, got.Edits))
}

func TestKeysThatReadAlikeHideTheirMap(t *testing.T) {
	plan := plantest.New(`variable "s" { sensitive = true }`,
		plantest.Change(t, "thing.a", "null", `{"in": {"CANARY-Secret1": 1, "CANARY-Secret2": 2}}`))
	plan.Variables = []planfile.Variable{{Name: "s", Value: plantest.Value(t, `["CANARY-Secret1", "CANARY-Secret2"]`)}}
	assert.Equal(t, "{in = (sensitive value)}", parsed(t, plan).Changes()[0].After.String())
}

func outline(changes []inspect.Change) string {
	var lines strings.Builder
	for _, c := range changes {
		line := fmt.Sprintf("%s %s %s [%s>%s]", c.Action, c.Block, c.Address, c.Before.Kind, c.After.Kind)
		for i, is := range []bool{c.Destroys, c.Imported, c.Deferred, c.MovedFrom != "", c.DeposedKey != ""} {
			if is {
				line += " " + []string{"destroys", "imported", "deferred", "moved", "deposed"}[i]
			}
		}
		lines.WriteString("\n" + line)
	}
	return lines.String()
}

func TestEveryKindOfChangeIsListed(t *testing.T) {
	var got strings.Builder
	for _, name := range []string{"refactor/tf-1.15.5", "actions/tf-1.15.5", "outputs-only/tf-1.15.5", "drift/tf-1.15.5",
		"../newest/deferred/tf-1.17.0"} {
		plans, err := inspect.Open(plantest.Path(name+".plan"), inspect.Options{})
		require.NoError(t, err)
		got.WriteString(outline(plans.Changes()) + strings.ReplaceAll(outline(plans.Drift()), "\n", "\ndrift: "))
	}
	assert.Equal(t, `
import resource random_integer.adopted [map>map] imported
create resource random_integer.new_label [>map]
delete resource random_integer.renamed_without_moved [map>] destroys
replace resource terraform_data.follower [map>map] destroys
delete resource terraform_data.half_swapped [map>] destroys deposed
update resource terraform_data.new_and_edited [map>map] moved
replace resource terraform_data.on_request [map>map] destroys
forget resource terraform_data.released [map>]
update resource terraform_data.revision [map>map]
delete resource terraform_data.single [map>] destroys
create resource terraform_data.single["one"] [>map]
move resource module.app["eu"].terraform_data.this [map>map] moved
create resource module.app["us"].terraform_data.this [>map]
create resource terraform_data.a [>map]
invoke action action.local_command.notify[0] [>map]
update output output.region [string>string]
create output output.zones [>list]
create resource local_file.a [>map]
replace resource null_resource.reader [map>map] destroys
drift: delete resource local_file.a [map>]
create resource random_integer.n [>map]
read data data.local_file.d[*] [>map] deferred
create resource random_password.each[*] [>map] deferred
create resource terraform_data.after [>map] deferred
create resource terraform_data.counted[*] [>map] deferred
create resource module.m[*].terraform_data.inner[*] [>map] deferred
create resource module.m[*].terraform_data.keyed[*] [>map] deferred
create output output.o [>unknown]`, got.String())
}

// The producer's own counts are the reference.
func TestChangesAddUpToTheTotals(t *testing.T) {
	for _, name := range plantest.Names(t) {
		plans, err := inspect.Open(plantest.Path(name+".plan"), inspect.Options{})
		require.NoError(t, err)
		var updates, destroyed int
		for _, change := range plans.Changes() {
			if change.Block == inspect.ResourceBlock && change.Action == inspect.Update {
				updates++
			}
			if change.Destroys {
				destroyed++
			}
		}
		totals := plans.Summaries()[0].Totals
		assert.Equal(t, [2]int{totals.Change, totals.Destroy}, [2]int{updates, destroyed}, name)
	}
}

func TestAnElementOfASetIsOneEdit(t *testing.T) {
	plans, err := inspect.Open(plantest.Path(stack), inspect.Options{})
	require.NoError(t, err)
	var got []string
	for _, change := range plans.Changes() {
		for _, e := range change.Edits {
			before, after := e.Before.Get("cidr_blocks"), e.After.Get("cidr_blocks")
			if change.Address == "aws_security_group.web" && before.String() != after.String() {
				got = append(got, fmt.Sprint(e.Path, e.After.Get("to_port"), before, after))
			}
		}
	}
	assert.Equal(t, []string{`ingress[*]22 ["10.0.0.0/8"] ["0.0.0.0/0"]`}, got)
}

func TestSummary(t *testing.T) {
	plans, err := inspect.Parse("-", plantest.Read(t, "errored/tf-1.15.5.plan"), inspect.Options{})
	require.NoError(t, err)
	document, err := json.Marshal(plans.Summaries())
	require.NoError(t, err)
	assert.JSONEq(t, `[{
		"title": "./-", "producer": "Terraform", "version": "1.15.5", "errored": true, "complete": false, "has_changes": true,
		"totals": {
			"import": 0, "add": 1, "change": 0, "destroy": 0, "replace": 0, "forget": 0, "move": 0, "invoke": 0, "unknown": 0},
		"alerts": [
			{"severity": "error", "text": "Planning failed. This plan is partial and cannot be applied."},
			{"severity": "warning", "text": "A check failed on check.capacity. Three replicas are recommended."},
			{"severity": "warning", "text": "A check failed on terraform_data.guarded. Production needs two replicas."}
		]}]`, string(document))
}

func TestAnArtifactSharesItsSecrets(t *testing.T) {
	var artifact bytes.Buffer
	archive := zip.NewWriter(&artifact)
	for name, plan := range map[string]*planfile.Plan{
		"a.plan": withSecret(plantest.New(""), "CANARY-Secret1"),
		"b.plan": plantest.New("", plantest.Change(t, "aws_iam_role.a", "null", `{"path": "use CANARY-Secret1"}`)),
	} {
		member, err := archive.Create(name)
		require.NoError(t, err)
		_, err = member.Write(bytesOf(t, plan))
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())

	var steps [][2]int
	options := inspect.Options{Progress: func(done, total int) { steps = append(steps, [2]int{done, total}) }}
	plans, err := inspect.Parse("ci.txt", base64.StdEncoding.AppendEncode(nil, artifact.Bytes()), options)
	require.NoError(t, err)
	change := plans.Changes()[0]
	assert.Equal(t, `ci.txt/b.plan {path = "use (sensitive value)"}`, fmt.Sprint(change.Plan, " ", change.After))
	assert.Equal(t, [][2]int{{0, 2}, {1, 2}, {2, 2}}, steps)

	copies, err := plans.Redact(inspect.RedactOptions{})
	require.NoError(t, err)
	revealed, err := inspect.Parse("copy", copies[1].Data, inspect.Options{ShowSensitive: true})
	require.NoError(t, err)
	assert.Regexp(t, `(?i)^use \W?redacted`, revealed.Changes()[0].After.Get("path").Text)
}

func TestABadFileIsNoAllClear(t *testing.T) {
	options := inspect.Options{Fs: files(t, map[string]string{
		"plans/good.plan": string(plantest.Read(t, "no-changes/tf-1.15.5.plan")), "plans/empty.plan": "",
	})}
	plans, err := inspect.Open("plans", options)
	assert.Nil(t, plans)
	assert.Equal(t, []string{"empty"}, codes(diag.From(err)))

	options.KeepGoing = true
	plans, err = inspect.Open("plans", options)
	require.NoError(t, err)
	assert.Equal(t, []string{"empty"}, codes(plans.Diagnostics()))
	result, err := plans.Check()
	require.NoError(t, err)
	assert.False(t, result.Passed)
	_, err = inspect.Compare(plans, plans)
	assert.Equal(t, []string{"empty", "empty"}, codes(diag.From(err)))

	_, err = inspect.Open("plans/empty.plan", options)
	assert.Equal(t, []string{"empty"}, codes(diag.From(err)), "with no good plan there is nothing to go on with")
}

func TestEverySettingOfTheConfigurationCounts(t *testing.T) {
	for config, want := range map[string]string{
		`expect = "2"`: "plan-count", `max_age = "9999d"`: "plan-too-old", `state = "none"`: "not-found",
		`lock = "none"`: "not-found", `fail_on = "never"`: "bad-config",
	} {
		options := inspect.Options{Fs: files(t, map[string]string{"gates.hcl": config}), ConfigFile: "gates.hcl"}
		_, err := inspect.Parse("x.json", plantest.Read(t, "lifecycle/tf-1.3.9.json"), options)
		assert.Equal(t, []string{want}, codes(diag.From(err)), config)
	}
}

func TestFailOnOverrulesTheConfiguration(t *testing.T) {
	fsys := files(t, map[string]string{"gates.hcl": `fail_on = "warning"`})
	for failOn, passes := range map[diag.Severity]bool{"": false, diag.Error: true} {
		options := inspect.Options{Fs: fsys, ConfigFile: "gates.hcl", FailOn: failOn}
		plans, err := inspect.Parse("x", plantest.Read(t, stack), options)
		require.NoError(t, err)
		result, err := plans.Check()
		require.NoError(t, err)
		assert.Equal(t, passes, result.Passed, failOn)
	}
}

func TestPassphrase(t *testing.T) {
	for passphrase, want := range map[string][]string{
		"": {"no-passphrase"}, "wrong": {"wrong-passphrase"}, "correct horse battery staple": nil,
	} {
		_, err := inspect.Open(plantest.Path("encrypted/tofu-1.11.5.plan"), inspect.Options{Passphrase: passphrase})
		assert.Equal(t, want, codes(diag.From(err)))
	}
}

func TestMistakesAreNamed(t *testing.T) {
	path := plantest.Path(stack)
	plans, err := inspect.Open(path, inspect.Options{})
	require.NoError(t, err)
	two, err := inspect.OpenAll([]string{path, plantest.Path("drift/tf-1.15.5.plan")}, inspect.Options{})
	require.NoError(t, err)
	errorOf := func(_ any, err error) error { return err }
	var got []string
	for _, err := range []error{
		errorOf(inspect.OpenAll(nil, inspect.Options{})),
		errorOf(inspect.Open(path, inspect.Options{Allow: []string{"destroy"}, FailOn: "fatal"})),
		errorOf(inspect.Compare(plans, two)),
		errorOf(plans.Why("aws_vpc.mian")),
		plans.Write(io.Discard, inspect.SARIF, inspect.ReportOptions{}),
		plans.WriteCheck(io.Discard, "", inspect.ReportOptions{}),
		errorOf(inspect.Parse("", nil, inspect.Options{})),
	} {
		require.Error(t, err)
		got = append(got, strings.TrimPrefix(err.Error(), path))
	}
	assert.Equal(t, `usage error: no path is given
usage error: "destroy" in Allow: an allow needs an address, as in replace:aws_instance.web
usage error: "fatal" in FailOn: choose one of error, warning, note
usage error: plans are paired by their place below one path, and there are several
: the plan has nothing at aws_vpc.mian
usage error: the format "sarif" is not one of text, summary, markdown, json, html
usage error: the format "" is not one of text, json, sarif, github, gitlab
usage error: "" cannot be the name of a file`, strings.Join(got, "\n"))
}
