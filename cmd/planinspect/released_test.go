package main

import (
	"encoding/json"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const released = "testdata/released"

// printedNow runs the program among the files that a release wrote.
func printedNow(t *testing.T, status int, args ...string) string {
	t.Helper()
	p := planinspect(t, args...)
	p.Dir = released
	return p.expect(status, "").stdout.String()
}

func printedThen(t *testing.T, name string) string {
	return readFile(t, filepath.Join(released, "printed", filepath.Base(name)+".txt"))
}

func decoded[T any](t *testing.T, text string) (result T) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(text), &result))
	return result
}

func assertOpensAs(t *testing.T, stored, path string) {
	t.Helper()
	now := decoded[map[string]json.RawMessage](t, printedNow(t, 0, "-json", path))
	for section, then := range decoded[map[string]json.RawMessage](t, printedThen(t, stored)) {
		assert.JSONEq(t, string(then), string(now[section]), "%s of %s", section, stored)
	}
	assert.Contains(t, printedNow(t, 0, path), "Plan: 4 to add, 0 to change, 4 to destroy.", stored)
}

func TestReleasedPlansKeepOpening(t *testing.T) {
	for _, name := range []string{"plans/packed.plan", "redacted.plan", "all-strings.plan", "redacted.json"} {
		assertOpensAs(t, name, name)
	}
	for _, name := range []string{"redacted.plan", "all-strings.plan"} {
		facts := printedNow(t, 0, "info", "--format", "json", name)
		assert.True(t, decoded[struct{ Redacted bool }](t, facts).Redacted, name)
	}
}

func TestAReleasedFolderKeepsPacking(t *testing.T) {
	packed := filepath.Join(t.TempDir(), "x.plan")
	printedNow(t, 0, "pack", "extracted", "-o", packed)
	assertOpensAs(t, "packed.plan", packed)
	assert.Equal(t, printedNow(t, 0, "ls", "plans/packed.plan"), printedNow(t, 0, "ls", packed))
}

func TestAReleasedConfigurationKeepsItsMeaning(t *testing.T) {
	type verdict struct {
		Findings []struct {
			Rule, Severity string
			Instances      []string
		}
		Waived []struct {
			Reason, Expires string
			Count           int
		}
	}
	then := decoded[verdict](t, printedThen(t, "config.hcl"))
	printed := printedNow(t, 3, "check", "--config", "config.hcl", "--format", "json", "plans/packed.plan")
	now := decoded[verdict](t, printed)
	assert.ElementsMatch(t, then.Findings, now.Findings)
	assert.ElementsMatch(t, then.Waived, now.Waived)
}
