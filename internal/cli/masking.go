package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/secrets"
)

// addSecretsFlag adds --config to a command that has no gates, and so needs only the file's secrets block.
func (a *app) addSecretsFlag(command *cobra.Command) {
	gates := newGateFlags()
	command.Flags().Var(onePath{&gates.configFile}, "config", "obey the secrets block of the HCL `FILE`")
	command.PreRunE = func(*cobra.Command, []string) error {
		return a.readGate(gates.configFile, "bad-config", "cannot use the configuration", func(text []byte) error {
			file, err := gates.ReadConfig(text, gates.configFile)
			a.secrets = file.Secrets
			return err
		})
	}
}

// warnOfMasking says, once for each cause, where masking was less than sure. Call it after the result is written.
func (a *app) warnOfMasking(plans ...*loaded.Plan) {
	var said []string
	for _, plan := range plans {
		if plan.HasUnreadVariables() {
			a.warn("config-unreadable", plan.Input.Name, plan.Mask.Text(secrets.UnreadableConfig(plan.ConfigErr)))
		}
		for _, warning := range plan.Mask.Warnings() {
			if !slices.Contains(said, warning) {
				said = append(said, warning)
				a.warn("masking-guessed", plan.Input.Name, warning)
			}
		}
	}
	for _, entry := range a.secrets.Hide.Unmatched(loaded.Masks(plans)) {
		a.warn("nothing-to-hide", "", "the secrets block hides "+entry+", which names no value in the plan")
	}
}
