package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/locate"
	"github.com/planinspect/planinspect/internal/report"
)

func (a *app) checkCommand() *cobra.Command {
	f := newGateFlags()
	ruleList := "\n\nRules:"
	for _, rule := range f.Rules {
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
			if err := a.settleGateFlags(command, f); err != nil {
				return err
			}
			return a.check(command, args, f)
		},
	}
	a.addViewFlags(command, report.Names(func(f report.Format) bool { return f.Check != nil })...)
	a.addSetFlags(command)
	a.addGateFlags(command, f)
	addChoice(command, &f.failOn, "fail-on", "the lowest severity that gives status 3", "error", "warning", "note")
	command.Flags().StringVar(&f.sourceRoot, "source-root", "", "the root module's `DIR` in the repository, so that annotations land on its files")
	return command
}

func (a *app) check(command *cobra.Command, args []string, f *gateFlags) error {
	plans, problems := a.loadSet(args)
	if len(plans) == 0 {
		return nil // loadSet has failed the run
	}
	if err := f.fit(plans); err != nil {
		return a.usageError(command, err)
	}
	workspace := cmp.Or(a.Getenv("GITHUB_WORKSPACE"), a.Getenv("CI_PROJECT_DIR"))
	f.Locate = locate.Finder{Fs: a.Fs, Root: f.sourceRoot, Args: args, Workspace: workspace}.File
	result, err := check.Run(plans, &f.Settings)
	if err != nil {
		return err
	}
	result.Problems = len(problems)
	err = write(a, report.Named(a.format).Check, result)
	a.tell(f.Doubts(plans)...)
	a.tellWhatWasNotChecked(plans, result)
	if failing := result.AtLeast(f.FailOn); err == nil && failing > 0 {
		return &diag.Verdict{Status: diag.StatusFindings, Code: "has-findings", Summary: "the check fails: " + diff.Count(failing, "finding") + " at or above " + f.failOn}
	}
	return err
}

func (a *app) tellWhatWasNotChecked(plans []*loaded.Plan, result *check.Result) {
	var readable []*loaded.Plan
	for _, plan := range plans {
		if plan.ConfigErr == nil || plan.Document != nil {
			readable = append(readable, plan)
			continue
		}
		a.tell(&diag.Diagnostic{
			Code: "config-unreadable", Summary: "cannot read the plan's configuration", Path: plan.Input.Name,
			Cause: errors.New(plan.Mask.Text(plan.ConfigErr.Error())), Hints: []string{"plan again; if a limit is the cause, --limit raises it"},
		})
	}
	a.warnOfMasking(readable...)
	for _, skip := range result.Skipped {
		a.tell(&diag.Diagnostic{Code: "rule-skipped", Severity: diag.Severity(skip.Severity), Path: skip.Plan, Summary: skip.String()})
	}
	for _, waiver := range result.Waived {
		if waiver.Count == 0 && strings.Contains(waiver.Exception, ":") && result.AtLeast(check.Note) > 0 {
			a.note("exception-unused", "", waiver.Exception+" waives nothing", "an exception reaches into a module only if it starts with that module's address")
		}
	}
}
