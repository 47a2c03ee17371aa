package rules

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/internal/verbs"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

func TestPlaceholders(t *testing.T) {
	for text, want := range map[string]bool{
		"vpc-00000000": true, "tgw-attach-00000000000000000": true, "vpc-0000000": false, "-00000000": false,
		"2027-00000000": false, "vpc-10000000": false, "(known after apply)": true, "known-after-apply": true,
		"mock-api": false, "mock-api-id": true, "mock-service-arn": true, "hammock": false, "a mock value": false,
		"mock-" + strings.Repeat("x", 300): false,
	} {
		assert.Equal(t, want, isPlaceholder(nil, text), text)
	}
}

func TestMachinePaths(t *testing.T) {
	for text, want := range map[string]bool{
		`D:\work\a.zip`: true, `\\files\builds\a`: true, `\\files`: false, `\\files\`: false, `1:\work\a`: false, `~:\work\a`: false,
		`D:\\`: false, `D:\/`: false, `s://work/a`: false, `C:\Windows\a`: false,
		"/root/a.zip": true, "/home/kim/a": true, "/home/kim/" + strings.Repeat("a", 4096): false,
	} {
		assert.Equal(t, want, isMachinePath(value.Path{{Name: "filename"}}, text), text)
	}
}

func TestRulesRunWithoutAConfiguration(t *testing.T) {
	plan := open(t, sample("downloaded-module-rename"))
	plan.Variables = []planfile.Variable{{Name: "id", Value: value.NewString("mock")}}
	plan.Checks = []planfile.Check{{Kind: "check", Address: "check.a", Status: "fail"}}
	rulesOf := func(r result) (names []string) {
		for _, finding := range r.Findings {
			names = append(names, finding.Rule)
		}
		return names
	}
	assert.Equal(t, []string{"missing-moved", "failed-check", "mock-value"}, rulesOf(run(t, &check.Settings{}, plan)))
	plan.Config = nil
	found := run(t, &check.Settings{}, plan)
	assert.Subset(t, rulesOf(found), []string{"missing-moved", "failed-check", "mock-value"})
	assert.Equal(t, check.ErrNoConfig.Error(), found.Skipped[0].Reason)
}

func TestCRLFScriptsThatThePlanDoesNotShow(t *testing.T) {
	const script = `"#!/bin/sh\r\n"`
	plan := load(t, plantest.New(fmt.Sprintf(`
resource "acme_a" "hashed" { user_data = %[1]s }
resource "acme_a" "hashed_by_hand" { user_data = sha1(%[1]s) }
resource "acme_a" "malformed" { user_data = base64encode(%[1]s, 1) }
resource "acme_a" "other" { input = %[1]s }`, script),
		plantest.Change(t, "acme_a.hashed", "null", `{"user_data": "0a"}`),
		plantest.Change(t, "acme_a.hashed_by_hand", "null", `{"user_data": "0a"}`),
		plantest.Change(t, "acme_a.malformed", "null", `{"user_data": "0a"}`),
		plantest.Change(t, "acme_a.other", "null", `{"input": "0a"}`),
		plantest.Change(t, "module.gone.acme_a.a", "null", `{"user_data": "0a"}`),
		doing(planfile.Read, plantest.Change(t, "data.acme_a.read", "null", `{"input": `+script+`}`))))
	assert.ElementsMatch(t, []string{"acme_a.hashed", "data.acme_a.read"}, run(t, &check.Settings{}, plan).instances(crlfScript))
}

func TestIncompletePlanSaysWhy(t *testing.T) {
	for want, edit := range map[string]func(*loaded.Plan){
		"it targets a.b":                   func(p *loaded.Plan) { p.Targets = []string{"a.b"} },
		"it excludes a.b":                  func(p *loaded.Plan) { p.Excludes = []string{"a.b"} },
		"it defers 1 change":               func(p *loaded.Plan) { p.Deferred = p.Changes },
		"it is targeted or defers changes": func(*loaded.Plan) {},
	} {
		plan := planOf(t, plantest.Change(t, "a.b", "null", "{}"))
		plan.Complete = false
		edit(plan)
		assert.Equal(t, []string{"the plan leaves changes out: " + want}, run(t, &check.Settings{}, plan).messages(incompletePlan))
	}
}

func TestStalePlanSaysWhy(t *testing.T) {
	const other = `the plan is for another state: its lineage is %q, and the state's is "b"`
	for _, c := range []struct {
		version          string
		planned, current check.StateVersion
		want             string
	}{
		{"1.0.11", check.StateVersion{}, check.StateVersion{Lineage: "b"}, "the plan was made with no state, and now there is one"},
		{"1.0.11", check.StateVersion{}, check.StateVersion{}, ""},
		{"1.0.11", check.StateVersion{Lineage: "b"}, check.StateVersion{Lineage: "b"}, ""},
		{"1.15.5", check.StateVersion{}, check.StateVersion{Lineage: "b"}, ""},
		{"1.15.5", check.StateVersion{Lineage: "a"}, check.StateVersion{Lineage: "b"}, fmt.Sprintf(other, "a")},
		{"1.15.5", check.StateVersion{Serial: 1}, check.StateVersion{Lineage: "b", Serial: 1}, fmt.Sprintf(other, "")},
	} {
		plan := planOf(t)
		plan.Version = c.version
		plan.SetState(&planfile.State{Lineage: c.planned.Lineage, Serial: c.planned.Serial})
		assert.Equal(t, c.want, strings.Join(run(t, &check.Settings{State: &c.current}, plan).messages(stalePlan), ""), "%v", c)
	}
}

func TestLockGateSaysWhatJSONLacks(t *testing.T) {
	document := open(t, strings.TrimSuffix(corpus("no-changes"), "plan")+"json")
	skipped := run(t, &check.Settings{Lock: &check.LockFile{}}, document).Skipped
	assert.Equal(t, "JSON does not record the locked providers; give the saved plan", skipped[0].Reason)
}

func TestASCIIOnly(t *testing.T) { assert.Equal(t, `it's \ \u0430`, asciiOnly("it's \\ \u0430")) }

// changesOf reads changes such as "-a.b=1" (a delete of an object named 1), "+a.c" (a create) and "~a.d" (an update).
// "!" is a delete because the block is gone.
func changesOf(t *testing.T, words string) (changes []*planfile.ResourceChange) {
	t.Helper()
	for word := range strings.FieldsSeq(words) {
		at, name, _ := strings.Cut(word[1:], "=")
		before := fmt.Sprintf(`{"name": %q}`, name)
		after := before
		switch word[0] {
		case '+':
			before = "null"
		case '-', '!':
			after = "null"
		}
		change := plantest.Change(t, at, before, after)
		if word[0] == '!' {
			change.Reason = string(verbs.NoConfig)
		}
		changes = append(changes, change)
	}
	return changes
}

// movesIn gives the suggested blocks as "from>to".
func movesIn(t *testing.T, plan *loaded.Plan) string {
	t.Helper()
	var moves []string
	for _, finding := range run(t, &check.Settings{}, plan).of(missingMoved) {
		for _, block := range strings.Split(finding.Fix, "from = ")[1:] {
			words := strings.Fields(block)
			moves = append(moves, words[0]+">"+words[3])
		}
	}
	return strings.Join(moves, " ")
}

func TestWhatLooksRenamed(t *testing.T) {
	for _, c := range [][2]string{
		{"-a.x=1 +a.y=1", "a.x>a.y"},
		{"-a.x[0]=1 +a.y[1]=1", "a.x[0]>a.y[1]"},
		{"-a.x=1 +a.y=1 +a.z=1", ""},
		{"-data.a.x=1 +data.a.y=1", ""},

		// With no value to go by.
		{"!a.x +a.y", "a.x>a.y"},
		{"-a.x +a.y", ""},
		{"!a.x[0] +a.x[1]", ""},
		{"-a.x +a.x[0]", "a.x>a.x[0]"},
		{"-module.m.a.x +a.y", ""},

		{"-module.m.a.x=1 +module.n.a.x=1", "module.m>module.n"},
		{"-module.m[0].a.x=1 +module.n[0].a.x=1", "module.m>module.n"},
		{"-module.m[0].a.x=1 +module.n[1].a.x=1", "module.m[0]>module.n[1]"},
		{"-module.m.a.x=1 +module.m[0].a.x=1", "module.m>module.m[0]"},
		{"-module.m.module.i.a.x=1 +module.n.module.i.a.x=1", "module.m>module.n"},
		{"-module.m.module.i.a.x=1 +module.m.module.j.a.x=1", "module.m.module.i>module.m.module.j"},
		{"-module.i.a.x=1 +module.n.module.i.a.x=1", "module.i>module.n.module.i"},
		{"-module.m.module.i.a.x=1 +module.i.a.x=1", "module.m.module.i>module.i"},
		{"-module.m.a.x=1 +module.n.a.x=1 ~data.b.x ~module.m.data.b.x", "module.m>module.n"},
		{"-module.m.a.x=1 +module.n.a.x=1 ~module.m.b.x", "module.m.a.x>module.n.a.x"},
		{"-module.m.a.x=1 +module.n.a.x=1 ~module.n.b.x", "module.m.a.x>module.n.a.x"},
		{"-module.m.a.x=1 +module.n.a.y=1", "module.m.a.x>module.n.a.y"},
		{"-a.x=1 +module.n.a.x=1", "a.x>module.n.a.x"},
		{"-module.m.a.x=1 +a.x=1", "module.m.a.x>a.x"},
	} {
		assert.Equal(t, c[1], movesIn(t, planOf(t, changesOf(t, c[0])...)), c[0])
	}

	deposed := changesOf(t, "-a.x=1 +a.y=1")
	deposed[0].DeposedKey = "00000001"
	assert.Empty(t, movesIn(t, planOf(t, deposed...)))
}

func TestManyRenames(t *testing.T) {
	var renamed, crowd []string
	for i := range 21 {
		renamed = append(renamed, fmt.Sprintf("-a.x[%d]=%[1]d +a.y[%[1]d]=%[1]d", i))
		crowd = append(crowd, fmt.Sprintf("-a.y[%d]=%[1]d", i+1))
	}
	findings := run(t, &check.Settings{}, planOf(t, changesOf(t, strings.Join(renamed, " "))...)).of(missingMoved)
	require.Len(t, findings, 1)
	assert.Equal(t, 20, strings.Count(findings[0].Fix, "moved {"))
	assert.True(t, strings.HasSuffix(findings[0].Fix, "\nand likewise for the other instances"))

	// Too many candidates are not compared, which keeps the cost in step with the plan.
	assert.Equal(t, "a.y>a.y[0]", movesIn(t, planOf(t, changesOf(t, crowd[0]+" -a.y +a.y[0]")...)))
	assert.Empty(t, movesIn(t, planOf(t, changesOf(t, strings.Join(crowd, " ")+" -a.y +a.y[0]")...)))
}

func TestComparisonsAtTheEdges(t *testing.T) {
	const variables = `
variable "text" { default = "x" }
variable "yes" { default = "true" }
variable "one" { default = 1 }
variable "list" { default = ["a"] }
variable "typed" {
  type    = string
  default = "1"
}
variable "number" {
  type    = number
  default = 1
}
variable "flag" {
  type    = bool
  default = true
}
`
	var text strings.Builder
	for _, comparison := range []string{
		`contains(["a"], 1, 2)`, `[file("a")] == [jsondecode(file("a"))]`, `[jsondecode(file("a"))] == [1]`,
		`{ a = 1 } == { a = "1", b = 2 }`, `tolist([jsondecode(file("a"))]) == tolist(["a"])`, `tolist([null]) == tolist(["a"])`,
		`var.list == ""`, `var.text == []`, `var.one == false`, `var.yes == false`, `var.one == "true"`,
		`var.typed == 1 || var.text == "1"`, `var.typed == 1 || 1 == 2`, `var.typed == 1 || var.typed == "1"`,
		`var.typed == 1 || jsondecode(file("a")) == var.typed`, `var.typed == 1 || contains([null], var.typed)`,
		`contains(["a"], var.number)`, `var.number == var.typed`, `var.typed == var.number`, `var.number == var.text`,
		`var.text == var.number`, `var.typed == var.text`, `tostring(1) == var.one`, `var.number == ["a"]`,
		`var.typed == tolist(["a"])`, `var.flag == 1`, `var.flag == "true"`, `var.flag == "1"`, `var.typed == 1`, `var.number == "auto"`,
	} {
		plan := load(t, plantest.New("locals { x = "+comparison+" }"+variables))
		fmt.Fprintf(&text, "# %s\n%s", comparison, spelledOut(run(t, &check.Settings{}, plan).Findings))
	}
	matchGolden(t, "comparisons", text.String())
}

func TestComparisonsInADownloadedModuleBlameTheArgument(t *testing.T) {
	var text strings.Builder
	for _, comparison := range []string{"var.number == var.text", "var.text == var.number", "contains(var.list, 1)", `contains(["1"], var.number)`} {
		plan := plantest.New("module \"m\" {\nsource = \"a/b/c\"\nnumber = 1\ntext = \"1\"\nlist = local.list\n}\nlocals { list = [\"a\"] }")
		plan.Archive.Set(planfile.ManifestMember, []byte(`[{"Key": "", "Dir": "."}, {"Key": "m", "Source": "a/b/c", "Dir": "m"}]`))
		plan.Archive.Set(planfile.SourceModule{Key: "m"}.Member("main.tf"),
			[]byte("locals { x = "+comparison+" }\nvariable \"number\" {}\nvariable \"text\" {}\nvariable \"list\" {}"))
		fmt.Fprintf(&text, "# %s\n%s", comparison, spelledOut(run(t, &check.Settings{}, load(t, plan)).Findings))
	}
	matchGolden(t, "downloaded-comparisons", text.String())
}

func TestTheArgumentNearestToADownloadedModuleIsBlamed(t *testing.T) {
	plan := plantest.New("module \"own\" {\nsource = \"./own\"\nx = \"1\"\n}")
	plan.Archive.Set(planfile.ManifestMember, []byte(`[{"Key": "", "Dir": "."},
		{"Key": "own", "Source": "./own", "Dir": "own"}, {"Key": "own.m", "Source": "a/b/c", "Dir": "m"}]`))
	for key, source := range map[string]string{
		"own": "module \"m\" {\nsource = \"a/b/c\"\nx = var.x\n}", "own.m": "locals { y = var.x == 1 }",
	} {
		plan.Archive.Set(planfile.SourceModule{Key: key}.Member("main.tf"), []byte(source+"\nvariable \"x\" {}"))
	}
	assert.Equal(t, "own/main.tf", run(t, &check.Settings{}, load(t, plan)).Findings[0].File)
}
