package cli

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/review"
	"github.com/planinspect/planinspect/planfile"
)

// gateFlags are what check and show share, so that a comment and a gate give one verdict.
type gateFlags struct {
	check.Settings
	failOn, configFile, stateFile, lockFile, sourceRoot string
}

func newGateFlags() *gateFlags { return &gateFlags{Settings: check.Settings{Rules: review.Rules()}} }

func (a *app) addGateFlags(command *cobra.Command, f *gateFlags) {
	flags := command.Flags()
	for kind, usage := range map[check.Kind]string{
		check.Deny:   "forbid `ACTION[:PATTERN]`; the actions are " + actionNames(),
		check.Allow:  "exempt `ACTION:PATTERN` from every --deny",
		check.Ignore: "waive the findings of `RULE[:PATTERN]`",
	} {
		flags.Func(string(kind), usage+" (repeatable)", func(text string) error {
			selector, err := f.Add(kind, text)
			if err != nil || kind != check.Deny {
				return err
			}
			return selector.CanMatch() // an exception that cannot match lets nothing through, so a warning serves
		})
	}
	flags.Var(onePath{&f.configFile}, "config", "read gates, conditions, exceptions and settings from the HCL `FILE`")
	flags.Var(onePath{&f.stateFile}, "state", "compare the plan with the state in `FILE`, from \"state pull\"")
	flags.Var(onePath{&f.lockFile}, "lock", "compare the plan with the .terraform.lock.hcl in `FILE`")
	flags.Func("fail-on-risk", "make errors of the risks in `LIST`: rules joined by commas, or all", f.FailOnRisks)
}

// gateOnlyFlags do nothing but add or waive findings.
var gateOnlyFlags = []string{"deny", "allow", "ignore", "fail-on-risk", "state", "lock"}

func hasGates(command *cobra.Command) bool {
	return command.Flags().Changed("config") || slices.ContainsFunc(gateOnlyFlags, command.Flags().Changed)
}

func (f *gateFlags) fit(plans []*loaded.Plan) error {
	if f.State != nil && len(plans) > 1 {
		return fmt.Errorf("--state is the state of one plan, and there are %d", len(plans))
	}
	return nil
}

// onePath is a flag that names a file of a gate. An unset shell variable or a second use must not drop the gate in silence.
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

func (a *app) settleGateFlags(command *cobra.Command, f *gateFlags) error {
	err := a.readGate(f.configFile, "bad-config", "cannot use the configuration", func(text []byte) error {
		file, err := f.ReadConfig(text, f.configFile)
		a.secrets = file.Secrets
		if file.IsEmpty {
			a.warn("empty-config", f.configFile, "the configuration holds no gate, exception or setting")
		}
		for _, name := range slices.Sorted(maps.Keys(file.Flags)) {
			flag := command.Flag(strings.ReplaceAll(name, "_", "-"))
			// show has no use for some. A list of risks adds to the flag's, as the other gates do.
			if flag == nil || flag.Changed && flag.Name != "fail-on-risk" {
				continue
			}
			if err := flag.Value.Set(file.Flags[name]); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
		return err
	})
	if err != nil {
		return err
	}
	f.FailOn, f.Now = check.Severity(f.failOn), a.Now()
	return errors.Join(
		a.readGate(f.stateFile, "bad-state", "cannot use the state", func(text []byte) (err error) {
			f.State, err = check.ParseStateVersion(text)
			return err
		}, "in the initialised folder, run: terraform state pull > current.tfstate"),
		a.readGate(f.lockFile, "bad-lock", "cannot use the lock file", func(text []byte) error {
			locks, err := planfile.ParseLocks(text)
			f.Lock = (*check.LockFile)(&locks)
			return err
		}))
}

// readGate hands the content of a file to use, if a file is named.
func (a *app) readGate(file, code, summary string, use func(text []byte) error, hints ...string) error {
	if file == "" {
		return nil
	}
	text, err := a.readText(file)
	if err != nil {
		return err
	}
	if err := use(text); err != nil {
		return &diag.Diagnostic{Code: code, Summary: summary, Path: file, Cause: err, Hints: hints}
	}
	return nil
}
