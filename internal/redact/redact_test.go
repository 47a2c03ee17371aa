package redact_test

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/document"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/internal/redact"
	"github.com/planinspect/planinspect/internal/showjson"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

const secret = "x9Kq2mVb7Lp"

func open(t *testing.T, plan *planfile.Plan) *loaded.Plan {
	t.Helper()
	data, err := plan.Bytes()
	require.NoError(t, err)
	opened, err := loaded.Open(loaded.Input{}, data, loaded.Options{})
	require.NoError(t, err)
	return opened
}

func redacted(t *testing.T, plan *planfile.Plan, allStrings bool) *planfile.Plan {
	t.Helper()
	data, _, err := redact.Plan(open(t, plan), allStrings)
	require.NoError(t, err)
	copied, err := planfile.Parse(data, planfile.Options{})
	require.NoError(t, err)
	return copied
}

func newSide(plan *planfile.Plan) string { return plan.Changes[0].After.Get().Unmark().String() }

func sourceOf(t *testing.T, plan *planfile.Plan) string {
	t.Helper()
	source, err := plan.Archive.Read(planfile.SourceModule{}.Member("main.tf"))
	require.NoError(t, err)
	return string(source)
}

func withSecret(source string, changes ...*planfile.ResourceChange) *planfile.Plan {
	plan := plantest.New("variable \"s\" { sensitive = true }\n"+source, changes...)
	plan.Variables = []planfile.Variable{{Name: "s", Value: value.NewString(secret)}}
	return plan
}

func TestValues(t *testing.T) {
	encoded := func(text string) string { return `"` + document.Encode("#!/bin/sh\njoin "+text, document.Gzip) + `"` }
	for input, want := range map[string]string{
		`"run ` + secret + ` now"`:            `"run redacted-1 now"`,
		encoded(secret):                       encoded("redacted-1"),
		`{"` + secret + `":"open"}`:           `{redacted-1 = "open"}`,
		`{"password":"hunter","n":1}`:         `{n = 1, password = "redacted-2"}`,
		`["?",null,"",true,"` + secret + `"]`: `[(known after apply), null, "", true, "redacted-1"]`,
	} {
		change := plantest.Change(t, "terraform_data.a", "null", `{"input":`+input+`}`)
		assert.Equal(t, "{input = "+want+"}", newSide(redacted(t, withSecret("", change), false)))
	}
}

func TestAHiddenValueKeepsItsKinds(t *testing.T) {
	change := plantest.Change(t, "terraform_data.a", "null", `{"input":[7,"7",true,false,"a","a","b",""]}`, "input")
	assert.Equal(t, `{input = [999000001, "999000001", false, true, "redacted-2", "redacted-2", "redacted-3", ""]}`,
		newSide(redacted(t, plantest.New("", change), false)))
}

func TestKeysStayOnlyIfASchemaOrATypeDeclaresThem(t *testing.T) {
	inMap := plantest.Change(t, "kubernetes_secret_v1.a", "null", `{"data":{"alice":"a"}}`)
	assert.Equal(t, `{data = {redacted-1 = "redacted-2"}}`, newSide(redacted(t, plantest.New("", inMap), false)))
	inBlock := plantest.Change(t, "aws_mq_broker.a", "null", `{"user":[{"username":"a"}]}`, "user")
	assert.Equal(t, `{user = [{username = "redacted-1"}]}`, newSide(redacted(t, plantest.New("", inBlock), false)))

	for declared, want := range map[string]string{
		"any": `{redacted-1 = "redacted-2"}`, "object({ alice = string })": `{alice = "redacted-1"}`,
	} {
		plan := plantest.New("variable \"v\" {\n sensitive = true\n type = " + declared + "\n}")
		plan.Variables = []planfile.Variable{{Name: "v", Value: plantest.Value(t, `{"alice":"a"}`)}}
		assert.Equal(t, want, redacted(t, plan, false).Variables[0].Value.String(), declared)
	}
}

func TestATypeOfWhichNothingIsKnownLosesEveryString(t *testing.T) {
	const source = `resource "acme_file" "a" { body = "words" }`
	change := plantest.Change(t, "acme_file.a", "null", `{"body":"words","mode":1,"other":"x"}`)
	copied := redacted(t, plantest.New(source, change), false)
	assert.Equal(t, `{body = "redacted-1", mode = 1, other = "redacted-2"}`, newSide(copied))
	assert.Equal(t, `resource "acme_file" "a" { body = "redacted-1" }`, sourceOf(t, copied))

	change = plantest.Change(t, "acme_file.a", "null", `{"body":"words","mode":1,"other":"x"}`, "other")
	assert.Equal(t, `{body = "words", mode = 1, other = "redacted-1"}`, newSide(redacted(t, plantest.New(source, change), false)))
}

func TestSourceKeepsItsLinesAndLabels(t *testing.T) {
	const source = `# a comment
resource "aws_db_instance" "swordfish" { /* two
lines */
  password = "swordfish"
  tags     = { ` + secret + ` = "open", "copy" = "swordfish" }
}
`
	assert.Equal(t, `variable "s" { sensitive = true }

resource "aws_db_instance" "swordfish" { /*
*/
  password = "redacted-2"
  tags     = { redacted-1 = "open", "copy" = "redacted-2" }
}
`, sourceOf(t, redacted(t, withSecret(source), false)))
}

func TestAllStringsKeepsWhatIsNeededToReadTheSource(t *testing.T) {
	const source = `terraform { required_version = ">= 1" }
resource "terraform_data" "a" { input = { "key" = "one", on = "true" } }`
	change := plantest.Change(t, "terraform_data.a", "null", `{"input":{"key":"one","on":"true"}}`)
	copied := redacted(t, plantest.New(source, change), true)
	assert.Equal(t, `{input = {key = "redacted-1", on = "true"}}`, newSide(copied))
	assert.Equal(t, `terraform { required_version = ">= 1" }
resource "terraform_data" "a" { input = { "key" = "redacted-1", on = "true" } }`, sourceOf(t, copied))
}

func TestPathsNameNoHiddenKey(t *testing.T) {
	change := plantest.Change(t, "null_resource.a", `{"triggers":{"alice":"a"},"id":"1"}`, `{"triggers":{"alice":"b"}}`, "triggers")
	change.Action = planfile.DeleteThenCreate
	change.ReplacePaths = []value.Path{{{Name: "triggers"}, {Kind: value.Key, Name: "alice"}}, {{Name: "id"}}}
	assert.Equal(t, []value.Path{{{Name: "triggers"}}, {{Name: "id"}}},
		redacted(t, plantest.New("", change), false).Changes[0].ReplacePaths)
}

func TestTheReportAndTheMarker(t *testing.T) {
	plan := withSecret("# a comment", plantest.Change(t, "terraform_data.a", "null", `{"input":"a"}`))
	plan.Archive.Set("notes.txt", []byte("a"))
	_, report, err := redact.Plan(open(t, plan), false)
	require.NoError(t, err)
	assert.Equal(t, redact.Report{
		Replaced: 1, Dropped: []string{"comments in the configuration (1 place)", "the member notes.txt (1 place)"},
	}, report)

	copied := redacted(t, plan, false)
	state, err := copied.State()
	require.NoError(t, err)
	assert.True(t, copied.Redacted)
	assert.Equal(t, "redacted-by-planinspect", state.Lineage)
	assert.False(t, copied.Archive.Has("notes.txt"))
}

func TestASecretThatCannotBeReplacedIsAnError(t *testing.T) {
	plan := withSecret("", plantest.Change(t, "terraform_data."+secret, "null", `{"input":"a"}`))
	_, _, err := redact.Plan(open(t, plan), false)
	assert.Equal(t, &redact.SecretLeftError{Member: planfile.PlanMember}, err)
}

func TestJSONInputStaysJSON(t *testing.T) {
	saved := open(t, withSecret("", plantest.Change(t, "terraform_data.a", "null", `{"input":"is `+secret+`"}`)))
	var inClear bytes.Buffer
	require.NoError(t, showjson.Write(&inClear, saved.Plan, saved.Config))
	plan, err := loaded.Open(loaded.Input{IsJSON: true}, inClear.Bytes(), loaded.Options{})
	require.NoError(t, err)
	data, _, err := redact.Plan(plan, false)
	require.NoError(t, err)
	copied, err := showjson.Parse(data, planfile.Options{})
	require.NoError(t, err)
	assert.True(t, copied.Redacted)
	assert.Equal(t, `{input = "is redacted-1"}`, newSide(copied))
}

func TestASecretOfAnotherPlanIsReplacedWhereMaskingIsAGuess(t *testing.T) {
	guessed := open(t, plantest.New("",
		plantest.Change(t, "terraform_data.a", "null", `{"input":"is `+secret+`"}`),
		plantest.Change(t, "zeta_file.a", "null", `{"body":"words"}`)))
	loaded.ShareSecrets([]*loaded.Plan{open(t, withSecret("")), guessed})
	require.NotEmpty(t, guessed.Mask.Warnings())
	data, _, err := redact.Plan(guessed, false)
	require.NoError(t, err)
	copied, err := planfile.Parse(data, planfile.Options{})
	require.NoError(t, err)
	assert.Equal(t, `{input = "is redacted-1"}`, newSide(copied))
}

// The secret is in no one string, but in the text of two.
func TestASecretThatIsLeftInJSONIsAnError(t *testing.T) {
	const document = `{"format_version":"1.2","resource_changes":[],
		"variables":{"pin":{"value":"Left-half-1\",\"Right-half-2"},"halves":{"value":["Left-half-1","Right-half-2"]}},
		"configuration":{"root_module":{"variables":{"pin":{"sensitive":true},"halves":{}}}}}`
	plan, err := loaded.Open(loaded.Input{IsJSON: true}, []byte(document), loaded.Options{})
	require.NoError(t, err)
	data, _, err := redact.Plan(plan, false)
	assert.Equal(t, &redact.SecretLeftError{Member: "the document"}, err, string(data))
}

func TestASecretInTheNameOfAMemberIsNeitherKeptNorTold(t *testing.T) {
	plan := withSecret("")
	plan.Archive.Set(secret+".txt", []byte("a"))
	_, report, err := redact.Plan(open(t, plan), false)
	require.NoError(t, err)
	assert.Equal(t, []string{"the member (sensitive value).txt (1 place)"}, report.Dropped)

	plan.Archive.Set(planfile.SourceModule{}.Member(secret+".tf"), []byte("locals {}"))
	_, _, err = redact.Plan(open(t, plan), false)
	assert.Equal(t, &redact.SecretLeftError{Member: "tfconfig/m-/(sensitive value).tf"}, err)
}
