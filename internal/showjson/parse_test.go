package showjson_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/internal/showjson"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/schema"
	"github.com/planinspect/planinspect/planfile/value"
)

func refusal(document string) string {
	_, err := showjson.Parse([]byte(document), planfile.Options{})
	if err == nil {
		return ""
	}
	return err.Error()
}

func TestModels(t *testing.T) {
	for _, name := range documents {
		pin(t, name+".model.txt", model(t, parsed(t, fixture(t, name+".json"))))
	}
}

// essence is what a saved plan and its document both record.
func essence(plan *planfile.Plan) (lines []string) {
	isRefresh := plan.Mode == planfile.RefreshOnlyMode
	lines = append(lines, fmt.Sprint(plan.Producer, isRefresh, plan.Errored, plan.HasChanges()))
	for _, c := range slices.Concat(plan.Changes, plan.Deferred) {
		if c.IsChange() {
			line := fmt.Sprintln(c.Address, c.DeposedKey, c.Action, c.MovedFrom, c.Import, c.DeferredReason,
				c.Before.Get().Unmark(), c.After.Get().Unmark())
			lines = append(lines, strings.ReplaceAll(line, "18446744073709550000", "18446744073709551616"))
		}
	}
	for _, call := range plan.Invocations {
		lines = append(lines, fmt.Sprintln(call.Address, call.Position, call.Trigger, call.Caller, call.Config.Get()))
	}
	return lines
}

func TestEveryDocumentReadsLikeItsSavedPlan(t *testing.T) {
	for _, name := range slices.Concat(newest(t), plantest.Names(t)) {
		saved, document := plantest.Open(t, name+".plan"), parsed(t, producers(t, name))
		assert.Equal(t, essence(saved), essence(document), name)
		assert.True(t, document.Complete || !saved.Complete, name)
	}
}

func TestCarriedSchemasGiveTheTypes(t *testing.T) {
	plan := parsed(t, fixture(t, "hosted.json"))
	assert.Equal(t, value.Set, plan.Changes[0].After.Get().Get("groups").Kind())

	plan = parsed(t, `{"format_version":"1.2","resource_changes":[],"provider_schemas":[]}`)
	assert.Equal(t, []string{"the provider schemas in the plan were not used: " +
		"not the output of `providers schema -json`: bad JSON at byte 20: want an object"}, plan.Notes)
}

func TestRefusals(t *testing.T) {
	const start = `{"format_version":"1.2","resource_changes":[`
	const entry = start + `{"address":"a.b","change":{"actions":["delete"]`
	const notAPlan = "the JSON is not the output of `show -json` for a plan: "
	for _, sample := range []struct{ document, want string }{
		{`{"resource_changes":[]}`, notAPlan + "format_version is missing"},
		{`{"format_version":"1.2"}`, notAPlan + "resource_changes is missing"},
		{`{"format_version":"2.0"}`, "format_version: bad JSON at byte 23: want a format_version below 2.0"},

		{entry + `,"actions":["no-op"]}}]}`, `the object at byte 70 has the key "actions" twice`},
		{entry + `}}],"resource_changes":[]}`, `the object at byte 0 has the key "resource_changes" twice`},
		{entry + `,"before":{"CANARY":1,"CANARY":2}}}]}`, `the object at byte 101 has a key twice`},
		{entry + `,"Actions":["no-op"]}}]}`,
			`resource_changes: a.b: bad JSON at byte 102: want the key "actions" in lower case`},
		{entry + `}}],"ERRORED":true}`, `ERRORED: bad JSON at byte 105: want the key "errored" in lower case`},
		{entry + `,"before":{"Name":1,"name":2},"Other":1,"name":1}}]}`, ""},

		{start + `{"address":"a.b"}]}`, "resource_changes: a.b: bad JSON at byte 61: want a change with actions"},
		{entry + `},"previous_address":"a"}]}`, "resource_changes: a.b: bad JSON at byte 115: want a resource address"},
		{entry + `},"previous_address":null}]}`, ""},
		{entry + `},"type":"a"}]}`, ""},
		{start + `{"change":{"actions":["delete"]}}]}`,
			"resource_changes: bad JSON at byte 77: want a resource address"},
		{start + `],"output_changes":{"o":{}}}`,
			"output_changes: output.o: bad JSON at byte 70: want a change with actions"},
		{start + `],"deferred_changes":[{}]}`,
			"deferred_changes: bad JSON at byte 68: want an entry with resource_change"},
		{start + `],"action_invocations":[{}]}`,
			"action_invocations: bad JSON at byte 70: want an invocation with an address"},
	} {
		assert.Equal(t, sample.want, refusal(sample.document), sample.document)
	}
}

func TestChangesThatWereFilteredOutAreMissed(t *testing.T) {
	const (
		planned = "resource_changes: it lacks %s that planned_values creates or changes, so changes are missing"
		dropped = "resource_changes: it lacks %s that prior_state has and planned_values lacks, so changes are missing"
	)
	lifecycle := producers(t, "lifecycle/tf-1.15.5")
	for _, sample := range []struct{ document, want string }{
		{without(t, lifecycle, "resource_changes"), fmt.Sprintf(planned, "9 objects")},
		{withoutAction(t, lifecycle, planfile.Update), fmt.Sprintf(planned, "an object")},
		{withoutAction(t, lifecycle, planfile.Delete), fmt.Sprintf(dropped, "5 objects")},
		{withoutAction(t, producers(t, "destroy/tf-1.15.5"), planfile.Delete), fmt.Sprintf(dropped, "2 objects")},
	} {
		assert.Equal(t, sample.want, refusal(sample.document))
	}
}

func TestRemovingWhatListsNoChangeIsHarmless(t *testing.T) {
	for _, name := range []string{"aws-stack/tf-1.15.5", "no-changes/tofu-1.11.5"} {
		whole := producers(t, name)
		for _, key := range []string{"planned_values", "prior_state", "configuration"} {
			assert.Equal(t, "complete", outcome(without(t, whole, key)), "%s without %s", name, key)
		}
		assert.Equal(t, "complete", outcome(withoutAction(t, whole, planfile.NoOp)), name)
	}
}

func TestObjectsThatNoChangeListsAreAccountedFor(t *testing.T) {
	resources := func(addresses ...string) string {
		var entries []string
		for _, address := range addresses {
			entries = append(entries, `{"address":"`+address+`","values":{"n":1}}`)
		}
		return `{"root_module":{"resources":[` + strings.Join(entries, ",") + `]}}`
	}
	planned := func(addresses ...string) string { return `,"planned_values":` + resources(addresses...) }
	prior := func(addresses ...string) string { return `,"prior_state":{"values":` + resources(addresses...) + "}" }
	const (
		creates    = `,"resource_changes":[{"address":"a.new","change":{"actions":["create"]}}]`
		deposed    = `,"resource_changes":[{"address":"a.b","deposed":"00000001","change":{"actions":["delete"]}}]`
		moves      = `,"resource_changes":[{"address":"a.new","previous_address":"a.b","change":{"actions":["no-op"]}}]`
		drift      = `,"resource_drift":[{"address":"a.b","change":{"actions":["update"]}}]`
		invokes    = `,"action_invocations":[{"address":"action.a.b"}]`
		complete   = `,"complete":true`
		applyable  = `,"applyable":true`
		configured = `,"configuration":{"root_module":{"resources":[{"mode":"managed","type":"a","name":"b"}],` +
			`"module_calls":{"m":{"module":{"resources":[{"mode":"managed","type":"a","name":"b"}]}}}}}`
	)
	output := func(action string) string { return `,"output_changes":{"o":{"actions":["` + action + `"]}}` }
	for want, samples := range map[string][]string{
		"resource_changes: it lacks an object that planned_values creates or changes, so changes are missing": {
			planned("a.b"), planned("a.b") + `,"resource_changes":null`, planned("a.b") + `,"terraform_version":"0.13.7"`,
			planned("a.b") + strings.Replace(prior("a.b"), "1", "2", 1), planned("a.b") + prior() + creates,
		},
		"resource_changes: it lacks an object that prior_state has and planned_values lacks, so changes are missing": {
			planned("a.c") + prior("a.b", "a.c"),
			planned() + prior("a.b") + output("delete"),
			planned() + prior("a.b") + applyable + `,"resource_changes":[]`,
			planned() + prior("a.b") + complete + deposed,
			planned() + prior("a.gone") + complete + creates + configured,
			planned() + prior("a.b[1]") + complete + creates + configured,
			planned() + prior("module.m[1].a.b") + complete + creates + configured,
		},
		"resource_changes: it is missing, although the plan is applyable and has no other change": {planned() + applyable},
		"incomplete": {
			planned() + prior("a.b") + creates,
			planned() + prior("a.b") + creates + complete + configured,
			planned("a.c") + prior("a.b", "a.c") + `,"complete":false`,
		},
		"incomplete, with a note": {planned() + prior("a.b"), planned() + prior("a.b") + output("update")},
		"complete": {
			planned() + prior("a.b") + drift,
			planned() + prior("a.b") + `,"applyable":false`,
			planned() + prior("a.b") + invokes,
			planned() + prior("a.b") + complete + moves,
			planned() + prior("a.b") + creates + `,"terraform_version":"1.0.11"`,
			planned("a.c") + prior("a.b", "a.c") + complete + `,"errored":true`,
			planned("data.a.b") + prior("data.a.c"),
			planned("a.b") + creates,
			prior("a.b") + creates,
			planned() + strings.Replace(prior("a.b"), `"values":{"n"`, `"deposed_key":"00000001","values":{"n"`, 1),
		},
	} {
		for _, sections := range samples {
			assert.Equal(t, want, outcome(`{"format_version":"1.2"`+sections+"}"), sections)
		}
	}
}

func outcome(document string) string {
	plan, err := showjson.Parse([]byte(document), planfile.Options{})
	switch {
	case err != nil:
		return err.Error()
	case len(plan.Notes) > 0 && !plan.Complete:
		return "incomplete, with a note"
	case !plan.Complete:
		return "incomplete"
	}
	return "complete"
}

func TestAHiddenChangeIsStillAChange(t *testing.T) {
	const (
		ours     = `"before":{"a":"(sensitive value)","b":"(sensitive value)"},"after":{"a":"(sensitive value)","b":"(sensitive value)"}`
		marks    = `,"before_sensitive":{"a":true,"b":true},"after_sensitive":{"a":true,"b":true}`
		theirs   = `"before":{"a":"REDACTED_SENSITIVE","b":null,"n":1},"after":{"a":"REDACTED_SENSITIVE","b":null,"n":1}`
		replaces = `"actions":["delete","create"],`
		updates  = `"actions":["update"],`
	)
	visible := strings.Replace(theirs, "1", "2", 1)
	for change, want := range map[string]string{
		updates + ours + `,"hidden_changes":[["b"],["nowhere"]]`: "b",
		updates + ours + marks: "",
		updates + `"before":{"a":"x"},"after":{"a":"y"},"hidden_changes":[["a"]]`: "",

		updates + theirs + marks:                                 "a",
		updates + theirs + marks + `,"after_unknown":{"n":true}`: "a",
		updates + visible + marks:                                "",
		updates + theirs + `,"after_sensitive":{"a":true}`:       "",
		`"actions":["no-op"],` + theirs + marks:                  "",
		replaces + visible + marks + `,"replace_paths":[["a"]]`:  "a",
		replaces + visible + marks + `,"replace_paths":[["n"]]`:  "",
	} {
		plan := parsed(t, `{"format_version":"1.2","resource_changes":[{"address":"a.b","change":{`+change+`}}]}`)
		require.Len(t, plan.Changes, 1)
		var have string
		for _, member := range plan.Changes[0].After.Get().Members() {
			if member.Value.Reveal() == "(changed sensitive value)" {
				have += member.Name
				assert.True(t, member.Value.IsSensitive() && plan.Changes[0].Before.Get().Get(member.Name).IsSensitive())
			}
		}
		assert.Equal(t, want, have, change)
	}
}

func TestWhatTheDocumentDoesNotSayIsDerived(t *testing.T) {
	check := func(kind, status string) string {
		return `"terraform_version":"1.5.7","checks":[{"address":{"kind":"` + kind + `"},"status":"` + status + `"}]`
	}
	const tofuRegistry = `,"note":"registry.opentofu.org/"`
	for sections, want := range map[string]string{
		`"terraform_version":"1.5.7"` + tofuRegistry: "Terraform errored=false notes=1",
		`"terraform_version":"1.6.0"` + tofuRegistry: "OpenTofu errored=false notes=0",
		`"terraform_version":"1.6.0"`:                "Terraform errored=false notes=0",
		`"note":"no version"`:                        "Terraform errored=false notes=0",
		check("resource", "error"):                   "Terraform errored=true notes=1",
		check("resource", "fail"):                    "Terraform errored=true notes=1",
		check("check", "fail"):                       "Terraform errored=false notes=1",
	} {
		plan := parsed(t, `{"format_version":"1.2","resource_changes":[],`+sections+"}")
		assert.Equal(t, want, fmt.Sprintf("%s errored=%t notes=%d", plan.Producer, plan.Errored, len(plan.Notes)), sections)
	}
}

func TestTheValuesChooseTheProvidersRelease(t *testing.T) {
	// Both attributes were removed in release 5, and region came in 6.
	const managed, data, newer = `{"security_group_names":[]}`, `{"db_security_groups":[]}`, `{"region":""}`
	change := func(sides string) string {
		return `{"address":"aws_db_instance.a","change":{"actions":["update"],` + sides + `}}`
	}
	object := func(address, values string) string {
		return `{"root_module":{"resources":[{"address":"` + address + `","values":` + values + `}]}}`
	}
	for sections, wantOld := range map[string]bool{
		change(`"before":`+managed+`,"after":`+newer) + "]":                                                   true,
		change(`"after":`+managed) + "," + change(`"after":`+newer) + "]":                                     true,
		change(`"before":`+newer) + `],"prior_state":{"values":` + object("aws_db_instance.a", managed) + "}": false,
		`],"prior_state":{"values":` + object("data.aws_db_instance.a", data) + `},"planned_values":` +
			object("data.aws_db_instance.b", newer): true,
	} {
		plan := parsed(t, `{"format_version":"1.2","resource_changes":[`+sections+"}")
		ref := schema.Ref{Provider: "registry.terraform.io/hashicorp/aws", Name: "aws_db_instance"}
		if len(plan.Changes) == 0 {
			ref.Category = schema.Data
		}
		assert.Equal(t, wantOld, plan.Schemas.Lookup(ref).Block.Attribute("region") == nil, sections)
	}
}

func TestASideThatIsAbsentOrNullIsNoPlaceForValues(t *testing.T) {
	for _, before := range []string{"", `,"before":null`} {
		plan := parsed(t, `{"format_version":"1.2","output_changes":{"o":{"actions":["create"]`+before+"}}}")
		assert.Nil(t, plan.Outputs[0].Before.Decode, before)
	}
}

func TestElementsCountAgainstTheSizeLimit(t *testing.T) {
	document := []byte(`{"format_version":"1.2","resource_changes":[],"future":[1,2,3]}`)
	_, err := showjson.Parse(document, planfile.Options{Limits: planfile.Limits{Size: 127}})
	assert.Equal(t, &planfile.LimitError{Limit: "size", Max: 127}, err)
	_, err = showjson.Parse(document, planfile.Options{Limits: planfile.Limits{Size: 128}})
	assert.NoError(t, err)
}
