package input

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/faultfs"
)

func noise(size int) string {
	data := make([]byte, size)
	must(rand.Read(data))
	return string(data)
}

func TestTreeIsSearchedByContent(t *testing.T) {
	files := tree{
		"app/.terragrunt-cache/x/y/out.bin":  planA,
		"app/.terragrunt-cache/x/y/out.json": jsonA,
		"app/main.tf":                        "locals {\n}\n",
		"app/empty.tf":                       "",
		"app/terraform.tfstate":              `{"version":4,"lineage":"x"}`,
		"app/.terraform/modules/m/fixture":   planB,
		"app/provider":                       "\x7fELF\x00" + noise(headSize),
		"app/lambda.zip":                     zipped(tree{"bootstrap": "\x00" + noise(1<<20)}),
		"big.zip":                            zipped(tree{"bootstrap": "\x00" + noise(1<<20), "x": planB}),
		"README.md":                          "# Example\n" + jsonA,
		"policy/mock.json":                   `{"mock":` + jsonA + "}",
		"schema.json":                        `{"format_version":"1.0","provider_schemas":{}}`,
		"vpc/wrapped":                        encoded(gzipped(planB)),
	}
	want := []string{"app/.terragrunt-cache/x/y/out.bin", "app/.terragrunt-cache/x/y/out.json", "big.zip/x", "vpc/wrapped"}
	f := inFolder(t, files)
	assert.Equal(t, want, outcome(f, "."))
	assert.Equal(t, want, outcome(f, ".", "vpc"), "a plan counts once")

	sources, _, err := inFolder(t, tree{"a.zip": zipped(files)}).Find([]string{"a.zip"})
	require.NoError(t, err)
	require.Len(t, sources, len(want))
	assert.Equal(t, "a.zip/app", sources[0].Title)
	assert.False(t, sources[0].ModTime.IsZero())
}

func TestBadFilesInATreeHideNoOthers(t *testing.T) {
	assert.Equal(t, []string{
		"z", "warning console-output e.plan", "warning truncated f.zip", "truncated a", "no-passphrase b", "empty c/tfplan", "truncated d", "legacy-plan g",
	}, outcome(inFolder(t, tree{
		"a": planA[:900], "b": sample("encrypted/tofu-1.11.5.plan"), "c/tfplan": "", "d": jsonA[:900],
		"e.plan": sample("lifecycle/tf-1.15.5.txt"), "f.zip": zipped(tree{"x": noise(500)})[:300], "g": sample("legacy/tf-0.11.14.plan"), "z": planA,
	}), "."))
	assert.Equal(t, []string{"b", "no-plan a"}, outcome(inFolder(t, tree{"a/main.tf": "", "b": planA}), "a", "b"))
}

func TestTwoPlansInOneCache(t *testing.T) {
	const x, y = "app/.terragrunt-cache/x/p", "app/.terragrunt-cache/y/p"
	f := inFolder(t, tree{x: planA, y: planB, "vpc/p": planB})
	assert.Equal(t, []string{"vpc/p", "stale-cache app"}, outcome(f, "."))
	assert.Equal(t, []string{x, y}, outcome(f, x, y), "the user may name both")
	assert.Equal(t, []string{x}, outcome(inFolder(t, tree{x: planA, y: planA}), "."), "a copy is no rival")
}

func TestTheCacheHoldsACopyOfTheUnitsFolder(t *testing.T) {
	const cache = "app/.terragrunt-cache/x/y/modules/app/"
	for _, name := range []string{"tfplan", "plans/out"} {
		f := inFolder(t, tree{"app/" + name: planA, cache + name: planB, "vpc/" + name: planB})
		for _, arg := range []string{".", "**/" + filepath.Base(name)} {
			assert.Equal(t, []string{"vpc/" + name, "stale-cache app"}, outcome(f, arg), arg)
		}
		assert.Equal(t, []string{"app/" + name}, outcome(f, "app/"+name))
		same := inFolder(t, tree{"app/" + name: planA, cache + name: planA})
		assert.Equal(t, []string{cache + name}, outcome(same, "."), "a copy counts once")
	}
}

func TestEqualPlansInTwoUnitsCountTwice(t *testing.T) {
	assert.Equal(t, []string{"a/p", "b/p"}, outcome(inFolder(t, tree{"a/p": planA, "b/p": planA}), "."))
}

func TestLinksAreFollowedOnce(t *testing.T) {
	f := inFolder(t, tree{"live/z/p": planA, "elsewhere/p": planB})
	for name, target := range map[string]string{"live/a": "z", "live/z/loop": "..", "live/out": "../elsewhere", "live/b": "z/p", "live/gone": "nowhere"} {
		_ = os.Symlink(target, filepath.Join(f.Dir, name))
		if _, err := os.Readlink(filepath.Join(f.Dir, name)); err != nil {
			t.Skip("cannot make symbolic links here")
		}
	}
	assert.Equal(t, []string{"live/z/p", "live/out/p"}, outcome(f, "live"))
}

func TestEveryFaultIsReported(t *testing.T) {
	f := inFolder(t, tree{"a/p": planA, "a/main.tf": "x", "b.plan": planB, "c": jsonA})
	disk := f.Fs
	for n := 1; ; n++ {
		faulty := faultfs.New(disk, n)
		f.Fs = faulty
		sources, _, err := f.Find([]string{"a", "c", "b.plan"})
		if faulty.Failed() == "" {
			require.NoError(t, err)
			assert.Len(t, sources, 3)
			return
		}
		assert.ErrorIs(t, err, faultfs.ErrInjected, faulty.Failed())
		assert.GreaterOrEqual(t, len(sources), 2)
	}
}

func TestPatterns(t *testing.T) {
	f := inFolder(t, tree{"a/x.plan": planA, "a/b/y.plan": planA, "z.plan": planA, "[z].plan": planA})
	for pattern, want := range map[string]string{
		"*/*.plan": "a/x.plan", "a/**/*.plan": "a/b/y.plan a/x.plan", "?.plan": "z.plan", "[z].plan": "[z].plan", "'a/?.plan'": "a/x.plan",
		"*.json": "not-found *.json",
	} {
		assert.Equal(t, want, strings.Join(outcome(f, pattern), " "))
	}
}
