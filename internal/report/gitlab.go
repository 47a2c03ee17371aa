package report

import (
	"io"
	"strings"

	"github.com/planinspect/planinspect/internal/check"
)

// qualityIssue is one entry of GitLab's Code Quality report.
type qualityIssue struct {
	Description string `json:"description"`
	Rule        string `json:"check_name"`
	Fingerprint string `json:"fingerprint"`
	Severity    string `json:"severity"`
	Location    struct {
		Path  string `json:"path"`
		Lines struct {
			Begin int `json:"begin"`
		} `json:"lines"`
	} `json:"location"`
}

var qualitySeverities = map[check.Severity]string{check.Error: "critical", check.Warning: "major", check.Note: "minor"}

// writeCodeQuality also lists what could not be checked, since the format has no other place for it.
func writeCodeQuality(w io.Writer, result *check.Result, _ Options) error {
	all := withRisks(result)
	for _, skip := range result.Skipped {
		all = append(all, check.Finding{
			Rule: skip.Rule, Severity: skip.Severity, Message: skip.String(), Plan: skip.Plan,
			Location: check.Location{Path: skip.Plan}, Fingerprint: skip.Rule + "@" + skip.Plan,
		})
	}
	if result.Problems > 0 { // or GitLab would show the issues of the missing plans as fixed
		all = append(all, check.Finding{
			Rule: "planinspect", Severity: check.Error, Message: findingTotals(result), Plan: "all plans",
			Location: check.Location{Path: "."}, Fingerprint: "incomplete",
		})
	}
	issues := make([]qualityIssue, len(all))
	prints := fingerprints{}
	for i, f := range all {
		issue := &issues[i]
		issue.Description = strings.Join(findingLines(f, result.Plans > 1), "\n")
		issue.Rule, issue.Severity = f.Rule, qualitySeverities[f.Severity]
		issue.Fingerprint = prints.next(f)
		issue.Location.Path, issue.Location.Lines.Begin = f.Location.Path, max(f.Location.Line, 1)
	}
	return WriteJSON(w, issues)
}
