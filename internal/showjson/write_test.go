package showjson_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/planfile"
)

// canonical sorts the keys, and evens out the differences that docs/json.md lists.
func canonical(t *testing.T, document string) string {
	t.Helper()
	return strings.NewReplacer(
		`["var.region","local.short"]`, `["local.short","var.region"]`,
		"18446744073709550000", "18446744073709551616",
	).Replace(string(plantest.Value(t, document).AppendJSON(nil)))
}

func TestWholeDocumentsEqualTheProducers(t *testing.T) {
	for _, name := range slices.Concat(newest(t), plantest.Names(t)) {
		plan := plantest.Open(t, name+".plan")
		if !plan.Since("1.5") {
			continue
		}
		have := written(t, plan)
		if !plan.Since("1.8") && plan.Producer == planfile.Terraform {
			have = without(t, without(t, have, "applyable"), "complete")
		}
		if !plan.Since("1.6") {
			have = without(t, have, "errored")
		}
		if want := canonical(t, producers(t, name)); want != canonical(t, have) {
			assert.Equal(t, indented(t, want), indented(t, canonical(t, have)), name)
		}
	}
}

func TestADocumentIsWrittenBackAsItCame(t *testing.T) {
	document := fixture(t, "everywhere.json")
	assert.Equal(t, indented(t, strings.TrimSpace(document)), indented(t, written(t, parsed(t, document))))
}
