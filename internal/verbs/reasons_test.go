package verbs

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/planinspect/planinspect/planfile"
)

func TestWhyAnObjectIsForgotten(t *testing.T) {
	for reason, want := range map[string]string{
		"delete_because_no_resource_config":          "destroy = false is set in the configuration",
		"forgot_because_lifecycle_destroy_in_config": "destroy = false is set in the configuration",
		"forgot_because_lifecycle_destroy_in_state":  "destroy = false was set when it was last applied",
		"forgot_because_of_news":                     "forgot because of news",
	} {
		change := &planfile.ResourceChange{Reason: reason, Change: planfile.Change{Action: planfile.Forget}}
		assert.Equal(t, want, Because(change, change.Address))
	}
}

func TestWhatCallsAnAction(t *testing.T) {
	triggered := func(onFailure planfile.OnFailure) *planfile.Invocation {
		return &planfile.Invocation{Trigger: &planfile.Trigger{Resource: "a.b", Event: "AfterCreate", OnFailure: onFailure}}
	}
	const trigger = "triggered by AfterCreate of A.B"
	for call, want := range map[*planfile.Invocation]string{
		{}:                                    "",
		{Caller: "a.b"}:                       "called from A.B",
		triggered(""):                         trigger,
		triggered(planfile.HaltOnFailure):     trigger,
		triggered(planfile.TaintOnFailure):    trigger + "; if it fails, the resource is tainted",
		triggered(planfile.ContinueOnFailure): trigger + "; if it fails, the apply continues",
		triggered("unknown-3"):                trigger + "; on_failure is unknown-3",
	} {
		assert.Equal(t, want, CalledBecause(call, strings.ToUpper))
	}
}
