package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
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
	for importer, imports := range importGraph(t) {
		require.Contains(t, rows, importer, "docs/architecture.md must list every package")
		for _, imported := range imports {
			if importer != "web/build" || imported != "os/exec" { // it runs the compiler, and is not shipped
				assert.NotContains(t, []string{"os/exec", "net", "net/http"}, imported, importer)
			}
			if own, isOwn := strings.CutPrefix(imported, module); isOwn {
				assert.Less(t, rows[own], rows[importer], "%s imports %s", importer, own)
			}
		}
	}
}

// importGraph gives the import paths that each folder's product files name.
func importGraph(t *testing.T) map[string][]string {
	t.Helper()
	graph := map[string][]string{}
	for _, file := range productFiles(t) {
		parsed, err := parser.ParseFile(token.NewFileSet(), path.Join(projectRoot, file), nil, parser.ImportsOnly)
		require.NoError(t, err)
		imports := graph[path.Dir(file)]
		for _, spec := range parsed.Imports {
			imports = append(imports, strings.Trim(spec.Path.Value, `"`))
		}
		graph[path.Dir(file)] = imports
	}
	return graph
}

func TestForbiddenEdges(t *testing.T) {
	graph := importGraph(t)
	var reach func(from string, reached map[string]bool)
	reach = func(from string, reached map[string]bool) {
		for _, imported := range graph[from] {
			if own, isOwn := strings.CutPrefix(imported, module); isOwn && !reached[own] {
				reached[own] = true
				reach(own, reached)
			}
		}
	}
	files := []string{"internal/input", "internal/cli"}
	printing := slices.Concat(files, []string{"internal/report"})
	for from, forbidden := range map[string][]string{
		"internal/report": files, "internal/review": files,
		"internal/check":       append(slices.Clone(printing), "internal/check/rules"),
		"internal/check/rules": printing, "internal/why": printing, "internal/compare": printing,
		"internal/info": printing, "internal/redact": printing, "internal/diff": printing,
	} {
		reached := map[string]bool{}
		reach(from, reached)
		require.NotEmpty(t, reached, from)
		for _, to := range forbidden {
			assert.False(t, reached[to], "%s depends on %s", from, to)
		}
	}
	// These hold a plan's secrets in clear, or could unmask them.
	for _, to := range []string{"internal/loaded", "internal/secrets", "internal/config", "internal/eval", "internal/showjson"} {
		assert.NotContains(t, graph["internal/report"], module+to, "a writer must get only what is masked")
	}
}

func TestEveryCodeIsDocumented(t *testing.T) {
	documented := ""
	for _, page := range []string{"errors.md", "inputs.md", "check.md"} {
		documented += readFile(t, projectRoot+"/docs/"+page)
	}
	codes := regexp.MustCompile(`(?:\bCode\w*(?::| +=) +|\b(?:note|warn)\()"([a-z-]+)"`)
	for _, file := range productFiles(t) {
		for _, match := range codes.FindAllStringSubmatch(readFile(t, path.Join(projectRoot, file)), -1) {
			assert.True(t, strings.Contains(documented, "`"+match[1]+"`"), "%s: the code %s is not in docs/errors.md", file, match[1])
		}
	}
}
