package eval

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/spf13/afero"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/internal/safehcl"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

func openOracle(t testing.TB) (*planfile.Plan, *config.Config) {
	t.Helper()
	data, err := afero.ReadFile(afero.NewOsFs(), "testdata/oracle/tf-1.15.5.plan")
	require.NoError(t, err)
	plan, err := planfile.Parse(data, planfile.Options{})
	require.NoError(t, err)
	cfg, err := config.Load(plan)
	require.NoError(t, err)
	return plan, cfg
}

// evaluate gives the value of an expression in the oracle's root module, with more locals.
func evaluate(t *testing.T, steps int, text string, locals map[string]string) (cty.Value, error) {
	t.Helper()
	parse := func(text string) *config.Expr {
		expr, err := safehcl.Expression([]byte(text), "test.tf", hcl.InitialPos, 100)
		require.NoError(t, err)
		return config.ExprOf(expr)
	}
	plan, cfg := openOracle(t)
	for name, local := range locals {
		cfg.Root.Locals[name] = parse(local)
	}
	e := New(plan, cfg)
	e.left = steps
	return e.root.Scope().Value(parse(text).Syntax()), e.Err()
}

func TestValuesAndTypesAreTerraforms(t *testing.T) {
	plan, cfg := openOracle(t)
	e := New(plan, cfg)
	require.Greater(t, len(plan.Outputs), 100)
	for _, output := range plan.Outputs {
		block := cfg.Root.Outputs[output.Name]
		want, have := e.toCty(output.After.Get(), true), e.root.output(block)
		if !want.IsWhollyKnown() { // try and can give up on an unknown earlier in Terraform
			continue
		}
		assert.True(t, want.Type().Equals(have.Type()) && config.FromCty(want).Equal(config.FromCty(have)),
			"%s\nwant %#v\nhave %#v", block.Whole.SliceBytes(cfg.Files["main.tf"].Content), want, have)
	}
	assert.NoError(t, e.Err())
}

func TestWhatCannotBeKnownHasOnlyASureType(t *testing.T) {
	for text, want := range map[string]cty.Type{
		`file("/etc/hostname")`:                      cty.String,
		`fileset(".", "*")`:                          cty.Set(cty.String),
		`random_integer.n.result`:                    cty.Number,
		`try(random_integer.n.result, null)`:         cty.Number,
		`length(nobody.knows)`:                       cty.Number,
		`split(",", random_integer.n.id)[0]`:         cty.String,
		`setintersection([file("a")], ["a"])`:        cty.Set(cty.String),
		`1e99999999 + 1`:                             cty.Number,
		`"1e99999999" + 1`:                           cty.Number,
		`format("%d", "1e99999999")`:                 cty.String,
		`"a${1e99999999}"`:                           cty.String,
		`try(random_integer.n.result, "none")`:       cty.DynamicPseudoType,
		`true ? 1 : provider::x::y()`:                cty.DynamicPseudoType,
		`tolist([1, yamldecode("a")])[0]`:            cty.DynamicPseudoType,
		`coalesce(1, templatefile("a", {}))`:         cty.DynamicPseudoType,
		`[for x in var.l : x if x > length(uuid())]`: cty.DynamicPseudoType,
		`local.a`:       cty.DynamicPseudoType,
		`1 / 0 - 1 / 0`: cty.DynamicPseudoType,
	} {
		have, err := evaluate(t, baseSteps, text, map[string]string{"a": "local.b.x", "b": "local.a"})
		require.NoError(t, err, text)
		assert.False(t, have.IsWhollyKnown(), text)
		assert.Equal(t, want.GoString(), have.Type().GoString(), text)
	}
}

func TestWorkIsBounded(t *testing.T) {
	chain := func(length int, first, next string) map[string]string {
		locals := map[string]string{"v0": first, "last": fmt.Sprint("local.v", length)}
		for i := range length {
			locals[fmt.Sprint("v", i+1)] = strings.ReplaceAll(next, "PREVIOUS", fmt.Sprint("local.v", i))
		}
		return locals
	}
	for name, locals := range map[string]map[string]string{
		"nested loops":     {"r": "range(1000)", "last": "[for a in local.r : [for b in local.r : [for c in local.r : a + b + c]]]"},
		"setproduct":       {"r": "range(1000)", "last": "setproduct(local.r, local.r, local.r, local.r)"},
		"format width":     {"last": `format("%999999999999d", 1)`},
		"formatlist width": {"last": `formatlist("%9999999s", range(1000))`},
		"fractions":        {"r": "range(1000)", "last": "[for a in local.r : toset([for b in local.r : a + b / 7])]"},
		"patterns":         {"r": "range(1000)", "last": `[for a in local.r : [for b in local.r : regexall("a{1000}${a}${b}", "a")]]`},
		"indent":           {"last": `indent(1e12, "a\nb")`},
		"replace":          chain(8, `"aaaaaaaa"`, `replace(PREVIOUS, "a", PREVIOUS)`),
		"join":             chain(8, `"aaaaaaaa"`, `join(PREVIOUS, range(1000))`),
		"doubling text":    chain(60, `"a"`, `"${PREVIOUS}${PREVIOUS}"`),
		"doubling tuple":   chain(60, `[1]`, `[PREVIOUS, PREVIOUS]`),
		"doubling list":    chain(60, `[1]`, `concat(PREVIOUS, PREVIOUS)`),
		"deep JSON":        {"last": `jsondecode(replace(format("%500000s", ""), " ", "["))`},
		"long chain":       chain(maxDepth+1, `1`, `PREVIOUS`),
	} {
		t.Run(name, func(t *testing.T) {
			have, err := evaluate(t, baseSteps/20, "local.last", locals)
			assert.ErrorIs(t, err, ErrBudget)
			assert.False(t, have.IsWhollyKnown())
		})
	}
}

func TestWhatNoRoundChangesIsComputedOnce(t *testing.T) {
	have, err := evaluate(t, baseSteps/20, "sum([for a in range(1000) : a + length([for b in range(1000) : [b, b, b]])])", nil)
	require.NoError(t, err)
	assert.Equal(t, "1499500", config.FromCty(have).Reveal())
}

func FuzzValue(f *testing.F) {
	for _, seed := range []string{`[for k, v in var.m : "${k}${v}"]`, `module.keyed[*].a.key`, `try(terraform_data.n[1].input, format("%5d", 1)...)`, `element(var.l, -1)`, `lookup(merge(var.m, {(null) = 1}), coalesce(null, ""), one(toset([])))`, `{for k in terraform_data.n[*].id : k => 1}[var.any[0]]`} {
		f.Add(seed)
	}
	plan, cfg := openOracle(f)
	f.Fuzz(func(t *testing.T, text string) {
		if expr, err := safehcl.Expression([]byte(text), "fuzz.tf", hcl.InitialPos, 100); err == nil {
			e := New(plan, cfg)
			assert.NotEqual(t, cty.NilType, e.root.Scope().Value(expr).Type())
			Term{Scope: e.root.Scope(), Expr: expr}.Sources()
			assert.Zero(t, e.depth)
		}
	})
}

// BenchmarkSourcesOfEachInstance should take ten times as long for ten times the instances.
func BenchmarkSourcesOfEachInstance(b *testing.B) {
	for name, collection := range map[string]string{
		"literal": "local.m", "loop": "{ for k, v in local.m : k => v }", "merge": "merge(local.m, {})", "typed": "var.m",
	} {
		for _, size := range []int{200, 2000} {
			var entries strings.Builder
			for i := range size {
				fmt.Fprintf(&entries, "k%d = { a = %d }\n", i, i)
			}
			plan := plantest.New(fmt.Sprintf(`
				locals { m = {%[1]s} }
				variable "m" {
				  type    = map(object({ a = number, b = optional(string, "b") }))
				  default = {%[1]s}
				}
				resource "t" "n" {
				  for_each = %[2]s
				  input    = each.value.a
				}`, entries.String(), collection))
			cfg, err := config.Load(plan)
			require.NoError(b, err)
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				for b.Loop() {
					e := New(plan, cfg)
					for i := range size {
						key := planfile.Key{Kind: planfile.StringKey, Text: fmt.Sprint("k", i)}
						scope, block := e.Resource(planfile.Address{Type: "t", Name: "n", Key: key})
						follow(scope.Term(block.Attr("input"), nil))
					}
					require.NoError(b, e.Err())
				}
			})
		}
	}
}

func follow(term Term) {
	for _, source := range term.Sources() {
		follow(source.Term)
	}
}

func TestAnOptionalDefaultIsTheSourceOfWhatItFills(t *testing.T) {
	plan := plantest.New("module \"m\" {\n source = \"./m\"\n v = { set = 1 }\n}")
	plan.Archive.Set(planfile.ManifestMember, []byte(`[{"Key":"","Dir":"."},{"Key":"m","Source":"./m","Dir":"m"}]`))
	plan.Archive.Set(planfile.SourceModule{Key: "m"}.Member("main.tf"), []byte(`
		variable "v" { type = object({ set = optional(number, 2), unset = optional(number, 3) }) }
		locals { whole = var.v }`))
	cfg, err := config.Load(plan)
	require.NoError(t, err)
	module := New(plan, cfg).Module([]planfile.ModuleStep{{Name: "m"}})
	for name, want := range map[string]struct {
		kind  SourceKind
		value string
	}{"set": {Argument, "1"}, "unset": {Default, "3"}} {
		source, found := module.Scope().Term(module.Config.Locals["whole"], value.Path{{Name: name}}).Origin()
		require.True(t, found)
		term := source.Term.Narrow()
		assert.Equal(t, want.kind, source.Kind, name)
		assert.Equal(t, want.value, config.FromCty(term.Scope.Value(term.Expr)).Reveal(), name)
	}
}
