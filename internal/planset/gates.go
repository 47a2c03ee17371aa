package planset

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/review"
	"github.com/planinspect/planinspect/planfile"
)

// Gates are what plans must pass. Checks and reports share them, so that a comment and a gate give one verdict.
type Gates struct {
	check.Settings
	ConfigFile, StateFile, LockFile, SourceRoot string
	// Workspace, if set, is cut from the start of a finding's path.
	Workspace string
	// AreGiven is whether the user asked for any gate or exception. Every report then lists the findings.
	AreGiven bool
	// Expect is the number of plans, and MaxAge the age of each. They are 0 if any will do.
	Expect int
	MaxAge time.Duration
}

// NewGates returns every rule, and no gate.
func NewGates() *Gates { return &Gates{Settings: check.Settings{Rules: review.Rules()}} }

// DefaultFailOn is the lowest severity that fails a check, unless the user names another.
const DefaultFailOn = check.Error

// Severities are the values of fail-on.
var Severities = []string{string(DefaultFailOn), string(check.Warning), string(check.Note)}

// Set takes a gate, an exception or a setting by the name of its flag. An error is the caller's mistake.
func (g *Gates) Set(name, text string) (err error) {
	switch name {
	case string(check.Deny), string(check.Allow), string(check.Ignore):
		return g.add(check.Kind(name), text)
	case "fail-on-risk":
		return g.FailOnRisks(text)
	case "fail-on":
		if !slices.Contains(Severities, text) {
			return errors.New("choose one of " + strings.Join(Severities, ", "))
		}
		g.FailOn = check.Severity(text)
	case "expect":
		g.Expect, err = parseCount(text)
	case "max-age":
		g.MaxAge, err = parseAge(text)
	case "source-root":
		g.SourceRoot = text
	case "state":
		g.StateFile = text
	case "lock":
		g.LockFile = text
	default:
		return errors.New("there is no such setting")
	}
	return err
}

func (g *Gates) add(kind check.Kind, text string) error {
	selector, err := g.Add(kind, text)
	if err != nil || kind != check.Deny {
		return err
	}
	return selector.CanMatch() // an exception that cannot match lets nothing through, so a warning serves
}

func parseCount(text string) (int, error) {
	count, err := strconv.Atoi(text)
	if err != nil || count < 1 {
		return 0, errors.New("give a number of plans, 1 or more")
	}
	return count, nil
}

func parseAge(text string) (time.Duration, error) {
	times := time.Duration(1)
	if digits, inDays := strings.CutSuffix(text, "d"); inDays {
		text, times = digits+"h", 24
	}
	age, err := time.ParseDuration(text)
	if err != nil || age*times <= 0 {
		return 0, errors.New("give a duration such as 90m, 12h or 2d")
	}
	return age * times, nil
}

// ReadSecrets reads only the secrets block of a configuration file, if one is named.
func (l *Loader) ReadSecrets(configFile string) error {
	unused := NewGates()
	unused.ConfigFile = configFile
	return l.readConfig(unused, func(check.ConfigFile) error { return nil })
}

// ReadGates reads the files that the gates name. A plain setting of the configuration file counts if mayApply says
// so of its flag. Its list of risks always adds to the caller's, as its other gates do.
func (l *Loader) ReadGates(g *Gates, mayApply func(flag string) bool) error {
	err := l.readConfig(g, func(file check.ConfigFile) error {
		if file.IsEmpty {
			l.Tell(&diag.Diagnostic{
				Code: "empty-config", Severity: diag.Warning, Path: g.ConfigFile,
				Summary: "the configuration holds no gate, exception or setting",
			})
		}
		for _, name := range slices.Sorted(maps.Keys(file.Flags)) {
			flag := strings.ReplaceAll(name, "_", "-")
			if flag != "fail-on-risk" && !mayApply(flag) {
				continue
			}
			if err := g.Set(flag, file.Flags[name]); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return errors.Join(l.readState(g), l.readLock(g))
}

func (l *Loader) readConfig(g *Gates, use func(check.ConfigFile) error) error {
	return l.readFile(g.ConfigFile, func(text []byte) error {
		file, err := g.ReadConfig(text, g.ConfigFile)
		if err != nil {
			return err
		}
		l.secrets = file.Secrets
		return use(file)
	}, diag.Diagnostic{Code: "bad-config", Summary: "cannot use the configuration"})
}

func (l *Loader) readState(g *Gates) error {
	return l.readFile(g.StateFile, func(text []byte) (err error) {
		g.State, err = check.ParseStateVersion(text)
		return err
	}, diag.Diagnostic{
		Code: "bad-state", Summary: "cannot use the state",
		Hints: []string{"in the initialised folder, run: terraform state pull > current.tfstate"},
	})
}

func (l *Loader) readLock(g *Gates) error {
	return l.readFile(g.LockFile, func(text []byte) error {
		locks, err := planfile.ParseLocks(text)
		g.Lock = (*check.LockFile)(&locks)
		return err
	}, diag.Diagnostic{Code: "bad-lock", Summary: "cannot use the lock file"})
}

// Fit reports the caller's mistake of giving gates that cannot apply to these plans.
func (g *Gates) Fit(plans []*loaded.Plan) error {
	if g.State != nil && len(plans) > 1 {
		return fmt.Errorf("--state is the state of one plan, and there are %d", len(plans))
	}
	return nil
}

func (g *Gates) checkCount(plans []*loaded.Plan) error {
	if g.Expect == 0 || len(plans) == g.Expect {
		return nil
	}
	var titles []string
	for _, plan := range plans {
		titles = append(titles, plan.Title())
	}
	return &diag.Diagnostic{
		Code: "plan-count", Summary: fmt.Sprintf("expected %s, but found %d", diff.Count(g.Expect, "plan"), len(plans)),
		Hints: []string{
			"found: " + strings.Join(titles, ", "),
			"a unit that fails to plan leaves no file, and an earlier run can leave one too many",
		},
	}
}

func (g *Gates) checkAge(plan *loaded.Plan) error {
	made := plan.Made()
	if g.MaxAge == 0 || g.Now.Sub(made) <= g.MaxAge {
		return nil
	}
	summary := fmt.Sprintf("the plan is %s old, and --max-age is %s", g.Now.Sub(made).Round(time.Second), g.MaxAge)
	if made.IsZero() {
		summary = "its age is not recorded, so --max-age cannot pass"
	}
	return &diag.Diagnostic{
		Code: "plan-too-old", Summary: summary, Path: plan.Input.Name, Hints: []string{"plan again"},
	}
}
