package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/input"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/planset"
)

// load opens the plans that an argument stands for.
func (a *app) load(arg string) ([]*loaded.Plan, error) {
	defer a.startProgress().stop()
	return a.loader.Load([]string{arg})
}

// loadSet goes on with the good plans, if there are any. The caller reports the set's problems, which fails the run.
func (a *app) loadSet(command *cobra.Command, args []string, gates *planset.Gates) (*planset.Set, error) {
	if err := a.readGates(command, gates); err != nil {
		return nil, err
	}
	defer a.startProgress().stop()
	set, err := a.loader.LoadSet(args, gates)
	if len(set.Plans) == 0 {
		return nil, err
	}
	if misfit := gates.Fit(set.Plans); misfit != nil {
		return nil, errors.Join(err, a.usageError(command, misfit))
	}
	return set, nil
}

// watch prepares for the decoding of plans, and shows how far it is.
func (a *app) watch(sources []input.Source) (step, stop func()) {
	size := 0
	for _, source := range sources {
		size += len(source.Data)
	}
	if a.BeforeDecoding != nil {
		a.BeforeDecoding(size)
	}
	return a.progress.expect(len(sources)), a.progress.stop
}

// loadOne opens an argument that must stand for exactly one plan.
func (a *app) loadOne(arg string) (*loaded.Plan, error) {
	plans, err := a.load(arg)
	if err != nil {
		return nil, err
	}
	if len(plans) > 1 {
		var names []string
		for _, plan := range plans {
			names = append(names, plan.Input.Name)
		}
		return nil, severalPlans(arg, names)
	}
	return plans[0], nil
}

func severalPlans(arg string, names []string) error {
	const most = 10
	return &diag.Diagnostic{
		Code: "several-plans", Summary: fmt.Sprintf("this command takes one plan, and there are %d", len(names)),
		Path:  arg,
		Hints: []string{"name one of them: " + strings.Join(names[:min(most, len(names))], ", ")},
	}
}
