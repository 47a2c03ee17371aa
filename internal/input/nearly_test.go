package input

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

const (
	changes     = `"resource_changes":[{"address":"a.b","change":{"actions":["delete"]}}]`
	hostedPlan  = `{"plan_format_version":"1.2",` + changes + `,"provider_schemas":{}}`
	policyInput = `{"run":{},"terraform":{` + changes + `}}`
)

func TestJSONThatNearlyIsAPlanNamesWhatItLacks(t *testing.T) {
	const part = `this is part of the output of "show -json": `
	for document, want := range map[string]string{
		`{` + changes + `}`:                                   part + "format_version is missing",
		`{"format_version":1.2,` + changes + `}`:              part + `format_version must be a string, such as "1.2"`,
		`{"format_version":"1.2","prior_state":{}}`:           part + "the list resource_changes is missing",
		`{"format_version":"1.2","output_changes":{}}`:        part + "the list resource_changes is missing",
		`{"plan_format_version":"1.2","provider_schemas":{}}`: part + "the list resource_changes is missing",
		`{"plan_format_version":"3","steps":[]}`:              "this is JSON, but not that of a plan",
		policyInput: "this is JSON with resource_changes inside, but no format_version beside them, " +
			"as in the input of a policy engine",
	} {
		_, _, err := piped(document).Find([]string{"-"})
		assert.ErrorContains(t, err, want, document)
	}
}

func TestAPlanInAnyShapeIsNotSkippedAsText(t *testing.T) {
	const both = StdinName + ":1," + StdinName + ":2"
	for second, want := range map[string]string{
		hostedPlan: both,
		`{"plan_format_version":"1.2","resource_changes":null}`:        both,
		`{"plan":` + hostedPlan + `}`:                                  both,
		`{"plan":` + strconv.Quote(hostedPlan) + `}`:                   both,
		`{"plans":[` + jsonB + `]}`:                                    both,
		`{"plan" : {"format_version" : "1.2", "planned_values" : {}}}`: both,
		policyInput:                         StdinName + ":1,not-a-plan " + StdinName + ":2",
		`{"counts":{"resource_changes":3}}`: StdinName,
	} {
		assert.Equal(t, want, strings.Join(outcome(piped(jsonA+"\n"+second), "-"), ","), second)
	}
	files := tree{"run.json": hostedPlan, "tests/input.json": policyInput}
	assert.Equal(t, []string{"run.json"}, outcome(inFolder(t, files), "."))
}
