package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/planset"
	"github.com/planinspect/planinspect/internal/report"
)

func (a *app) checkCommand() *cobra.Command {
	gates := planset.NewGates()
	ruleList := "\n\nRules:"
	for _, rule := range gates.Rules {
		ruleList += fmt.Sprintf("\n  %-22s %-8s %s", rule.Name, cmp.Or(rule.Severity, "risk"), rule.Summary)
	}
	command := &cobra.Command{
		Use: "check PLAN...", Short: "Find the mistakes that a plan does not point out, and enforce gates",
		Long: "Find the mistakes that a plan does not point out, and enforce gates.\nA finding at or above --fail-on gives status 3.\n\n" + planHelp + ruleList,
		Example: `  planinspect check x.plan
  planinspect check --deny destroy --allow 'replace:aws_instance.web' x.plan
  planinspect check --fail-on warning --ignore machine-path:local_file.kubeconfig x.plan
  planinspect check --config planinspect.hcl --format github --source-root infra/live plans/`,
		Args: a.takes("PLAN..."),
		RunE: func(command *cobra.Command, args []string) error {
			if err := a.readGates(command, gates); err != nil {
				return err
			}
			return a.check(command, args, gates)
		},
	}
	a.addViewFlags(command, report.Names(func(f report.Format) bool { return f.Check != nil })...)
	addGateFlags(command, gates)
	addChoice(command, (*string)(&gates.FailOn), "fail-on", "the lowest severity that gives status 3",
		planset.Severities...)
	command.Flags().StringVar(&gates.SourceRoot, "source-root", "",
		"the root module's `DIR` in the repository, so that annotations land on its files")
	return command
}

func (a *app) check(command *cobra.Command, args []string, gates *planset.Gates) error {
	set := a.loadSet(args, gates)
	if len(set.Plans) == 0 {
		return nil // loadSet has failed the run
	}
	if err := gates.Fit(set.Plans); err != nil {
		return a.usageError(command, err)
	}
	result, err := set.Check(cmp.Or(a.Getenv("GITHUB_WORKSPACE"), a.Getenv("CI_PROJECT_DIR")))
	if err != nil {
		return err
	}
	err = write(a, report.Named(a.format).Check, result)
	a.tell(set.Caveats(result)...)
	failing := result.AtLeast(gates.FailOn)
	if err != nil || failing == 0 {
		return err
	}
	return &diag.Verdict{
		Status: diag.StatusFindings, Code: "has-findings",
		Summary: "the check fails: " + diff.Count(failing, "finding") + " at or above " + string(gates.FailOn),
	}
}
