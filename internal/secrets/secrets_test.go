package secrets_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/internal/secrets"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/schema"
	"github.com/planinspect/planinspect/planfile/value"
)

func scan(t *testing.T, plan *planfile.Plan) (*secrets.Mask, *config.Config) {
	t.Helper()
	cfg, _ := config.Load(plan) // some tests break it on purpose
	mask, err := secrets.Scan(plan, cfg, secrets.Options{})
	require.NoError(t, err)
	return mask, cfg
}

// printed writes a masked value with # for each secret.
func printed(masked value.Value) string {
	return strings.ReplaceAll(secrets.Settled(masked).String(), value.Hidden, "#")
}

// shown prints the new side of a plan's first change.
func shown(t *testing.T, plan *planfile.Plan) string {
	t.Helper()
	mask, _ := scan(t, plan)
	_, after := mask.Change(plan.Changes[0])
	return printed(after)
}

// holder is a new object with one plain attribute.
func holder(t *testing.T, text string) *planfile.ResourceChange {
	t.Helper()
	return plantest.Change(t, "terraform_data.holder", "null", `{"input":`+string(value.NewString(text).AppendJSON(nil))+`}`)
}

// shownIn returns a text as it is printed from an attribute of a plan.
func shownIn(t *testing.T, plan *planfile.Plan, text string) string {
	t.Helper()
	change := holder(t, text)
	plan.Changes = append(plan.Changes, change)
	mask, _ := scan(t, plan)
	_, after := mask.Change(change)
	return strings.ReplaceAll(secrets.Plain(after.Get("input").Reveal()), value.Hidden, "#")
}

func withSensitive(text string) *planfile.Plan {
	return withVariable(plantest.New(`variable "v" { sensitive = true }`), "v", value.NewString(text))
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

func TestACopyLosesOnlyItsSpan(t *testing.T) {
	const secret = `p&ss"w0rd/9`
	for text, want := range map[string]string{
		"run " + secret + " && reboot": "run # && reboot",
		`{"k":"p\u0026ss\"w0rd/9"}`:    `{"k":"#"}`,
		"?q=p%26ss%22w0rd%2F9&r=1":     "?q=#&r=1",
		"echo " + base64.StdEncoding.EncodeToString([]byte("u:"+secret)) + " | sh": "echo # | sh",
		"p&ss": "p&ss",
	} {
		assert.Equal(t, want, shownIn(t, withSensitive(secret), text))
	}
}

func TestHowFarADeclaredSecretSpreads(t *testing.T) {
	for _, c := range []struct{ secret, text, want string }{
		{"casa123", "connect with casa123", "connect with #"},
		{"swordfish", "u:swordfish@h swordfishes", "u:#@h swordfishes"},
		{"AdministratorAccess", "arn:aws:iam::aws:policy/AdministratorAccess", "arn:aws:iam::aws:policy/AdministratorAccess"},
		{"x9Kq2mVb7Lp", "arn:aws:s3:::ax9Kq2mVb7Lp", "arn:aws:s3:::a#"},
		{"https://hooks.example.com/T1/x9Kq2mVb7Lp", "post https://hooks.example.com/T1/x9Kq2mVb7Lp", "post #"},
	} {
		assert.Equal(t, c.want, shownIn(t, withSensitive(c.secret), c.text))
	}
}

func TestIdentifiersAndEverydayValuesNeverSpread(t *testing.T) {
	for _, text := range []string{
		"production", "eu-west-1", "westeurope", "europe-west1-b", "5432", "true", "application/json",
		"arn:aws:sns:us-east-1:123456789012:orders", "vpc-0ffffeeeedddd1234", "/subscriptions/1/resourceGroups/a",
		"projects/p/secrets/db", "db.internal.example.net:5432", "198.51.100.128/25", "2001:db8::/32",
		"registry.example.com/shop:3f9a8b7c1d", "nginx:1.27", "/etc/app/config.yaml", "https://issuer.example.test/path",
	} {
		assert.Equal(t, "in "+text, shownIn(t, withSensitive(text), "in "+text))
	}
}

func TestAGuessSpreadsOnlyIfItLooksLikeACredential(t *testing.T) {
	for text, want := range map[string]string{
		"AmazonS3FullAccess": "is AmazonS3FullAccess", "public-read": "is public-read", "cluster-admin": "is cluster-admin",
		"x9Kq2mVb7Lp": "is #", "Summer2024": "is #", "tr0ub4dor&3": "is #",
	} {
		assert.Equal(t, want, shownIn(t, plantest.New(`locals { tls_secret = "`+text+`" }`), "is "+text))
	}
}

func TestAPlainPasswordSpreadsOnlyIfItIsUsed(t *testing.T) {
	for source, want := range map[string]string{"": "is letmein-please", "locals { a = var.db_password }": "is #"} {
		plan := withVariable(plantest.New("variable \"db_password\" {}\n"+source), "db_password", value.NewString("letmein-please"))
		assert.Equal(t, want, shownIn(t, plan, "is letmein-please"))
	}
}

func TestAPlainParameterIsHiddenOnlyInPlace(t *testing.T) {
	for kind, want := range map[string]string{"String": "s3://logs-x9Kq2mVb7Lp", "SecureString": "s3://#"} {
		parameter := plantest.Change(t, "aws_ssm_parameter.a", "null", `{"type":"`+kind+`","value":"logs-x9Kq2mVb7Lp"}`)
		plan := plantest.New(`resource "aws_ssm_parameter" "a" { value = "logs-x9Kq2mVb7Lp" }`, parameter)
		assert.Equal(t, `{type = "`+kind+`", value = #}`, shown(t, plan))
		assert.Equal(t, want, shownIn(t, plan, "s3://logs-x9Kq2mVb7Lp"))
	}
}

func TestVariablesThatOnlyMentionASecretStayVisible(t *testing.T) {
	for _, name := range []string{"secret_name", "authorization", "jwt_audience", "token_settings"} {
		change := plantest.Change(t, "null_resource.a", "null", `{"id":"https://issuer.example.test"}`)
		plan := withVariable(plantest.New(`variable "`+name+`" {}`, change), name, value.NewString("https://issuer.example.test"))
		assert.NotContains(t, shown(t, plan), "#", name)
	}
}

func TestSecretsOfThePreviousStateSpreadToValuesAndKeys(t *testing.T) {
	plan := plantest.New("", plantest.Change(t, "null_resource.a", "null", `{"id":"x-x9Kq2mVb7Lp","triggers":{"x9Kq2mVb7Lp":""}}`))
	gone := plantest.Change(t, "random_password.gone", `{"result":"x9Kq2mVb7Lp"}`, "null")
	instance := &planfile.Instance{Address: gone.Address, Provider: gone.Provider, Attributes: gone.Before}
	plan.SetPreviousState(&planfile.State{Instances: []*planfile.Instance{instance}})
	assert.Equal(t, `{id = "x-#", triggers = #}`, shown(t, plan))
}

func TestAShortSecretIsHiddenWithinItsOwnResource(t *testing.T) {
	change := plantest.Change(t, "aws_ssm_parameter.a", "null", `{"value":"pin7","name":"pin7","description":"is pin7","tier":"pin"}`)
	assert.Equal(t, `{description = "is #", name = #, tier = "pin", value = #}`, shown(t, plantest.New("", change)))
	assert.Equal(t, "pin7", shownIn(t, plantest.New("", change), "pin7"))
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
	plan := plantest.New("", plantest.Change(t, "aws_vpc.a", "null", `{"future_token":"t","tags":{"team":"shown"}}`))
	assert.Equal(t, `{future_token = #, tags = {team = "shown"}}`, shown(t, plan))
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
	assert.Equal(t, `{bucket = "b", conn_str = #, key = "path", secret_key = #, sse_customer_key = #}`, printed(mask.Settings(settings)))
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
	assert.Equal(t, 3, strings.Count(strings.Join(lines, "\n"), "open-"), "the host flows into the file's content")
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
	assert.Equal(t, `{id = "is #"}`, shown(t, plan))
}

func TestTextsAreCutAlikeOnlyIfTheirSecretsAreEqual(t *testing.T) {
	const first, second = "x9Kq2mVb7Lp", "p3Zr8nWc4Qs"
	mask, _ := scan(t, withSensitive(first+"\n"+second))
	cut := func(text string) string { return mask.Value(value.NewString(text)).Reveal() }
	assert.True(t, secrets.CutAlike(cut("a "+first), cut("b "+first)))
	assert.False(t, secrets.CutAlike(cut("a "+first), cut("a "+second)))
}

func TestPlacesNameNoSecret(t *testing.T) {
	const secret = "x9Kq2mVb7Lp"
	plan := withSensitive(secret)
	plan.Changes = []*planfile.ResourceChange{
		plantest.Change(t, `terraform_data.a["`+secret+`"]`, "null", `{"input":"`+secret+`"}`),
	}
	plan.Outputs = []*planfile.OutputChange{{Name: "o", Change: planfile.Change{
		Action: planfile.Create, After: value.Ready(plantest.Value(t, `{"`+secret+`":"`+secret+`"}`)),
	}}}
	mask, _ := scan(t, plan)
	places := fmt.Sprint(mask.Places())
	assert.Contains(t, places, "terraform_data.a[")
	assert.NotContains(t, places, secret)
}

func TestAnActionsSchemaMarksItsSettings(t *testing.T) {
	const schemas = `{"provider_schemas":{"registry.terraform.io/acme/acme":{"action_schemas":{"acme_call":{"block":
		{"attributes":{"body":{"type":"string","sensitive":true},"to":{"type":"string"}}}}}}}}`
	catalog, err := schema.Parse([]byte(schemas))
	require.NoError(t, err)
	plan := plantest.New("")
	plan.Schemas = &schema.Resolver{Catalogs: []schema.Catalog{catalog}}
	plan.Invocations = []planfile.Invocation{{
		Address: "action.acme_call.a", Provider: planfile.Provider{Source: "registry.terraform.io/acme/acme"},
		Config: value.Ready(plantest.Value(t, `{"body":"1","to":"b"}`)),
	}}
	mask, _ := scan(t, plan)
	assert.Equal(t, `{body = #, to = "b"}`, printed(mask.Invocation(plan.Invocations[0])))
}

func TestSourceLosesShortNumbersThatAreDeclaredAndCopiesInNames(t *testing.T) {
	const secret = "x9Kq2mVb7Lp"
	source := "variable \"v\" { sensitive = true }\n" +
		"locals { pin = sensitive(42) }\n" +
		`resource "terraform_data" "` + secret + `" {}`
	mask, cfg := scan(t, withVariable(plantest.New(source), "v", value.NewString(secret)))
	whole := hcl.Range{Filename: "main.tf", End: hcl.Pos{Byte: len(source)}}
	text := secrets.NewSource(mask, cfg).Text(whole)
	assert.Contains(t, text, "pin = sensitive((sensitive value))")
	assert.NotContains(t, text, secret)
}
