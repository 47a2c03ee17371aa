package cli

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/planinspect/planinspect/internal/planset"
)

// addGateFlags adds what check and show share.
func addGateFlags(command *cobra.Command, gates *planset.Gates) {
	flags := command.Flags()
	for name, usage := range map[string]string{
		"deny":         "forbid `ACTION[:PATTERN]`; the actions are " + actionNames() + " (repeatable)",
		"allow":        "exempt `ACTION:PATTERN` from every --deny (repeatable)",
		"ignore":       "waive the findings of `RULE[:PATTERN]` (repeatable)",
		"fail-on-risk": "make errors of the risks in `LIST`: rules joined by commas, or all",
		"expect":       "fail unless there are exactly `N` plans",
		"max-age":      "fail if a plan is older than `DURATION`, such as 90m or 2d",
	} {
		flags.Func(name, usage, func(text string) error { return gates.Set(name, text) })
	}
	flags.Var(onePath{&gates.ConfigFile}, "config",
		"read gates, conditions, exceptions and settings from the HCL `FILE`")
	flags.Var(onePath{&gates.StateFile}, "state", "compare the plan with the state in `FILE`, from \"state pull\"")
	flags.Var(onePath{&gates.LockFile}, "lock", "compare the plan with the .terraform.lock.hcl in `FILE`")
}

// gateOnlyFlags do nothing but add or waive findings.
var gateOnlyFlags = []string{"deny", "allow", "ignore", "fail-on-risk", "state", "lock"}

func hasGates(command *cobra.Command) bool {
	return command.Flags().Changed("config") || slices.ContainsFunc(gateOnlyFlags, command.Flags().Changed)
}

// onePath is a flag that names a file of a gate. An unset shell variable or a second use must not drop the gate in
// silence.
type onePath struct{ target *string }

func (p onePath) String() string { return *p.target }
func (p onePath) Type() string   { return "string" }

func (p onePath) Set(name string) error {
	switch {
	case name == "":
		return errors.New("the path is empty")
	case *p.target != "":
		return errors.New("it can be given only once")
	}
	*p.target = name
	return nil
}

// readGates lets a flag overrule the configuration file. A command ignores the settings that it has no flag for.
func (a *app) readGates(command *cobra.Command, gates *planset.Gates) error {
	return a.loader.ReadGates(gates, func(name string) bool {
		flag := command.Flag(name)
		return flag != nil && !flag.Changed
	})
}
