// Package plantest gives tests the bundled plans, and builds others from a few words.
package plantest

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/spf13/afero"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

var fsys = afero.NewOsFs()

// testdata finds the top-level folder of that name from the folder of whichever package is being tested.
var testdata = sync.OnceValue(func() string {
	dir, _ := filepath.Abs(".")
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if found, _ := afero.Exists(fsys, filepath.Join(dir, "testdata", "corpus")); found {
			break
		}
	}
	return filepath.Join(dir, "testdata")
})

// Path returns the absolute path of a file in testdata/corpus, such as "lifecycle/tf-1.15.5.plan".
func Path(name string) string { return filepath.Join(testdata(), "corpus", filepath.FromSlash(name)) }

// Large returns the path of a plan in testdata/large.
func Large(name string) string { return filepath.Join(testdata(), "large", name) }

// Read returns a file in testdata/corpus.
func Read(t testing.TB, name string) []byte {
	t.Helper()
	data, err := afero.ReadFile(fsys, Path(name))
	require.NoError(t, err)
	return data
}

// Open opens a plan in testdata/corpus.
func Open(t testing.TB, name string) *planfile.Plan {
	t.Helper()
	plan, err := planfile.Open(fsys, Path(name), planfile.Options{})
	require.NoError(t, err)
	return plan
}

// Names lists, without their extension, the plans of the corpus that open with no passphrase.
// Each has the producer's output beside it, in NAME.json and NAME.txt.
func Names(t testing.TB) (names []string) {
	t.Helper()
	paths, err := afero.Glob(fsys, Path("*/*.plan"))
	require.NoError(t, err)
	for _, path := range paths {
		if scenario := filepath.Base(filepath.Dir(path)); !slices.Contains([]string{"legacy", "encrypted"}, scenario) {
			names = append(names, scenario+"/"+strings.TrimSuffix(filepath.Base(path), ".plan"))
		}
	}
	require.NotEmpty(t, names)
	return names
}

// Value reads JSON, in which the string "?" stands for an unknown.
func Value(t testing.TB, text string) value.Value {
	t.Helper()
	v, err := value.FromJSON(text, nil, len(text))
	require.NoError(t, err)
	return withUnknowns(v)
}

func withUnknowns(v value.Value) value.Value {
	if v.Reveal() == "?" {
		return value.NewUnknown(nil)
	}
	return v.Rewrite(func(_ value.Step, member value.Value) value.Value { return withUnknowns(member) })
}

// Change returns a change whose action follows from which sides are null.
// The values are JSON as for Value, and sensitive names attributes that the plan marks on both sides.
func Change(t testing.TB, address, before, after string, sensitive ...string) *planfile.ResourceChange {
	t.Helper()
	parsed, err := planfile.ParseAddress(address)
	require.NoError(t, err)
	var marks []value.Path
	for _, name := range sensitive {
		marks = append(marks, value.Path{{Name: name}})
	}
	provider, _, _ := strings.Cut(parsed.Type, "_")
	change := &planfile.ResourceChange{
		Address: parsed, Provider: planfile.Provider{Source: planfile.Terraform.ImpliedSource(provider)},
	}
	change.Before = value.Ready(Value(t, before).MarkPaths(marks))
	change.After = value.Ready(Value(t, after).MarkPaths(marks))
	change.Action = planfile.Update
	switch "null" {
	case before:
		change.Action = planfile.Create
	case after:
		change.Action = planfile.Delete
	}
	return change
}

// New returns a plan of Terraform 1.15 with a configuration of one file.
func New(source string, changes ...*planfile.ResourceChange) *planfile.Plan {
	plan := planfile.New(planfile.Terraform, "1.15.5")
	plan.Changes = changes
	plan.Archive.Set(planfile.SourceModule{}.Member("main.tf"), []byte(source))
	return plan
}

// Save writes a plan into a temporary folder, and returns its path.
func Save(t testing.TB, plan *planfile.Plan) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "x.plan")
	require.NoError(t, plan.WriteFile(fsys, path))
	return path
}

// Reopen returns the plan as a reader would get it.
func Reopen(t testing.TB, plan *planfile.Plan) *planfile.Plan {
	t.Helper()
	data, err := plan.Bytes()
	require.NoError(t, err)
	reopened, err := planfile.Parse(data, planfile.Options{})
	require.NoError(t, err)
	return reopened
}
