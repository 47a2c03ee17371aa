package cli

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/inspect"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/pattern"
	"github.com/planinspect/planinspect/internal/planset"
	"github.com/planinspect/planinspect/internal/report"
)

type showFlags struct {
	inspect.ReportOptions
	json, detailedExitCode bool
	filter                 pattern.Filter
	gates                  *planset.Gates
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
			return a.show(command, args, &f)
		},
	}
	a.addViewFlags(command, report.Names(func(f report.Format) bool { return f.Show != nil })...)
	addGateFlags(command, f.gates)
	flags := command.Flags()
	flags.BoolVar(&f.All, "all", false, "unfold unchanged attributes and noise, and show all drift")
	flags.BoolVar(&f.Concise, "concise", false, "fold what the provider computes and edits that many types share")
	flags.BoolVar(&f.ShowKeys, "show-keys", false, "name the keys that change inside a hidden value, and no value")
	flags.BoolVar(&f.json, "json", false, "Terraform's document, with secrets in clear: --format json --show-sensitive")
	flags.BoolVar(&f.detailedExitCode, "detailed-exitcode", false,
		"end with status 2 if there are changes, and 1 if planning failed")
	flags.IntVar(&f.MaxSize, "max-size", report.CommentSize, "keep Markdown within `N` characters")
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
	case f.Concise && (f.All || a.format == "json"):
		return errors.New("--concise folds a view, so it goes with neither --all nor JSON")
	case f.MaxSize < 1:
		return errors.New("--max-size takes a number of characters, 1 or more")
	}
	return nil
}

func (a *app) show(command *cobra.Command, args []string, f *showFlags) error {
	f.gates.AreGiven = hasGates(command)
	set, err := a.loadSet(command, args, f.gates)
	if err != nil {
		return err
	}
	if f.filters() {
		set.Filter = &f.filter
	}
	plans := (*inspect.Plans)(set.Handle())
	defer func() { a.tell(plans.Diagnostics()...) }()
	f.Color = a.colorResult()
	err = a.emit(func(w io.Writer) error { return plans.Write(w, inspect.Format(a.format), f.ReportOptions) })
	if err != nil || !f.detailedExitCode {
		return err
	}
	return detailedStatus(set.Plans)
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
