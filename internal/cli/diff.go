package cli

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/compare"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/planset"
	"github.com/planinspect/planinspect/internal/report"
)

func (a *app) diffCommand() *cobra.Command {
	var strict bool
	command := &cobra.Command{
		Use: "diff A B", Short: "Say whether a plan is still the one that was approved",
		Long:    "Compare two plans, or two trees of plans, by what they would do. The status is 3 if they differ.",
		Example: "  planinspect diff approved.plan new.plan\n  planinspect diff --strict approved/ live/",
		Args:    a.takes("A", "B"),
		RunE:    func(_ *cobra.Command, args []string) error { return a.diff(args[0], args[1], strict) },
	}
	a.addSecretsFlag(command)
	a.addViewFlags(command, report.Names(func(f report.Format) bool { return f.Diff != nil })...)
	command.Flags().BoolVar(&strict, "strict", false,
		"also count the release, variables, provider versions and state serial")
	return command
}

func (a *app) diff(argA, argB string, strict bool) error {
	plansA, errA := a.load(argA)
	plansB, errB := a.load(argB)
	if err := errors.Join(errA, errB); err != nil {
		return err
	}
	defer a.warnOfMasking(slices.Concat(plansA, plansB)...)
	result, err := planset.Compare(compare.Side{Root: argA, Plans: plansA},
		compare.Side{Root: argB, Plans: plansB}, strict)
	if err != nil {
		return err
	}
	err = write(a, report.Named(a.format).Diff, result)
	if err != nil || len(result.Differences) == 0 {
		return err
	}
	return &diag.Verdict{
		Status: diag.StatusFindings, Code: "plans-differ",
		Summary: "the plans have " + diff.Count(len(result.Differences), "difference"),
	}
}
