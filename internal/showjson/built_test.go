package showjson_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/internal/showjson"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/schema"
	"github.com/planinspect/planinspect/planfile/value"
)

// built returns a plan with what no real plan among the tests has. No producer has confirmed its documents.
func built(t *testing.T, producer planfile.Producer, version string) *planfile.Plan {
	t.Helper()
	plan := plantest.New(fixture(t, "acme.tf"))
	plan.Producer, plan.Version, plan.Mode = producer, version, planfile.RefreshOnlyMode
	catalog, err := schema.Parse([]byte(fixture(t, "acme.schema.json")))
	require.NoError(t, err)
	plan.Schemas.Catalogs = []schema.Catalog{catalog}
	const manifest = `[{"Key":"","Dir":"."},{"Key":"m","Source":"registry.terraform.io/acme/m/acme","Dir":"m"}]`
	plan.Archive.Set(planfile.ManifestMember, []byte(manifest))
	plan.Archive.Set(planfile.SourceModule{Key: "m"}.Member("main.tf"), []byte(`provider "acme" { n = 1 }`))

	change := func(address string, action planfile.Action, after string) *planfile.ResourceChange {
		c := plantest.Change(t, address, `{"id":"a"}`, after)
		c.Action = action
		return c
	}
	replaced := change("acme_thing.a", planfile.DeleteThenCreate, "null")
	rules := value.NewSequence(value.Set, plantest.Value(t, `{"code":"k2"}`))
	replaced.After = value.Ready(value.NewMapping(value.Object, value.Member{Name: "rule", Value: rules}))
	replaced.AfterIdentity = value.Ready(plantest.Value(t, `{"id":"a"}`))
	replaced.ReplacePaths = []value.Path{{{Name: "rule"}, {Kind: value.Index, Index: 1}}}
	replaced.Import = &planfile.Import{Unknown: true, Identity: value.NewUnknown(nil)}
	deposed := change("acme_thing.a", planfile.NoOp, `{"id":"a"}`)
	deposed.DeposedKey = "00000001"
	marked := change("acme_thing.b", planfile.NoOp, `{"id":"a"}`)
	marked.After.Sensitive = []value.Path{{{Name: "id"}}}
	plan.Changes = []*planfile.ResourceChange{replaced, deposed, marked, change("acme_thing.c", planfile.Forget, "null")}
	plan.Drift = []*planfile.ResourceChange{change("acme_thing.d", planfile.NoOp, `{"id":"a"}`)}
	plan.Relevant = []planfile.ResourceAttribute{{Resource: "acme_thing.a"}, {Resource: "acme_thing.a[0]"}}
	plan.Invocations = []planfile.Invocation{{
		Address: "action.acme_ping.a", Provider: replaced.Provider, Config: value.Ready(plantest.Value(t, `{"code":"k3"}`)),
	}}
	current := planfile.Instance{
		Address: replaced.Address, Provider: replaced.Provider, Attributes: replaced.Before, SchemaVersion: 2,
		Identity: replaced.AfterIdentity, IdentitySchemaVersion: 7,
	}
	old := planfile.Instance{Address: current.Address, Provider: current.Provider, DeposedKey: "00000001", SchemaVersion: 3}
	plan.SetState(&planfile.State{Instances: []*planfile.Instance{&current, &old}})
	return plan
}

func TestDocumentsOfABuiltPlan(t *testing.T) {
	pin(t, "built.terraform.json", indented(t, written(t, built(t, planfile.Terraform, "1.16.0"))))
	document, _ := masked(t, built(t, planfile.OpenTofu, "1.16.0"))
	pin(t, "built.tofu.masked.json", indented(t, document))
	assert.NotRegexp(t, `"k\d"`, document)
}

func TestBeforeTheDirectiveExistedItWasAnArgument(t *testing.T) {
	document := plantest.Value(t, written(t, built(t, planfile.Terraform, "1.14.0")))
	call := document.Get("configuration").Get("root_module").Get("module_calls").Get("m")
	assert.Equal(t, "{ignore_nested_deprecations = {constant_value = true}}", call.Get("expressions").String())
}

func TestAModuleThatTheOutlineLacksIsHidden(t *testing.T) {
	const start = `{"format_version":"1.2","resource_changes":[],"configuration":{"root_module":{`
	const module = `"module_calls":{"m":{"module":{"variables":{"v":{"default":%}}}}}}}}`
	cfg, mask := scanned(t, parsed(t, start+"}}}"))
	var out strings.Builder
	_, err := showjson.WriteMasked(&out, parsed(t, start+strings.Replace(module, "%", "1", 1)), cfg, mask)
	require.NoError(t, err)
	assert.Equal(t, start+strings.Replace(module, "%", `"(sensitive value)"`, 1), out.String())
}
