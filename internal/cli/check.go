package cli

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/locate"
	"github.com/planinspect/planinspect/internal/report"
	"github.com/planinspect/planinspect/internal/review"
	"github.com/planinspect/planinspect/planfile"
)

type checkFlags struct {
	check.Settings
	failOn, configFile, stateFile, lockFile, sourceRoot string
}

func (a *app) checkCommand() *cobra.Command {
	f := checkFlags{Settings: check.Settings{Rules: review.Rules()}}
	ruleList := "\n\nRules:"
	for _, rule := range f.Rules {
		ruleList += fmt.Sprintf("\n  %-22s %-8s %s", rule.Name, cmp.Or(rule.Severity, "risk"), rule.Summary)
	}
	command := &cobra.Command{
		Use: "check PLAN...", Short: "Find the mistakes that a plan does not point out, and enforce gates",
		Long: "Find the mistakes that a plan does not point out, and enforce gates.\nA finding at or above --fail-on gives status 3.\n\n" + planHelp + ruleList,
		Example: `  planinspect check x.plan
  planinspect check --deny destroy --allow 'replace:aws_instance.web' x.plan
  planinspect check --fail-on warning --ignore machine-path:local_file.kubeconfig x.plan
  planinspect check --config planinspect.hcl --format github --source-root infra/live plans/`,
		Args: a.takes("PLAN..."),
		RunE: func(command *cobra.Command, args []string) error {
			if err := a.settleCheckFlags(command, &f); err != nil {
				return err
			}
			return a.check(command, args, &f)
		},
	}
	a.addViewFlags(command, report.Names(func(f report.Format) bool { return f.Check != nil })...)
	a.addSetFlags(command)
	addChoice(command, &f.failOn, "fail-on", "the lowest severity that gives status 3", "error", "warning", "note")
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
	flags.Var(onePath{&f.configFile}, "config", "read settings, severities and exceptions from the HCL `FILE`")
	flags.Var(onePath{&f.stateFile}, "state", "compare the plan with the state in `FILE`, from \"state pull\"")
	flags.Var(onePath{&f.lockFile}, "lock", "compare the plan with the .terraform.lock.hcl in `FILE`")
	flags.StringVar(&f.sourceRoot, "source-root", "", "the root module's `DIR` in the repository, so that annotations land on its files")
	return command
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

func (a *app) settleCheckFlags(command *cobra.Command, f *checkFlags) error {
	err := a.readGate(f.configFile, "bad-config", "cannot use the configuration", func(text []byte) error {
		file, err := f.ReadConfig(text, f.configFile)
		if file.IsEmpty {
			a.warn("empty-config", f.configFile, "the configuration holds no gate, exception or setting")
		}
		for _, name := range slices.Sorted(maps.Keys(file.Flags)) {
			if flag := command.Flag(strings.ReplaceAll(name, "_", "-")); !flag.Changed {
				if err := flag.Value.Set(file.Flags[name]); err != nil {
					return fmt.Errorf("%s: %w", name, err)
				}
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

func (a *app) check(command *cobra.Command, args []string, f *checkFlags) error {
	plans, problems := a.loadSet(args)
	if len(plans) == 0 {
		return nil // loadSet has failed the run
	}
	if f.State != nil && len(plans) > 1 {
		return a.usageError(command, fmt.Errorf("--state is the state of one plan, and there are %d", len(plans)))
	}
	f.Locate = locate.Finder{Fs: a.Fs, Root: f.sourceRoot, Args: args, Workspace: a.Getenv("GITHUB_WORKSPACE")}.File
	result, err := check.Run(plans, &f.Settings)
	if err != nil {
		return err
	}
	result.Problems = problems
	err = write(a, report.Named(a.format).Check, result)
	a.tell(f.Doubts(plans)...)
	a.tellWhatWasNotChecked(plans, result)
	if failing := result.AtLeast(f.FailOn); err == nil && failing > 0 {
		return &diag.Verdict{Status: diag.StatusFindings, Code: "has-findings", Summary: "the check fails: " + diff.Count(failing, "finding") + " at or above " + f.failOn}
	}
	return err
}

func (a *app) tellWhatWasNotChecked(plans []*loaded.Plan, result *check.Result) {
	var readable []*loaded.Plan
	for _, plan := range plans {
		if plan.ConfigErr == nil || plan.Document != nil {
			readable = append(readable, plan)
			continue
		}
		a.tell(&diag.Diagnostic{
			Code: "config-unreadable", Summary: "cannot read the plan's configuration", Path: plan.Input.Name,
			Cause: errors.New(plan.Mask.Text(plan.ConfigErr.Error())), Hints: []string{"plan again; if a limit is the cause, --limit raises it"},
		})
	}
	a.warnOfMasking(readable...)
	for _, skip := range result.Skipped {
		a.tell(&diag.Diagnostic{Code: "rule-skipped", Severity: diag.Severity(skip.Severity), Path: skip.Plan, Summary: skip.String()})
	}
	for _, waiver := range result.Waived {
		if waiver.Count == 0 && strings.Contains(waiver.Exception, ":") && result.AtLeast(check.Note) > 0 {
			a.note("exception-unused", "", waiver.Exception+" waives nothing", "an exception reaches into a module only if it starts with that module's address")
		}
	}
}
