package planfile_test

import (
	"flag"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/afero"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

func contents(t require.TestingT, archive *planfile.Archive) map[string]string {
	all := map[string]string{}
	for _, member := range archive.Members() {
		content, err := archive.Read(member.Name)
		require.NoError(t, err)
		all[member.Name] = string(content)
	}
	return all
}

func describeValue(l value.Lazy) string {
	return fmt.Sprintf("%x %v", l.Get().AppendMsgpack(nil, nil), l.Sensitive)
}

// describePlan spells out the whole model, so that two can be compared.
func describePlan(t require.TestingT, p *planfile.Plan) string {
	var text strings.Builder
	fmt.Fprintln(&text, p.Producer, p.Version, p.Time, p.Mode, p.Errored, p.Complete, p.Variables, p.Checks, p.Relevant, p.Targets, p.ForceReplace, p.Backend, p.EphemeralVariables)
	for _, c := range slices.Concat(p.Changes, p.Drift) {
		fmt.Fprintln(&text, c.Address, c.DeposedKey, c.MovedFrom, c.Provider, c.Action, c.Reason, c.ReplacePaths, c.Import, string(c.Private),
			describeValue(c.Before), describeValue(c.After), describeValue(c.AfterIdentity))
	}
	for _, o := range p.Outputs {
		fmt.Fprintln(&text, o.Name, o.Action, o.Sensitive, describeValue(o.Before), describeValue(o.After))
	}
	state, err := p.State()
	require.NoError(t, err)
	fmt.Fprintln(&text, state.Lineage, state.Serial, state.Outputs, state.Checks)
	for _, i := range state.Sorted() {
		fmt.Fprintln(&text, i.Address, i.DeposedKey, i.Provider, i.Tainted, i.SchemaVersion, i.Dependencies, i.Private, describeValue(i.Attributes))
	}
	return text.String()
}

func TestAnUnchangedPlanKeepsEveryMember(t *testing.T) {
	for _, name := range plantest.Names(t) {
		plan := plantest.Open(t, name+".plan")
		assert.Equal(t, contents(t, plan.Archive), contents(t, plantest.Reopen(t, plan).Archive), name)
	}
}

func TestOurOwnEncodingKeepsTheModel(t *testing.T) {
	for _, name := range plantest.Names(t) {
		plan := plantest.Open(t, name+".plan")
		state, err := plan.State()
		require.NoError(t, err)
		plan.DropOpaque()
		plan.SetState(state)
		assert.Equal(t, describePlan(t, plan), describePlan(t, plantest.Reopen(t, plan)), name)
	}
}

func TestEditsComeBackAndTheSameEditsGiveTheSameBytes(t *testing.T) {
	require.NoError(t, flag.Set("rapid.seed", "1"))
	names := []string{"lifecycle/tf-0.12.31", "lifecycle/tf-1.0.11", "values/tofu-1.11.5", "refactor/tf-1.15.5", "secrets/tf-1.8.5"}
	rapid.Check(t, func(r *rapid.T) {
		plan := plantest.Open(t, rapid.SampledFrom(names).Draw(r, "plan")+".plan")
		for range rapid.IntRange(1, 3).Draw(r, "edits") {
			i, text := rapid.IntRange(0, len(plan.Changes)-1).Draw(r, "change"), rapid.String().Draw(r, "text")
			switch change := plan.Changes[i]; rapid.IntRange(0, 3).Draw(r, "edit") {
			case 0:
				plan.Changes = slices.Delete(plan.Changes, i, i+1)
			case 1:
				if change.Reason == "" { // old releases derive it from the state, by address
					change.Address.Key = planfile.Key{Kind: planfile.StringKey, Text: fmt.Sprint(change.Address, text)}
				}
			case 2:
				plan.Variables = []planfile.Variable{{Name: "v", Value: value.NewSequence(value.List, value.NewString(text))}}
			case 3:
				if after, err := change.After.Get().With(value.Path{{Name: "id"}}, value.NewString(text).Mark()); err == nil && change.Action != planfile.NoOp {
					change.After = value.Ready(after)
				}
			}
		}
		planfile.SortChanges(plan.Changes)
		first, err := plan.Bytes()
		require.NoError(r, err)
		second, err := plan.Bytes()
		require.NoError(r, err)
		assert.Equal(r, first, second)
		assert.Equal(r, describePlan(r, plan), describePlan(r, mustParse(t, first)))
	})
}

func TestUnknownFieldsSurviveBesideAnEdit(t *testing.T) {
	oddlyEncoded := storedValue("\x81\xa1n\xcd\x00\x01")
	inChange, inResource, inPlan := nested(77, "in a change"), nested(78, "in a resource"), nested(79, "in the plan")
	plan := mustParse(t, withFields(t, "no-changes/tf-1.15.5", inPlan,
		nested(3, storedChange("acme_a.b", varint(1, 3), oddlyEncoded, oddlyEncoded, inChange), inResource)))
	changeAt(t, plan, "acme_a.b").After = value.Ready(plantest.Value(t, `{"n":2}`))

	edited := plantest.Reopen(t, plan)
	assert.Equal(t, "{n = 2}", changeAt(t, edited, "acme_a.b").After.Get().String())
	for _, kept := range []string{inChange, inResource, inPlan, oddlyEncoded} {
		assert.Contains(t, contents(t, edited.Archive)[planfile.PlanMember], kept)
	}
	assert.True(t, plan.DropOpaque())
	assert.NotContains(t, contents(t, plantest.Reopen(t, plan).Archive)[planfile.PlanMember], "in ")
}

func TestABadModelIsRefusedAndTheOldFileStays(t *testing.T) {
	fsys, plan := afero.NewOsFs(), plantest.New("", plantest.Change(t, "null_resource.a", "null", "{}"))
	path := plantest.Save(t, plan)
	plan.Changes[0].Action = "explode"
	require.ErrorContains(t, plan.WriteFile(fsys, path), `"explode" has no number`)
	plan.Changes[0].Action, plan.Changes[0].Address.Name = planfile.Create, ""
	require.ErrorContains(t, plan.WriteFile(fsys, path), "would not be readable")
	kept, err := planfile.Open(fsys, path, planfile.Options{})
	require.NoError(t, err)
	assert.Equal(t, planfile.Create, kept.Changes[0].Action)
	if info, err := fsys.Stat(path); assert.NoError(t, err) && runtime.GOOS != "windows" {
		assert.EqualValues(t, 0o600, info.Mode().Perm())
	}
}
