package diag_test

import (
	"fmt"
	"io/fs"
	"os"

	"github.com/planinspect/planinspect/diag"
)

func ExampleGuard() {
	// In main, use os.Stderr and Signals: diag.Signals(), and pass the status to os.Exit.
	guard := diag.Guard{Stdout: os.Stdout, Stderr: os.Stdout}
	status := guard.Run(func(*diag.Run) error {
		return &diag.Diagnostic{
			Code: "not-found", Summary: "cannot open", Cause: fs.ErrNotExist,
			Path: "x.plan", Resolved: `C:\src\x.plan`,
			Hints: []string{"run terraform plan -out=x.plan first"},
		}
	})
	fmt.Println("status", status)
	// Output:
	// error: x.plan: cannot open: file does not exist [not-found]
	//   resolved: C:\src\x.plan
	//   hint: run terraform plan -out=x.plan first
	// status 1
}

func ExampleEscape() {
	fmt.Println(diag.Escape("::error::\x1b[2J\n"))
	// Output: \u003a:error::\u001b[2J\n
}
