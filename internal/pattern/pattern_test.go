package pattern_test

import (
	"slices"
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
		planfile.CreateThenForget: false, planfile.ForgetThenCreate: false,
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
			p.Outline()
			var index pattern.Index
			index.Add(&p)
			assert.True(t, len(index.Candidates(address)) == 1 || !p.Matches(address), "the index must not lose a match")
			assert.True(t, p.Matches(address) || !p.MatchesAsWritten(address), "an exception must not reach further than a rule")
		}
	})
}

func TestOutline(t *testing.T) {
	const managed = planfile.ManagedResource
	for text, want := range map[string]pattern.Outline{
		`aws_db_instance.*.publicly_accessible`: {Mode: managed, Type: "aws_db_instance", Attribute: "publicly_accessible"},
		`module.*.aws_vpc.main.tags["a"]`:       {Mode: managed, Type: "aws_vpc", Attribute: "tags"},
		`aws_*.main.tags.Team`:                  {Mode: managed, Attribute: "tags.Team"},
		`data.aws_ami.a`:                        {Mode: planfile.DataResource, Type: "aws_ami"},
		`*.aws_ami.a`:                           {Mode: managed},
		`module.u["a[0].b"]`:                    {Mode: managed, ModuleKey: "u"},
		`module.a[x.y].module.b.aws_vpc.c[d.e]`: {Mode: managed, ModuleKey: "a.b", Type: "aws_vpc"},
		`module.a.*.aws_vpc.main`:               {Mode: managed, ModuleKey: "a"},
		`module.a*.module.b`:                    {Mode: managed},
	} {
		p, err := pattern.ParseAddress(text)
		require.NoError(t, err)
		assert.Equal(t, want, p.Outline(), text)
	}
}

func TestTheIndexLosesNoMatchAndOffersFewOthers(t *testing.T) {
	names := []string{"t.n", "t.n[0]", "t.n[1]", "t.m", "data.t.n"}
	texts := slices.Concat(names, []string{"t", "module.*.t.n"})
	for _, module := range []string{"module.a", "module.a[k]", "module.a[l]", "module.a[k].module.b[0]"} {
		texts = append(texts, module)
		for _, name := range names {
			texts = append(texts, module+"."+name)
		}
	}
	var index pattern.Index
	var patterns []pattern.Address
	for _, text := range texts {
		p, err := pattern.ParseAddress(text)
		require.NoError(t, err)
		index.Add(&p)
		patterns = append(patterns, p)
	}
	for _, text := range []string{"t.n[1]", `module.a["k"].t.n[0]`, `module.a["k"].module.b[0].data.t.n`} {
		address, err := planfile.ParseAddress(text)
		require.NoError(t, err)
		candidates := index.Candidates(address)
		for i, p := range patterns {
			assert.True(t, slices.Contains(candidates, i) || !p.Matches(address), "%s for %s", texts[i], text)
		}
		assert.Less(t, len(candidates), len(patterns)/2, text)
	}
}

func TestInvocationAddresses(t *testing.T) {
	call := &planfile.Invocation{
		Address: `module.action["action.x"].action.local_command.hi[0]`, Trigger: &planfile.Trigger{Resource: "t.n"},
	}
	for text, want := range map[string]bool{
		"action.local_command.hi": true, "local_command": true, "module.action": true, "t.n": true,
		"action.local_command.bye": false, "data.local_command.hi": false,
	} {
		p, err := pattern.ParseAddress(text)
		require.NoError(t, err)
		assert.Equal(t, want, (&pattern.Filter{Addresses: []pattern.Address{p}}).KeepsInvocation(call), text)
	}
}
