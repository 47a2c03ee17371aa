package input

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/spf13/afero"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/pathutil"
)

func TestOtherSpellingsOpenWithANote(t *testing.T) {
	f := inFolder(t, tree{"my plans/x.plan": planA})
	f.Getenv = func(name string) string { return map[string]string{"HOME": f.Dir}[name] }
	path := filepath.Join(f.Dir, "my plans", "x.plan")
	args := []string{"'" + path + "'", `"my plans/x.plan"`, `my plans"`, "~/my plans/x.plan", `~\my plans\x.plan`}
	for _, spelling := range pathutil.Spellings() {
		if text, ok := pathutil.Host().Spell(path, spelling); ok {
			args = append(args, text)
		}
	}
	for _, arg := range args {
		sources, notes, err := f.Find([]string{arg})
		require.NoError(t, err, arg)
		assert.True(t, os.SameFile(must(os.Stat(path)), must(os.Stat(sources[0].Path))), arg)
		require.Len(t, notes, 1, arg)
		assert.Equal(t, "respelled", notes[0].Code)
	}
}

func TestWindowsPathsUnderWSL(t *testing.T) {
	if onWindows() {
		t.Skip("WSL is Linux")
	}
	f := &Finder{Fs: afero.NewMemMapFs()}
	require.NoError(t, afero.WriteFile(f.Fs, "/mnt/c/src/x.plan", []byte(planA), 0o600))
	for _, arg := range []string{`C:\src\x.plan`, "file:///C:/src/x.plan", "/c/src/x.plan", `C:\src\*.plan`} {
		assert.Equal(t, []string{"/mnt/c/src/x.plan"}, outcome(f, arg))
	}
	path, _, err := f.Output(`C:\src\out.txt`)
	require.NoError(t, err)
	assert.Equal(t, "/mnt/c/src/out.txt", path)
	_, _, err = f.Output(`D:\out.txt`)
	assert.Contains(t, printed(err), "Windows path")
}

func TestFailuresGiveTheLikelyCause(t *testing.T) {
	f := inFolder(t, tree{"infra/prod.plan": planA})
	f.Commands = []string{"show", "why"}
	cases := map[string]string{
		"infra/a/b.plan":             "exists is " + filepath.Join(f.Dir, "infra") + "\n",
		"infra/../gone.plan":         "resolved: " + filepath.Join(f.Dir, "gone.plan"),
		"infra/prd.plan":             `"prod.plan"; did you mean`,
		"shwo":                       `command "show"`,
		`C:\my plans" --format json`: "swallowed the arguments after it (--format json)",
		"C:srcinfrax.plan":           "backslashes",
		"https://example.invalid/x":  "never fetched",
		"C:/Program Files/Git/x":     "MSYS_NO_PATHCONV",
		"%TEMP%/x":                   "expanded",
		".json":                      "PowerShell",
		"":                           "variable",
	}
	if onWindows() {
		cases["NUL"], cases["/?"] = "device", "flags start with --"
		if _, err := os.Stat(`Q:\`); err != nil {
			cases[`Q:\x.plan`], cases["/q/x.plan"] = "no drive Q:", "cannot open"
		}
	} else {
		cases[`Q:\src\x.plan`] = "Windows path"
	}
	for arg, want := range cases {
		_, _, err := f.Find([]string{arg})
		assert.Contains(t, printed(err), want)
	}
}

func TestPathSplitAtItsSpaces(t *testing.T) {
	f := inFolder(t, tree{"my old plans/x.plan": planA, "y.plan": planA})
	for _, pieces := range [][]string{{"my", "old", "plans/x.plan"}, {"'my", "old", "plans/x.plan'"}} {
		sources, _, err := f.Find(append(pieces, "y.plan"))
		assert.Len(t, sources, 1)
		assert.Contains(t, printed(err), `put it in double quotes: "my old plans/x.plan"`)
		assert.NotContains(t, printed(err), "not-found")
	}
}

func TestOutputAndText(t *testing.T) {
	f := inFolder(t, tree{"home/schema.json": wide("{}"), "out/x": ""})
	f.Getenv = func(string) string { return filepath.Join(f.Dir, "home") }
	for arg, want := range map[string]string{"new.txt": "new.txt", "~/a/b": "home/a/b", "'out/new.txt'": "out/new.txt"} {
		path, _, err := f.Output(arg)
		require.NoError(t, err)
		assert.Equal(t, filepath.Join(f.Dir, want), path)
	}
	text, _, err := f.ReadText("~/schema.json")
	require.NoError(t, err)
	assert.Equal(t, "{}", string(text))
	_, _, err = f.ReadText("out")
	assert.Error(t, err)
}

func TestMangledArguments(t *testing.T) {
	f := inFolder(t, tree{".tfplan": planA})
	assert.ErrorContains(t, f.CheckArgs([]string{"-out=report", ".json", "p"}), "-out=report.json")
	assert.ErrorContains(t, f.CheckArgs([]string{"-out=", "./a.txt"}), "-out=./a.txt")
	for _, fine := range []string{".tfplan", ".", "..", "./x", "x"} {
		assert.NoError(t, f.CheckArgs([]string{"-out=report", fine}))
	}
	assert.Len(t, ArgHints([]string{`a.b["c d"]`, `C:\my dir" -o x`}), 1)
}
