package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	projectRoot = "../.."
	module      = "github.com/planinspect/planinspect/"
)

// productFiles returns the Go files that are not tests, relative to the project's root.
func productFiles(t *testing.T) (files []string) {
	t.Helper()
	require.NoError(t, filepath.WalkDir(projectRoot, func(file string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && (entry.Name() == "testdata" || entry.Name() == ".git") {
			return fs.SkipDir
		}
		if strings.HasSuffix(file, ".go") && !strings.HasSuffix(file, "_test.go") {
			files = append(files, strings.TrimPrefix(filepath.ToSlash(file), projectRoot+"/"))
		}
		return err
	}))
	require.NotEmpty(t, files)
	return files
}

func TestImportsGoOneWay(t *testing.T) {
	rows := map[string]int{}
	for i, line := range strings.Split(readFile(t, projectRoot+"/docs/architecture.md"), "\n") {
		if cells := strings.Split(line, "|"); len(cells) > 2 {
			for _, name := range regexp.MustCompile("`(.+?)`").FindAllStringSubmatch(cells[1], -1) {
				rows[name[1]] = i
			}
		}
	}
	for _, file := range productFiles(t) {
		require.Contains(t, rows, path.Dir(file), "docs/architecture.md must list every package")
		parsed, err := parser.ParseFile(token.NewFileSet(), path.Join(projectRoot, file), nil, parser.ImportsOnly)
		require.NoError(t, err)
		for _, spec := range parsed.Imports {
			imported := strings.Trim(spec.Path.Value, `"`)
			assert.NotContains(t, []string{"os/exec", "net", "net/http"}, imported, file)
			if own, isOwn := strings.CutPrefix(imported, module); isOwn {
				assert.Less(t, rows[own], rows[path.Dir(file)], "%s imports %s", file, own)
			}
		}
	}
}

func TestEveryCodeIsDocumented(t *testing.T) {
	documented := readFile(t, projectRoot+"/docs/errors.md") + readFile(t, projectRoot+"/docs/inputs.md")
	codes := regexp.MustCompile(`(?:\bCode\w*(?::| +=) +|\b(?:note|warn)\()"([a-z-]+)"`)
	for _, file := range productFiles(t) {
		for _, match := range codes.FindAllStringSubmatch(readFile(t, path.Join(projectRoot, file)), -1) {
			assert.True(t, strings.Contains(documented, "`"+match[1]+"`"), "%s: the code %s is not in docs/errors.md", file, match[1])
		}
	}
}
