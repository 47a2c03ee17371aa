package cli

import (
	"github.com/spf13/cobra"

	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/planset"
)

func (a *app) redactCommand() *cobra.Command {
	var allStrings bool
	command := &cobra.Command{
		Use: "redact PLAN -o PLAN", Short: "Write a copy of a plan with placeholders for its secrets",
		Long: "Write a copy of a plan, or of its JSON, with the same changes and placeholders for its secrets.\n" +
			"The producer can show the copy, but refuses to apply it.",
		Example: "  planinspect redact x.plan -o safe.plan\n  planinspect redact --all-strings x.plan -o safer.plan",
		Args:    a.needsOutput("PLAN", a.takes("PLAN")),
		RunE:    func(_ *cobra.Command, args []string) error { return a.redact(args[0], allStrings) },
	}
	a.addOutputFlags(command, "the file `PLAN` to write, or - for standard output")
	a.addDecodeFlags(command)
	a.addSecretsFlag(command)
	command.Flags().BoolVar(&allStrings, "all-strings", false, "replace every string value, secret or not")
	return command
}

func (a *app) redact(arg string, allStrings bool) error {
	plan, err := a.loadOne(arg)
	if err != nil {
		return err
	}
	data, report, err := planset.Redact(plan, allStrings)
	if err != nil {
		return err
	}
	if err := a.emitBytes(data); err != nil {
		return err
	}
	a.note("redacted", a.output, "replaced "+diff.Count(report.Replaced, "different value")+" with placeholders",
		reviewAdvice(a.output, plan.Input.IsJSON)...)
	for _, what := range report.Dropped {
		a.note("dropped", a.output, "dropped what cannot be inspected: "+what)
	}
	a.warnOfMasking(plan)
	a.warnIfDecrypted(plan.Input.Name, plan.Input.Decrypted)
	return nil
}

// reviewAdvice names the commands that give all of the copy. The views leave out what does not change.
func reviewAdvice(output string, isJSON bool) []string {
	advice := []string{
		"names, addresses and values that no rule calls secret remain; read all of it before you share it",
	}
	if isJSON {
		return advice
	}
	if output == "-" {
		output = "COPY"
	}
	return append(advice,
		"planinspect show -json "+output+" prints its variables, changes and state",
		"planinspect extract "+output+" -o FOLDER writes its sources and both states")
}
