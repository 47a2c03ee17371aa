package rules

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/afero"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/planfile"
)

// gateOutcome is "passes", or else "denied" with the remark, and then any error.
func gateOutcome(t *testing.T, config string, plan *loaded.Plan) string {
	t.Helper()
	found := run(t, configured(t, config), plan)
	outcome := "passes"
	if denied := found.messages(deniedAction); denied != nil {
		_, remark, _ := strings.Cut(denied[0], "; ")
		outcome = strings.TrimSuffix("denied: "+remark, ": ")
	}
	for _, skip := range found.Skipped {
		if skip.Severity == check.Error {
			outcome += " / " + skip.Reason
		}
	}
	return outcome
}

func denying(actions, setting string) string { return fmt.Sprintf("deny %q { %s }", actions, setting) }

// allowing denies the actions, and allows them again with a setting on line 2.
func allowing(actions, setting string) string {
	return fmt.Sprintf("allow %q {\n%s\nreason = \"r\"\n}\ndeny %[1]q {}", actions, setting)
}

func doing(action planfile.Action, change *planfile.ResourceChange) *planfile.ResourceChange {
	change.Action = action
	return change
}

func TestWhen(t *testing.T) {
	const all = "create,update,replace,delete,forget,import,move"
	change := func(before, after string) *planfile.ResourceChange {
		return plantest.Change(t, "module.m.acme_db.a", before, after, "key")
	}
	const small, large = `{"size": 1, "key": "CANARY-one"}`, `{"size": 2, "key": "CANARY-two"}`
	moved := doing(planfile.NoOp, change(large, large))
	moved.MovedFrom = &planfile.Address{Mode: planfile.ManagedResource, Type: "acme_db", Name: "a"}
	const unknown = "denied: the condition on line %d depends on a value that the plan does not give"
	const fails = "denied: the condition on line %[1]d fails / the condition on line %[1]d fails for module.m.acme_db.a: "

	for _, c := range []struct {
		change *planfile.ResourceChange
		when   string
		// want is "true" or "false", or else the outcome of both a deny and an allow.
		want string
	}{
		{change(small, large), "after.size > before.size", "true"},
		{change(large, small), "after.size > before.size", "false"},
		{change(small, large), "after.key != before.key", "true"},
		{change(small, small), "after.key != before.key", "false"},
		{doing(planfile.CreateThenDelete, change(small, large)), "after.size > before.size", "true"},
		{doing(planfile.Forget, change(large, "null")), "after.size == 2", "true"},
		{moved, "after == before", "true"},
		{change("null", large), "before == null && after.size == 2", "true"},
		{change(large, "null"), "after != null && after.size == 2", "false"},
		{change(small, large), "try(after.public, false)", "false"},
		{change(small, `{"size": "?"}`), "after.size > before.size", unknown},
		{change(large, "null"), "after.size == 2", fails + "after is null for this action; test after != null first"},
		{change(small, large), "after.sise > 1", fails + "there is no after.sise; did you mean after.size?"},
		{change(small, large), "after.key", fails + "its result is neither true nor false"},
		{change(small, large), `after.key == "CANARY-two"`, "true"},
	} {
		wantDeny, wantAllow := fmt.Sprintf(c.want, 1), fmt.Sprintf(c.want, 2)
		switch c.want {
		case "true":
			wantDeny, wantAllow = "denied", "passes"
		case "false":
			wantDeny, wantAllow = "passes", "denied"
		}
		plan := planOf(t, c.change)
		assert.Equal(t, wantDeny, gateOutcome(t, denying(all, "when = "+c.when), plan), c.when)
		assert.Equal(t, wantAllow, gateOutcome(t, allowing(all, "when = "+c.when), plan), c.when)
		assert.NotContains(t, fmt.Sprint(*run(t, configured(t, denying(all, "when = "+c.when)), plan).Result), "CANARY")
	}
}

func TestEachFailingConditionIsToldOnce(t *testing.T) {
	plan := planOf(t,
		plantest.Change(t, "acme_a.x", "null", `{"id": 1}`), plantest.Change(t, "acme_a.y", "null", `{"id": 1}`),
		plantest.Change(t, "acme_a.z", `{"id": 1}`, "null"))
	assert.Equal(t, "denied: the condition on line 1 fails / "+
		"the condition on line 1 fails for acme_a.x: before is null for this action; test before != null first; and "+
		"the condition on line 2 fails for acme_a.z: after is null for this action; test after != null first",
		gateOutcome(t, denying("create", "when = before.id > 0")+"\n"+denying("delete", "when = after.id > 0"), plan))
}

func TestNoConditionExcusesAnUnknownAction(t *testing.T) {
	plan := planOf(t, plantest.Change(t, "acme_a.x", `{"id": 1}`, `{"id": 1}`))
	plan.Changes[0].Action = "update,teleport"
	assert.Equal(t, "denied", gateOutcome(t, denying("update", "when = false"), plan))
	assert.Len(t, run(t, configured(t, allowing("update", "when = true")), plan).Waived, 1)
	assert.Zero(t, run(t, configured(t, allowing("update", "when = true")), plan).Waived[0].Count)
}

func TestWhenReadsTheArgumentsOfAProvidersAction(t *testing.T) {
	plan := open(t, corpus("actions"))
	assert.Equal(t, "denied", gateOutcome(t, denying("invoke", `when = after.command != "rm"`), plan))
	assert.Equal(t, "passes", gateOutcome(t, denying("invoke", `when = after.command == "rm"`), plan))
}

func TestConditionsAgreeOnASavedPlanAndItsJSON(t *testing.T) {
	const block = "deny \"update\" {\naddress = %q\nwhen = %s\n}"
	for _, extension := range []string{"plan", "json"} {
		plan := open(t, strings.TrimSuffix(corpus("aws-stack"), "plan")+extension)
		for when, want := range map[string]string{
			`anytrue([for r in after.ingress : r.from_port == 22 && contains(r.cidr_blocks, "0.0.0.0/0")])`:  "denied",
			`anytrue([for r in before.ingress : r.from_port == 22 && contains(r.cidr_blocks, "0.0.0.0/0")])`: "passes",
			`anytrue([for r in after.ingress : r.from_port == "22" && r.cidr_blocks == ["0.0.0.0/0"]])`:      "denied",
			`length(setsubtract(after.ingress, before.ingress)) > 0`:                                         "denied",
			`after.egress != before.egress`: "passes",
		} {
			assert.Equal(t, want, gateOutcome(t, fmt.Sprintf(block, "aws_security_group", when), plan), "%s %s", extension, when)
		}
	}
}

func TestOnlyAttributes(t *testing.T) {
	const uncovered = "denied: only_attributes does not cover "
	for _, c := range []struct{ list, before, after, allow, deny string }{
		{`"tags"`, `{"tags": {"a": 1}, "n": 1}`, `{"tags": {"a": 2}, "n": 1}`, "passes", "denied"},
		{`"tags"`, `{"tags": null, "n": 1}`, `{"tags": "?", "n": 1}`, "passes", "denied"},
		{`"tags", "n"`, `{"tags": 1, "n": 1}`, `{"tags": 1, "n": 2}`, "passes", "denied"},
		{`"tags"`, `{"tags": 1, "n": 1}`, `{"tags": 2, "n": 2}`, uncovered + "n", "denied"},
		{`"tags"`, `{"tags": 1, "n": 1}`, `{"tags": 1, "n": 2}`, uncovered + "n", "passes"},
		{`"tags"`, `{"tags": 1, "n": 1}`, `{"tags": 2, "n": "?"}`, uncovered + "n", "denied"},
		{`"tags"`, `{"tags": 1, "n": ["?"]}`, `{"tags": 2, "n": ["?"]}`, uncovered + "n", "denied"},
		{`"tags"`, `{"tags": 1, "n": 1}`, `{"tags": 2, "n": "1"}`, uncovered + "n", "denied"},
		{`"tags"`, `{"tags": 1, "n": null}`, `{"tags": 2, "n": []}`, uncovered + "n", "denied"},
		{`"tags"`, `{"tags": 1, "n": [1, 2]}`, `{"tags": 2, "n": [2, 1]}`, uncovered + "n", "denied"},
		{`"tags"`, `{"tags": 1, "m": 1}`, `{"tags": 2, "n": 1}`, uncovered + "m, n", "denied"},
		{`"tags"`, `{"tags": 1, "n": {}}`, `{"tags": 2, "n": {"new": null}}`, uncovered + "n", "denied"},
		{`"tags"`, `{"tags": 1, "tags_all": 1}`, `{"tags": 2, "tags_all": 2}`, uncovered + "tags_all", "denied"},
		{`"tags"`, `{"tags": 1, "n": {"tags": 1}}`, `{"tags": 2, "n": {"tags": 2}}`, uncovered + "n", "denied"},
		{`"tags"`, `{"tags": 1, "key": {"CANARY": 1}}`, `{"tags": 2, "key": {"CANARY": 2}}`, uncovered + "key", "denied"},
		{`"tags"`, `{"tags": 1, "key": "same"}`, `{"tags": 2, "key": "same"}`, "passes", "denied"},
		{`"tags"`, `{"tags": 1}`, `{"tags": 1}`, "denied: the plan does not show what changes", "passes"},
		{`"tags"`, `{"tags": 1}`, `{"tags": 2, "n": null}`, "denied: the plan does not show what changes", "denied"},
		{`"tags"`, `{"n": 1}`, `{"n": 2}`, uncovered + "n", "passes"},

		{`"m.l"`, `{"m": [{"l": 1, "n": 1}]}`, `{"m": [{"l": 2, "n": 1}]}`, "passes", "denied"},
		{`"m.l"`, `{"m": [{"l": 1, "n": 1}]}`, `{"m": [{"l": 1, "n": 2}]}`, uncovered + "m", "passes"},
		{`"tags"`, `{"tags": 1, "n": null}`, `{"tags": 2, "n": {}}`, uncovered + "n", "denied"},
		{`"m.l"`, `{"m": []}`, `{"m": [{"l": 1}]}`, uncovered + "m", "denied"},
		{`"m.l"`, `{"m": []}`, `{"m": [{"l": null}]}`, uncovered + "m", "passes"},
		{`"m.l"`, `{"m": [{"l": null}]}`, `{"m": "?"}`, uncovered + "m", "denied"},
		{`"m[\"a.b\"]"`, `{"m": {"a.b": 1, "a": 1}}`, `{"m": {"a.b": 2, "a": 1}}`, "passes", "denied"},
	} {
		plan := planOf(t, plantest.Change(t, "module.m.acme_db.a", c.before, c.after, "key"))
		setting := "only_attributes = [" + c.list + "]"
		assert.Equal(t, c.allow, gateOutcome(t, allowing("update", setting), plan), "%v", c)
		assert.Equal(t, c.deny, gateOutcome(t, denying("update", setting), plan), "%v", c)
	}
}

func TestOnlyAttributesCanNameTheKeysOfAMap(t *testing.T) {
	settings := configured(t, allowing("update", `only_attributes = ["tags.Release", "tags_all.Release"]`))
	assert.Equal(t, []string{"aws_cloudwatch_log_group.real"}, run(t, settings, open(t, sample("release-tag"))).instances(deniedAction))

	for tags, want := range map[string]string{
		`null`: "passes", `{}`: "passes", `{"Release": "1"}`: "passes",
		`{"Release": "1", "Team": "a"}`: "denied: only_attributes does not cover tags",
	} {
		plan := planOf(t, plantest.Change(t, "aws_vpc.a", `{"tags": `+tags+`}`, `{"tags": {"Release": "2"}}`))
		assert.Equal(t, want, gateOutcome(t, allowing("update", `only_attributes = ["tags.Release"]`), plan), tags)
	}
}

func TestOnlyAttributesAllowsNothingButAnUpdate(t *testing.T) {
	const tags = `only_attributes = ["tags"]`
	change := func() *planfile.ResourceChange { return plantest.Change(t, "acme_db.a", `{"tags": 1}`, `{"tags": 2}`) }
	for _, action := range []planfile.Action{planfile.DeleteThenCreate, planfile.Create, planfile.Delete, planfile.Forget} {
		plan := planOf(t, doing(action, change()))
		assert.Equal(t, "denied", gateOutcome(t, allowing("update,destroy,create,forget", tags), plan), action)
	}

	imported := change()
	imported.Import = &planfile.Import{ID: "a"}
	assert.Equal(t, []string{"acme_db.a: import is forbidden by deny import"},
		run(t, configured(t, allowing("update", tags)+"\n"+denying("import", "")), planOf(t, imported)).messages(deniedAction))
	assert.Equal(t, "passes", gateOutcome(t, allowing("update,import", tags), planOf(t, imported)))
	imported.Action, imported.After = planfile.NoOp, imported.Before
	assert.Equal(t, "passes", gateOutcome(t, allowing("update,import", tags), planOf(t, imported)))

	assert.Equal(t, "denied", gateOutcome(t, allowing("update", tags+"\nwhen = after.tags == 3"), planOf(t, change())))
	assert.Equal(t, "denied: only_attributes does not cover tags",
		gateOutcome(t, allowing("update", "only_attributes = [\"n\"]\nwhen = true"), planOf(t, change())))
}

func TestADenyOfAnAttributeThatItsTypeLacksIsAnError(t *testing.T) {
	plan := planOf(t, plantest.Change(t, "acme_db.a", "null", `{"size": 2}`))
	config := "deny \"create\" {\naddress = %q\nonly_attributes = [\"size\", \"tier\"]\n}"
	assert.Equal(t, "denied: it has no tier / deny create:acme_db of size, tier fails: acme_db.a has no tier",
		gateOutcome(t, fmt.Sprintf(config, "acme_db"), plan))
	assert.Equal(t, "denied", gateOutcome(t, fmt.Sprintf(config, "acme_*"), plan))
	assert.Equal(t, "denied", gateOutcome(t, strings.Replace(fmt.Sprintf(config, "acme_db"), "tier", "size", 1), plan))
}

func TestSecretsThatTheInputWithholdsMayDiffer(t *testing.T) {
	const document = `{"format_version": "1.2", %s "resource_changes": [{"address": "acme_db.a", "change": {
		"actions": ["update"], "before": {"tags": 1 %[2]s}, "after": {"tags": 2 %[2]s}, "after_sensitive": {%[3]s}}}]}`
	for _, c := range []struct {
		extra, member, marks string
		isWithheld           bool
	}{
		{"", `, "key": "clear"`, `"key": true`, false},
		{"", `, "key": "(sensitive value)"`, `"key": true`, true},
		{"", `, "key": ["user:(sensitive value)@host"]`, "", true},
		{"", `, "key": "REDACTED_SENSITIVE"`, "", true},
		{`"plan_format_version": "1.2",`, `, "key": null`, `"key": true`, true},
	} {
		text := fmt.Appendf(nil, document, c.extra, c.member, c.marks)
		plan, err := loaded.Open(loaded.Input{IsJSON: true}, text, loaded.Options{})
		require.NoError(t, err)
		for _, config := range []string{
			allowing("update", `only_attributes = ["tags"]`), denying("update", `only_attributes = ["key"]`),
			denying("update", "when = after.key != before.key"),
		} {
			assert.Equal(t, c.isWithheld, gateOutcome(t, config, plan) != "passes", "%v %s", c, config)
		}
	}
}

func TestBadConditions(t *testing.T) {
	const noList = `only_attributes on line 1: write a list of names in quotes, such as ["tags", "metadata.labels"]`
	for text, want := range map[string]string{
		denying("update", `when = "after.a"`):             "when on line 1: write the condition without quotes around it",
		denying("update", `when = afer.a`):                "when on line 1: afer is not known; a condition reads before and after",
		denying("update", `when = file("a") == ""`):       "when on line 1: file is not a function that a condition can call",
		denying("update", `only_attributes = []`):         noList,
		denying("update", `only_attributes = "tags"`):     noList,
		denying("update", `only_attributes = {a = "a"}`):  noList,
		denying("update", `only_attributes = [tags]`):     noList,
		denying("update", `only_attributes = [true]`):     noList,
		denying("update", `only_attributes = ["tags*"]`):  noList,
		denying("update", `only_attributes = ["m[0].l"]`): "leave the index out of m[0].l; a name goes through every element",
		allowing("replace", `only_attributes = ["ami"]`):  "only_attributes can allow only an update; for other actions, use when",
		`ignore "data-loss" { when = true }`:              `An argument named "when" is not expected here.`,
	} {
		_, err := (&check.Settings{Rules: All()}).ReadConfig([]byte(text), "c.hcl")
		assert.ErrorContains(t, err, want, text)
	}
}

func TestTheConditionsInTheDocsWork(t *testing.T) {
	docs, err := afero.ReadFile(afero.NewOsFs(), "../../../docs/check.md")
	require.NoError(t, err)
	plan := open(t, corpus("aws-stack"))
	var denied []string
	for _, block := range regexp.MustCompile("(?s)```hcl\n(.*?)```").FindAllStringSubmatch(string(docs), -1)[1:] {
		settings := configured(t, block[1]+denying("destroy:aws_subnet", ""))
		assert.Empty(t, settings.Doubts([]*loaded.Plan{plan}))
		found := run(t, settings, plan)
		assert.Empty(t, found.Skipped)
		denied = append(denied, found.instances(deniedAction)...)
	}
	assert.Equal(t, []string{`aws_subnet.private["b"]`, "aws_security_group.web", `aws_subnet.private["b"]`}, denied)
}
