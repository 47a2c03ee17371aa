package objects

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/planinspect/planinspect/internal/check/risks/catalog"
	"github.com/planinspect/planinspect/internal/check/risks/judgetest"
	"github.com/planinspect/planinspect/planfile/schema"
)

// inSchema cuts a path to the part that a schema declares.
func inSchema(path string) string {
	declared, _, _ := strings.Cut(path, "[")
	return declared
}

func TestEveryRowIsInASchema(t *testing.T) {
	for _, name := range catalog.Names() {
		assert.True(t, catalog.Knows(name), "%s stands in another provider's table", name)
		rows := catalog.Lookup(name)
		paths := []string{rows.Of}
		for _, setting := range rows.Settings {
			paths = append(paths, inSchema(setting.Path))
			for _, match := range setting.Move.Unless {
				paths = append(paths, inSchema(match.Path))
			}
		}
		for _, expiry := range rows.Expiries {
			paths = append(paths, expiry.Of, topOf(expiry.Rules))
			if expiry.Rules != topOf(expiry.Rules) { // the rules are in a document
				continue
			}
			for _, path := range slices.Concat(expiry.Limits, expiry.Prefixes, expiry.Filters) {
				paths = append(paths, expiry.Rules+"."+path)
			}
			for _, match := range expiry.Except {
				paths = append(paths, expiry.Rules+"."+match.Path)
			}
		}
		judgetest.Exists(t, name, slices.DeleteFunc(paths, func(path string) bool { return path == "" })...)
	}
}

func TestEveryCommonRowIsInASchema(t *testing.T) {
	has := func(name, path string) bool {
		provider, _, _ := strings.Cut(name, "_")
		return slices.ContainsFunc(schema.Builtin(provider), func(release schema.BuiltinRelease) bool {
			found := release.Lookup(schema.Managed, name)
			if found == nil {
				return false
			}
			block := found.Block
			for _, step := range stepsOf(path) {
				attribute := block.Attribute(step)
				if attribute == nil {
					return false
				}
				block = attribute.Nested
			}
			return true
		})
	}
	names := append(catalog.Names(), "azurerm_key_vault", "azurerm_servicebus_namespace", "azurerm_data_factory",
		"aws_fsx_lustre_file_system")
	var paths []string
	for _, setting := range slices.Concat(catalog.Common, catalog.ProtectionSettings()) {
		paths = append(paths, setting.Path)
	}
	for _, lock := range catalog.Locks() {
		paths = append(paths, lock.Path)
	}
	for _, path := range paths {
		assert.True(t, slices.ContainsFunc(names, func(name string) bool { return has(name, path) }), path)
	}
}
