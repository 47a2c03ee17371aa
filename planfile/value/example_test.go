package value_test

import (
	"fmt"
	"log"

	"github.com/planinspect/planinspect/planfile/value"
)

func Example() {
	const maxDepth = 8
	login, err := value.FromJSON(`{"id": 9007199254740993, "password": "hunter2"}`, nil, maxDepth)
	if err != nil {
		log.Fatal(err)
	}
	login = login.MarkPaths([]value.Path{{{Name: "password"}}})
	fmt.Println(login)
	fmt.Println(login.Get("password").Reveal())
	// Output:
	// {id = 9007199254740993, password = (sensitive value)}
	// hunter2
}
