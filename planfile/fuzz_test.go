package planfile

import (
	"testing"

	"github.com/spf13/afero"
	"github.com/stretchr/testify/require"
)

// fuzzMember seeds f with one member of several real plans, and gives read a plan that holds the fuzzed bytes in its place.
func fuzzMember(f *testing.F, member string, read func(*testing.T, *Plan)) {
	for _, name := range []string{"actions/tf-1.15.5", "values/tofu-1.11.5", "errored/tf-1.5.7", "destroy/tf-0.12.31", "identity/tf-1.15.5", "windows-made/tf-1.5.7"} {
		plan, err := Open(afero.NewOsFs(), "../testdata/corpus/"+name+".plan", Options{})
		require.NoError(f, err)
		content, _ := plan.Archive.Read(member) // not every plan has every member
		f.Add(content)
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

func FuzzStateMember(f *testing.F) {
	fuzzMember(f, StateMember, func(t *testing.T, plan *Plan) {
		plan.prepareStates()
		_, _ = plan.PreviousState() // it leans on the text of the other
		if state, err := plan.State(); err == nil {
			require.NotEmpty(t, plan.encodeState(state))
		}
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
