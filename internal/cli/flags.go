package cli

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/planinspect/planinspect/internal/report"
	"github.com/planinspect/planinspect/planfile"
)

// commonFlags are the flags that several commands share. Only one command runs, so they share the variables too.
type commonFlags struct {
	output, format, color, passphraseFile string
	force, noColor                        bool
	limits                                planfile.Limits
}

// choice is a flag that takes one of a few words. The first is the default.
type choice struct {
	target *string
	words  []string
}

func (c choice) String() string { return *c.target }
func (c choice) Type() string   { return strings.Join(c.words, "|") }

func (c choice) Set(word string) error {
	if !slices.Contains(c.words, word) {
		return errors.New("choose one of " + strings.Join(c.words, ", "))
	}
	*c.target = word
	return nil
}

func addChoice(command *cobra.Command, target *string, name, usage string, words ...string) {
	*target = words[0]
	command.Flags().Var(choice{target, words}, name, usage)
	// The flag exists.
	_ = command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
}

// addOutputFlags adds -o and --force.
func (a *app) addOutputFlags(command *cobra.Command, usage string) {
	command.Flags().StringVarP(&a.output, "output", "o", "", usage)
	command.Flags().BoolVar(&a.force, "force", false, "replace what is already there")
}

// addReportFlags adds the flags of a command that prints a result. The first format must be "text".
func (a *app) addReportFlags(command *cobra.Command, formats ...string) {
	a.addOutputFlags(command, "write to `FILE` instead of standard output")
	addChoice(command, &a.format, "format", "the form of the result", formats...)
	addChoice(command, &a.color, "color", "when to use colour; auto also obeys NO_COLOR", "auto", "always", "never")
	command.Flags().BoolVar(&a.noColor, "no-color", false, "the same as --color never")
}

// addOpenFlags adds the flags of a command that opens a plan file.
func (a *app) addOpenFlags(command *cobra.Command) {
	command.Flags().StringVar(&a.passphraseFile, "passphrase-file", "",
		"read the passphrase of an encrypted plan from `FILE` (or set PLANINSPECT_PASSPHRASE)")
	a.addLimitFlag(command)
}

func (a *app) addLimitFlag(command *cobra.Command) {
	command.Flags().Var((*limitsFlag)(&a.limits), "limit", "raise limits: size=2GiB, members=N, layers=N, depth=N")
}

// addDecodeFlags adds the flags of a command that reads a plan's values.
func (a *app) addDecodeFlags(command *cobra.Command) {
	a.addOpenFlags(command)
	command.Flags().StringVar(&a.loader.SchemaFile, "schema", "",
		"use the output of \"providers schema -json\" in `FILE` before the built-in schemas")
}

// addViewFlags adds the flags of a command that prints a plan's values.
func (a *app) addViewFlags(command *cobra.Command, formats ...string) {
	a.addReportFlags(command, formats...)
	a.addDecodeFlags(command)
	command.Flags().BoolVar(&a.loader.ShowSensitive, "show-sensitive", false, "print secrets in clear")
}

func (a *app) applyCommonFlags(command *cobra.Command, _ []string) (err error) {
	command.Flags().Visit(func(flag *pflag.Flag) {
		if flag.Value.Type() == "string" && flag.Value.String() == "" { // as from a variable that is not set
			err = a.usageError(command, errors.New("--"+flag.Name+" is empty"))
		}
	})
	if a.noColor {
		a.color = "never"
	}
	a.finder.Limits = a.limits
	a.run.SetColor(a.wantsColor(a.run.Stderr))
	return err
}

// maxDepthLimit keeps the deepest recursion well inside Go's stack.
const maxDepthLimit = 10_000

type limitsFlag planfile.Limits

func (l *limitsFlag) String() string { return "" }
func (l *limitsFlag) Type() string   { return "NAME=N,..." }

func (l *limitsFlag) Set(list string) error {
	for setting := range strings.SplitSeq(list, ",") {
		name, text, _ := strings.Cut(setting, "=")
		n, ok := parseSize(text)
		switch {
		case !ok:
			return fmt.Errorf("%q is not NAME=N with a positive number", setting)
		case name == "size":
			l.Size = n
		case name == "members":
			l.Members = int(n)
		case name == "layers":
			l.Layers = int(n)
		case name == "depth" && n <= maxDepthLimit:
			l.Depth = int(n)
		case name == "depth":
			return fmt.Errorf("the depth can be at most %d", maxDepthLimit)
		default:
			return errors.New("the limits are size, members, layers and depth")
		}
	}
	return nil
}

// parseSize reads a number with an optional binary unit, such as 512M or 2GiB.
func parseSize(text string) (int64, bool) {
	digits, shift := strings.TrimSuffix(strings.TrimSuffix(strings.ToUpper(text), "B"), "I"), 0
	if i := strings.IndexAny(digits, "KMG"); i >= 0 && i == len(digits)-1 {
		digits, shift = digits[:i], 10*(1+strings.IndexByte("KMG", digits[i]))
	}
	n, err := strconv.ParseInt(digits, 10, 64)
	return n << shift, err == nil && n > 0 && n <= math.MaxInt64>>(shift+2)
}

func (a *app) reportOptions() report.Options {
	return report.Options{Color: a.colorResult(), Version: a.Version}
}

// write gives a result to the writer of the chosen format.
func write[T any](a *app, writer report.Writer[T], result T) error {
	options := a.reportOptions()
	return a.emit(func(w io.Writer) error { return writer(w, result, options) })
}
