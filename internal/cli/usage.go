package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/input"
)

func (a *app) usageError(command *cobra.Command, cause error) error {
	hints := append(input.ArgHints(a.Args), "usage: "+command.UseLine(),
		fmt.Sprintf("run %q for flags and examples", command.CommandPath()+" --help"))
	return &diag.Diagnostic{Code: "usage", Summary: "usage error", Cause: cause, Hints: hints}
}

// takes checks the arguments against their names. A last name that ends in "..." can be repeated.
func (a *app) takes(names ...string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		switch {
		case len(args) < len(names):
			return a.usageError(command, fmt.Errorf("%s is missing", strings.TrimSuffix(names[len(args)], "...")))
		case len(args) > len(names) && !strings.HasSuffix(names[len(names)-1], "..."):
			return a.usageError(command, fmt.Errorf("the argument %q is one too many", args[len(names)]))
		}
		return nil
	}
}

// helpCommand replaces cobra's, which ends with status 0 on an unknown topic.
func (a *app) helpCommand() *cobra.Command {
	return &cobra.Command{
		Use: "help [COMMAND]", Short: "Explain a command", Example: "  planinspect help check",
		RunE: func(command *cobra.Command, args []string) error {
			topic, rest, err := command.Root().Find(args)
			if err != nil || len(rest) > 0 {
				return a.usageError(command.Root(), fmt.Errorf("there is no command %q", strings.Join(args, " ")))
			}
			topic.InitDefaultHelpFlag()
			return topic.Help()
		},
	}
}

// completionCommand replaces cobra's, which ends with status 0 on an unknown shell.
func (a *app) completionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "completion SHELL", Short: "Print the completion script for bash, zsh, fish or powershell",
		Example: "  source <(planinspect completion bash)\n" +
			"  planinspect completion powershell | Out-String | Invoke-Expression",
		Args: a.takes("SHELL"), ValidArgs: []string{"bash", "zsh", "fish", "powershell"},
		RunE: func(command *cobra.Command, args []string) error {
			switch root, out := command.Root(), a.run.Stdout; args[0] {
			case "bash":
				return root.GenBashCompletionV2(out, true)
			case "zsh":
				return root.GenZshCompletion(out)
			case "fish":
				return root.GenFishCompletion(out, true)
			case "powershell":
				return root.GenPowerShellCompletionWithDesc(out)
			}
			return a.usageError(command, errors.New("the shells are bash, zsh, fish and powershell"))
		},
	}
}
