package check

import (
	"net/url"
	"slices"
	"strings"
)

// SARIF is a log in SARIF 2.1.0, ready to encode as JSON.
type SARIF struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver struct {
			Name    string      `json:"name"`
			Version string      `json:"version,omitempty"`
			Rules   []sarifRule `json:"rules"`
		} `json:"driver"`
	} `json:"tool"`
	Invocations []sarifInvocation `json:"invocations"`
	Results     []sarifResult     `json:"results"`
	Properties  struct {
		Waived []Waiver `json:"waived"`
	} `json:"properties"`
}

type sarifText struct {
	Text string `json:"text"`
}

type sarifRule struct {
	ID          string    `json:"id"`
	Description sarifText `json:"shortDescription"`
	Default     struct {
		Level Severity `json:"level"`
	} `json:"defaultConfiguration"`
}

type sarifInvocation struct {
	Successful    bool                `json:"executionSuccessful"`
	Notifications []sarifNotification `json:"toolExecutionNotifications,omitempty"`
}

type sarifNotification struct {
	Level   Severity  `json:"level"`
	Message sarifText `json:"message"`
}

type sarifResult struct {
	RuleID    string          `json:"ruleId"`
	RuleIndex int             `json:"ruleIndex"`
	Level     Severity        `json:"level"`
	Message   sarifText       `json:"message"`
	Locations []sarifLocation `json:"locations"`
}

type sarifLocation struct {
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region struct {
			Line   int `json:"startLine"`
			Column int `json:"startColumn,omitempty"`
		} `json:"region"`
	} `json:"physicalLocation"`
	Logical []sarifName `json:"logicalLocations,omitempty"`
}

type sarifName struct {
	Name string `json:"fullyQualifiedName"`
}

// SARIF converts the result. The version is the program's.
func (r *Result) SARIF(version string) SARIF {
	run := sarifRun{Results: []sarifResult{}}
	run.Tool.Driver.Name, run.Tool.Driver.Version, run.Properties.Waived = "planinspect", version, r.Waived
	rules := Rules()
	for _, rule := range rules {
		described := sarifRule{ID: rule.Name, Description: sarifText{rule.Summary}}
		described.Default.Level = rule.Severity
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, described)
	}
	for _, f := range r.Findings {
		run.Results = append(run.Results, sarifResult{
			RuleID: f.Rule, RuleIndex: slices.IndexFunc(rules, func(rule Rule) bool { return rule.Name == f.Rule }), Level: f.Severity,
			Message: sarifMessage(strings.Join(f.whole(r.Plans > 1), "\n")), Locations: []sarifLocation{f.sarifLocation()},
		})
	}
	invocation := sarifInvocation{Successful: r.Problems == 0}
	for _, skip := range r.Skipped {
		invocation.Successful = invocation.Successful && skip.Severity != Error
		invocation.Notifications = append(invocation.Notifications, sarifNotification{skip.Severity, sarifMessage(skip.Plan + ": " + skip.String())})
	}
	run.Invocations = []sarifInvocation{invocation}
	return SARIF{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}}
}

// sarifMessage keeps text from a plan from becoming a link, which SARIF writes as [text](target).
func sarifMessage(text string) sarifText { return sarifText{strings.ReplaceAll(text, "](", "] (")} }

// sarifLocation falls back on the plan's own file, because code scanning refuses a result that has no place.
func (f *Finding) sarifLocation() (location sarifLocation) {
	file := f.pathInRepository()
	if f.File == "" {
		file = slashed(f.Plan)
	}
	location.Physical.Artifact.URI = (&url.URL{Path: file}).String()
	location.Physical.Region.Line, location.Physical.Region.Column = max(f.Line, 1), f.Column
	if f.Address != "" {
		location.Logical = []sarifName{{f.Address}}
	}
	return location
}
