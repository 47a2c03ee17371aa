package cli_test

import (
	"strings"
	"testing"
	"time"

	"github.com/spf13/afero"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/cli"
)

// soonAfterTheCorpus is within an hour of when its plans were made.
var soonAfterTheCorpus = time.Date(2026, 12, 25, 11, 0, 0, 0, time.UTC)

// screen is a stream that can claim to be a terminal.
type screen struct {
	strings.Builder
	terminal bool
}

func (s *screen) IsTerminal() bool { return s.terminal }

// call is one run of the program, inside the test's process.
type call struct {
	env            map[string]string
	stdin          string
	stdout, stderr screen
	status         int
}

func (c *call) run(args ...string) *call {
	c.status = cli.Run(cli.Env{
		Args: args, Stdin: strings.NewReader(c.stdin), Stdout: &c.stdout, Stderr: &c.stderr, Fs: afero.NewOsFs(),
		Getenv: func(name string) string { return c.env[name] }, Now: func() time.Time { return soonAfterTheCorpus },
	})
	return c
}

// endsWith runs the program, and requires its status.
func endsWith(t testing.TB, status int, args ...string) *call {
	t.Helper()
	c := new(call).run(args...)
	require.Equal(t, status, c.status, "%q said: %s", args, c.stderr.String())
	return c
}

func printed(t testing.TB, args ...string) string {
	t.Helper()
	return endsWith(t, 0, args...).stdout.String()
}
