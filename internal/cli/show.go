package cli

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/pattern"
	"github.com/planinspect/planinspect/internal/planset"
	"github.com/planinspect/planinspect/internal/report"
)

type showFlags struct {
	all, concise, showKeys bool
	json, detailedExitCode bool
	maxSize                int
	filter                 pattern.Filter
	gates                  *planset.Gates
	hasGates               bool
}

func (a *app) showCommand() *cobra.Command {
	f := showFlags{gates: planset.NewGates()}
	command := &cobra.Command{
		Use: "show PLAN...", Short: "Show what plans would change",
		Long: "Show what plans would change, with secrets hidden.\n\n" + planHelp,
		Example: `  planinspect x.plan
  planinspect show --format summary live/
  planinspect show --action destroy --address 'module.db' x.plan
  planinspect show --format markdown -o comment.md x.plan
  planinspect show -json x.plan | conftest test -`,
		Args: a.takes("PLAN..."),
		RunE: func(command *cobra.Command, args []string) error {
			if err := a.settleShowFlags(command, &f); err != nil {
				return a.usageError(command, err)
			}
			if err := a.readGates(command, f.gates); err != nil {
				return err
			}
			f.hasGates = hasGates(command)
			return a.show(command, args, &f)
		},
	}
	a.addViewFlags(command, report.Names(func(f report.Format) bool { return f.Show != nil })...)
	addGateFlags(command, f.gates)
	flags := command.Flags()
	flags.BoolVar(&f.all, "all", false, "unfold unchanged attributes and noise, and show all drift")
	flags.BoolVar(&f.concise, "concise", false, "fold what the provider computes and edits that many types share")
	flags.BoolVar(&f.showKeys, "show-keys", false, "name the keys that change inside a hidden value, and no value")
	flags.BoolVar(&f.json, "json", false, "Terraform's document, with secrets in clear: --format json --show-sensitive")
	flags.BoolVar(&f.detailedExitCode, "detailed-exitcode", false,
		"end with status 2 if there are changes, and 1 if planning failed")
	flags.IntVar(&f.maxSize, "max-size", planset.CommentSize, "keep Markdown within `N` characters")
	flags.Func("address", "show only what `PATTERN` covers; * is a wildcard (repeatable)", func(text string) error {
		address, err := pattern.ParseAddress(text)
		f.filter.Addresses = append(f.filter.Addresses, address)
		return err
	})
	flags.Func("action", "show only the actions in `LIST`: "+actionNames(), func(text string) error {
		actions, err := pattern.ParseActions(text)
		f.filter.Actions = append(f.filter.Actions, actions...)
		return err
	})
	return command
}

func (f *showFlags) filters() bool { return len(f.filter.Addresses)+len(f.filter.Actions) > 0 }

func (a *app) settleShowFlags(command *cobra.Command, f *showFlags) error {
	if f.json {
		if command.Flags().Changed("format") && a.format != "json" {
			return errors.New("-json and --format " + a.format + " contradict each other")
		}
		a.format, a.loader.ShowSensitive = "json", true
	}
	switch {
	case a.format == "json" && f.filters():
		return errors.New(
			"--address and --action do not apply to JSON, since a partial document would mislead a policy")
	case a.format == "json" && slices.ContainsFunc(gateOnlyFlags, command.Flags().Changed):
		return errors.New("JSON is the plan's own document, and holds no findings; use check --format json")
	case a.format != "markdown" && command.Flags().Changed("max-size"):
		return errors.New("--max-size applies to --format markdown only")
	case f.concise && (f.all || a.format == "json"):
		return errors.New("--concise folds a view, so it goes with neither --all nor JSON")
	case f.maxSize < 1:
		return errors.New("--max-size takes a number of characters, 1 or more")
	}
	return nil
}

func (a *app) show(command *cobra.Command, args []string, f *showFlags) error {
	set := a.loadSet(args, f.gates)
	if len(set.Plans) == 0 {
		return nil // loadSet has failed the run
	}
	if err := f.gates.Fit(set.Plans); err != nil {
		return a.usageError(command, err)
	}
	err := a.showPlans(set, f)
	a.tell(set.Warnings()...)
	if err != nil || !f.detailedExitCode {
		return err
	}
	return detailedStatus(set.Plans)
}

func (a *app) showPlans(set *planset.Set, f *showFlags) error {
	view := planset.View{
		Format: report.Named(a.format), Options: a.reportOptions(), ShowKeys: f.showKeys, HasGates: f.hasGates,
		DefersRules: true,
	}
	view.All, view.Concise, view.MaxSize = f.all, f.concise, f.maxSize
	if f.filters() {
		view.Filter = &f.filter
	}
	assembled, err := set.Assemble(view)
	if err != nil {
		return err
	}
	if f.filters() &&
		!slices.ContainsFunc(assembled.Reports, func(r report.Report) bool { return len(r.Listed()) > 0 }) {
		a.warn("nothing-matched", "", "no change matches the filter", "--format summary lists every address")
	}
	if err := a.emit(assembled.Write); err != nil {
		return err
	}
	for _, plan := range set.Plans {
		a.warnIfDecrypted(plan.Input.Name, plan.Input.Decrypted && a.format == "json" && plan.Mask.Reveals())
	}
	if f.hasGates && slices.ContainsFunc(assembled.Reports, report.Report.HasErrors) {
		a.note("not-a-gate", "", "the report lists errors, which do not change the status of show",
			"to fail on them, run check with the same flags")
	}
	if assembled.HidValues {
		a.warn("values-hidden", "", "secrets are hidden, so a policy cannot judge them",
			"for a policy, use -json or add --show-sensitive")
	}
	return nil
}

func actionNames() string { return strings.Join(pattern.ActionNames(), ", ") }

func detailedStatus(plans []*loaded.Plan) (err error) {
	for _, plan := range plans {
		if plan.Errored {
			err = errors.Join(err, &diag.Diagnostic{
				Code: "errored-plan", Summary: "planning failed, so the plan is partial", Path: plan.Input.Name,
				Hints: []string{"fix what the plan command reported, and plan again"},
			})
		}
	}
	if err == nil && slices.ContainsFunc(plans, func(p *loaded.Plan) bool { return p.HasChanges() }) {
		return &diag.Verdict{
			Status: diag.StatusChanges, Code: "has-changes",
			Summary: "there are changes, so --detailed-exitcode gives status 2",
		}
	}
	return err
}
