package eval_test

import (
	"strconv"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/eval"
	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/planfile/value"
)

// outcomeOf is "true", "false", "unknown" or an error's text.
func outcomeOf(t *testing.T, text string, before, after value.Value) string {
	t.Helper()
	expr, problems := hclsyntax.ParseExpression([]byte(text), "c.hcl", hcl.InitialPos)
	require.False(t, problems.HasErrors(), text)
	condition, err := eval.NewCondition(expr)
	if err != nil {
		return err.Error()
	}
	holds, isKnown, err := condition.On(plantest.New("")).Test(before, after)
	switch {
	case err != nil:
		return err.Error()
	case !isKnown:
		return "unknown"
	}
	return strconv.FormatBool(holds)
}

func TestCondition(t *testing.T) {
	a, b := value.NewString("a"), value.NewString("b")
	before := plantest.Value(t, `{"size": 20, "arn": "x", "tags": {"Env": "dev"}, "zones": ["a", "b"]}`)
	after := value.NewMapping(value.Object, append(plantest.Value(t,
		`{"size": 10, "arn": "?", "unset": null, "ratio": "0.5", "tags": {"Env": "prod"}, "secret": {"CANARY": "CANARY"},
		"some": ["a", "?"], "rules": [{"port": 22, "from": ["::/0"]}, {"port": 80, "from": null}]}`).Members(),
		value.Member{Name: "zones", Value: value.NewSequence(value.Set, a, b)},
		value.Member{Name: "order", Value: value.NewSequence(value.List, a, b)})...)

	for text, want := range map[string]string{
		`after.size < before.size`:                   "true",
		`after.size > before.size`:                   "false",
		`after.tags != before.tags`:                  "true",
		`after.ratio < 1 && after.ratio == 0.5`:      "true",
		`lookup(after, "size") == 10`:                "true",
		`contains(after.rules[*].port, 22)`:          "true",
		`[for after in [1] : after] == [1]`:          "true",
		`try(after.missing, null) == null`:           "true",
		`can(after.missing)`:                         "false",
		`after.size == "10"`:                         "true",
		`after.order == ["a", "b"]`:                  "true",
		`after.order == ["b", "a"]`:                  "false",
		`after.zones == ["b", "a"]`:                  "true",
		`["b", "a"] != after.zones`:                  "false",
		`after.zones == before.zones`:                "true",
		`after.tags == { Env = "prod", Team = "a" }`: "false",
		`contains(["10"], after.size)`:               "true",
		`contains(after.zones, "c")`:                 "false",
		`contains(after.some, "a")`:                  "true",

		`contains(after.some, "b")`:          "unknown",
		`contains(after.arn, "b")`:           "unknown",
		`after.some == after.some`:           "unknown",
		`after.arn == before.arn`:            "unknown",
		`after.arn == null`:                  "unknown",
		`try(after.arn.x, "") == ""`:         "unknown",
		`after.arn == "x" && after.size > 0`: "unknown",
		`after.size > 10 && after.arn == ""`: "false",

		`"after.size > 1"`:         "write the condition without quotes around it",
		`var.size > 1`:             "var is not known; a condition reads before and after",
		`!anytru([after.size])`:    "anytru is not a function that a condition can call",
		`after.sise > 1`:           "there is no after.sise; did you mean after.size?",
		`[for r in after.rule: r]`: "there is no after.rule; did you mean after.rules?",
		`after.rule[*].port`:       "there is no after.rule; did you mean after.rules?",
		`after.public`:             "there is no after.public; where it may be missing, write try(after.public, null)",
		`after.unset.a.b`:          "after.unset is null; write try(after.unset.a, null)",
		`after.zones[0]`:           "after.zones is a set; go through it with for",
		`after.order.name`:         "after.order is a list; pick an element, as in after.order[0]",
		`after.unset`:              "its result is null; for an attribute that may be unset, write == true",
		`after.secret.CANARY`:      "its result is neither true nor false",
		`after.unset > 1`:          "the expression at line 1, column 1 cannot use after.unset, which is null",

		`after.secret.canary`: "there is no after.secret.canary; where it may be missing, " +
			"write try(after.secret.canary, null)",
		`1 < tonumber(values(after.secret)[0])`: "the call of tonumber at line 1, column 5 " +
			"cannot use the values that it is given",
		`after.tags[keys(after.secret)[0]]`: "the expression at line 1, column 1 cannot use the values that it is given",
		`anytrue([for r in after.rules : contains(r.from, "")])`: "the call of contains at line 1, column 33 " +
			"cannot use r.from, which is null",
		`format("%999999999999d", 1) == ""`: eval.ErrBudget.Error(),
	} {
		assert.Equal(t, want, outcomeOf(t, text, before, after), text)
	}

	var none value.Value
	assert.Equal(t, "false", outcomeOf(t, `before != null && before.size > 1`, none, after))
	assert.Equal(t, "true", outcomeOf(t, `before == null ? true : before.size > 1`, none, after))
	assert.Equal(t, "after is null for this action; test after != null first", outcomeOf(t, `after.size > 1`, before, none))
}
