package planjson_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/planjson"
	"github.com/planinspect/planinspect/planfile/value"
)

func written(t *testing.T, plan *planfile.Plan) string {
	t.Helper()
	var out bytes.Buffer
	require.NoError(t, planjson.Write(&out, plan))
	return out.String()
}

func masked(t testing.TB, plan *planfile.Plan) string {
	t.Helper()
	var out bytes.Buffer
	_, err := planjson.WriteMasked(&out, plan)
	require.NoError(t, err)
	return out.String()
}

func parsed(t *testing.T, document string) *planfile.Plan {
	t.Helper()
	plan, err := planjson.Parse([]byte(document), planfile.Options{})
	require.NoError(t, err)
	return plan
}

// comparableSection sorts the keys, and the one list that the producers order at random.
func comparableSection(section value.Value) string {
	text := string(section.AppendJSON(nil))
	text = strings.ReplaceAll(text, `["var.region","local.short"]`, `["local.short","var.region"]`)
	return strings.ReplaceAll(text, "18446744073709550000", "18446744073709551616") // Terraform 1.5 rounds 2^64
}

func TestTheDocumentEqualsTheProducers(t *testing.T) {
	for _, name := range plantest.Names(t) {
		plan := plantest.Open(t, name+".plan")
		document := written(t, plan)
		require.NoError(t, json.Unmarshal([]byte(document), new(tfjson.Plan)), name)
		if !plan.Since("1.5") {
			continue
		}
		want, have := plantest.Value(t, string(plantest.Read(t, name+".json"))), plantest.Value(t, document)
		for _, section := range slices.Concat(want.Members(), have.Members()) {
			if isExtraFlag := want.Get(section.Name).Kind() == value.Null && section.Value.Kind() == value.Bool; !isExtraFlag {
				assert.Equal(t, comparableSection(want.Get(section.Name)), comparableSection(have.Get(section.Name)), "%s: %s", name, section.Name)
			}
		}
	}
}

func changeList(plan *planfile.Plan) (lines []string) {
	for _, c := range plan.Changes {
		if c.IsChange() {
			line := fmt.Sprint(c.Address, c.DeposedKey, c.Action, c.MovedFrom, c.Import, c.Before.Get().Unmark(), c.After.Get().Unmark())
			lines = append(lines, strings.ReplaceAll(line, "18446744073709550000", "18446744073709551616"))
		}
	}
	return lines
}

func TestADocumentFillsTheSameModel(t *testing.T) {
	for _, name := range plantest.Names(t) {
		saved, document := plantest.Open(t, name+".plan"), parsed(t, string(plantest.Read(t, name+".json")))
		assert.Equal(t, changeList(saved), changeList(document), name)
		assert.Equal(t, saved.Errored, document.Errored, name)
		assert.Equal(t, saved.Producer, document.Producer, name)
		assert.Equal(t, saved.HasChanges(), document.HasChanges(), name)
	}
}

func TestMaskedDocumentsHoldNoSecret(t *testing.T) {
	generated := regexp.MustCompile(`"result":"\w{16,}"|\$2a\$10\$`)
	for _, name := range plantest.Names(t) {
		saved := plantest.Open(t, name+".plan")
		plans := []*planfile.Plan{saved}
		if saved.Since("0.15") {
			plans = append(plans, parsed(t, string(plantest.Read(t, name+".json"))))
		}
		for _, plan := range plans {
			document := masked(t, plan)
			assert.NotContains(t, document, "CANARY", name)
			assert.NotRegexp(t, generated, document, name)
			assert.Len(t, parsed(t, document).Changes, len(parsed(t, written(t, plan)).Changes), name)
		}
	}
}

func TestMaskingKeepsUnknownKeysAndSaysWhatChanged(t *testing.T) {
	const document = `{"format_version":"1.2","future":{"n":9007199254740993,"api_token":"abc"},"resource_changes":[{"address":"null_resource.a","extra":[1],
		"change":{"actions":["update"],"before":{"id":"old"},"after":{"id":"new"},"after_sensitive":{"id":true}}}]}`
	assert.Equal(t, `{"format_version":"1.2","future":{"api_token":"(sensitive value)","n":9007199254740993},"resource_changes":[{"address":"null_resource.a","extra":[1],`+
		`"change":{"actions":["update"],"before":{"id":"(sensitive value)"},"after":{"id":"(sensitive value)"},"after_sensitive":{"id":true},"hidden_changes":[["id"]]}}]}`,
		masked(t, parsed(t, document)))
}

func TestWhatIsNoPlanIsNeverAPlanWithoutChanges(t *testing.T) {
	for _, document := range []string{
		`{}`, `{"format_version":"1.0","values":{}}`, `{"format_version":"2.0","resource_changes":[]}`, `{"format_version":"1.2","resource_changes":{}}`,
		`{"format_version":"1.2","resource_changes":[{"address":"a.b","change":{}}]}`, `{"format_version":"1.2","resource_changes":[{"change":{"actions":["delete"]}}]}`,
	} {
		_, err := planjson.Parse([]byte(document), planfile.Options{})
		var damaged *planfile.FormatError
		assert.ErrorAs(t, err, &damaged, document)
	}
}

func FuzzParse(f *testing.F) {
	for _, name := range []string{"errored/tf-1.15.5", "outputs-only/tofu-1.11.5", "syntax/tf-1.5.7", "secrets/tf-1.5.7"} {
		f.Add(plantest.Read(f, name+".json"))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if plan, err := planjson.Parse(data, planfile.Options{}); err == nil {
			changeList(plan)
			assert.True(t, json.Valid([]byte(masked(t, plan))))
		}
	})
}
