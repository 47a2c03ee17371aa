package planfile_test

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/planfile"
)

func withStates(t *testing.T, current, previous string) []byte {
	t.Helper()
	data, err := os.ReadFile(plantest.Path("aws-stack/tf-1.15.5.plan"))
	require.NoError(t, err)
	archive, err := planfile.ParseArchive(data, planfile.Limits{})
	require.NoError(t, err)
	archive.Set(planfile.StateMember, []byte(current))
	archive.Set(planfile.PreviousStateMember, []byte(previous))
	data, err = archive.Bytes()
	require.NoError(t, err)
	return data
}

func describePrevious(t *testing.T, data []byte) string {
	t.Helper()
	plan, err := planfile.Parse(data, planfile.Options{})
	require.NoError(t, err)
	state, err := plan.PreviousState()
	if err != nil {
		return err.Error()
	}
	text := fmt.Sprint("serial ", state.Serial)
	for _, instance := range state.Instances {
		text += fmt.Sprint(", ", instance.Address, " ", instance.Attributes.Get())
	}
	return text
}

func listOf(id string) string {
	return `[{"mode": "managed", "type": "a_b", "name": "c", "instances": [{"attributes": {"id": "` + id + `"}}]}]`
}

func TestAPreviousStateThatEndsLikeTheCurrent(t *testing.T) {
	const key = "\n  \"resources\": "
	tail := key + listOf("new") + "\n}"
	current := `{"version": 4, "serial": 12,` + tail
	for _, c := range []struct{ name, current, previous, want string }{
		{"another head", current, `{"version": 4, "serial": 0,` + tail, `serial 0, a_b.c {id = "new"}`},
		{"another value", current, strings.Replace(current, "new", "old", 1), `serial 12, a_b.c {id = "old"}`},
		{"another key", current, `{"version": 4, "other": ` + listOf("new") + "\n}", "serial 0"},
		{
			"two lists", current, `{"version": 4, "resources": ` + listOf("old") + "," + tail,
			`serial 0, a_b.c {id = "old"}, a_b.c {id = "new"}`,
		},
		{
			"the key within another value",
			`{"version": 4, "resources": ` + listOf("new") + `, "other": {` + key + "[]}}",
			`{"version": 4, "resources": ` + listOf("old") + `, "other": {` + key + "[]}}",
			`serial 0, a_b.c {id = "old"}`,
		},
	} {
		assert.Equal(t, c.want, describePrevious(t, withStates(t, c.current, c.previous)), c.name)
	}
}

func TestARepeatedStateStillNeedsItsChecksum(t *testing.T) {
	state := `{"version": 4,` + "\n  \"resources\": " + listOf("new") + "\n}"
	data := withStates(t, state, state)
	const checksumToName = 30 // in an entry of a zip file's directory
	data[bytes.LastIndex(data, []byte(planfile.PreviousStateMember))-checksumToName]++
	assert.Contains(t, describePrevious(t, data), "does not match the size or checksum")
}
