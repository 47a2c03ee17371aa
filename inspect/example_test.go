package inspect_test

import (
	"fmt"
	"log"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/inspect"
)

func Example() {
	plans, err := inspect.Open("../testdata/corpus/aws-stack/tf-1.15.5.plan", inspect.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, change := range plans.Changes() {
		if change.Destroys {
			fmt.Println(change.Action, change.Address)
		}
	}
	result, err := plans.Check()
	if err != nil {
		log.Fatal(err)
	}
	for _, finding := range result.Findings {
		fmt.Println(finding.Severity, finding.Rule, finding.Address)
	}
	fmt.Println(result.Risks[1].Message)
	// Output:
	// replace aws_dynamodb_table.orders
	// replace aws_route_table_association.private["b"]
	// delete aws_ssm_parameter.dropped
	// replace aws_subnet.private["b"]
	// warning data-loss aws_dynamodb_table.orders
	// aws_security_group.web: TCP 22 opens to 0.0.0.0/0 (was 10.0.0.0/8)
}

func ExamplePlans_Changes() {
	plans, err := inspect.Open("../testdata/corpus/aws-stack/tf-1.15.5.plan", inspect.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, change := range plans.Changes() {
		for _, edit := range change.Edits {
			if edit.ForcesReplacement || edit.After.Kind == inspect.Hidden {
				fmt.Println(change.Address, edit.Path, edit.Before, "->", edit.After)
			}
		}
	}
	// Output:
	// aws_dynamodb_table.orders hash_key "id" -> "order_id"
	// aws_route_table_association.private["b"] subnet_id "subnet-b17174ca2063a3f7c" -> (known after apply)
	// aws_ssm_parameter.rotated value (sensitive value) -> (sensitive value)
	// aws_subnet.private["b"] cidr_block "10.0.2.0/24" -> "10.0.12.0/24"
}

func ExamplePlans_Check() {
	options := inspect.Options{FailOnRisks: []string{"exposure"}}
	plans, err := inspect.Open("../testdata/corpus/aws-stack/tf-1.15.5.plan", options)
	if err != nil {
		log.Fatal(err)
	}
	result, err := plans.Check()
	if err != nil {
		log.Fatal(err)
	}
	for _, risk := range result.Risks {
		fmt.Println(risk.Rank, risk.Rule, risk.Address)
	}
	fmt.Println("passed:", result.Passed)
	// Output:
	// critical data-loss aws_dynamodb_table.orders
	// critical exposure aws_security_group.web
	// serious access-gained aws_iam_role.app
	// serious outage aws_subnet.private["b"]
	// notable access-gained aws_iam_policy.read
	// passed: false
}

func ExampleParse() {
	state := []byte(`{"version": 4, "serial": 1, "lineage": "a", "resources": []}`)
	_, err := inspect.Parse("x.plan", state, inspect.Options{})
	for _, problem := range diag.From(err) {
		fmt.Println(problem.Code)
		fmt.Println(problem)
	}
	// Output:
	// state
	// x.plan: cannot read a plan: this is a state file, not a plan
}
