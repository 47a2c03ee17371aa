package cli_test

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/spf13/afero"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/cli"
	"github.com/planinspect/planinspect/internal/fsutil"
	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/internal/unpack"
)

// FuzzMembers edits one member of a real plan, and runs a command that reads all of it. That reaches
// the parsers of the protobuf, the states, the manifest, the lock file and both syntaxes of configuration.
//
// The input is the edit, in numbers. The fuzzer shrinks the bytes and strings of each input that
// reaches new code, and with a command to run for each try, that would take all of its time.
func FuzzMembers(f *testing.F) {
	commands := [][]string{
		{"--all"}, {"--format", "json"}, {"--format", "html"}, {"info"}, {"check"},
		{"redact", "-o", "-"}, {"diff", "x.plan"},
	}
	var plans [][]fsutil.File
	for i, name := range []string{
		"syntax/tf-1.15.5", "values/tofu-1.11.5", "errored/tf-1.5.7", "destroy/tf-0.12.31", "secrets/tf-1.8.5",
	} {
		members, err := unpack.Members(plantest.Open(f, name+".plan").Archive)
		require.NoError(f, err)
		plans = append(plans, members)
		for member := range members {
			f.Add(uint8(i), uint8(member), uint8(i+member), uint16(40*member), uint8(1), uint32('0'), uint8(1))
		}
	}
	f.Fuzz(func(t *testing.T, plan, member, command uint8, at uint16, removed uint8, inserted uint32, length uint8) {
		members := slices.Clone(plans[int(plan)%len(plans)])
		edited := &members[int(member)%len(members)]
		start := int(at) % (len(edited.Data) + 1)
		end := min(start+int(removed), len(edited.Data))
		insertion := binary.LittleEndian.AppendUint32(nil, inserted)[:length%5]
		edited.Data = slices.Concat(edited.Data[:start], insertion, edited.Data[end:])

		fsys := afero.NewMemMapFs()
		require.NoError(t, afero.WriteFile(fsys, "x.plan", storedZip(t, members), 0o600))
		args := append(slices.Clone(commands[int(command)%len(commands)]), "x.plan")
		var stderr strings.Builder
		cli.Run(cli.Env{
			Args: args, Stdout: io.Discard, Stderr: &stderr, Fs: fsys,
			Getenv: func(string) string { return "" }, Now: time.Now,
		})
		assert.NotContains(t, stderr.String(), diag.CodeInternal, args)
		assert.NotContains(t, stderr.String(), "internal error", args)
	})
}

// storedZip does not compress, which would take longer than the command.
func storedZip(t *testing.T, members []fsutil.File) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, member := range members {
		w, err := archive.CreateHeader(&zip.FileHeader{Name: member.Name})
		require.NoError(t, err)
		_, err = w.Write(member.Data)
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	return out.Bytes()
}
