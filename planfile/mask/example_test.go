package mask_test

import (
	"fmt"
	"log"

	"github.com/spf13/afero"

	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/mask"
)

func Example() {
	// Terraform 1.5 stores no mark on a generated password.
	plan, err := planfile.Open(afero.NewOsFs(), "../../testdata/corpus/secrets/tf-1.5.7.plan", planfile.Options{})
	if err != nil {
		log.Fatal(err)
	}
	secrets, err := mask.New(plan)
	if err != nil {
		log.Fatal(err)
	}
	for _, change := range plan.Changes {
		if before, _ := secrets.Change(change); change.Address.Name == "rotated" {
			fmt.Println(change.Address, before.Get("special"), before.Get("result"))
		}
	}
	for _, variable := range plan.Variables {
		fmt.Println(variable.Name, secrets.Variable(variable))
	}
	fmt.Println(secrets.Text("the token was CANARY-from-the-command-line"))
	// Output:
	// random_password.rotated false (sensitive value)
	// api_token (sensitive value)
	// the token was (sensitive value)
}
