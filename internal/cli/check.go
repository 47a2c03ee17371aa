package cli

import (
	"cmp"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/inspect"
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
		Long: "Find the mistakes that a plan does not point out, and enforce gates.\n" +
			"A finding at or above --fail-on gives status 3.\n\n" + planHelp + ruleList,
		Example: `  planinspect check x.plan
  planinspect check --deny destroy --allow 'replace:aws_instance.web' x.plan
  planinspect check --fail-on warning --ignore machine-path:local_file.kubeconfig x.plan
  planinspect check --config planinspect.hcl --format github --source-root infra/live plans/`,
		Args: a.takes("PLAN..."),
		RunE: func(command *cobra.Command, args []string) error { return a.check(command, args, gates) },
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
	gates.Workspace = cmp.Or(a.Getenv("GITHUB_WORKSPACE"), a.Getenv("CI_PROJECT_DIR"))
	set, err := a.loadSet(command, args, gates)
	if err != nil {
		return err
	}
	plans := (*inspect.Plans)(set.Handle())
	defer func() { a.tell(plans.Diagnostics()...) }()
	result, err := plans.Check()
	if err != nil {
		return err
	}
	options := inspect.ReportOptions{Color: a.colorResult(), Version: a.Version}
	err = a.emit(func(w io.Writer) error { return plans.WriteCheck(w, inspect.Format(a.format), options) })
	if err != nil || result.Failing == 0 {
		return err
	}
	return &diag.Verdict{
		Status: diag.StatusFindings, Code: "has-findings",
		Summary: "the check fails: " + diff.Count(result.Failing, "finding") + " at or above " + string(gates.FailOn),
	}
}
