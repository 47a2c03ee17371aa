package planset

import (
	"errors"
	"strings"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/locate"
)

// Check runs the rules and the gates, once.
func (s *Set) Check() (*check.Result, error) {
	if s.checked != nil {
		return s.checked, nil
	}
	settings := s.Gates.Settings
	finder := locate.Finder{
		Fs: s.loader.Finder.Fs, Root: s.Gates.SourceRoot, Args: s.Args, Workspace: s.Gates.Workspace,
	}
	settings.Locate = finder.File
	result, err := check.Run(s.Plans, &settings)
	if err != nil {
		return nil, err
	}
	result.Problems = len(s.Problems)
	s.checked = result
	return result, nil
}

// gaps says what a check did not cover.
func (s *Set) gaps(result *check.Result) (caveats []*diag.Diagnostic) {
	var readable []*loaded.Plan
	for _, plan := range s.Plans {
		if plan.ConfigErr == nil || plan.Document != nil {
			readable = append(readable, plan)
			continue
		}
		caveats = append(caveats, &diag.Diagnostic{
			Code: "config-unreadable", Severity: diag.Error, Summary: "cannot read the plan's configuration",
			Path: plan.Input.Name, Cause: errors.New(plan.Mask.Text(plan.ConfigErr.Error())),
			Hints: []string{"plan again; if a limit is the cause, --limit raises it"},
		})
	}
	caveats = append(caveats, s.loader.MaskingWarnings(readable)...)
	for _, skip := range result.Skipped {
		caveats = append(caveats, &diag.Diagnostic{
			Code: "rule-skipped", Severity: diag.Severity(skip.Severity), Path: skip.Plan, Summary: skip.String(),
		})
	}
	for _, waiver := range result.Waived {
		if waiver.Count == 0 && strings.Contains(waiver.Exception, ":") && result.AtLeast(check.Note) > 0 {
			caveats = append(caveats, &diag.Diagnostic{
				Code: "exception-unused", Severity: diag.Note, Summary: waiver.Exception + " waives nothing",
				Hints: []string{"an exception reaches into a module only if it starts with that module's address"},
			})
		}
	}
	return caveats
}
