package planfile_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/planfile"
)

func nested(number protowire.Number, parts ...string) string {
	return string(protowire.AppendString(protowire.AppendTag(nil, number, protowire.BytesType), strings.Join(parts, "")))
}

func varint(number protowire.Number, n uint64) string {
	return string(protowire.AppendVarint(protowire.AppendTag(nil, number, protowire.VarintType), n))
}

func storedChange(address string, change ...string) string {
	return nested(13, address) + nested(8, `provider["registry.terraform.io/acme/acme"]`) + nested(9, change...)
}

func storedValue(msgpack string) string { return nested(2, nested(1, msgpack)) }

// withMember returns a plan of the corpus with one member edited.
func withMember(t testing.TB, name, member string, edit func([]byte) []byte) []byte {
	t.Helper()
	archive, err := planfile.ParseArchive(plantest.Read(t, name+".plan"), planfile.Limits{})
	require.NoError(t, err)
	content, _ := archive.Read(member) // a new member starts empty
	archive.Set(member, edit(content))
	data, err := archive.Bytes()
	require.NoError(t, err)
	return data
}

func withFields(t testing.TB, name string, fields ...string) []byte {
	t.Helper()
	return withMember(t, name, planfile.PlanMember, func(stored []byte) []byte { return append(stored, strings.Join(fields, "")...) })
}

func mustParse(t testing.TB, data []byte) *planfile.Plan {
	t.Helper()
	plan, err := planfile.Parse(data, planfile.Options{})
	require.NoError(t, err)
	return plan
}

func changeAt(t testing.TB, plan *planfile.Plan, address string) *planfile.ResourceChange {
	t.Helper()
	for _, change := range plan.Changes {
		if change.Address.String() == address {
			return change
		}
	}
	require.FailNow(t, "no change at "+address)
	return nil
}

func TestEveryPlanNamesItsProducer(t *testing.T) {
	for _, name := range plantest.Names(t) {
		plan := plantest.Open(t, name+".plan")
		prefix := map[planfile.Producer]string{planfile.Terraform: "/tf-", planfile.OpenTofu: "/tofu-"}[plan.Producer]
		assert.True(t, strings.HasSuffix(name, prefix+plan.Version), "%s read as %s %s", name, plan.Producer, plan.Version)
		assert.Empty(t, plan.Notes, name)
	}
}

func TestTheProducerIsFoundWithoutTheLockHeader(t *testing.T) {
	for name, want := range map[string]planfile.Producer{"lifecycle/tofu-1.9.1": planfile.OpenTofu, "lifecycle/tf-1.9.8": planfile.Terraform} {
		assert.Equal(t, want, mustParse(t, withMember(t, name, planfile.LockMember, func([]byte) []byte { return nil })).Producer)
	}
}

func TestEveryReleaseGivesTheSameModel(t *testing.T) {
	for _, name := range plantest.Names(t) {
		if !strings.HasPrefix(name, "lifecycle/") {
			continue
		}
		plan := plantest.Open(t, name+".plan")
		assert.Equal(t, planfile.CreateThenDelete, changeAt(t, plan, "null_resource.swapped").Action, name)
		assert.Equal(t, "replace_because_tainted", changeAt(t, plan, "null_resource.tainted").Reason, name)
		assert.Equal(t, planfile.NoOp, changeAt(t, plan, "null_resource.counted[0]").Action, name)
		assert.Equal(t, planfile.Create, changeAt(t, plan, `null_resource.keyed["quo\"te"]`).Action, name)
		assert.Regexp(t, `^registry\.\w+\.\w+/hashicorp/null$`, changeAt(t, plan, "module.net.module.dns.null_resource.record").Provider.Source, name)
		assert.Equal(t, plan.Since("1.2"), len(plan.Relevant) > 0, "%s: field 15 changed its meaning", name)
	}
}

func TestOldDriftComesFromTheStates(t *testing.T) {
	drift := plantest.Open(t, "drift/tf-0.15.5.plan").Drift
	require.Len(t, drift, 1)
	assert.Equal(t, "local_file.a delete", fmt.Sprint(drift[0].Address, " ", drift[0].Action))
}

func TestCollidingFields(t *testing.T) {
	object := storedValue("\x80")
	terraform := mustParse(t, withFields(t, "no-changes/tf-1.15.5",
		nested(22, nested(1, "hash")), nested(28, "otp"),
		nested(3, storedChange("acme_a.swap", varint(1, 9), object, object, nested(5, varint(2, 1))))))
	assert.Equal(t, []string{"otp"}, terraform.EphemeralVariables)
	assert.Equal(t, planfile.CreateThenForget, changeAt(t, terraform, "acme_a.swap").Action)
	assert.True(t, changeAt(t, terraform, "acme_a.swap").Import.Unknown)

	tofu := mustParse(t, withFields(t, "no-changes/tofu-1.11.5", nested(22, "otp"),
		nested(3, storedChange("ephemeral.acme_a.open", varint(1, 9))),
		nested(3, storedChange("acme_a.adopt", object, nested(5, storedValue("\x81\xa1k\x01"))))))
	assert.Equal(t, []string{"otp"}, tofu.EphemeralVariables)
	assert.False(t, changeAt(t, tofu, "ephemeral.acme_a.open").IsChange())
	assert.Equal(t, "{k = 1}", changeAt(t, tofu, "acme_a.adopt").Import.Identity.String())

	conditions := mustParse(t, withFields(t, "lifecycle/tf-1.2.9", nested(19, nested(1, "output.o"), varint(3, 0), varint(5, 3), nested(6, "No."))))
	assert.Equal(t, []planfile.CheckInstance{{Address: "output.o", Status: "fail", Messages: []string{"No."}}}, conditions.Checks[0].Instances)
}

func TestDeferredChangesAndInvocations(t *testing.T) {
	call := nested(1, "module.m.action.acme_ping.now") + nested(2, `provider["registry.terraform.io/acme/acme"]`) + nested(4, nested(1, "\x81\xa1n\x01"))
	plan := plantest.Reopen(t, mustParse(t, withFields(t, "no-changes/tf-1.15.5",
		nested(27, nested(1, varint(1, 1)), nested(2, storedChange("acme_a.later[*]", varint(1, 1), storedValue("\x80")))),
		nested(30, call, nested(6, nested(1, "acme_a.b"), varint(2, 2))), nested(31, nested(1, varint(1, 4)), nested(2, call)))))
	assert.True(t, plan.HasChanges())
	assert.Equal(t, "acme_a.later[*] instance_count_unknown", plan.Deferred[0].Address.String()+" "+plan.Deferred[0].DeferredReason)
	assert.Equal(t, &planfile.Trigger{Resource: "acme_a.b", Event: "AfterCreate"}, plan.Invocations[1].Trigger)
	assert.Equal(t, "acme_ping", plan.Invocations[0].SchemaRef().Name)
	assert.Equal(t, "absent_prereq {n = 1}", plan.Invocations[0].DeferredReason+" "+plan.Invocations[0].Config.Get().String())
}

func TestANewerPlanOpensAndAnUnknownActionIsAChange(t *testing.T) {
	plan := mustParse(t, withFields(t, "no-changes/tf-1.15.5", nested(14, "1.99.0"), nested(999, "new"),
		nested(3, storedChange("acme_a.b", varint(1, 42), storedValue("\x80")))))
	assert.Contains(t, plan.Notes[0], "Terraform 1.99.0 is newer")
	assert.False(t, changeAt(t, plan, "acme_a.b").Action.IsKnown())
	assert.True(t, plan.HasChanges())
}

func TestEmbeddedSchemasAreUsed(t *testing.T) {
	block := nested(2, nested(1, nested(1, "ratio"), nested(2, `"number"`), varint(7, 1)))
	schemas := nested(1, nested(1, "registry.terraform.io/acme/acme"), nested(2, nested(2, nested(1, "acme_a"), nested(2, nested(1, varint(1, 3), block)))))
	plan := mustParse(t, withFields(t, "no-changes/tofu-1.11.5", nested(3, storedChange("acme_a.b", varint(1, 1), storedValue("\x81\xa5ratio\xa30.1")))))
	plan.Archive.Set("tfschemas", []byte(schemas))
	plan = plantest.Reopen(t, plan)
	change := changeAt(t, plan, "acme_a.b")
	assert.Equal(t, "{ratio = 0.1}", change.After.Get().String())
	assert.True(t, plan.Schema(change.Provider, change.Address).Block.Attribute("ratio").Sensitive)
}

func TestWithoutASchemaTheStateSaysWhatIsANumber(t *testing.T) {
	change := plantest.Change(t, "acme_alarm.a", `{"limit":0.1,"label":"0.1"}`, `{"limit":0.3,"label":"0.3"}`)
	plan := plantest.New("", change)
	plan.SetState(&planfile.State{Instances: []*planfile.Instance{{Address: change.Address, Provider: change.Provider, Attributes: change.Before}}})
	assert.Equal(t, `{label = "0.3", limit = 0.3}`, plantest.Reopen(t, plan).Changes[0].After.Get().String())
}

func TestDamageIsNamedAndNeverReadAsNoChange(t *testing.T) {
	for want, field := range map[string]string{
		"tfplan: acme_a.b: a value is cut short":             nested(3, storedChange("acme_a.b", varint(1, 1), storedValue("\xa9hunter2"))),
		"tfplan: acme_a.b: its action and its number of":     nested(3, storedChange("acme_a.b", varint(1, 5))),
		"tfplan: acme_a.c: its action and its number of":     nested(3, storedChange("acme_a.c", storedValue("\x80"), storedValue("\x80"))),
		"tfplan: acme_a.b: past the depth limit of 512":      nested(3, storedChange("acme_a.b", storedValue(strings.Repeat("\x91", 600)+"\xc0"))),
		"tfplan: field 3 has the wrong wire type":            varint(3, 1),
		"tfplan: the protobuf encoding is damaged":           "\x1a\x7f",
		"tfplan: its format version is 4, and only 3 is kno": varint(1, 4),
	} {
		_, err := planfile.Parse(withFields(t, "no-changes/tf-1.15.5", field), planfile.Options{})
		var damaged *planfile.FormatError
		require.ErrorAs(t, err, &damaged, want)
		assert.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}

func TestStatesAndConfigurationAreReadOnRequest(t *testing.T) {
	plan := mustParse(t, withMember(t, "lifecycle/tf-1.15.5", planfile.StateMember, func(state []byte) []byte { return state[:len(state)/2] }))
	_, err := plan.State()
	require.ErrorContains(t, err, "tfstate: bad JSON")
	previous, err := plan.PreviousState()
	require.NoError(t, err)
	assert.NotEmpty(t, previous.Instances)

	modules, err := plantest.Open(t, "windows-made/tf-1.5.7.plan").Archive.Snapshot()
	require.NoError(t, err)
	assert.Equal(t, "app.inner modules/inner main.tf", modules[2].Key+" "+modules[2].Dir+" "+modules[2].Files[0].Name)
	_, err = plan.Archive.Read("absent")
	assert.ErrorIs(t, err, fs.ErrNotExist)
}

func TestArchiveFaults(t *testing.T) {
	data := plantest.Read(t, "lifecycle/tf-1.15.5.plan")
	for limit, limits := range map[string]planfile.Limits{"size": {Size: int64(len(data)) + 1}, "members": {Members: 3}} {
		_, err := planfile.NewReader(bytes.NewReader(data), int64(len(data)), planfile.Options{Limits: limits})
		var past *planfile.LimitError
		require.ErrorAs(t, err, &past)
		assert.Equal(t, limit, past.Limit)
	}
	flipped := bytes.Clone(data)
	flipped[500] ^= 1
	_, err := planfile.Parse(flipped, planfile.Options{})
	require.ErrorContains(t, err, "tfplan: its content does not match")

	twice := withMember(t, "lifecycle/tf-1.15.5", "tfplaX", func([]byte) []byte { return nil })
	_, err = planfile.Parse(bytes.ReplaceAll(twice, []byte("tfplaX"), []byte("tfplan")), planfile.Options{})
	assert.ErrorContains(t, err, "holds it twice")
}

func TestAPassphraseOpensAnEncryptedPlan(t *testing.T) {
	plan, err := planfile.Parse(plantest.Read(t, "encrypted/tofu-1.11.5.plan"), planfile.Options{Passphrase: "correct horse battery staple"})
	require.NoError(t, err)
	assert.Equal(t, "terraform_data.a", plan.Changes[0].Address.String())
}

func TestThePreviousStateKeepsWhatDiffersFromTheCurrent(t *testing.T) {
	state := func(name, id string) *planfile.State {
		var instances []*planfile.Instance
		for address, attributes := range map[string]string{"null_resource.a": `{"id":"same"}`, "null_resource.b": `{"id":"` + id + `"}`, "null_resource." + name: `{"id":"same"}`} {
			change := plantest.Change(t, address, attributes, "null")
			instances = append(instances, &planfile.Instance{Address: change.Address, Provider: change.Provider, Attributes: change.Before})
		}
		return &planfile.State{Instances: instances}
	}
	plan := plantest.New("")
	plan.SetState(state("renamed", "new"))
	plan.SetPreviousState(state("original", "old"))
	previous, err := plantest.Reopen(t, plan).PreviousState()
	require.NoError(t, err)
	var got []string
	for _, instance := range previous.Instances {
		got = append(got, instance.Address.Name+" "+instance.Attributes.Get().Get("id").Reveal())
	}
	assert.Equal(t, []string{"a same", "b old", "original same"}, got)
}
