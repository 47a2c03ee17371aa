package safehcl_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/safehcl"
)

func TestEveryWayToNestIsBounded(t *testing.T) {
	many := func(text string) string { return strings.Repeat(text, 2000) }
	for name, expr := range map[string]string{
		"brackets":       many("[") + many("]"),
		"negations":      many("!") + "true",
		"sums":           many("1 + ") + "1",
		"sums on lines":  "(" + many("1 +\n") + "1)",
		"sums in a loop": "{for k in a : k =>\n" + many("1 +\n") + "1}",
		"conditionals":   many("a ? b : ") + "c",
		"indexes":        "a" + many("[b]"),
		"splats":         "a" + many("[*].b"),
		"templates":      many(`"${`) + "1" + many(`}"`),
		"directives":     `"` + many("%{if a}") + many("%{endif}") + `"`,
	} {
		_, err := safehcl.Native([]byte("x = "+expr+"\n"), "main.tf", 512)
		assert.ErrorIs(t, err, safehcl.ErrTooDeep, name)
	}
	_, err := safehcl.JSON([]byte(many("[")+many("]")), "main.tf.json", 512)
	assert.ErrorIs(t, err, safehcl.ErrTooDeep)
}

func TestLengthIsNotDepth(t *testing.T) {
	many := func(text string) string { return strings.Repeat(text, 2000) }
	for name, source := range map[string]string{
		"blocks":     many("b {\n x = a[1] + 2 # note\n}\n"),
		"a list":     "x = [" + many("a[0] - 1,\n") + "]\n",
		"an object":  "x = {\n" + many("a = [1] == [2]\n") + "}\n",
		"a heredoc":  "x = <<E\n" + many("${a[0]} (((( %{if b}c%{endif}\n") + "E\n",
		"a sentence": `x = "` + many("[(!") + "\"\n",
	} {
		_, err := safehcl.Native([]byte(source), "main.tf", 512)
		assert.NoError(t, err, name)
	}
}

func TestErrorsGiveThePlaceAndNotTheText(t *testing.T) {
	_, err := safehcl.Native([]byte("a = 1\nb = \"hunter2\" hunter2\n"), "main.tf", 512)
	require.ErrorContains(t, err, "main.tf:2")
	assert.NotContains(t, err.Error(), "hunter2")
}
