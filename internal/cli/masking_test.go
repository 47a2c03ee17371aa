package cli_test

import (
	"encoding/base64"
	"flag"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/spf13/afero"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// trail is a configuration that passes a value along, one route after another.
type trail struct {
	source     string
	expression string
	// text is what the expression gives.
	text    string
	modules int
}

var routes = []func(tr *trail, name string){
	func(tr *trail, name string) {
		tr.source += fmt.Sprintf("locals { %s = %s }\n", name, tr.expression)
		tr.expression = "local." + name
	},
	func(tr *trail, _ string) {
		tr.source += fmt.Sprintf("module \"m%d\" {\n source = \"./m\"\n in = %s\n}\n", tr.modules, tr.expression)
		tr.expression = fmt.Sprintf("module.m%d.out", tr.modules)
		tr.modules++
	},
	func(tr *trail, name string) {
		tr.source += fmt.Sprintf("resource \"terraform_data\" %q { input = %s }\n", name, tr.expression)
		tr.expression = "terraform_data." + name + ".output"
	},
	unchanged(`{ a = %s, b = "x" }.a`),
	unchanged(`["x", %s][1]`),
	unchanged(`jsondecode(jsonencode({ a = %s })).a`),
	unchanged(`lookup({ a = %s }, "a", "")`),
	unchanged(`[for v in [{ a = %s }] : v.a][0]`),
	unchanged(`one([{ a = %s }][*].a)`),
	unchanged(`element(split("|", join("|", ["x", %s])), 1)`),
	unchanged(`(true ? try(%s, "") : "")`),
	unchanged(`values(merge({ a = %s }))[0]`),
	func(tr *trail, _ string) { tr.expression, tr.text = `"k=${`+tr.expression+`}"`, "k="+tr.text },
	func(tr *trail, _ string) {
		tr.expression, tr.text = "upper("+tr.expression+")", strings.ToUpper(tr.text)
	},
	func(tr *trail, _ string) {
		tr.expression, tr.text = "base64encode("+tr.expression+")", base64.StdEncoding.EncodeToString([]byte(tr.text))
	},
}

func unchanged(format string) func(*trail, string) {
	return func(tr *trail, _ string) { tr.expression = fmt.Sprintf(format, tr.expression) }
}

const harmless = "db.internal.example.net"

// drawPlan plants a secret and a host in a connection string, and uses the host in the open too.
func drawPlan(t *testing.T, rt *rapid.T, secret string) *planfile.Plan {
	t.Helper()
	quoted := strconv.Quote(secret)
	var variables []planfile.Variable
	var state planfile.State
	inState := func(address, attributes string) {
		object := plantest.Change(t, address, attributes, "null")
		instance := &planfile.Instance{Address: object.Address, Provider: object.Provider, Attributes: object.Before}
		state.Instances = append(state.Instances, instance)
	}
	tr := &trail{text: secret}
	switch rapid.IntRange(0, 5).Draw(rt, "origin") {
	case 0:
		tr.expression = quoted
	case 1:
		tr.source, tr.expression = "variable \"v\" { default = "+quoted+" }\n", "var.v"
	case 2:
		tr.source, tr.expression = "variable \"v\" {}\n", "var.v.a"
		variables = []planfile.Variable{{Name: "v", Value: plantest.Value(t, `{"a":`+quoted+`}`)}}
	case 3:
		tr.source, tr.expression = "variable \"v\" { sensitive = true }\n", "var.v"
		variables = []planfile.Variable{{Name: "v", Value: value.NewString(secret)}}
	case 4:
		tr.source, tr.expression = "data \"local_file\" \"f\" {}\n", "yamldecode(data.local_file.f.content).a"
		inState("data.local_file.f", `{"content":"a: `+secret+`"}`)
	case 5:
		tr.source, tr.expression = "data \"terraform_remote_state\" \"r\" {}\n", "data.terraform_remote_state.r.outputs.a"
		inState("data.terraform_remote_state.r", `{"outputs":{"a":`+quoted+`}}`)
	}
	for i := range rapid.IntRange(0, 5).Draw(rt, "routes") {
		name := "n" + strconv.Itoa(i)
		routes[rapid.IntRange(0, len(routes)-1).Draw(rt, "route")](tr, name)
		if tr.expression == "terraform_data."+name+".output" {
			inState("terraform_data."+name, fmt.Sprintf(`{"input":%[1]q,"output":%[1]q}`, tr.text))
		}
	}
	attribute, stored := "password", strconv.Quote(tr.text+"@"+harmless)
	if rapid.Bool().Draw(rt, "write-only") {
		attribute, stored = "password_wo", "null"
	}
	tr.source += fmt.Sprintf("locals { host = %q }\n", harmless) +
		fmt.Sprintf("resource \"aws_db_instance\" \"sink\" { %s = \"${%s}@${local.host}\" }\n", attribute, tr.expression) +
		"resource \"terraform_data\" \"open\" { input = local.host }\n"
	plan := plantest.New(tr.source,
		plantest.Change(t, "aws_db_instance.sink", "null", fmt.Sprintf(`{%q:%s}`, attribute, stored)),
		plantest.Change(t, "terraform_data.open", `{"input":"old"}`, `{"input":"`+harmless+`"}`))
	plan.Variables = variables
	plan.SetState(&state)
	manifest := `[{"Key":"","Dir":"."}`
	for i := range tr.modules {
		key := "m" + strconv.Itoa(i)
		manifest += `,{"Key":"` + key + `","Source":"./m","Dir":"m"}`
		const module = "variable \"in\" {}\noutput \"out\" { value = var.in }\n"
		plan.Archive.Set(planfile.SourceModule{Key: key}.Member("main.tf"), []byte(module))
	}
	plan.Archive.Set(planfile.ManifestMember, []byte(manifest+"]"))
	return plan
}

func TestARandomTrailHidesItsSecretAndNothingElse(t *testing.T) {
	require.NoError(t, flag.Set("rapid.seed", "1"))
	require.NoError(t, flag.Set("rapid.checks", "30")) // each runs ten commands
	other := plantest.Path("no-changes/tf-1.15.5.plan")
	rapid.Check(t, func(rt *rapid.T) {
		secret := rapid.SampledFrom([]string{"canary", "canary-lake", "CANARY-5e217093"}).Draw(rt, "secret")
		path := plantest.Save(t, drawPlan(t, rt, secret))
		const leak = `(?i)canary|Y2FuYXJ|Q0FOQVJ`
		for _, line := range []string{"show --all", "show --format markdown", "show --format html", "show --format json"} {
			text := printed(t, append(strings.Fields(line), path)...)
			assert.NotRegexp(rt, leak, text, line)
			assert.Contains(rt, text, harmless, line)
		}
		for _, args := range [][]string{
			{"info", path}, {"why", path}, {"why", "--all", path, "*"}, {"diff", "--strict", other, path},
			{"check", "--deny", "create,update", path},
		} {
			c := new(call).run(args...)
			assert.NotRegexp(rt, leak, c.stdout.String()+c.stderr.String(), args[0])
		}
		for name, content := range membersOf(t, printed(t, "redact", path, "-o", "-")) {
			assert.NotRegexp(rt, leak, content, name)
		}
	})
}

func configWith(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "planinspect.hcl")
	require.NoError(t, afero.WriteFile(afero.NewOsFs(), path, []byte(text), 0o600))
	return path
}

func TestTheSecretsBlockCountsInEveryCommand(t *testing.T) {
	plan := plantest.New("variable \"v\" {}\n"+`resource "terraform_data" "a" { input = { note = "HIDE ME" } }`,
		plantest.Change(t, "terraform_data.a", `{"input":{"note":"x"}}`, `{"input":{"note":"HIDE ME","token":"SHOW ME"}}`))
	plan.Variables = []planfile.Variable{{Name: "v", Value: value.NewString("HIDE TOO")}}
	path, other := plantest.Save(t, plan), plantest.Path("no-changes/tf-1.15.5.plan")
	config := configWith(t, `secrets {
	  hide = ["terraform_data.*.input.note", "var.v"]
	  show = ["terraform_data.a.input[\"token\"]"]
	}`)
	for _, args := range [][]string{
		{"show", path}, {"show", "--format", "json", path}, {"show", "--format", "html", path}, {"info", path},
		{"why", path, "*"}, {"diff", "--strict", other, path}, {"check", "--deny", "update", path},
	} {
		assert.Contains(t, new(call).run(args...).stdout.String(), "HIDE", args)
		assert.NotContains(t, new(call).run(append(args, "--config", config)...).stdout.String(), "HIDE", args)
	}
	for name, content := range membersOf(t, printed(t, "redact", "--config", config, path, "-o", "-")) {
		assert.NotContains(t, content, "HIDE", name)
	}
	assert.Contains(t, printed(t, path), "token = (sensitive value) # hidden by planinspect: it is named like a credential")
	assert.Contains(t, squeezed(printed(t, "--config", config, path)),
		`~ note = (sensitive value) # hidden by planinspect: --config says so + token = "SHOW ME"`)
}

func TestShowCannotRevealWhatIsDeclared(t *testing.T) {
	path := plantest.Save(t, plantest.New("", plantest.Change(t, "aws_db_instance.a", "null",
		`{"password":"x9Kq2mVb7Lp","tags":{"copy":"x9Kq2mVb7Lp"}}`)))
	assert.NotContains(t, printed(t, "--config", configWith(t, `secrets { show = ["aws_db_instance.a"] }`), path), "x9Kq")
}

func TestMistakesInTheSecretsBlock(t *testing.T) {
	path := plantest.Path("lifecycle/tf-1.15.5.plan")
	said := func(status int, text string) string {
		return endsWith(t, status, "info", "--config", configWith(t, text), path).stderr.String()
	}
	assert.Contains(t, said(1, `secrets { hide = "a.b.c" }`), "hide on line 1 must be a list")
	assert.Contains(t, said(1, `secrets { show = ["input"] }`), `"input" is not an address`)
	assert.Contains(t, said(0, `secrets { hide = ["terraform_data.*.inptu"] }`), "terraform_data.*.inptu, which names no value")
}

func TestWhatOnePlanDeclaresIsHiddenInAll(t *testing.T) {
	declares := plantest.Save(t, plantest.New("", plantest.Change(t, "aws_db_instance.a", "null", `{"password":"x9Kq2mVb7Lp"}`)))
	copies := plantest.Save(t, plantest.New("", plantest.Change(t, "terraform_data.a", "null", `{"input":"is x9Kq2mVb7Lp"}`)))
	assert.Contains(t, printed(t, copies), "is x9Kq2mVb7Lp")
	assert.Contains(t, printed(t, copies, declares), `"is (sensitive value)" # hidden by planinspect: it repeats a secret`)
}

func TestASharedReportStatesItsDoubts(t *testing.T) {
	unknown := plantest.Save(t, plantest.New("", plantest.Change(t, "acme_user.a", "null", `{"name":"a"}`)))
	known := plantest.Path("lifecycle/tf-1.15.5.plan")
	for _, format := range []string{"markdown", "html"} {
		assert.Contains(t, printed(t, "--format", format, unknown), "masking there was a guess")
		assert.Contains(t, printed(t, "--format", format, "--show-sensitive", known), "its secrets are in clear")
		assert.NotRegexp(t, "guess|in clear", printed(t, "--format", format, known))
	}
}

func TestShowKeysNamesKeysAndNoValue(t *testing.T) {
	path := plantest.Save(t, plantest.New("", plantest.Change(t, "terraform_data.a",
		`{"input":"{\"a\":\"CANARY1\",\"b\":{\"c\":\"CANARY2\"},\"x9Kq2mVb7Lp\":1}"}`,
		`{"input":"{\"a\":\"CANARY1\",\"b\":{\"c\":\"CANARY3\"},\"d\":[\"CANARY4\"]}"}`, "input")))
	assert.Contains(t, squeezed(printed(t, path)), "~ input = (sensitive value) }")
	assert.Contains(t, squeezed(printed(t, "--show-keys", path)), `~ input = jsonencode( ~ { `+
		`~ b = { ~ c = (sensitive value) } + d = (sensitive value) - "(sensitive value)" = (sensitive value) `+
		`# (1 unchanged attribute hidden) } )`)
}

func TestMaskedJSONNamesNoKeyOfASecret(t *testing.T) {
	change := plantest.Change(t, "null_resource.a", `{"triggers":{"canary":"a"}}`, `{"triggers":{"canary":"?"}}`, "triggers")
	change.Action = planfile.DeleteThenCreate
	change.ReplacePaths = []value.Path{{{Name: "triggers"}, {Kind: value.Key, Name: "canary"}}}
	path := plantest.Save(t, plantest.New("", change))
	require.Contains(t, printed(t, "-json", path), "canary")
	assert.NotContains(t, printed(t, "--format", "json", path), "canary")
}
