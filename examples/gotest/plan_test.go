// Package gotest_test shows how a Go test can hold a plan to what its author meant.
// Make the plan before the test, with `terraform plan -out`.
package gotest_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/planinspect/planinspect/inspect"
)

const planFile = "../../testdata/corpus/aws-stack/tf-1.15.5.plan"

func open(t *testing.T, options inspect.Options) *inspect.Plans {
	t.Helper()
	plans, err := inspect.Open(planFile, options)
	if err != nil {
		t.Fatal(err)
	}
	return plans
}

func TestOnlyWhatWeMeantIsDestroyed(t *testing.T) {
	meant := []string{"aws_dynamodb_table", "aws_subnet", "aws_route_table_association", "aws_ssm_parameter"}
	plans := open(t, inspect.Options{})
	for _, change := range plans.Changes() {
		if !change.Destroys || slices.Contains(meant, change.Type) {
			continue
		}
		explanations, err := plans.Why(change.Address)
		if err != nil {
			t.Fatal(err)
		}
		t.Errorf("%s is destroyed:\n%s", change.Address, outline(explanations[0].Changes, ""))
	}
}

func outline(steps []inspect.Step, indent string) string {
	var text strings.Builder
	for _, step := range steps {
		text.WriteString(indent + step.Text + "\n" + outline(step.Causes, indent+"  "))
	}
	return text.String()
}

func TestTheNetworkMovesToPayments(t *testing.T) {
	changes := open(t, inspect.Options{}).Changes()
	i := slices.IndexFunc(changes, func(c inspect.Change) bool { return c.Address == "aws_vpc.main" })
	if i < 0 || changes[i].Action != inspect.Update {
		t.Fatal("the network is not updated in place")
	}
	if team := changes[i].After.Get("tags").Get("Team"); team.Text != "payments" {
		t.Errorf("its team is %s", team)
	}
}

func TestNoRiskIsNew(t *testing.T) {
	result, err := open(t, inspect.Options{
		FailOnRisks: []string{"exposure", "weaker-safeguard"},
		Ignore:      []string{"exposure:aws_security_group.web", "data-loss"},
	}).Check()
	if err != nil {
		t.Fatal(err)
	}
	if !result.Passed {
		t.Errorf("the check fails: %+v %+v", result.Findings, result.Caveats)
	}
}
