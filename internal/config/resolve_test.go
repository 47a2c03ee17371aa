package config_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/internal/showjson"
	"github.com/planinspect/planinspect/planfile"
)

const rootSource = `
variable "plain" { default = "d" }
variable "strict" {
  nullable = false
  default  = "s"
}
variable "deep" {
  type = map(object({
    a = optional(string, "A")
    b = optional(object({ c = optional(list(object({ d = optional(string, "D") })), []) }), {})
    t = tuple([string, object({ e = optional(number, 5) })])
  }))
}
locals { l = { x = 1 } }
module "m" {
  source   = "./m"
  for_each = local.l
  given    = each.value
  strict   = null
}
resource "t" "one" {
  arg = "one"
  dynamic "rule" {
    for_each = var.plain
    iterator = r
    content { port = r.value.port }
  }
}
resource "t" "counted" { count = 2 }
data "t" "keyed" {
  for_each = local.l
  name     = each.key
}
ephemeral "t" "e" { length = 8 }
`

const childSource = `
variable "given" { default = "unused" }
variable "strict" {
  nullable = false
  default  = "fallback"
}
variable "unset" { default = "used" }
output "a" { value = var.given }
output "b" { value = "b" }
`

func twoModules(t *testing.T) (*planfile.Plan, *config.Config) {
	t.Helper()
	plan := plantest.New(rootSource)
	plan.Archive.Set(planfile.ManifestMember, []byte(`[{"Key":"","Dir":"."},{"Key":"m","Source":"./m","Dir":"m"}]`))
	plan.Archive.Set(planfile.SourceModule{Key: "m"}.Member("main.tf"), []byte(childSource))
	cfg, err := config.Load(plan)
	require.NoError(t, err)
	return plan, cfg
}

func resolve(t *testing.T, scope config.Scope, name string) config.Reference {
	t.Helper()
	traversal, problems := hclsyntax.ParseTraversalAbs([]byte(name), "", hcl.InitialPos)
	require.Empty(t, problems)
	return scope.ResolveTraversal(traversal, nil)
}

// origins words each origin as its kind, the text of its expression, and its path.
func origins(ref config.Reference) string {
	kinds := map[config.OriginKind]string{
		config.FromInput: "input", config.FromArgument: "argument", config.FromDefault: "default",
		config.FromNonNullDefault: "non-null", config.FromUnusedDefault: "unused", config.FromLocal: "local",
		config.FromOptionalDefault: "optional", config.FromOutput: "output", config.FromCollection: "collection",
		config.FromSetting: "setting",
	}
	var found []string
	for _, origin := range ref.Origins() {
		text, isConstant := origin.Expr.Constant()
		written := text.String()
		if references := origin.Expr.References(); !isConstant {
			written = strings.Join(references[:min(1, len(references))], "")
		}
		found = append(found, strings.Join(strings.Fields(kinds[origin.Kind]+" "+written+" "+origin.Path.String()), " "))
	}
	return strings.Join(found, "; ")
}

func TestWhatANameRefersTo(t *testing.T) {
	_, cfg := twoModules(t)
	root, child := cfg.Root.Scope(), cfg.Modules["m"].Scope()
	inside := func(name string) config.Scope { return cfg.Root.Inside(cfg.Root.Resources[name]) }
	dynamic := inside("t.one").InDynamic(cfg.Root.Resources["t.one"].Blocks[0])
	loop, _ := hclsyntax.ParseExpression([]byte("[for k, var in local.l : 1]"), "", hcl.InitialPos)
	inLoop := dynamic.InFor(loop.(*hclsyntax.ForExpr))
	for _, c := range []struct {
		scope        config.Scope
		name         string
		target       config.Target
		key, origins string
	}{
		{root, "var.plain.x", config.Variable, "", `input x; default "d" x`},
		{root, "var.strict", config.Variable, "", `input; non-null "s"`},
		{root, "var.deep.k.a", config.Variable, "", `input k.a; optional "A"`},
		{root, "var.deep.k.b.c[0].d", config.Variable, "", `input k.b.c[0].d; optional {} c[0].d; optional [] [0].d; optional "D"`},
		{root, "var.deep.k.t[0]", config.Variable, "", `input k.t[0]`},
		{root, "var.deep.k.t[1]", config.Variable, "", `input k.t[1]; optional 5`},
		{root, "var.deep", config.Variable, "", `input; optional "A"; optional {}; optional []; optional "D"; optional 5`},
		{child, "var.given.x", config.Variable, "", `argument each.value x; unused "unused" x`},
		{child, "var.strict", config.Variable, "", `argument null; non-null "fallback"`},
		{child, "var.unset", config.Variable, "", `default "used"`},
		{root, "local.l.x", config.Local, "", `local {x = 1} x`},
		{root, `module.m["k"].a.x`, config.ModuleCall, `["k"]`, `output var.given x`},
		{root, `module.m.k.b`, config.ModuleCall, `["k"]`, `output "b"`},
		{root, `module.m`, config.ModuleCall, `[*]`, `output var.given; output "b"`},
		{root, "t.one.arg", config.Resource, "", `setting "one"`},
		{root, "resource.t.one.rule[0].port", config.Resource, "", `setting r.value.port`},
		{root, "t.counted[1].id", config.Resource, "[1]", ""},
		{root, `data.t.keyed["x"].name`, config.Resource, `["x"]`, "setting each.key"},
		{root, "ephemeral.t.e.length", config.Resource, "", "setting 8"},
		{inside("t.one"), "self.arg", config.Self, "", `setting "one"`},
		{inside("t.counted"), "count.index", config.Key, "", "collection 2"},
		{inside("data.t.keyed"), "each.key", config.Key, "", "collection local.l [-2]"},
		{inside("data.t.keyed"), "each.value.x", config.Element, "", "collection local.l [-1].x"},
		{inside("data.t.keyed"), "each", config.Round, "", "collection local.l"},
		{dynamic, "r.value.port", config.Element, "", "collection var.plain [-1].port"},
		{inLoop, "r.key", config.Key, "", "collection var.plain [-2]"},
		{inLoop, "k", config.Key, "", "collection local.l [-2]"},
		{inLoop, "var.plain", config.Element, "", "collection local.l [-1].plain"},
		{root, "path.module", config.ModuleDir, "", ""},
		{root, "path.root", config.RootDir, "", ""},
		{root, "path.cwd", config.WorkingDir, "", ""},
		{root, "terraform.workspace", config.Workspace, "", ""},
		{root, "tofu.applying", config.Applying, "", ""},
		{dynamic, "rule.value", config.Undeclared, "", ""},
		{inside("t.counted"), "each.key", config.Undeclared, "", ""},
		{root, "self.id", config.Undeclared, "", ""},
		{root, "module.other.a", config.Undeclared, "", ""},
		{root, "data.t", config.Undeclared, "", ""},
		{root, "var", config.Undeclared, "", ""},
	} {
		ref := resolve(t, c.scope, c.name)
		assert.Equal(t, c.target, ref.Target, c.name)
		assert.Equal(t, c.key, ref.Key.String(), c.name)
		assert.Equal(t, c.origins, origins(ref), c.name)
	}
}

func TestAnOriginHasTheScopeToGoOnIn(t *testing.T) {
	_, cfg := twoModules(t)
	argument := resolve(t, cfg.Modules["m"].Scope(), "var.given").Origins()[0]
	assert.Equal(t, "collection local.l [-1]", origins(resolve(t, argument.Scope, "each.value")))
	setting := resolve(t, cfg.Root.Scope(), "t.one.rule[0].port").Origins()[0]
	assert.Equal(t, "collection var.plain [-1]", origins(resolve(t, setting.Scope, "r.value")))
}

func TestNamesInAJSONFile(t *testing.T) {
	cfg := load(t, map[string]string{"a.tf.json": `{
		"variable": {"v": {"type": "object({p = optional(string, \"P\")})"}},
		"resource": {"t": {"n": {"dynamic": {"rule": {"for_each": "${var.v}", "iterator": "r", "content": {"a": "${r.value}"}}}}}}
	}`})
	assert.Equal(t, `input p; optional "P"`, origins(resolve(t, cfg.Root.Scope(), "var.v.p")))
	setting := resolve(t, cfg.Root.Scope(), "t.n.rule[0].a").Origins()[0]
	assert.Equal(t, config.Element, resolve(t, setting.Scope, "r.value").Target)
}

func TestNamesInJSONInput(t *testing.T) {
	plan, source := twoModules(t)
	plan.Applyable = false // it changes nothing
	var document bytes.Buffer
	require.NoError(t, showjson.Write(&document, plan, source))
	parsed, err := showjson.Parse(document.Bytes(), planfile.Options{})
	require.NoError(t, err)
	cfg, err := config.Load(parsed)
	require.NoError(t, err)

	output := resolve(t, cfg.Root.Scope(), `module.m["k"].a`).Origins()[0]
	variable := output.Scope.ResolveTraversal(output.Expr.RecordedTraversals()[0], nil)
	assert.Equal(t, `argument each.value; non-null "unused"`, origins(variable))
	assert.Equal(t, config.Element, resolve(t, variable.Origins()[0].Scope, "each.value").Target)
	assert.Empty(t, resolve(t, cfg.Root.Scope(), "local.l").Origins())
}

func BenchmarkOverrides(b *testing.B) {
	for _, size := range []int{200, 2000} {
		var source strings.Builder
		for i := range size {
			fmt.Fprintf(&source, "variable \"v%d\" {}\n", i)
		}
		plan := plantest.New(source.String())
		plan.Archive.Set(planfile.SourceModule{}.Member("override.tf"), []byte(source.String()))
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				_, err := config.Load(plan)
				require.NoError(b, err)
			}
		})
	}
}
