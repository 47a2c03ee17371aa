package secrets_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/internal/secrets"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// storedIn prints an object of the state of a plan.
func storedIn(t *testing.T, source, address, attributes string) string {
	t.Helper()
	object := plantest.Change(t, address, attributes, "null")
	plan := plantest.New(source)
	plan.SetState(&planfile.State{
		Instances: []*planfile.Instance{{Address: object.Address, Provider: object.Provider, Attributes: object.Before}},
	})
	mask, _ := scan(t, plan)
	return printed(mask.Resource(object.Address, object.Provider, object.Before.Get()))
}

func sink(expression string) string {
	return "\nresource \"aws_db_instance\" \"sink\" { password = " + expression + " }\n"
}

func TestTrailsEndWhereAValueIsStored(t *testing.T) {
	for _, c := range []struct{ source, address, attributes, want string }{
		{
			`data "local_file" "a" {}` + sink("yamldecode(data.local_file.a.content).db"),
			"data.local_file.a", `{"content":"db: words","content_base64":"AAAA","filename":"a.yaml"}`,
			`{content = #, content_base64 = #, filename = "a.yaml"}`,
		},
		{
			`resource "random_id" "a" {}` + sink("random_id.a.hex"),
			"random_id.a", `{"b64_url":"AQ","byte_length":1,"dec":"1","hex":"01"}`,
			`{b64_url = #, byte_length = 1, dec = #, hex = #}`,
		},
		{
			`resource "aws_elasticache_cluster" "a" {}` + sink("aws_elasticache_cluster.a.cluster_id"),
			"aws_elasticache_cluster.a", `{"cluster_id":"cache"}`, `{cluster_id = "cache"}`,
		},
		{
			"", "data.terraform_remote_state.a", `{"backend":"s3","config":{"key":"net"},"outputs":{"db":"words","vpc":"vpc-1"}}`,
			`{backend = "s3", config = {key = #}, outputs = {db = #, vpc = #}}`,
		},
		{
			"variable \"s\" { sensitive = true }\n" + `data "cloudinit_config" "a" {
			  part { content = upper(var.s) }
			}`,
			"data.cloudinit_config.a", `{"part":[{"content":"WORDS","filename":"a"}],"rendered":"AAAA"}`,
			`{part = [{content = #, filename = "a"}], rendered = #}`,
		},
	} {
		assert.Equal(t, c.want, storedIn(t, c.source, c.address, c.attributes))
	}
}

func TestATrailThatCannotBeNarrowedIsWidened(t *testing.T) {
	for expression, want := range map[string]string{
		"var.v.a":                           `{a = #, b = "two"}`,
		`lookup(var.v, "a", "")`:            `{a = #, b = "two"}`,
		"[for v in [var.v] : v.a][0]":       `{a = #, b = "two"}`,
		"one([var.v][*].a)":                 `{a = #, b = "two"}`,
		"merge([var.v]...).a":               `{a = #, b = "two"}`,
		"jsondecode(jsonencode(var.v)).a":   "#",
		`length(var.v) > 0 ? "x" : var.v.b`: `{a = "one", b = #}`,
	} {
		v := plantest.Value(t, `{"a":"one","b":"two"}`)
		mask, _ := scan(t, withVariable(plantest.New(`variable "v" {}`+sink(expression)), "v", v))
		assert.Equal(t, want, printed(mask.Variable("v", v)), expression)
	}
}

func TestMirrorsRepeatOnlyWhatIsHidden(t *testing.T) {
	change := plantest.Change(t, "terraform_data.a", "null", `{"input":["1","open"],"output":["2","open"]}`)
	change.After.Sensitive = []value.Path{{{Name: "input"}, {Kind: value.Index}}}
	assert.Equal(t, `{input = [#, "open"], output = [#, "open"]}`, shown(t, plantest.New("", change)))

	change = plantest.Change(t, "helm_release.a", "null", `{"metadata":{"name":"a","values":"{}"},"values":["a: 1"]}`, "values")
	assert.Equal(t, `{metadata = {name = "a", values = #}, values = #}`, shown(t, plantest.New("", change)))
}

func TestAMarkedScriptDoesNotTakeItsOtherLinesAlong(t *testing.T) {
	const script = `#!/bin/sh\njoin x9Kq2mVb7Lp\nchmod 777 /etc`
	plan := plantest.New("", plantest.Change(t, "terraform_data.a", "null", `{"input":"`+script+`"}`, "input"))
	assert.Equal(t, "#!/bin/sh\njoin #\nchmod 777 /etc", shownIn(t, plan, "#!/bin/sh\njoin x9Kq2mVb7Lp\nchmod 777 /etc"))
}

func TestANewAttributeIsFoundInAnyOrder(t *testing.T) {
	without := plantest.Change(t, "aws_vpc.a", "null", `{"cidr_block":"10.0.0.0/16"}`)
	with := plantest.Change(t, "aws_vpc.b", "null", `{"future_token":"x9Kq2mVb7Lp"}`)
	assert.Equal(t, "is #", shownIn(t, plantest.New("", without, with), "is x9Kq2mVb7Lp"))
	assert.Equal(t, "is #", shownIn(t, plantest.New("", with, without), "is x9Kq2mVb7Lp"))
}

func TestOnlyWhatNoSchemaCoversIsWarnedOf(t *testing.T) {
	for attributes, want := range map[string]int{`{"name":"a","future":null}`: 0, `{"name":"a","future":"x"}`: 1} {
		plan := plantest.New("", plantest.Change(t, "azurerm_resource_group.a", "null", attributes))
		plan.Locks = []planfile.ProviderLock{{Source: plan.Changes[0].Provider.Source, Version: "99.0.0"}}
		mask, _ := scan(t, plantest.Reopen(t, plan))
		assert.Len(t, mask.Warnings(), want, attributes)
	}
}

func TestPlacesListRealSecretsOnly(t *testing.T) {
	source := `variable "env" {}` + sink(`try("${var.env}-a", "")`) + `resource "aws_db_instance" "b" { password = "hunter" }`
	mask, _ := scan(t, withVariable(plantest.New(source), "env", value.NewString("blue")))
	assert.Equal(t, []secrets.Place{{Section: "configuration", Name: "main.tf", Parts: []string{"line 3"}}}, mask.Places())
}

func TestChoicesThatAreNoAddress(t *testing.T) {
	for _, text := range []string{"", "user_data", "module.a", "aws_instance.a[", "a.b c"} {
		_, err := secrets.ParseChoice(text, true)
		require.ErrorContains(t, err, "is not an address with an attribute", text)
	}
}
