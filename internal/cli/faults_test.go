package cli_test

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/spf13/afero"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/cli"
	"github.com/planinspect/planinspect/internal/faultfs"
)

// faultCase is a command that writes. It runs in a folder that holds in/x.plan, in/x.json and old.txt.
type faultCase struct {
	command string
	// prepare holds commands to run first, without faults.
	prepare []string
	// survivesStat allows a failed stat to give the right result, as afero.ReadFile uses one only to size its buffer.
	survivesStat bool
}

var faultCases = []faultCase{
	{command: "show in/x.plan -o new.txt"},
	{command: "show in/x.plan --force -o old.txt"},
	{command: "show in/x.json --format summary --force -o old.txt"},
	{command: "info in/x.plan --format json --force -o old.txt"},
	{command: "path --os posix /x -o new.txt"},
	{command: "show in/x.plan --format json --force -o old.txt"},
	{command: "cat in/x.plan tfplan --force -o old.txt"},
	{command: "redact in/x.plan --force -o old.txt"},
	{command: "extract in/x.plan -o new"},
	{command: "pack members --force -o old.txt", prepare: []string{"extract in/x.plan -o members"}, survivesStat: true},
}

func TestEveryFileSystemFault(t *testing.T) {
	corpus, err := filepath.Abs("../../testdata/corpus/first-bucket")
	require.NoError(t, err)
	for _, c := range faultCases {
		t.Run(c.command, func(t *testing.T) {
			var survived []map[string]string
			for n := 1; ; n++ {
				c.enterNewFolder(t, corpus)
				before := folderContents(t)
				faulty := faultfs.New(afero.NewOsFs(), n)
				status, stderr := runOnFs(faulty, c.command)
				failed := faulty.Failed()
				if failed == "" {
					assert.Greater(t, n, 1, "the command goes around its file system")
					assert.Zero(t, status, stderr)
					assert.NotEqual(t, before, folderContents(t), "the command writes nothing")
					for _, contents := range survived {
						assert.Equal(t, folderContents(t), contents, "a failed stat changed the result")
					}
					return
				}
				if c.survivesStat && status == 0 && strings.HasPrefix(failed, "stat ") {
					survived = append(survived, folderContents(t))
					continue
				}
				assert.Equal(t, 1, status, failed)
				assert.Contains(t, stderr, faultfs.ErrInjected.Error(), failed)
				assert.Equal(t, before, folderContents(t), failed)
			}
		})
	}
}

func (c faultCase) enterNewFolder(t *testing.T, corpus string) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.Mkdir("in", 0o700))
	require.NoError(t, os.WriteFile("old.txt", []byte("the old file"), 0o600))
	for _, extension := range []string{".plan", ".json"} {
		content, err := os.ReadFile(filepath.Join(corpus, "tf-1.15.5"+extension))
		require.NoError(t, err)
		require.NoError(t, os.WriteFile("in/x"+extension, content, 0o600))
	}
	for _, command := range c.prepare {
		status, stderr := runOnFs(afero.NewOsFs(), command)
		require.Zero(t, status, stderr)
	}
}

func runOnFs(fsys afero.Fs, command string) (status int, stderr string) {
	var out, messages strings.Builder
	status = cli.Run(cli.Env{
		Args: strings.Fields(command), Stdin: strings.NewReader(""), Stdout: &out, Stderr: &messages,
		Fs: fsys, Getenv: func(string) string { return "" }, Now: time.Now,
	})
	return status, messages.String()
}

// folderContents maps each name below the working folder to a digest of its content.
func folderContents(t *testing.T) map[string]string {
	contents := map[string]string{}
	require.NoError(t, filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		var content []byte
		if err == nil && !entry.IsDir() {
			content, err = os.ReadFile(path)
		}
		contents[path] = fmt.Sprintf("%x", sha256.Sum256(content))
		return err
	}))
	return contents
}
