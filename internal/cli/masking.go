package cli

import (
	"github.com/spf13/cobra"

	"github.com/planinspect/planinspect/internal/loaded"
)

// addSecretsFlag adds --config to a command that has no gates, and so needs only the file's secrets block.
func (a *app) addSecretsFlag(command *cobra.Command) {
	var file string
	command.Flags().Var(onePath{&file}, "config", "obey the secrets block of the HCL `FILE`")
	command.PreRunE = func(*cobra.Command, []string) error { return a.loader.ReadSecrets(file) }
}

// warnOfMasking says where masking was less than sure. Call it after the result is written.
func (a *app) warnOfMasking(plans ...*loaded.Plan) { a.tell(a.loader.MaskingWarnings(plans)...) }
