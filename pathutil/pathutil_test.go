package pathutil

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var repo = Context{OS: Windows, Dir: `C:\repo`, DriveDirs: []string{`D:\data`}}

func TestRecordedCases(t *testing.T) {
	data, err := os.ReadFile("../testdata/windows-paths.jsonl")
	require.NoError(t, err)
	count := 0
	for line := range strings.Lines(string(data)) {
		var c struct {
			Cwd, Input, Want string
			Kind             Kind
			Drives           map[string]string `json:"drive_cwds"`
		}
		require.NoError(t, json.Unmarshal([]byte(line), &c))
		full, err := Context{Windows, c.Cwd, slices.Collect(maps.Values(c.Drives))}.Full(c.Input)
		require.NoError(t, err)
		assert.Equal(t, c.Want, full, "%s in %s", c.Input, c.Cwd)
		assert.Equal(t, c.Kind, Windows.Kind(c.Input), c.Input)
		count++
	}
	assert.Equal(t, 460, count)
}

func TestFull(t *testing.T) {
	for _, c := range []struct {
		context  Context
		in, want string
		err      error
	}{
		{repo, `dir\CON`, `\\.\CON`, nil},
		{repo, `C:nul.txt`, `\\.\nul`, nil},
		{repo, `CON\a`, `C:\repo\CON\a`, nil},
		{repo, `\\h\s\NUL`, `\\h\s\NUL`, nil},
		{repo, `  `, "", ErrEmpty},
		{repo, "a\x00", "", ErrNULByte},
		{Context{OS: Windows, Dir: `\\?\C:\repo`}, `\a`, `\\?\C:\a`, nil},
		{Context{OS: Windows, Dir: "/home"}, "a", "", ErrWorkingFolder},
		{Context{OS: Windows}, `C:\a`, `C:\a`, nil},
		{Context{OS: POSIX, Dir: "/"}, `../C:\NUL. /`, `/C:\NUL. `, nil},
		{Context{OS: POSIX, Dir: "/a"}, `NUL`, `/a/NUL`, nil},
	} {
		full, err := c.context.Full(c.in)
		assert.ErrorIs(t, err, c.err, c.in)
		assert.Equal(t, c.want, full)
	}
}

func TestJoin(t *testing.T) {
	for want, elements := range map[string][]string{
		``: {"", ""}, `C:\a\c`: {`C:/a/b`, "", `..\c`}, `D:\x`: {`C:\a`, `D:\x`}, `C:\x`: {`C:\a`, `\x`},
		`\\h\s\x`: {`\\h\s\a`, `/x`}, `\\h\s`: {`\\h\s`, `..`}, `C:\a\x`: {`C:\a`, `c:x`}, `D:x`: {`C:\a`, `D:x`},
		`C:x`: {`C:`, `x`}, `..\b`: {`a`, `..\..\b`}, `\a`: {`\`, `a`}, `.\C:x`: {`a`, `..\C:x`},
	} {
		assert.Equal(t, want, Windows.Join(elements...))
	}
	assert.Equal(t, `/b/c\d`, POSIX.Join("a", "/b", `c\d/`))
}

func TestRelAndEqual(t *testing.T) {
	for target, want := range map[string]string{
		`c:/REPO/`: `.`, `\\?\C:\repo\A`: `A`, `\x\y`: `..\x\y`, `\\?\C:\repo.`: `..\repo.`, `.\a:b`: `.\a:b`,
	} {
		rel, err := repo.Rel(".", target)
		require.NoError(t, err)
		assert.Equal(t, want, rel)
	}
	_, err := repo.Rel(".", "D:x")
	assert.ErrorIs(t, err, ErrDifferentRoots)
	assert.True(t, repo.Equal(`\\?\UNC\H\s\Ä`, `//h/S/ä.`))
	assert.False(t, repo.Equal(`\\h\s`, `\\h\t`))
	assert.False(t, repo.Equal("ı", "I"))
	assert.False(t, Context{OS: POSIX, Dir: "/"}.Equal("a", "A"))
}

func TestSpellings(t *testing.T) {
	for _, p := range []string{`C:\`, `D:\my plans\größe #1 100%.plan`} {
		for _, spelling := range Spellings() {
			text, ok := Windows.Spell(p, spelling)
			require.True(t, ok)
			back, from, _ := Windows.Unspell(text)
			assert.Equal(t, p, back)
			assert.Equal(t, spelling, from)
		}
	}
	for text, want := range map[string]string{
		"/c": `C:\`, "file://h/s/a": `\\h\s\a`, "file:////h/s": `\\h\s`, `FILE://C:\a`: `C:\a`, "file://localhost/c%3A/a": `c:\a`,
		"/mnt/data/a": "", "/home": "", "file:a": "", "c/a": "",
	} {
		p, _, _ := Windows.Unspell(text)
		assert.Equal(t, want, p, text)
	}
	for p, want := range map[string]string{`\\wsl$\Debian\home\a`: "/home/a", `\\?\C:\a`: "/mnt/c/a", `\\h\s\a`: "", `C:a`: ""} {
		text, _ := Windows.Spell(p, WSL)
		assert.Equal(t, want, text, p)
	}
	p, _, _ := POSIX.Unspell("file:///tmp/a%20b")
	assert.Equal(t, "/tmp/a b", p)
	_, _, ok := POSIX.Unspell("file://host/a")
	assert.False(t, ok)
}

func TestProblems(t *testing.T) {
	for p, want := range map[string][]string{
		"../a/b.tf":                 nil,
		`D:com¹.txt`:                {"drive-relative", "reserved-name"},
		`\\?\C:\a.\b?`:              {"windows-root", "backslash", "trailing-dot-or-space", "forbidden-character"},
		strings.Repeat("\xff", 260): {"invalid-utf8", "long-name", "long-path"},
	} {
		var codes []string
		for _, problem := range Windows.Problems(p) {
			codes = append(codes, problem.Code)
		}
		assert.Equal(t, want, codes, p)
	}
	for _, name := range []string{"", "..", "a/b", `a\b`, "a:b", "a\n", "nul .tf", "a "} {
		assert.Error(t, CheckName(name), name)
	}
	assert.NoError(t, CheckName(".terraform.lock.hcl"))
}

func TestDeviceName(t *testing.T) {
	for p, want := range map[string]string{`a\nul.txt`: "nul", `//./pipe/x`: `pipe\x`, `\\.\C:\x`: "", `\\?\UNC\h\s\NUL`: "", "null": ""} {
		name, ok := DeviceName(p)
		assert.Equal(t, want, name)
		assert.Equal(t, want != "", ok)
	}
}

func FuzzPaths(f *testing.F) {
	for _, seed := range []string{`\\h\\s\..`, `\\?\UNC`, "é:.. ", "file:///C:/%", `\\\`, "/mnt/c"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, p string) {
		root, rest := Windows.SplitRoot(p)
		assert.Equal(t, p, root+rest)
		Windows.Problems(Windows.Join(p, p))
		Windows.Unspell(p)
		Windows.Spell(p, WSL)
		if full, err := repo.Full(p); err == nil {
			assert.True(t, Windows.IsAbs(full), full)
			assert.NotContains(t, full, "/")
			assert.True(t, repo.Equal(p, p))
		}
	})
}
