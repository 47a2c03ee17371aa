package config_test

import (
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/planfile"
)

func load(t *testing.T, files map[string]string) *config.Config {
	t.Helper()
	plan := plantest.New("")
	for name, source := range files {
		plan.Archive.Set(planfile.SourceModule{}.Member(name), []byte(source))
	}
	cfg, err := config.Load(plan)
	require.NoError(t, err)
	return cfg
}

func TestOverridesReplaceAttributesAndBlocksOfAType(t *testing.T) {
	cfg := load(t, map[string]string{
		"main.tf":              "resource \"t\" \"n\" {\n a = 1\n b = 1\n rule {}\n rule {}\n other {}\n}\nvariable \"v\" {}",
		"a_override.tofu.json": `{"resource": {"t": {"n": {"b": 2, "rule": {"port": 3}}}}, "variable": {"v": {"sensitive": true}}}`,
	})
	block := cfg.Root.Resources["t.n"]
	assert.Equal(t, "1 2", block.Attr("a").Text()+" "+block.Attr("b").Text())
	require.Len(t, block.Nested("rule"), 1)
	assert.Equal(t, "3", block.Nested("rule")[0].Attr("port").Text())
	assert.Len(t, block.Nested("other"), 1)
	assert.True(t, cfg.Root.Variables["v"].Attr("sensitive").IsTrue())
}

func TestAnExpressionInAJSONStringIsQuotedWithoutDrift(t *testing.T) {
	cfg := load(t, map[string]string{"a.tf.json": `{"locals": {"x": "${f(\"a\") == \"5\"}"}}`})
	comparison := cfg.Root.Locals["x"].Syntax().(*hclsyntax.TemplateWrapExpr).Wrapped.(*hclsyntax.BinaryOpExpr)
	text, found := cfg.Files["a.tf.json"].InString(comparison.RHS.Range())
	assert.True(t, found)
	assert.Equal(t, `"5"`, text)
}

func TestCostlyConstantsAreNotEvaluated(t *testing.T) {
	loop := "[for x in [1,2,3,4,5,6,7,8,9,10] : "
	cfg := load(t, map[string]string{"main.tf": "locals {\n loops = " + strings.Repeat(loop, 12) + "1" + strings.Repeat("]", 12) + "\n huge = \"${1e5000000}x\"\n odd = 1/0 - 1/0\n fine = " + loop + "x]\n}"})
	for name, expr := range cfg.Root.Locals {
		_, isConstant := expr.Constant()
		assert.Equal(t, name == "fine", isConstant, name)
	}
}

func TestASyntaxErrorFailsTheLoadThoughNothingNeedsItsBlock(t *testing.T) {
	_, err := config.Load(plantest.New("variable \"a\" {}\noutput \"unused\" {\n value = [1 2]\n}\n"))
	require.ErrorContains(t, err, "main.tf:3: Missing item separator")
}

func TestMakingGivesNilWhereNothingMakesTheType(t *testing.T) {
	block := load(t, map[string]string{"main.tf": "a {\n b {}\n dynamic \"b\" {}\n}"}).Root.Blocks[0]
	assert.Equal(t, block.Blocks, block.Making("b"))
	assert.Nil(t, block.Making("c"))
}

func TestThePlanTellsTheKeysThatJSONOmits(t *testing.T) {
	plan := plantest.New("",
		plantest.Change(t, `t.each["a"]`, "null", "{}"),
		plantest.Change(t, "t.counted[0]", "null", "{}"),
		plantest.Change(t, `t.single["id"]`, "{}", "null"))
	plan.Document = []byte(`{"configuration": {"root_module": {"resources": [
		{"mode": "managed", "type": "t", "name": "each"},
		{"mode": "managed", "type": "t", "name": "counted"},
		{"mode": "managed", "type": "t", "name": "single"}]}}}`)
	cfg, err := config.Load(plan)
	require.NoError(t, err)
	for written, key := range map[string]string{`t.each["a"].id`: `["a"]`, "t.counted[0].id": "[0]", `t.single["id"]`: ""} {
		traversal, problems := hclsyntax.ParseTraversalAbs([]byte(written), "", hcl.InitialPos)
		require.Empty(t, problems)
		ref := cfg.Root.Scope().ResolveTraversal(traversal, nil)
		assert.Equal(t, key, ref.Key.String(), written)
		require.Len(t, ref.Path, 1, written)
		assert.Equal(t, "id", ref.Path[0].Name, written)
	}
}
