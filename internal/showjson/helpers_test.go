package showjson_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/afero"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/internal/secrets"
	"github.com/planinspect/planinspect/internal/showjson"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

var update = flag.Bool("update", false, "rewrite the golden files")

var fsys = afero.NewOsFs()

func fixture(t *testing.T, name string) string {
	t.Helper()
	data, err := afero.ReadFile(fsys, filepath.Join("testdata", name))
	require.NoError(t, err)
	return string(data)
}

func pin(t *testing.T, name, have string) {
	t.Helper()
	if *update {
		require.NoError(t, afero.WriteFile(fsys, filepath.Join("testdata", "golden", name), []byte(have), 0o644))
	}
	assert.Equal(t, fixture(t, "golden/"+name), have, name)
}

func indented(t *testing.T, document string) string {
	t.Helper()
	var out bytes.Buffer
	require.NoError(t, json.Indent(&out, []byte(document), "", " "))
	return out.String() + "\n"
}

// newest lists the plans of testdata/newest as plantest.Names does those of the corpus.
func newest(t *testing.T) (names []string) {
	t.Helper()
	paths, err := afero.Glob(fsys, plantest.Path("../newest/*/*.plan"))
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		scenario := filepath.Base(filepath.Dir(path))
		names = append(names, "../newest/"+scenario+"/"+strings.TrimSuffix(filepath.Base(path), ".plan"))
	}
	return names
}

func producers(t *testing.T, name string) string {
	t.Helper()
	return string(plantest.Read(t, name+".json"))
}

func parsed(t *testing.T, document string) *planfile.Plan {
	t.Helper()
	plan, err := showjson.Parse([]byte(document), planfile.Options{})
	require.NoError(t, err)
	return plan
}

func written(t *testing.T, plan *planfile.Plan) string {
	t.Helper()
	cfg, _ := config.Load(plan) // a document needs none
	var out strings.Builder
	require.NoError(t, showjson.Write(&out, plan, cfg))
	return out.String()
}

func scanned(t *testing.T, plan *planfile.Plan) (*config.Config, *secrets.Mask) {
	t.Helper()
	cfg, _ := config.Load(plan) // a document needs none
	mask, err := secrets.Scan(plan, cfg, secrets.Options{})
	require.NoError(t, err)
	return cfg, mask
}

func masked(t *testing.T, plan *planfile.Plan) (document string, hidAny bool) {
	t.Helper()
	cfg, mask := scanned(t, plan)
	var out strings.Builder
	hidAny, err := showjson.WriteMasked(&out, plan, cfg, mask)
	require.NoError(t, err)
	return out.String(), hidAny
}

// sides shows a change with its secrets, and then where they are marked.
func sides(c planfile.Change) string {
	return fmt.Sprintf("%s %s -> %s %v %v",
		c.Action, c.Before.Get().Unmark(), c.After.Get().Unmark(), c.Before.Sensitive, c.After.Sensitive)
}

// model writes out all that a plan holds.
func model(t *testing.T, plan *planfile.Plan) string {
	t.Helper()
	var out strings.Builder
	fmt.Fprintf(&out, "%s %s %s errored=%t applyable=%t complete=%t redacted=%t sanitized=%t %q\n", plan.Producer,
		plan.Version, plan.Mode, plan.Errored, plan.Applyable, plan.Complete, plan.Redacted, plan.Sanitized, plan.Notes)
	fmt.Fprintln(&out, "variables", plan.Variables)
	for _, list := range [][]*planfile.ResourceChange{plan.Changes, plan.Drift, plan.Deferred} {
		for _, c := range list {
			fmt.Fprintln(&out, "change", c.Address, c.DeposedKey, c.Provider, c.MovedFrom, c.Reason, c.DeferredReason)
			fmt.Fprintln(&out, " ", sides(c.Change), c.ReplacePaths)
			fmt.Fprintln(&out, " ", c.Import, c.BeforeIdentity.Get(), c.AfterIdentity.Get(), []string{c.GeneratedConfig})
		}
	}
	for _, output := range plan.Outputs {
		fmt.Fprintln(&out, "output", output.Name, output.Sensitive, sides(output.Change))
	}
	for _, call := range plan.Invocations {
		fmt.Fprintln(&out, "call", call.Address, call.Trigger, call.Caller, call.DeferredReason, call.Config.Get())
	}
	fmt.Fprintln(&out, "checks", plan.Checks)
	state, err := plan.State()
	require.NoError(t, err)
	for _, i := range state.Instances {
		fmt.Fprintln(&out, "state", i.Address, i.DeposedKey, i.Provider, i.Tainted, i.Dependencies, i.SchemaVersion)
		fmt.Fprintln(&out, " ", i.Attributes.Get(), i.Identity.Get())
	}
	return out.String()
}

// edited returns a document with one section replaced by what edit makes of it. A null section is left out.
func edited(t *testing.T, document, key string, edit func(value.Value) value.Value) string {
	t.Helper()
	tree, err := value.FromJSON(document, nil, len(document))
	require.NoError(t, err)
	var sections []value.Member
	for _, section := range tree.Members() {
		if section.Name == key {
			section.Value = edit(section.Value)
		}
		if section.Value.Kind() != value.Null {
			sections = append(sections, section)
		}
	}
	return string(value.NewMapping(value.Object, sections...).AppendJSON(nil))
}

func without(t *testing.T, document, key string) string {
	t.Helper()
	return edited(t, document, key, func(value.Value) value.Value { return value.Value{} })
}

// withoutAction filters the changes, as jq might.
func withoutAction(t *testing.T, document string, action planfile.Action) string {
	t.Helper()
	return edited(t, document, "resource_changes", func(changes value.Value) value.Value {
		var kept []value.Value
		for _, entry := range changes.Members() {
			if entry.Value.Get("change").Get("actions").String() != `["`+string(action)+`"]` {
				kept = append(kept, entry.Value)
			}
		}
		return value.NewSequence(value.Tuple, kept...)
	})
}
