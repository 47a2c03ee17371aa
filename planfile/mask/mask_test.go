package mask_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/mask"
	"github.com/planinspect/planinspect/planfile/value"
)

func TestOutputsStatesAndTheBackendAreSafeToPrint(t *testing.T) {
	plan := plantest.Open(t, "secrets/tf-1.3.9.plan")
	plan.Backend.Config = plantest.Value(t, `{"address":"https://state.example.test","password":"CANARY"}`)
	secrets, err := mask.New(plan)
	require.NoError(t, err)
	state, err := plan.State()
	require.NoError(t, err)

	text := fmt.Sprintln(secrets.Output(plan.Outputs[0])) + secrets.Backend(plan.Backend).String()
	for _, instance := range state.Instances {
		text += secrets.Instance(instance).String()
	}
	assert.Contains(t, text, "state.example.test")
	assert.Contains(t, text, "result = (sensitive value)")
	assert.NotContains(t, text, "CANARY")
	assert.Empty(t, secrets.Warnings())
}

func TestUnreadableConfigurationIsAWarning(t *testing.T) {
	secrets, err := mask.New(plantest.New("variable {{{"))
	require.NoError(t, err)
	assert.Contains(t, secrets.Warnings()[0], "every variable counts as sensitive")
}

func TestTheMembersOfASecretAreMarkedToo(t *testing.T) {
	plan := plantest.New("", plantest.Change(t, "terraform_data.a", "null", `{"input":[["CANARY"]]}`, "input"))
	secrets, err := mask.New(plan)
	require.NoError(t, err)
	_, after := secrets.Change(plan.Changes[0])
	assert.True(t, after.Get("input").Members()[0].Value.Members()[0].Value.IsSensitive())
}

func TestJSONHoldsNoSecret(t *testing.T) {
	change := plantest.Change(t, "aws_db_instance.a", "null", `{"password":"x9Kq2mVb7Lp","tags":{"a":"is x9Kq2mVb7Lp","b":"open"}}`)
	secrets, err := mask.New(plantest.New("", change))
	require.NoError(t, err)
	_, after := secrets.Change(change)
	assert.JSONEq(t, `{"password":"(sensitive value)","tags":{"a":"(sensitive value)","b":"open"}}`, string(mask.JSON(after)))
	assert.Equal(t, "is x9Kq2mVb7Lp", after.Get("tags").Get("a").Reveal())
}

func TestACopyOnEitherSideOfAnOutputIsMarked(t *testing.T) {
	const secret = "x9Kq2mVb7Lp"
	plan := plantest.New(`variable "s" { sensitive = true }`)
	plan.Variables = []planfile.Variable{{Name: "s", Value: value.NewString(secret)}}
	copied := value.Ready(value.NewString("is " + secret))
	plan.Outputs = []*planfile.OutputChange{{Name: "o", Change: planfile.Change{Before: copied, After: copied}}}
	secrets, err := mask.New(plan)
	require.NoError(t, err)
	before, after := secrets.Output(plan.Outputs[0])
	assert.True(t, before.IsSensitive())
	assert.True(t, after.IsSensitive())
}
