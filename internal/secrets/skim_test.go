package secrets_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/internal/secrets"
	"github.com/planinspect/planinspect/planfile"
)

// buried each hold a secret that only a search of the expression's syntax finds.
var buried = []string{
	`locals { a = sensitive("CANARY") }`,
	`locals { a = "${core::sensitive("CANARY")}" }`,
	"locals {\n a = <<EOT\n${sensitive(\"CANARY\")}\nEOT\n}",
	`locals { a = f({ b = { password = "CANARY" } }) }`,
	`locals { a = { "Private Key" : "CANARY" } }`,
	`locals { a = { b.password = "CANARY" } }`,
	`locals { a = { "private\tkey" = "CANARY" } }`,
	`locals { a = { "pass\u0077ord" = "CANARY" } }`,
	`locals { a = { "pa${"ss"}word" = "CANARY" } }`,
	`locals { a = { (true ? "password" : b) = "CANARY" } }`,
	"locals {\n a = {\n /* b */ password /* c */ = \"CANARY\" # d\n }\n}",
	`locals { a = [for b in c : { name = "DB_PASSWORD", value = "CANARY" }] }`,
	`locals { a = { "key" = "pa${"ss"}word", "value" = "CANARY" } }`,
	`locals { a = ["run", "--password", "CANARY"] }`,
	"variable \"v\" { sensitive = true }\nlocals { a = var.v == \"CANARY\" }",
	"variable \"v\" { ephemeral = true }\nlocals { a = \"CANARY\" != var.v }",
	`variable "v" { type = map(object({ token = optional(string, "CANARY") })) }`,
	"resource \"a\" \"b\" {\n c {\n d = { password = \"CANARY\" }\n }\n}",
}

// maskedBothWays returns the masked text of a source, having checked that parsing it whole gives the same.
func maskedBothWays(t *testing.T, source string) string {
	t.Helper()
	masked := func(suffix string) string {
		mask, cfg := scan(t, plantest.New(source+suffix))
		return secrets.NewSource(mask, cfg).Text(hcl.Range{Filename: "main.tf", End: hcl.Pos{Byte: len(source)}})
	}
	skimmed := masked("\ne {}\n")
	require.Equal(t, masked("\né {}\n"), skimmed, "%q", source) // only the parser reads such a name
	return skimmed
}

func TestUnparsedExpressionsAreStillSearched(t *testing.T) {
	for _, source := range buried {
		for _, written := range []string{source, strings.ReplaceAll(source, "\n", "\r\n"), "\ufeff" + source} {
			masked := maskedBothWays(t, written)
			assert.NotContains(t, masked, "CANARY", written)
			assert.Contains(t, masked, "(sensitive value)", written)
		}
	}
}

func TestAnOverrideCanMakeAnUnparsedComparisonSecret(t *testing.T) {
	const source = "variable \"v\" {}\nlocals { a = var.v == \"CANARY\" }"
	plan := plantest.New(source)
	override := planfile.SourceModule{}.Member("override.tf.json")
	plan.Archive.Set(override, []byte(`{"variable": {"v": {"sensitive": true}}}`))
	text := secrets.NewSource(scan(t, plan)).Text(hcl.Range{Filename: "main.tf", End: hcl.Pos{Byte: len(source)}})
	assert.Equal(t, strings.Replace(source, "CANARY", "(sensitive value)", 1), text)
}

func TestSourceIsMaskedAlikeFromAnyStart(t *testing.T) {
	const source = "\ufeff# CANARY\nlocals { a = sensitive(\"CANARY-1\") } /* CANARY\n*/\n" +
		"b = \"CANARY-1\"\nlocals {\n c = <<D\nlocals {\nCANARY-1\nD\n}\nlocals {} # CANARY"
	mask, cfg := scan(t, plantest.New(source))
	from := func(start int) string {
		place := hcl.Range{Filename: "main.tf", Start: hcl.Pos{Byte: start}, End: hcl.Pos{Byte: len(source)}}
		return strings.ReplaceAll(secrets.NewSource(mask, cfg).Text(place), "(sensitive value)", "#")
	}
	assert.Equal(t, "\ufeff\nlocals { a = sensitive(\"#\") } \n\nb = \"#\"\nlocals {\n c = <<D\n#\n#\nD\n}\nlocals {} ", from(0))
	for start := range source {
		assert.NotContains(t, from(start), "RY", start)
	}
}

func FuzzSkimmedMasking(f *testing.F) {
	for _, source := range buried {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		if utf8.ValidString(source) { // other text is never skimmed, and its last byte could swallow the suffix
			maskedBothWays(t, source)
		}
	})
}
