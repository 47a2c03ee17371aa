package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/planset"
	"github.com/planinspect/planinspect/internal/report"
	"github.com/planinspect/planinspect/internal/why"
)

func (a *app) whyCommand() *cobra.Command {
	var all bool
	command := &cobra.Command{
		Use: "why PLAN [ADDRESS]", Short: "Group a plan by its causes, or trace one change back to its line",
		Long: "Group the changes of a plan by root cause, largest first.\n" +
			"With an address, trace that change back to the line that decides it, and list its dependents.\n\n" +
			"ADDRESS is an instance, a resource, a module or output.NAME. " +
			"The quotes around a key are optional, and * is a wildcard.",
		Example: `  planinspect why x.plan
  planinspect why x.plan aws_instance.web
  planinspect why --all x.plan 'aws_subnet.private[b]'
  planinspect why --format json x.plan 'aws_iam_*'`,
		Args: func(command *cobra.Command, args []string) error {
			if len(args) < 2 {
				return a.takes("PLAN")(command, args)
			}
			return a.takes("PLAN", "ADDRESS")(command, args)
		},
		RunE: func(command *cobra.Command, args []string) error { return a.why(command, args, all) },
	}
	a.addSecretsFlag(command)
	a.addViewFlags(command, report.Names(func(f report.Format) bool { return f.Why != nil })...)
	command.Flags().BoolVar(&all, "all", false, "show every branch and every address, as JSON always does")
	return command
}

func (a *app) why(command *cobra.Command, args []string, all bool) error {
	plan, err := a.loadOne(args[0])
	if err != nil {
		return err
	}
	defer a.warnOfMasking(plan)
	inFull := all || a.format != "text"
	if len(args) == 1 {
		return a.writeWhy(plan, planset.Causes(plan, inFull), all)
	}
	result, matches, err := planset.Explain(plan, args[1], inFull)
	if _, isExplained := errors.AsType[*diag.Diagnostic](err); isExplained {
		return err
	}
	if err != nil {
		return a.usageError(command, err)
	}
	if shown := len(result.Explanations); shown < matches {
		summary := fmt.Sprintf("%d instances match, and the first %d are shown", matches, shown)
		defer a.note("many-instances", "", summary, "name one, give no address for the causes of all, or use --all")
	}
	return a.writeWhy(plan, result, all)
}

func (a *app) writeWhy(plan *loaded.Plan, result *why.Result, all bool) error {
	options := a.reportOptions()
	options.All = all
	err := a.emit(func(w io.Writer) error { return report.Named(a.format).Why(w, result, options) })
	for _, caveat := range result.Caveats {
		a.note("chain-incomplete", plan.Input.Name, caveat)
	}
	return err
}
