package network

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/afero"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/check/risks/judgetest"
)

func TestEveryTypeAndAttributeExists(t *testing.T) {
	for _, f := range families() {
		for _, row := range slices.Concat(f.holders, f.members) {
			for _, resourceType := range row.types {
				judgetest.Exists(t, resourceType, row.paths()...)
			}
		}
	}
}

func TestTheDocsListTheTypes(t *testing.T) {
	page, err := afero.ReadFile(afero.NewOsFs(), "../../../../docs/firewalls.md")
	require.NoError(t, err)
	_, section, _ := strings.Cut(string(page), "## Types that are judged")
	section, _, _ = strings.Cut(section, "\n## ")
	var listed []string
	typeName := regexp.MustCompile("`((?:aws|google|azurerm|kubernetes)_\\w+)`")
	for _, match := range typeName.FindAllStringSubmatch(section, -1) {
		listed = append(listed, match[1])
	}
	judged := slices.DeleteFunc(slices.Sorted(maps.Keys(judgedTypes())), func(name string) bool {
		return !Judge.Knows(name)
	})
	assert.ElementsMatch(t, judged, listed)
}
