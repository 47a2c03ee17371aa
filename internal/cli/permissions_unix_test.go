//go:build unix

package cli_test

import (
	"io/fs"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/plantest"
)

func TestOnlyWhatHoldsSecretsIsPrivate(t *testing.T) {
	plan := plantest.Read(t, "secrets/tf-1.15.5.plan")
	t.Chdir(t.TempDir())
	defer syscall.Umask(syscall.Umask(0o022))
	require.NoError(t, os.WriteFile("x.plan", plan, 0o600))
	endsWith(t, 0, "extract", "x.plan", "-o", "members")
	modeOf := func(name string) fs.FileMode {
		info, err := os.Stat(name)
		require.NoError(t, err)
		return info.Mode().Perm()
	}
	assert.Equal(t, fs.FileMode(0o700), modeOf("members"))
	assert.Equal(t, fs.FileMode(0o600), modeOf("members/tfstate"))

	for want, commands := range map[fs.FileMode][]string{
		0o600: {
			"cat x.plan tfstate", "pack members", "-json x.plan", "show -json x.plan", "x.plan --show-sensitive",
			"check x.plan --show-sensitive", "diff x.plan x.plan --show-sensitive",
		},
		0o644: {
			"x.plan", "show x.plan --format json", "show x.plan --format html", "check x.plan --format sarif",
			"info x.plan", "why x.plan random_password.rotated", "diff x.plan x.plan", "ls x.plan",
			"path x.plan", "redact x.plan",
		},
	} {
		for _, command := range commands {
			endsWith(t, 0, append(strings.Fields(command), "--force", "-o", "out")...)
			assert.Equal(t, want, modeOf("out"), command)
		}
	}
}
