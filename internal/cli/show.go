package cli

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/pattern"
	"github.com/planinspect/planinspect/internal/report"
	"github.com/planinspect/planinspect/planfile"
)

// gitHubCommentSize is the most characters that GitHub takes in one comment.
const gitHubCommentSize = 65_536

type showFlags struct {
	all, json, detailedExitCode bool
	maxSize                     int
	addresses                   []pattern.Address
	actions                     pattern.Actions
}

func (a *app) showCommand() *cobra.Command {
	var f showFlags
	command := &cobra.Command{
		Use: "show PLAN...", Short: "Show what plans would change", Long: "Show what plans would change, with secrets hidden.\n\n" + planHelp,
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
			return a.show(args, &f)
		},
	}
	a.addViewFlags(command, "text", "summary", "markdown", "json", "html")
	a.addSetFlags(command)
	flags := command.Flags()
	flags.BoolVar(&f.all, "all", false, "unfold unchanged attributes, and show all drift")
	flags.BoolVar(&f.json, "json", false, "Terraform's document, with secrets in clear: --format json --show-sensitive")
	flags.BoolVar(&f.detailedExitCode, "detailed-exitcode", false, "end with status 2 if there are changes, and 1 if planning failed")
	flags.IntVar(&f.maxSize, "max-size", gitHubCommentSize, "keep Markdown within `N` characters")
	flags.Func("address", "show only what `PATTERN` covers; * is a wildcard (repeatable)", func(text string) error {
		address, err := pattern.ParseAddress(text)
		f.addresses = append(f.addresses, address)
		return err
	})
	flags.Func("action", "show only the actions in `LIST`: create, update, replace, delete, destroy, read, import, move, forget", func(text string) error {
		actions, err := pattern.ParseActions(text)
		f.actions = append(f.actions, actions...)
		return err
	})
	return command
}

func (f *showFlags) filters() bool { return len(f.addresses)+len(f.actions) > 0 }

func (f *showFlags) keep(change *planfile.ResourceChange) bool {
	covers := func(p pattern.Address) bool {
		return p.Matches(change.Address) || change.MovedFrom != nil && p.Matches(*change.MovedFrom)
	}
	// An action that is not known could be any of those asked for.
	return (f.addresses == nil || slices.ContainsFunc(f.addresses, covers)) && (f.actions == nil || f.actions.Match(change) || !change.Action.IsKnown())
}

func (a *app) settleShowFlags(command *cobra.Command, f *showFlags) error {
	if f.json {
		if command.Flags().Changed("format") && a.format != "json" {
			return errors.New("-json and --format " + a.format + " contradict each other")
		}
		a.format, a.showSensitive = "json", true
	}
	switch {
	case a.format == "json" && f.filters():
		return errors.New("--address and --action do not apply to JSON, since a partial document would mislead a policy")
	case a.format != "markdown" && command.Flags().Changed("max-size"):
		return errors.New("--max-size applies to --format markdown only")
	case f.maxSize < 1:
		return errors.New("--max-size takes a number of characters, 1 or more")
	}
	return nil
}

func (a *app) show(args []string, f *showFlags) error {
	plans, problems := a.loadSet(args)
	if len(plans) == 0 {
		return nil // loadSet has failed the run
	}
	var err error
	if a.format == "json" {
		err = a.showJSON(plans)
	} else {
		err = a.showReports(plans, f, report.Options{Color: a.colorResult(), Problems: problems, MaxSize: f.maxSize})
	}
	a.warnOfMasking(plans...)
	if err != nil || !f.detailedExitCode {
		return err
	}
	return detailedStatus(plans)
}

func detailedStatus(plans []*loaded.Plan) (err error) {
	for _, plan := range plans {
		if plan.Errored {
			err = errors.Join(err, &diag.Diagnostic{
				Code: "errored-plan", Summary: "planning failed, so the plan is partial", Path: plan.Input.Name, Hints: []string{"fix what the plan command reported, and plan again"},
			})
		}
	}
	if err == nil && slices.ContainsFunc(plans, func(p *loaded.Plan) bool { return p.HasChanges() }) {
		return &diag.Verdict{Status: diag.StatusChanges, Code: "has-changes", Summary: "there are changes, so --detailed-exitcode gives status 2"}
	}
	return err
}
