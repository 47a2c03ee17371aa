package config

import (
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/safehcl"
	"github.com/planinspect/planinspect/planfile"
)

// common is what real modules are made of, and must not be left to the whole parse.
var common = []string{
	"",
	"# é\n// b\n/* c\nd */ a \"b\" c { # e\n\td = 1 // f\n\n  g {}\n  h { i = 2 }\n} # end",
	"top = 1\na {\n b = -1.5 + 2 * (3 -\n 4) % c-d / !e\n f = g == h && i != j || k <= l ? m > n : o >= p\n}\n",
	"a {\n b = c.d[0][\"e\"].0.f[*].g[*][h]\n i = j.*.k[0]\n l = (m\n.n\n[o])\n}\n",
	"a {\n b = c()\n d = core::e(f,\n g...)\n h = provider::i::j(k, l,\n)\n}\n",
	"a {\n b = [\n1, # c\n\"--d\", [], e\n]\n f = {\n g = 1, \"h i\" : 2,\n\n (j) = {}\n k.l = { m = 3 } # n\n}\n}\n",
	"a {\n b = [for c in d : c if e]\n f = {\n for g, h in i :\n g => h...\n if j\n}\n}\n",
	"a {\n b = \"é\\n\\\"\\\\ $c 5% $${d} %%{e} ${f(\"g${h}\")} ${~ {i = 1}.i\n ~}$\"\n}\n",
	"a {\n b = <<EOT\n\"}\\ # $c é\n${d}EOT\n$${e} EOT\n  EOT\n f = g(<<-H\n  ${<<I\nH\nI\n}\n  H\n, 1)\n j = <<K\nK\n}\n",
	"a {\n b = { \"pa${\"ss\"}\" = 1, \"c\\td\" = 2, \"é\" = 3, true = 4, 5 = 6 }\n e = [<<F\n-p\nF\n, \"$${g}\"]\n}\n",
}

// unusual is what the skimmer leaves to the parser, valid or not.
var unusual = []string{
	"\ufeffa {}", "é {}", "a \"\\u0062\" {}", "a { b = \"é\" }", "a {\r}", "# \xff\na {}", "a { b = 1e3 }",
	"a { b = \"%{if c}d%{endif}\" }", "a { b = \"\\u0063\" }", "a {\n b = <<C\n$\n\nC\n}", "a {\n for = 1\n}",
	"a {", "a {}}", "a {} b {}", "a\n{}", "a { b {} }", "a { b = 1\n}", "a {\n b = 1 }", "a {\n b = 1\n b = 2\n}",
	"a {} /* b", "a { b = \"c }", "a { b = \"\\c\" }", "a { b = \"${}\" }", "a {\n b = <<C\n}\n", "a { b = c.*.d.*.e }",
	"a { b = c.0.1 }", "a { b = [c d] }", "a { b = {c = 1 d = 2} }", "a { b = c(d..., e) }", "a { b = c ? d }",
	"a { b = [for c in d : c => c] }", "a { b = {for c in d : c} }", "a { b = c::d }", "a \"${{b = 1}}\" {}",
	"a {\n b = 1 +\n 2\n}",
}

// agrees checks a source that the skimmer accepts against the whole parse.
func agrees(t *testing.T, source string, maxDepth int) (isSkimmed bool) {
	t.Helper()
	file := &File{Path: "main.tf", Content: []byte(source)}
	blocks, isSkimmed := skim(file, maxDepth)
	if isSkimmed {
		body, err := safehcl.Native(file.Content, file.Path, maxDepth)
		require.NoError(t, err, "%q", source)
		require.True(t, sameBlocks(fromBody(body, &Block{}).Blocks, blocks), "%q", source)
	}
	return isSkimmed
}

func sameBlocks(whole, skimmed []*Block) bool {
	return slices.EqualFunc(whole, skimmed, func(a, b *Block) bool {
		isSameHeader := a.Type == b.Type && slices.Equal(a.Labels, b.Labels) && a.Range == b.Range && a.Whole == b.Whole
		return isSameHeader && maps.EqualFunc(a.Attrs, b.Attrs, sameExpr) && sameBlocks(a.Blocks, b.Blocks)
	})
}

func sameExpr(whole, skimmed *Expr) bool {
	isSame := reflect.DeepEqual(whole.Syntax(), skimmed.Syntax())
	is := func(name string) func(string) bool { return func(other string) bool { return other == name } }
	_ = hclsyntax.VisitAll(whole.Syntax(), func(node hclsyntax.Node) hcl.Diagnostics {
		switch node := node.(type) {
		case *hclsyntax.ObjectConsExpr:
			for _, item := range node.Items {
				isSame = isSame && skimmed.MayHaveKey(is(KeyName(item.KeyExpr)))
			}
		case *hclsyntax.TupleConsExpr:
			for _, item := range node.Exprs {
				if template, isText := item.(*hclsyntax.TemplateExpr); isText && template.IsStringLiteral() {
					isSame = isSame && skimmed.MayHaveItem(is(ExprOf(template).Text()))
				}
			}
		}
		return nil
	})
	return isSame
}

func TestCommonSyntaxIsSkimmed(t *testing.T) {
	for _, source := range common {
		assert.True(t, agrees(t, source, 512), "%q", source)
		assert.True(t, agrees(t, strings.ReplaceAll(source, "\n", "\r\n"), 512), "%q with CRLF", source)
	}
}

func TestUnusualSyntaxIsLeftToTheParser(t *testing.T) {
	for _, source := range unusual {
		assert.False(t, agrees(t, source, 512), "%q", source)
	}
}

func TestSkimmingKeepsTheDepthLimit(t *testing.T) {
	for _, source := range common {
		for maxDepth := range 12 {
			agrees(t, source, maxDepth)
		}
	}
	for _, link := range []string{"(", "[", "{a=", "f(", "\"${", "!", "1+", "a?1:", "a[", "[for a in "} {
		assert.False(t, agrees(t, "a { b = "+strings.Repeat(link, 1_000_000), 512), link)
	}
}

func TestSkimmingAgreesWithTheParserAfterEdits(t *testing.T) {
	insertions := []string{
		"", " ", "\n", "\r\n", "\t", "#", "//", "/*", "*/", "/**/", "\"", "\\", "$", "%", "$$", "${", "%{", "~", "{", "}",
		"[", "]", "(", ")", ",", ".", "...", "*", ".*", "[*]", "=", "=>", ":", "::", "?", "-", "!", "<", "<<", "0", ".1",
		"e", "for ", " in ", " if ", "EOT", "\nEOT\n", "é", "\u0301", "\u00a0", "\u0600", "\x00", "\f",
	}
	random, skimmed := rand.New(rand.NewPCG(1, 2)), 0
	const rounds = 20_000
	for range rounds {
		source := common[random.IntN(len(common))]
		for range 1 + random.IntN(3) {
			start := random.IntN(len(source) + 1)
			end := min(start+random.IntN(3), len(source))
			source = source[:start] + insertions[random.IntN(len(insertions))] + source[end:]
		}
		if agrees(t, source, 4+random.IntN(20)) {
			skimmed++
		}
	}
	assert.Greater(t, skimmed, rounds/20)
}

func FuzzSkim(f *testing.F) {
	for _, source := range slices.Concat(common, unusual) {
		f.Add(source, uint8(20))
	}
	f.Fuzz(func(t *testing.T, source string, maxDepth uint8) { agrees(t, source, int(maxDepth)) })
}

func TestACopyIsWhatSkimmingTheOtherFileGives(t *testing.T) {
	for _, source := range common {
		first, other := &File{Path: "a/x.tf", Content: []byte(source)}, &File{Path: "b/x.tf", Content: []byte(source)}
		require.NoError(t, parseEqual([]*File{first, other}, planfile.Limits{}.OrDefault()))
		want, isSkimmed := skim(other, planfile.Limits{}.OrDefault().Depth)
		require.True(t, isSkimmed)
		assert.Equal(t, want, other.Blocks)
	}
}
