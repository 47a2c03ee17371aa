package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/input"
	"github.com/planinspect/planinspect/internal/redact"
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
	data, report, err := redact.Plan(plan, allStrings)
	if left := new(*redact.SecretLeftError); errors.As(err, left) {
		return &diag.Diagnostic{
			Code: "secret-left", Summary: "nothing was written, since the copy would not be safe", Path: plan.Input.Name, Cause: err,
			Hints: []string{"a secret is probably also the name of a resource, module, attribute or file, and names cannot be replaced", "share the output of planinspect show instead"},
		}
	} else if err != nil {
		return input.ExplainDecoding(plan.Input.Name, err)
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
	advice := []string{"names, addresses and values that no rule calls secret remain; read all of it before you share it"}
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
