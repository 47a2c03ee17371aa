package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/report"
	"github.com/planinspect/planinspect/internal/why"
)

func (a *app) whyCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "why PLAN ADDRESS", Short: "Trace a change back to the lines that cause it",
		Long: "Trace a change back to the lines that cause it, and list what it drags along.\n\n" +
			"ADDRESS is an instance, a resource, a module or output.NAME. The quotes around a key are optional, and * is a wildcard.",
		Example: `  planinspect why x.plan aws_instance.web
  planinspect why x.plan 'aws_subnet.private[b]'
  planinspect why --format json x.plan 'aws_iam_*'`,
		Args: a.takes("PLAN", "ADDRESS"),
		RunE: func(command *cobra.Command, args []string) error { return a.why(command, args[0], args[1]) },
	}
	a.addViewFlags(command, report.Names(func(f report.Format) bool { return f.Why != nil })...)
	return command
}

func (a *app) why(command *cobra.Command, file, wanted string) error {
	const mostInstances, mostSteps = 20, 2000
	plan, err := a.loadOne(file)
	if err != nil {
		return err
	}
	defer a.warnOfMasking(plan)
	explainer := why.New(plan)
	addresses, err := explainer.Find(wanted)
	if err != nil {
		return a.usageError(command, err)
	}
	if len(addresses) == 0 {
		hints := []string{"show --format summary lists every address that changes"}
		if nearest := explainer.Nearest(wanted); nearest != nil {
			hints = []string{"did you mean " + strings.Join(nearest, " or ") + "?"}
		}
		return &diag.Diagnostic{Code: "no-such-address", Summary: "the plan has nothing at " + plan.Mask.Text(wanted), Path: plan.Input.Name, Hints: hints}
	}
	if len(addresses) > mostInstances && a.format == "text" {
		defer a.note("many-instances", "", fmt.Sprintf("%d instances match, and the first %d are shown", len(addresses), mostInstances), "name one, or use --format json for all")
		addresses = addresses[:mostInstances]
	}
	explainer.MaxSteps = max(explainer.MaxSteps, mostSteps/len(addresses))
	result := &why.Result{}
	for _, address := range addresses {
		result.Explanations = append(result.Explanations, explainer.Explain(address))
	}
	result.Caveats = explainer.Caveats()
	err = write(a, report.Named(a.format).Why, result)
	for _, caveat := range result.Caveats {
		a.note("chain-incomplete", plan.Input.Name, caveat)
	}
	return err
}
