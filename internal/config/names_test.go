package config_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/spf13/afero"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// rootNames are the first words of references that are not also the type of a block, as "module" and "data" are.
// No code can follow references without them.
var rootNames = []string{"var", "local", "each", "self", "path", "tofu"}

// interpretedNames returns the root names that a Go file tests for.
func interpretedNames(t *testing.T, source []byte) (found []string) {
	t.Helper()
	file, err := parser.ParseFile(token.NewFileSet(), "", source, 0)
	require.NoError(t, err)
	note := func(operands ...ast.Expr) {
		for _, operand := range operands {
			if literal, ok := operand.(*ast.BasicLit); ok {
				text, _ := strconv.Unquote(literal.Value)
				if slices.Contains(rootNames, strings.TrimSuffix(text, ".")) {
					found = append(found, text)
				}
			}
		}
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.CaseClause:
			note(node.List...)
		case *ast.BinaryExpr:
			if node.Op == token.EQL || node.Op == token.NEQ {
				note(node.X, node.Y)
			}
		case *ast.CallExpr:
			function, ok := node.Fun.(*ast.SelectorExpr)
			if ok && (function.Sel.Name == "HasPrefix" || function.Sel.Name == "CutPrefix") {
				note(node.Args...)
			}
		}
		return true
	})
	return found
}

func TestNoOtherPackageInterpretsNames(t *testing.T) {
	const sample = `package p; func f() { switch root { case "var": g(root == "each", strings.HasPrefix(s, "local.")) } }`
	require.Equal(t, []string{"var", "each", "local."}, interpretedNames(t, []byte(sample)))

	fsys := afero.NewOsFs()
	require.NoError(t, afero.Walk(fsys, "..", func(path string, _ fs.FileInfo, err error) error {
		isOwn := filepath.Base(filepath.Dir(path)) == "config"
		if err != nil || isOwn || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
			return err
		}
		source, err := afero.ReadFile(fsys, path)
		require.NoError(t, err)
		if text := string(source); strings.Contains(text, "/internal/config\"") || strings.Contains(text, "hashicorp/hcl") {
			assert.Empty(t, interpretedNames(t, source), "%s: ask config.Scope.Resolve", path)
		}
		return nil
	}))
}
