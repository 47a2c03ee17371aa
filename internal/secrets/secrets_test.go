package secrets_test

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/internal/secrets"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

func scan(t *testing.T, plan *planfile.Plan) (*secrets.Mask, *config.Config) {
	t.Helper()
	cfg, _ := config.Load(plan) // some tests break it on purpose
	mask, err := secrets.Scan(plan, cfg)
	require.NoError(t, err)
	return mask, cfg
}

// shown prints the new side of a plan's first change, with # for each secret.
func shown(t *testing.T, plan *planfile.Plan) string {
	t.Helper()
	mask, _ := scan(t, plan)
	_, after := mask.Change(plan.Changes[0])
	return strings.ReplaceAll(after.String(), value.Hidden, "#")
}

func withVariable(plan *planfile.Plan, name string, v value.Value) *planfile.Plan {
	plan.Variables = append(plan.Variables, planfile.Variable{Name: name, Value: v})
	return plan
}

func TestAMarkOnEitherSideHidesBoth(t *testing.T) {
	change := plantest.Change(t, "terraform_data.a", `{"input":{"k":"x"},"output":{"k":"x"}}`, `{"input":{"k":"y"},"output":{"k":7},"id":"i"}`)
	change.Before.Sensitive = []value.Path{{{Name: "input"}}}
	assert.Equal(t, `{id = "i", input = #, output = #}`, shown(t, plantest.New("", change)))
}

func TestTheSchemaMarksWhatThePlanDoesNot(t *testing.T) {
	change := plantest.Change(t, "aws_mq_broker.a", "null", `{"broker_name":"b","user":[{"password":"p","username":"u"}]}`)
	assert.Equal(t, `{broker_name = "b", user = [{password = #, username = "u"}]}`, shown(t, plantest.New("", change)))
}

func TestCopiesOfASensitiveVariable(t *testing.T) {
	const secret = `p&ss"w0rd/9`
	for text, hidden := range map[string]bool{
		"Bearer " + secret: true, `{"k":"p\u0026ss\"w0rd/9"}`: true, "?q=p%26ss%22w0rd%2F9": true,
		base64.StdEncoding.EncodeToString([]byte("user:" + secret)): true, "p&ss": false,
	} {
		change := plantest.Change(t, "null_resource.a", "null", `{"id":`+string(value.NewString(text).AppendJSON(nil))+`}`)
		plan := withVariable(plantest.New(`variable "v" { sensitive = true }`, change), "v", value.NewString(secret))
		assert.Equal(t, hidden, shown(t, plan) == "{id = #}", text)
	}
}

func TestEverydayValuesDoNotBlankOutThePlan(t *testing.T) {
	for _, text := range []string{"production", "eu-west-1", "westeurope", "payments", "5432", "true", "application/json"} {
		change := plantest.Change(t, "null_resource.a", "null", `{"id":"in `+text+`"}`)
		plan := withVariable(plantest.New(`variable "v" { sensitive = true }`, change), "v", value.NewString(text))
		assert.Equal(t, `{id = "in `+text+`"}`, shown(t, plan))
	}
}

func TestVariablesThatOnlyMentionASecretStayVisible(t *testing.T) {
	for _, name := range []string{"secret_name", "authorization", "jwt_audience", "token_settings"} {
		change := plantest.Change(t, "null_resource.a", "null", `{"id":"https://issuer.example.test"}`)
		plan := withVariable(plantest.New(`variable "`+name+`" {}`, change), name, value.NewString("https://issuer.example.test"))
		assert.NotContains(t, shown(t, plan), "#", name)
	}
}

func TestSecretsOfUnchangedResourcesAndStatesSpread(t *testing.T) {
	plan := plantest.New("", plantest.Change(t, "null_resource.a", "null", `{"id":"x-generated-long-password","triggers":{"generated-long-password":""}}`))
	gone := plantest.Change(t, "random_password.gone", `{"result":"generated-long-password"}`, "null")
	plan.SetPreviousState(&planfile.State{Instances: []*planfile.Instance{{Address: gone.Address, Provider: gone.Provider, Attributes: gone.Before}}})
	assert.Equal(t, "{id = #, triggers = #}", shown(t, plan))
}

func TestAShortSecretIsHiddenWithinItsOwnResource(t *testing.T) {
	change := plantest.Change(t, "aws_ssm_parameter.a", "null", `{"value":"pin7","name":"pin7","description":"is pin7","tier":"pin"}`)
	assert.Equal(t, `{description = #, name = #, tier = "pin", value = #}`, shown(t, plantest.New("", change)))
}

func TestPasswordsInURLs(t *testing.T) {
	mask, _ := scan(t, plantest.New(""))
	for text, want := range map[string]string{
		"postgres://app:p@ss@db:5432/x":             "postgres://app:#@db:5432/x",
		"git::https://h/m.git?ref=v1&sshkey=QUJD":   "git::https://h/m.git?ref=v1&sshkey=#",
		"https://" + strings.Repeat("t", 40) + "@h": "https://#@h",
		"ssh://git@h:22/a@b https://h:443/?key=a":   "ssh://git@h:22/a@b https://h:443/?key=a",
		"https://u:${var.p}@h":                      "https://u:${var.p}@h",
	} {
		assert.Equal(t, want, strings.ReplaceAll(mask.Text(text), value.Hidden, "#"))
	}
}

func TestWithoutASchemaNamesAndSiblingsDecide(t *testing.T) {
	plan := plantest.New("",
		plantest.Change(t, "acme_user.a", "null", `{"apiKey":"1","env":[{"DB_PASSWORD":"2"}],"key_id":"3","pooled":"4","public_key":"5","token_ttl":"6"}`),
		plantest.Change(t, "acme_user.b", "null", `{"pooled":"7"}`, "pooled"))
	assert.Equal(t, `{apiKey = #, env = [{DB_PASSWORD = #}], key_id = "3", pooled = #, public_key = "5", token_ttl = "6"}`, shown(t, plan))
	assert.Equal(t, `{name = "n", value = #}`, shown(t, plantest.New("", plantest.Change(t, "acme_secret.a", "null", `{"name":"n","value":"v"}`))))

	mask, _ := scan(t, plan)
	require.Len(t, mask.Warnings(), 1)
	assert.Regexp(t, "acme_user.*guess.*--schema", mask.Warnings()[0])
}

func TestAnAttributeNewerThanTheTableIsGuessed(t *testing.T) {
	plan := plantest.New("", plantest.Change(t, "aws_vpc.a", "null", `{"future_token":"t","tags":{"token":"shown"}}`))
	assert.Equal(t, `{future_token = #, tags = {token = "shown"}}`, shown(t, plan))
}

func TestTerraform014GetsTheMarksThatItDoesNotStore(t *testing.T) {
	plan := plantest.New(`
		variable "pin" { sensitive = true }
		locals { loud = upper(var.pin) }
		resource "null_resource" "a" { triggers = { derived = local.loud, plain = "p" } }`,
		plantest.Change(t, "null_resource.a", "null", `{"triggers":{"derived":"AB","plain":"p"}}`))
	plan.Version = "0.14.11"
	assert.Equal(t, `{triggers = {derived = #, plain = "p"}}`, shown(t, plan))
}

func TestUnreadableConfigurationHidesEveryVariable(t *testing.T) {
	mask, cfg := scan(t, withVariable(plantest.New("variable {{{"), "v", value.NewString("x")))
	require.Nil(t, cfg)
	assert.True(t, mask.Variable("v", value.NewString("x")).IsSensitive())
}

func TestBackendSettings(t *testing.T) {
	mask, _ := scan(t, plantest.New(""))
	settings := plantest.Value(t, `{"bucket":"b","conn_str":"c","key":"path","secret_key":"s","sse_customer_key":"k"}`)
	assert.Equal(t, `{bucket = "b", conn_str = #, key = "path", secret_key = #, sse_customer_key = #}`, strings.ReplaceAll(mask.Settings(settings).String(), value.Hidden, "#"))
}

func TestSourceLosesItsSecretsAndKeepsItsLines(t *testing.T) {
	plan := plantest.New(`# SECRET in a comment
variable "token" { default = "SECRET" }
variable "db" { default = { host = "open-a", pw = "SECRET" } }
locals { picked = var.db.pw }
provider "aws" {
  region     = "open-2"
  secret_key = "SECRET"
}
resource "aws_db_instance" "a" {
  username = "open-3"
  password = true ? local.picked : "SECRET"
}
resource "local_sensitive_file" "a" {
  content = <<-EOT
    SECRET ${var.db.host}
    SECRET
  EOT
}
resource "terraform_data" "a" { input = [sensitive(12345), "open-4"] }
`)
	plan.Archive.Set(planfile.SourceModule{}.Member("a_override.tf"), []byte(`resource "aws_db_instance" "a" { password = null }`))
	mask, cfg := scan(t, plan)
	file := cfg.Files["main.tf"]
	whole := file.Blocks[len(file.Blocks)-1].Whole
	whole.Start.Byte = 0
	lines := secrets.NewSource(mask, cfg).Lines(whole)
	assert.Len(t, lines, 19)
	assert.NotRegexp(t, "SECRET|12345", strings.Join(lines, "\n"))
	assert.Equal(t, 4, strings.Count(strings.Join(lines, "\n"), "open-"))
}

func FuzzConfiguration(f *testing.F) {
	for _, name := range []string{"secrets/config/main.tf", "tangle/config/a/main.tf", "tangle/config/c/main.tf.json", "syntax/config/extra.tf.json"} {
		f.Add(plantest.Read(f, name), strings.HasSuffix(name, ".json"))
	}
	f.Fuzz(func(t *testing.T, source []byte, isJSON bool) {
		plan := plantest.New("", plantest.Change(t, "null_resource.caller", "null", `{"triggers":{"dsn":"d"}}`, "triggers"))
		plan.Version = "0.14.11" // the release that needs the most from its configuration
		plan.Archive.Set(planfile.SourceModule{}.Member(map[bool]string{false: "a.tf", true: "a.tf.json"}[isJSON]), source)
		mask, cfg := scan(t, plan)
		if cfg == nil {
			return
		}
		for _, file := range cfg.Files {
			end := 0
			for _, piece := range mask.Pieces(file, nil) {
				require.True(t, end <= piece.Start && piece.Start <= piece.End && piece.End <= len(file.Content))
				end = piece.End
			}
		}
	})
}

func TestASecretSpreadsByAnyOfItsNames(t *testing.T) {
	plan := plantest.New("",
		plantest.Change(t, "null_resource.copy", "null", `{"id":"is swordfish"}`),
		plantest.Change(t, "terraform_data.a", "null", `{"input":{"a":"swordfish","password":"swordfish"}}`, "input"))
	assert.Equal(t, "{id = #}", shown(t, plan))
}
