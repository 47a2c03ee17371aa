package secrets_test

import (
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/internal/secrets"
	"github.com/planinspect/planinspect/planfile"
)

func TestTrailsLeadToEveryOrigin(t *testing.T) {
	const sink = "\noutput \"o\" {\n sensitive = true\n value = local.sink\n}\n"
	const child = "variable \"in\" {}\noutput \"out\" { value = var.in }\noutput \"other\" { value = \"visible\" }"
	for name, source := range map[string]string{
		"a sensitive variable's optional default": `variable "v" {
			  sensitive = true
			  type      = object({ a = optional(string, "CANARY") })
			}
			locals { other = "visible" }`,
		"an optional default in a collection": `variable "v" {
			  type = list(object({ a = optional(string, "CANARY"), b = optional(string, "visible") }))
			}
			locals { sink = var.v[0].a }`,
		"an optional default with a telling name": `variable "v" {
			  type = object({ password = optional(string, "CANARY"), b = optional(string, "visible") })
			}`,
		"a login that is encoded": `locals {
			  header = "Basic ${base64encode("bob:x9Kq2CANARY")}"
			  other  = base64encode("mode:visible")
			}`,
		"a computed key of a module call": `module "m" {
			  source   = "./m"
			  for_each = { k = { a = "CANARY", b = "visible" } }
			  in       = each.value.a
			}
			locals { sink = module.m[local.key].out }`,
	} {
		plan := plantest.New(source + sink)
		plan.Archive.Set(planfile.ManifestMember, []byte(`[{"Key":"","Dir":"."},{"Key":"m","Source":"./m","Dir":"m"}]`))
		plan.Archive.Set(planfile.SourceModule{Key: "m"}.Member("main.tf"), []byte(child))
		cfg, err := config.Load(plan)
		require.NoError(t, err, name)
		mask, err := secrets.Scan(plan, cfg, secrets.Options{})
		require.NoError(t, err, name)
		text := secrets.NewSource(mask, cfg).Text(hcl.Range{Filename: "main.tf", End: hcl.Pos{Byte: len(source)}})
		assert.NotContains(t, text, "CANARY", name)
		assert.Contains(t, text, "visible", name)
	}
}
