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
	Rule string `json:"rule"`
	// Severity is empty for a risk that the user has given none.
	Severity Severity `json:"severity,omitempty"`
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

	// Subjects and Fact are the two parts of Message. The first may be empty.
	Subjects, Fact string `json:"-"`
	// Location is File in the repository. If there is no File, it is the plan itself.
	Location Location `json:"-"`
	Rank     Rank     `json:"-"`
	// IsRisk and Hazard are the rule's.
	IsRisk bool   `json:"-"`
	Hazard string `json:"-"`
	// Attributes are those of the instances that the finding is about, as far as the rule says.
	Attributes []string `json:"-"`
	// Unnamed are the instances that Message only counts, if the rule wants each one listed.
	Unnamed []string `json:"-"`
	// Fingerprint stays the same from run to run, also when lines move or instances are added.
	Fingerprint string `json:"-"`
}

// Location is a place in the repository. Its numbers are 0 where they are not known.
type Location struct {
	Path                             string
	Line, Column, EndLine, EndColumn int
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
	// Findings are in the order of ByUrgency.
	Findings []Finding `json:"findings"`
	// Risks are in the order of ByRank. One that has a severity is among the findings too.
	Risks    []Finding `json:"risks"`
	Unjudged Unjudged  `json:"unjudged_types"`
	Skipped  []Skipped `json:"skipped"`
	Waived   []Waiver  `json:"waived"`
	Plans    int       `json:"plans"`
	// Problems counts the errors in finding or reading plans, so that the result is not taken for complete.
	Problems int `json:"problems"`
	// Rules are those that ran.
	Rules []Rule `json:"-"`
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

// ByUrgency orders findings with hazards first, and then the most severe.
func ByUrgency(a, b Finding) int {
	urgency := func(f Finding) int {
		if f.Hazard != "" {
			return Error.rank() + 1
		}
		return f.Severity.rank()
	}
	return cmp.Compare(urgency(b), urgency(a))
}

const mostNamed = 3

// Some joins the first few names, and counts the rest.
func Some(names []string) string {
	if len(names) <= mostNamed {
		return strings.Join(names, ", ")
	}
	return strings.Join(names[:mostNamed], ", ") + " and " + diff.Count(len(names)-mostNamed, "other")
}
