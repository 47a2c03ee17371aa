package planfile_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/planfile"
)

func calls(list []planfile.Invocation) (lines []string) {
	for _, call := range list {
		if t := call.Trigger; t != nil {
			lines = append(lines, fmt.Sprintln(t.Resource, t.Event, call.Address, t.OnFailure))
		} else {
			lines = append(lines, fmt.Sprintln(call.Caller, call.Address))
		}
	}
	return lines
}

func TestInvocationsComeInTheOrderThatTerraformShows(t *testing.T) {
	plan := plantest.Open(t, "../newest/actions/tf-1.17.0.plan")
	assert.Equal(t, []string{
		"terraform_data.new BeforeCreate action.local_command.many[\"c\"] ActionOnFailureHalt\n",
		"terraform_data.new AfterCreate action.local_command.note ActionOnFailureTaint\n",
		"terraform_data.new AfterCreate action.local_command.many[\"a.b\"] ActionOnFailureTaint\n",
		"terraform_data.old[1] BeforeDestroy action.local_command.bye ActionOnFailureContinue\n",
		"terraform_data.old[1] AfterDestroy action.local_command.bye ActionOnFailureContinue\n",
		"terraform_data.unknown_arg AfterCreate action.local_command.note ActionOnFailureHalt\n",
	}, calls(plan.Invocations))
	assert.False(t, plan.IsInvoke())
}

func TestCallersAreOrderedByTheirKeys(t *testing.T) {
	list := []planfile.Invocation{
		{Address: "action.a.b", Caller: "x.y[10]"}, {Address: "action.a.b", Caller: "x.y[2]"},
		{Address: "action.a.z"}, {Address: "action.a.c"},
	}
	planfile.SortInvocations(list)
	want := []string{" action.a.c\n", " action.a.z\n", "x.y[2] action.a.b\n", "x.y[10] action.a.b\n"}
	assert.Equal(t, want, calls(list))
}

func TestAnInvokePlanIsNotTargeted(t *testing.T) {
	plan := plantest.Open(t, "../newest/invoke/tf-1.17.0.plan")
	assert.True(t, plan.IsInvoke())
	assert.Empty(t, plan.Targets)
	assert.Empty(t, plan.Notes)
	assert.Equal(t, []string{"action.local_command.bye"}, plan.ActionTargets)
	assert.Equal(t, []string{
		"terraform_data.old[0] action.local_command.bye\n", "terraform_data.old[1] action.local_command.bye\n",
	}, calls(plan.Invocations))
}

func TestInvocationsAreWrittenFromTheModelAlone(t *testing.T) {
	for _, name := range []string{"actions", "invoke"} {
		plan := plantest.Open(t, "../newest/"+name+"/tf-1.17.0.plan")
		assert.False(t, plan.DropOpaque(), name)
		reopened := plantest.Reopen(t, plan)
		assert.Equal(t, calls(plan.StoredInvocations()), calls(reopened.StoredInvocations()), name)
		assert.Equal(t, plan.ActionTargets, reopened.ActionTargets, name)
	}
}
