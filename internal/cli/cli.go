// Package cli holds the commands. It touches the outside only through the Env that it is given.
package cli

import (
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/afero"
	"github.com/spf13/cobra"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/fsutil"
	"github.com/planinspect/planinspect/internal/input"
	"github.com/planinspect/planinspect/internal/parallel"
	"github.com/planinspect/planinspect/internal/planset"
)

// Env is the world that a command runs in.
type Env struct {
	// Args are without the program's name.
	Args           []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Fs             afero.Fs
	Getenv         func(name string) string
	Now            func() time.Time
	// Signals may be nil.
	Signals <-chan os.Signal
	Version string
	// BeforeDecoding, if set, is told the size of the plans that are about to be decoded.
	BeforeDecoding func(bytes int)
}

// app is one run of the program.
type app struct {
	Env
	run      *diag.Run
	finder   *input.Finder
	loader   planset.Loader
	pending  fsutil.Pending
	progress *progress
	// commandName is that of the command that runs.
	commandName string
	commonFlags
}

// Run carries out one command line, and returns the status to exit with.
func Run(env Env) int {
	guard := diag.Guard{
		Stdout: env.Stdout, Stderr: env.Stderr, Signals: env.Signals, Getenv: env.Getenv,
		TraceVariable: "PLANINSPECT_TRACE",
	}
	return guard.Run(func(run *diag.Run) error {
		parallel.ReserveStack()
		a := &app{Env: env, run: run}
		a.finder = &input.Finder{Fs: env.Fs, Stdin: env.Stdin, Getenv: env.Getenv, Passphrase: a.passphrase}
		a.loader = planset.Loader{Finder: a.finder, Now: env.Now, Tell: a.tell, Watch: a.watch}
		run.Cleanup(a.pending.Abandon)
		if namesStdin(env.Args) && !diag.IsTerminal(env.Stdin) {
			defer a.finder.Drain() // whatever happens, the program that writes to us must not meet a closed pipe
		}
		return a.execute()
	})
}

func (a *app) execute() error {
	args := withLongFlags(a.Args)
	a.run.SetJSON(asksForJSON(args))
	if err := a.finder.CheckArgs(a.Args); err != nil {
		return err
	}
	cobra.MousetrapHelpText = "" // it would exit by itself when started from Explorer
	root := a.rootCommand()
	root.SetArgs(append([]string{}, args...)) // never nil, which cobra takes for os.Args
	root.SetOut(a.run.Stdout)
	root.SetErr(a.run.Stderr)
	return root.Execute()
}

func (a *app) rootCommand() *cobra.Command {
	root := a.showCommand()
	root.Use, root.Version = "planinspect [show] PLAN...", a.Version
	root.Long = "planinspect opens a saved Terraform or OpenTofu plan with nothing but the file.\n\n" + planHelp
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetVersionTemplate("planinspect {{.Version}}\n")
	root.SetFlagErrorFunc(a.usageError)
	root.PersistentPreRunE = func(command *cobra.Command, args []string) error {
		a.commandName = command.Name()
		return a.applyCommonFlags(command, args)
	}
	root.AddCommand(a.showCommand(), a.infoCommand(), a.pathCommand())
	root.AddCommand(a.checkCommand(), a.whyCommand())
	root.AddCommand(a.completionCommand())
	root.AddCommand(a.diffCommand(), a.lsCommand(), a.catCommand(), a.extractCommand(),
		a.packCommand(), a.redactCommand())
	root.SetHelpCommand(a.helpCommand())
	a.finder.Commands = []string{"--version"}
	for _, command := range root.Commands() {
		a.finder.Commands = append(a.finder.Commands, command.Name())
	}
	return root
}

const planHelp = `PLAN is a file, a folder to search, a glob, or - for standard input. It may be a saved plan or the
output of "show -json", inside gzip, base64 or a zip. Content decides, never the name.`

// withLongFlags turns Terraform's spellings, such as -json and -out=FILE, into ours.
// Left alone, -out=x would mean -o ut=x.
func withLongFlags(args []string) []string {
	args = slices.Clone(args)
	for i, arg := range args {
		if arg == "--" {
			break
		}
		name, _, _ := strings.Cut(arg, "=")
		if len(name) > 2 && name[0] == '-' && name[1] != '-' &&
			strings.Trim(name, "abcdefghijklmnopqrstuvwxyz-") == "" {
			args[i], name = "-"+arg, "-"+name
		}
		if name == "--out" {
			args[i] = "--output" + strings.TrimPrefix(args[i], name)
		}
	}
	return args
}

// asksForJSON looks before the flags are parsed, so that a usage error is reported as JSON too.
func asksForJSON(args []string) bool {
	i := slices.Index(args, "--format")
	return slices.Contains(args, "--format=json") || i >= 0 && i+1 < len(args) && args[i+1] == "json"
}

func namesStdin(args []string) bool {
	for i, arg := range args {
		isOutput := i > 0 && slices.Contains([]string{"-o", "--output", "-out"}, args[i-1])
		if (arg == "-" || arg == "/dev/stdin") && !isOutput {
			return true
		}
	}
	return false
}
