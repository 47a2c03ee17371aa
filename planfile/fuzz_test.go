package planfile

import (
	"testing"

	"github.com/spf13/afero"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/planfile/schema"
)

var seedPlans = []string{
	"actions/tf-1.15.5", "values/tofu-1.11.5", "errored/tf-1.5.7", "destroy/tf-0.12.31", "identity/tf-1.15.5",
	"windows-made/tf-1.5.7", "secrets/tofu-1.11.5", "refactor/tofu-1.11.5", "lifecycle/tofu-1.11.5",
}

func seedMember(f *testing.F, name, member string) []byte {
	plan, err := Open(afero.NewOsFs(), "../testdata/corpus/"+name+".plan", Options{})
	require.NoError(f, err)
	content, _ := plan.Archive.Read(member) // not every plan has every member
	return content
}

// fuzzMember seeds f with one member of several real plans, and gives read a plan that holds the fuzzed bytes instead.
func fuzzMember(f *testing.F, member string, read func(*testing.T, *Plan)) {
	for _, name := range seedPlans {
		f.Add(seedMember(f, name, member))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		plan := New(Terraform, "1.15.5")
		plan.Archive.Set(member, content)
		read(t, plan)
	})
}

func FuzzPlanMember(f *testing.F) {
	fuzzMember(f, PlanMember, func(t *testing.T, plan *Plan) {
		if plan.readMembers() != nil {
			return
		}
		plan.sort()
		if encoded, err := plan.encodeKeepingStored(); err == nil {
			require.NoError(t, (&decoder{plan: plan}).decodePlan(encoded, &Plan{}))
		}
	})
}

// statesOf returns a plan that has read nothing yet of the states that it holds.
func statesOf(t *testing.T, members map[string][]byte) *Plan {
	t.Helper()
	archive := &Archive{}
	archive.Set(PlanMember, nil)
	for name, content := range members {
		archive.Set(name, content)
	}
	packed, err := archive.Bytes()
	require.NoError(t, err)
	plan := &Plan{Version: "1.15.5", Schemas: &schema.Resolver{}, Limits: Limits{}.OrDefault()}
	plan.Archive, err = ParseArchive(packed, plan.Limits)
	require.NoError(t, err)
	plan.prepareStates()
	return plan
}

// The previous state leans on the text of the current one, and must still read as it does alone.
func FuzzStateMembers(f *testing.F) {
	for _, name := range seedPlans {
		current, previous := seedMember(f, name, StateMember), seedMember(f, name, PreviousStateMember)
		f.Add(current, previous)
		f.Add(current, current)
	}
	checked := []byte(`{"version":4,"check_results":[{"object_kind":"output","config_addr":"output.a","status":"fail",` +
		`"objects":[{"object_addr":"output.a","status":"fail","failure_messages":["no"]}]}]}`)
	f.Add(checked, checked)
	f.Fuzz(func(t *testing.T, current, previous []byte) {
		alone := statesOf(t, map[string][]byte{StateMember: previous})
		both := statesOf(t, map[string][]byte{StateMember: current, PreviousStateMember: previous})
		want, wantErr := alone.State()
		got, err := both.PreviousState()
		if wantErr != nil {
			require.Error(t, err)
			return
		}
		require.NoError(t, err)
		require.Equal(t, string(alone.encodeState(want)), string(both.encodeState(got)))
	})
}

func FuzzSchemasMember(f *testing.F) {
	f.Add([]byte("\n\x1c\n\x01p\x12\x17\x12\x15\n\x01t\x12\x10\n\x0e\x12\x0c\x12\x0a\n\x01b\x12\x03\n\x01\x38\x18\x03"))
	fuzzMember(f, schemasMember, func(t *testing.T, plan *Plan) {
		if catalog, err := plan.readSchemas(); err == nil {
			for _, release := range catalog {
				for _, s := range release[0] {
					require.NotNil(t, s.Block.Type())
				}
			}
		}
	})
}

func FuzzManifestAndLocks(f *testing.F) {
	f.Add([]byte("provider \"a/b/c\" {\n version = \"1.0.0\"\n hashes = [\"h1:x\"]\n}\n"))
	fuzzMember(f, ManifestMember, func(t *testing.T, plan *Plan) {
		content, err := plan.Archive.Read(ManifestMember)
		require.NoError(t, err)
		_, _ = ParseLocks(content) // it must not panic
		if modules, err := plan.Archive.Snapshot(); err == nil {
			require.Empty(t, modules[0].Key)
		}
	})
}
