package planjson_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/spf13/afero"

	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/planjson"
)

func ExampleWrite() {
	plan, err := planfile.Open(afero.NewOsFs(), "../../testdata/corpus/aws-stack/tofu-1.11.5.plan", planfile.Options{})
	if err != nil {
		log.Fatal(err)
	}
	var document bytes.Buffer
	if err := planjson.Write(&document, plan); err != nil {
		log.Fatal(err)
	}

	var decoded tfjson.Plan
	if err := json.Unmarshal(document.Bytes(), &decoded); err != nil {
		log.Fatal(err)
	}
	for _, change := range decoded.ResourceChanges {
		if change.Change.Actions.Delete() {
			fmt.Println(change.Address, "is deleted")
		}
	}
	// Output: aws_ssm_parameter.dropped is deleted
}
