package cli_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/afero"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/planfile"
)

// FuzzMembers replaces one member of a real plan, and runs the commands that read all of it.
// That reaches the parsers of the protobuf, the states, the manifest, the lock file and both syntaxes of configuration.
func FuzzMembers(f *testing.F) {
	members := []string{
		planfile.PlanMember, planfile.StateMember, planfile.ManifestMember, planfile.LockMember,
		"tfconfig/m-/main.tf", "tfconfig/m-/extra.tf.json", "tfschemas",
	}
	for _, name := range []string{"syntax/tf-1.15.5", "values/tofu-1.11.5", "errored/tf-1.5.7", "destroy/tf-0.12.31", "secrets/tf-1.8.5"} {
		archive := plantest.Open(f, name+".plan").Archive
		for i, member := range members {
			if content, err := archive.Read(member); err == nil {
				f.Add(uint8(i), content)
			}
		}
	}
	original, path := plantest.Read(f, "syntax/tf-1.15.5.plan"), filepath.Join(f.TempDir(), "x.plan")
	f.Fuzz(func(t *testing.T, member uint8, content []byte) {
		archive, err := planfile.ParseArchive(original, planfile.Limits{})
		require.NoError(t, err)
		archive.Set(members[int(member)%len(members)], content)
		data, err := archive.Bytes()
		require.NoError(t, err)
		require.NoError(t, afero.WriteFile(afero.NewOsFs(), path, data, 0o600))
		for _, args := range [][]string{{"--all"}, {"--format", "json"}, {"--format", "html"}, {"info"}, {"redact", "-o", "-"}, {"diff", path}} {
			c := new(call).run(append(args, path)...)
			assert.NotContains(t, strings.ReplaceAll(c.stderr.String(), "-", " "), "internal error", args)
			if c.status != 0 {
				break
			}
		}
	})
}
