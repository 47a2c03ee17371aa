package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/report"
	"github.com/planinspect/planinspect/internal/why"
	"github.com/planinspect/planinspect/planfile"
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
	const mostSteps = 2000
	plan, err := a.loadOne(args[0])
	if err != nil {
		return err
	}
	defer a.warnOfMasking(plan)
	explainer := why.New(plan)
	explainer.All = all || a.format != "text"
	result := &why.Result{}
	if len(args) == 1 {
		result.Causes = explainer.Group(explainer.Changes())
		explainer.CountShifts(result.Causes)
	} else {
		addresses, err := a.findAddresses(command, plan, explainer, args[1])
		if err != nil {
			return err
		}
		const mostInstances = 20
		if len(addresses) > mostInstances && !explainer.All {
			summary := fmt.Sprintf("%d instances match, and the first %d are shown", len(addresses), mostInstances)
			defer a.note("many-instances", "", summary, "name one, give no address for the causes of all, or use --all")
			addresses = addresses[:mostInstances]
		}
		explainer.MaxSteps = max(explainer.MaxSteps, mostSteps/len(addresses))
		for _, address := range addresses {
			result.Explanations = append(result.Explanations, explainer.Explain(address))
		}
	}
	result.Caveats = explainer.Caveats()
	options := a.reportOptions()
	options.All = all
	err = a.emit(func(w io.Writer) error { return report.Named(a.format).Why(w, result, options) })
	for _, caveat := range result.Caveats {
		a.note("chain-incomplete", plan.Input.Name, caveat)
	}
	return err
}

// findAddresses returns at least one address, or an error.
func (a *app) findAddresses(
	command *cobra.Command, plan *loaded.Plan, explainer *why.Explainer, wanted string,
) ([]planfile.Address, error) {
	addresses, err := explainer.Find(wanted)
	if err != nil {
		return nil, a.usageError(command, err)
	}
	if len(addresses) > 0 {
		return addresses, nil
	}
	hint := "show --format summary lists every address that changes"
	if nearest := explainer.Nearest(wanted); nearest != nil {
		hint = "did you mean " + strings.Join(nearest, " or ") + "?"
	}
	return nil, &diag.Diagnostic{
		Code: "no-such-address", Summary: "the plan has nothing at " + plan.Mask.Text(wanted),
		Path: plan.Input.Name, Hints: []string{hint},
	}
}
