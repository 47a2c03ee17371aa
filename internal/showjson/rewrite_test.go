package showjson_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/internal/redact"
	"github.com/planinspect/planinspect/internal/showjson"
)

// In these documents most secrets are too short to be found as copies, so only the call for their place hides them.
var documents = []string{"everywhere", "old", "hosted"}

func TestMaskedDocuments(t *testing.T) {
	for _, name := range documents {
		document, hidAny := masked(t, parsed(t, fixture(t, name+".json")))
		pin(t, name+".masked.json", indented(t, document))
		assert.True(t, hidAny, name)
		assert.NotRegexp(t, `CANARY|"k\d"`, document, name)
	}
}

func redacted(t *testing.T, document string) string {
	t.Helper()
	plan, err := loaded.Open(loaded.Input{IsJSON: true}, []byte(document), loaded.Options{})
	require.NoError(t, err)
	data, _, err := redact.Plan(plan, false)
	require.NoError(t, err)
	return strings.TrimSpace(string(data))
}

func TestRedactedDocuments(t *testing.T) {
	document := redacted(t, fixture(t, "everywhere.json"))
	pin(t, "everywhere.redacted.json", indented(t, document))
	assert.True(t, parsed(t, document).Redacted)
	assert.True(t, parsed(t, redacted(t, document)).Redacted, "a second mark would be a repeated key")
}

func TestPlaceholdersAreNumberedInOrderInALongList(t *testing.T) {
	var have, want []string
	for i := 1; i <= 600; i++ {
		entry := `{"address":"null_resource.a[N]","change":{"actions":["create"],"after":{"id":"ID"},"after_sensitive":{"id":true}}}`
		entry = strings.Replace(entry, "N", strconv.Itoa(i), 1)
		have = append(have, strings.Replace(entry, "ID", "k"+strconv.Itoa(i), 1))
		want = append(want, strings.Replace(entry, "ID", "redacted-"+strconv.Itoa(i), 1))
	}
	const start = `{"format_version":"1.2","resource_changes":[`
	assert.Equal(t, start+strings.Join(want, ",")+`],"planinspect_redacted":true}`,
		redacted(t, start+strings.Join(have, ",")+"]}"))
}

func TestASavedPlanIsMaskedLikeItsDocument(t *testing.T) {
	plan := plantest.Open(t, "../newest/data-store/tf-1.17.0.plan")
	fromPlan, hidAny := masked(t, plan)
	fromDocument, _ := masked(t, parsed(t, written(t, plan)))
	assert.True(t, hidAny)
	assert.Equal(t, indented(t, fromDocument), indented(t, fromPlan))
	assert.NotContains(t, fromPlan, "CANARY")
}

func TestAnOutlineIsMaskedLikeTheWholeText(t *testing.T) {
	for _, name := range append(plantest.Names(t), newest(t)...) {
		plan := plantest.Open(t, name+".plan")
		cfg, mask := scanned(t, plan)
		var fromOutline, fromText strings.Builder
		hidInOutline, err := showjson.WriteMasked(&fromOutline, plan, cfg, mask)
		require.NoError(t, err)

		plan.Document = []byte(written(t, plan))
		hidInText, err := showjson.WriteMasked(&fromText, plan, cfg, mask)
		require.NoError(t, err)
		assert.Equal(t, fromText.String(), fromOutline.String(), name)
		assert.Equal(t, hidInText, hidInOutline, name)
	}
}

func TestFlagsThatRepeatASecretKeyAreMaskedEachTime(t *testing.T) {
	const entry = `{"address":"null_resource.NAME","change":{"actions":["create"],` +
		`"after":{"id":"CANARY-0123456789ab","triggers":{"CANARY-0123456789ab":"a"}},` +
		`"after_sensitive":{"id":true,"triggers":{"CANARY-0123456789ab":false}}}}`
	entries := strings.Replace(entry, "NAME", "a", 1) + "," + strings.Replace(entry, "NAME", "b", 1)
	document, _ := masked(t, parsed(t, `{"format_version":"1.2","resource_changes":[`+entries+`]}`))
	assert.NotContains(t, document, "CANARY")
	assert.Equal(t, 2, strings.Count(document, `"triggers":{"(sensitive value)":false}`))
}

func TestMaskingSaysWhetherItHidAnything(t *testing.T) {
	const start = `{"format_version":"1.2","resource_changes":[{"address":"null_resource.a",`
	for rest, want := range map[string]bool{
		`"change":{"actions":["create"],"after":{"id":"a"}}}]}`:                                  false,
		`"change":{"actions":["create"],"after":{"id":null},"after_sensitive":{"id":true}}}]}`:   false,
		`"change":{"actions":["create"],"after":{"id":"a"},"after_sensitive":{"id":true}}}]}`:    true,
		`"change":{"actions":["create"]},"note":"https://user:CANARY-in-a-url@example.test/"}]}`: true,
	} {
		document, hidAny := masked(t, parsed(t, start+rest))
		assert.Equal(t, want, hidAny, rest)
		assert.Equal(t, want, document != start+rest, rest)
	}
}

func TestMaskingAgainKeepsTheHiddenChanges(t *testing.T) {
	const start = `{"format_version":"1.2","resource_changes":[{"address":"random_password.a","change":{"actions":["update"],`
	const hidden = `{"id":"(sensitive value)","result":"(sensitive value)"}`
	document, _ := masked(t, parsed(t, start+`"before":{"id":"(sensitive value)","result":"a"},`+
		`"after":{"id":"(sensitive value)","result":"b"},"hidden_changes":[["id"]]}}]}`))
	assert.Equal(t, start+`"before":`+hidden+`,"after":`+hidden+`,"hidden_changes":[["id"],["result"]]}}]}`, document)
}

func TestAttributesThatAreCleanInOneInstanceAreMaskedInAnother(t *testing.T) {
	entry := func(name, marks string) string {
		return `{"address":"a_b.` + name + `","mode":"managed","type":"a_b","name":"` + name + `",` +
			`"provider_name":"a",` +
			`"change":{"actions":["no-op"],"before":{"x":"abc"},"after":{"x":"abc"},` +
			`"before_sensitive":` + marks + `,"after_sensitive":` + marks + `}}`
	}
	open, secret := entry("open", "{}"), entry("secret", `{"x":true}`)
	within := func(entries string) string {
		return `{"format_version":"1.2","terraform_version":"1.15.5","resource_changes":[` + entries + `]}`
	}
	open = strings.ReplaceAll(open, "a_b", "a_c") // a type with no schema shares the marks of its instances
	document, _ := masked(t, parsed(t, within(open+","+secret)))
	assert.Equal(t, within(open+","+strings.ReplaceAll(secret, "abc", "(sensitive value)")), document)
}
