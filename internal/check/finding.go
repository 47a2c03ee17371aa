package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planinspect/planinspect/internal/diff"
)

// Severity says how serious a finding is.
type Severity string

// The severities.
const (
	Note    Severity = "note"
	Warning Severity = "warning"
	Error   Severity = "error"
)

func (s Severity) rank() int { return slices.Index([]Severity{Note, Warning, Error}, s) }

// Finding is what one rule says about one place. Its text is masked, but not escaped for any format.
type Finding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	// Message is one line that stands alone: it names the instances.
	Message string `json:"message"`
	// Plan is the plan's title.
	Plan string `json:"plan"`
	// Address is the first of Instances.
	Address   string   `json:"address,omitempty"`
	Instances []string `json:"instances,omitempty"`
	// File is relative to the root module, with "/".
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
	// Excerpt is the source from Line on.
	Excerpt []string `json:"excerpt,omitempty"`
	Details []string `json:"details,omitempty"`
	// Fix may have several lines.
	Fix string `json:"fix,omitempty"`

	// sourceRoot leads from the repository to the root module.
	sourceRoot string
}

// Skipped is a rule that could not run on a plan, or not to its end.
type Skipped struct {
	Rule   string `json:"rule"`
	Plan   string `json:"plan"`
	Reason string `json:"reason"`
	// Severity is Note for what JSON input never has, and Error if the plan cannot pass without the rule.
	Severity Severity `json:"severity"`
}

func (s Skipped) String() string { return "the rule " + s.Rule + " could not run: " + s.Reason }

// Waiver counts what one exception kept out of the findings.
type Waiver struct {
	Exception string `json:"exception"`
	Reason    string `json:"reason,omitempty"`
	Expires   string `json:"expires,omitempty"`
	Count     int    `json:"count"`
}

// Result is the outcome for a set of plans.
type Result struct {
	// Findings have possible data loss first, and then the most severe.
	Findings []Finding `json:"findings"`
	Skipped  []Skipped `json:"skipped"`
	Waived   []Waiver  `json:"waived"`
	Plans    int       `json:"plans"`
	// Problems counts the errors in finding or reading plans, so that the result is not taken for complete.
	Problems int `json:"problems"`
}

// AtLeast counts the findings of a severity or a higher one.
func (r *Result) AtLeast(severity Severity) (count int) {
	for _, finding := range r.Findings {
		if finding.Severity.rank() >= severity.rank() {
			count++
		}
	}
	return count
}

func sortFindings(findings []Finding) {
	urgency := func(f Finding) int {
		if f.Rule == dataLoss.Name {
			return Error.rank() + 1
		}
		return f.Severity.rank()
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(urgency(b), urgency(a)) })
}

const mostNamed = 3

// some joins the first few names, and counts the rest.
func some(names []string) string {
	if len(names) <= mostNamed {
		return strings.Join(names, ", ")
	}
	return strings.Join(names[:mostNamed], ", ") + " and " + diff.Count(len(names)-mostNamed, "other")
}
