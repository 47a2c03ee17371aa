package objects

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/afero"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/check/risks/catalog"
)

var update = flag.Bool("update", false, "rewrite the list of types in docs/risks.md")

func inCode(names []string) string { return "`" + strings.Join(names, "`, `") + "`" }

func typesSection() string {
	var common []string
	for _, setting := range slices.Concat(catalog.Common, catalog.ProtectionSettings()) {
		common = append(common, setting.Path)
	}
	slices.Sort(common)
	byProvider := map[string][]string{}
	for _, name := range catalog.Names() {
		provider, rest, _ := strings.Cut(name, "_")
		byProvider[provider] = append(byProvider[provider], rest)
	}
	text := "\nThese attributes are judged on any type that has them: " + inCode(common) + ".\n\n" +
		"These providers carry no risk by themselves: " + inCode(catalog.LocalProviders) + ".\n\n" +
		"| Prefix | Types |\n|---|---|\n"
	for _, provider := range slices.Sorted(maps.Keys(byProvider)) {
		text += fmt.Sprintf("| `%s_` | %s |\n", provider, inCode(byProvider[provider]))
	}
	return text
}

func TestDocsListTheTypes(t *testing.T) {
	const page, marker = "../../../../docs/risks.md", "<!-- types -->\n"
	fsys := afero.NewOsFs()
	data, err := afero.ReadFile(fsys, page)
	require.NoError(t, err)
	prose, listed, found := strings.Cut(strings.ReplaceAll(string(data), "\r\n", "\n"), marker)
	require.True(t, found)
	if *update {
		require.NoError(t, afero.WriteFile(fsys, page, []byte(prose+marker+typesSection()), 0o644))
		return
	}
	assert.Equal(t, typesSection(), listed, "run this test with -update")
}
