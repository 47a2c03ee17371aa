package planfile_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/planfile"
)

func TestParseAddress(t *testing.T) {
	got, err := planfile.ParseAddress(`module.a["x.y]"].module.b[2].data.t.n["$${q\"\n"]`)
	require.NoError(t, err)
	assert.Equal(t, planfile.Address{
		Module: `module.a["x.y]"].module.b[2]`, Mode: planfile.DataResource, Type: "t", Name: "n",
		Key: planfile.Key{Kind: planfile.StringKey, Text: "${q\"\n"},
	}, got)
	assert.Equal(t, "a.b", got.ModuleKey())

	old, err := planfile.ParseAddress(`t.n["\x1b\a"]`)
	require.NoError(t, err)
	assert.Equal(t, `t.n["\u001b\u0007"]`, old.String(), "Go's quoting becomes the current one")

	for _, text := range []string{"", "t", "t.", "t.n[", `t.n["a"x]`, "t.n[x]", "module.a", "t.n.extra", "t.n\n"} {
		_, err := planfile.ParseAddress(text)
		assert.Error(t, err, text)
	}
}

func FuzzParseAddress(f *testing.F) {
	f.Add(`module.a["k"].module.b[*].ephemeral.t.n[10]`)
	f.Fuzz(func(t *testing.T, text string) {
		if address, err := planfile.ParseAddress(text); err == nil {
			again, err := planfile.ParseAddress(address.String())
			require.NoError(t, err)
			assert.Equal(t, address.String(), again.String())
		}
	})
}
