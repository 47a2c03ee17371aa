package planfile_test

import (
	"fmt"
	"log"

	"github.com/spf13/afero"

	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

func ExampleOpen() {
	plan, err := planfile.Open(afero.NewOsFs(), "../testdata/corpus/aws-stack/tf-1.15.5.plan", planfile.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, change := range plan.Changes {
		if change.Action.Includes(planfile.Delete) {
			fmt.Println(change.Address, change.Action, change.ReplacePaths)
		}
	}
	// Output:
	// aws_dynamodb_table.orders delete,create [hash_key]
	// aws_route_table_association.private["b"] delete,create [subnet_id]
	// aws_ssm_parameter.dropped delete []
	// aws_subnet.private["b"] delete,create [cidr_block]
}

func ExampleNew() {
	plan := planfile.New(planfile.Terraform, "1.15.5")
	bucket := value.NewMapping(value.Object, value.Member{Name: "bucket", Value: value.NewString("logs")})
	plan.Changes = append(plan.Changes, &planfile.ResourceChange{
		Address:  planfile.Address{Mode: planfile.ManagedResource, Type: "aws_s3_bucket", Name: "logs"},
		Provider: planfile.Provider{Source: "registry.terraform.io/hashicorp/aws"},
		Change:   planfile.Change{Action: planfile.Delete, Before: value.Ready(bucket)},
	})

	fsys := afero.NewMemMapFs()
	if err := plan.WriteFile(fsys, "test.plan"); err != nil {
		log.Fatal(err)
	}
	saved, err := planfile.Open(fsys, "test.plan", planfile.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(saved.Changes[0].Address, saved.Changes[0].Action, saved.Changes[0].Before.Get())
	// Output: aws_s3_bucket.logs delete {bucket = "logs"}
}
