// Command planinspect opens a saved Terraform or OpenTofu plan with nothing but the file.
package main

import (
	"os"
	"runtime/debug"
	"sync"
	"time"

	"github.com/spf13/afero"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/cli"
)

// version is set by the release build.
var version string

func main() {
	var once sync.Once
	os.Exit(cli.Run(cli.Env{
		Args: os.Args[1:], Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
		Fs: afero.NewOsFs(), Getenv: os.Getenv, Now: time.Now, Signals: diag.Signals(), Version: ownVersion(),
		BeforeDecoding: func(bytes int) { once.Do(func() { prepareHeap(bytes) }) },
	}))
}

// ownVersion falls back on the module version that `go install` records.
func ownVersion() string {
	if version != "" {
		return version
	}
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		return build.Main.Version
	}
	return "(devel)"
}
