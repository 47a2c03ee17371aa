package pattern_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/pattern"
	"github.com/planinspect/planinspect/planfile"
)

func TestAddresses(t *testing.T) {
	for _, c := range []struct {
		pattern, address   string
		matches, asWritten bool
	}{
		{`t.a`, `t.a["k"]`, true, true},
		{`t.a`, `t.ab`, false, false},
		{`t.a`, `data.t.a`, false, false},
		{`t`, `t.a[0]`, true, true},
		{`t.a[x.y]`, `t.a["x.y"]`, true, true},
		{`t.a['x']`, `t.a["x"]`, true, true},
		{`t.a[\"x\"]`, `t.a["x"]`, true, true},
		{`t.a["q\"]"]`, `t.a["q\"]"]`, true, true},
		{`t.a[1]`, `t.a[10]`, false, false},
		{`t.a[*]`, `t.a[10]`, true, true},
		{`t.*`, `module.m.t.a`, true, false},
		{`*`, `module.m.t.a`, true, false},
		{`module.m`, `module.m[0].module.n.t.a`, true, true},
		{`module.m`, `module.mm.t.a`, false, false},
		{`module.n`, `module.m.module.n.t.a`, false, false},
		{`module.m.module.n.t.a`, `module.m["k"].module.n[1].t.a[2]`, true, true},
		{`module.m[a]`, `module.m["b"].t.a`, false, false},
		{`module.*.t.a`, `module.m.module.n.t.a`, true, true},
	} {
		p, err := pattern.ParseAddress(c.pattern)
		require.NoError(t, err, c.pattern)
		address, err := planfile.ParseAddress(c.address)
		require.NoError(t, err)
		assert.Equal(t, c.matches, p.Matches(address), "%s on %s", c.pattern, c.address)
		assert.Equal(t, c.asWritten, p.MatchesAsWritten(address), "%s as written on %s", c.pattern, c.address)
	}
}

func TestAPatternThatCouldNeverMatchIsRefused(t *testing.T) {
	for _, text := range []string{"", "t.a,t.b", "t.a[0", "t.a t.b"} {
		_, err := pattern.ParseAddress(text)
		assert.Error(t, err, text)
	}
}

func TestDestroyIsDeleteOrReplace(t *testing.T) {
	destroy, err := pattern.ParseActions("destroy, move")
	require.NoError(t, err)
	for action, want := range map[planfile.Action]bool{
		planfile.Delete: true, planfile.CreateThenDelete: true, planfile.Update: false, planfile.Forget: false, planfile.NoOp: false, "delete,teleport": true,
	} {
		assert.Equal(t, want, destroy.Match(&planfile.ResourceChange{Change: planfile.Change{Action: action}}), action)
	}
	assert.True(t, destroy.Match(&planfile.ResourceChange{Change: planfile.Change{Action: planfile.NoOp}, MovedFrom: &planfile.Address{}}))
	_, err = pattern.ParseActions("remove")
	assert.ErrorContains(t, err, "destroy")
}

func FuzzParseAddress(f *testing.F) {
	f.Add(`module.a["x"].t.*[y]`)
	f.Fuzz(func(t *testing.T, text string) {
		if p, err := pattern.ParseAddress(text); err == nil {
			address := planfile.Address{Module: `module.a["x"]`, Type: "t", Name: "n"}
			p.ResourceType()
			assert.True(t, p.Matches(address) || !p.MatchesAsWritten(address), "an exception must not reach further than a rule")
		}
	})
}
