package cli

import (
	"github.com/spf13/cobra"

	"github.com/planinspect/planinspect/internal/info"
	"github.com/planinspect/planinspect/internal/input"
	"github.com/planinspect/planinspect/internal/report"
)

func (a *app) infoCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "info PLAN", Short: "Say who made a plan, for which state, and where it holds secrets",
		Example: "  planinspect info x.plan\n  planinspect info --format json x.plan",
		Args:    a.takes("PLAN"),
		RunE: func(_ *cobra.Command, args []string) error {
			plan, err := a.loadOne(args[0])
			if err != nil {
				return err
			}
			defer a.warnOfMasking(plan)
			facts, err := info.Gather(plan)
			if err != nil {
				return input.ExplainDecoding(plan.Input.Name, err)
			}
			return write(a, report.Named(a.format).Info, facts)
		},
	}
	a.addSecretsFlag(command)
	a.addViewFlags(command, report.Names(func(f report.Format) bool { return f.Info != nil })...)
	return command
}
