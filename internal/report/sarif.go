package report

import (
	"cmp"
	"io"
	"net/url"
	"strings"

	"github.com/planinspect/planinspect/internal/check"
)

// sarifLog is in SARIF 2.1.0.
type sarifLog struct {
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
		Waived []check.Waiver `json:"waived"`
	} `json:"properties"`
}

type sarifText struct {
	Text string `json:"text"`
}

type sarifRule struct {
	ID          string    `json:"id"`
	Description sarifText `json:"shortDescription"`
	Full        sarifText `json:"fullDescription"`
	Help        sarifText `json:"help"`
	Default     struct {
		Level check.Severity `json:"level"`
	} `json:"defaultConfiguration"`
}

type sarifInvocation struct {
	Successful    bool                `json:"executionSuccessful"`
	Notifications []sarifNotification `json:"toolExecutionNotifications,omitempty"`
}

type sarifNotification struct {
	Level   check.Severity `json:"level"`
	Message sarifText      `json:"message"`
}

type sarifResult struct {
	RuleID       string            `json:"ruleId"`
	RuleIndex    int               `json:"ruleIndex"`
	Level        check.Severity    `json:"level"`
	Message      sarifText         `json:"message"`
	Locations    []sarifLocation   `json:"locations"`
	Fingerprints map[string]string `json:"partialFingerprints"`
}

type sarifLocation struct {
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region struct {
			Line      int `json:"startLine"`
			Column    int `json:"startColumn,omitempty"`
			EndLine   int `json:"endLine,omitempty"`
			EndColumn int `json:"endColumn,omitempty"`
		} `json:"region"`
	} `json:"physicalLocation"`
	Logical []sarifName `json:"logicalLocations,omitempty"`
}

type sarifName struct {
	Name string `json:"fullyQualifiedName"`
}

func writeSARIF(w io.Writer, r *check.Result, options Options) error {
	run := sarifRun{Results: []sarifResult{}}
	run.Tool.Driver.Name, run.Tool.Driver.Version = "planinspect", options.Version
	run.Properties.Waived = r.Waived
	ruleIndex := map[string]int{}
	for i, rule := range r.Rules {
		described := sarifRule{
			ID: rule.Name, Description: sarifMessage(rule.Summary),
			Full: sarifMessage(rule.Summary + ". " + rule.Help), Help: sarifMessage(rule.Help),
		}
		described.Default.Level = cmp.Or(rule.Severity, check.Note)
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, described)
		ruleIndex[rule.Name] = i
	}
	prints := fingerprints{}
	for _, f := range withRisks(r) {
		run.Results = append(run.Results, sarifResult{
			RuleID: f.Rule, RuleIndex: ruleIndex[f.Rule], Level: f.Severity,
			Message:      sarifMessage(strings.Join(findingLines(f, r.Plans > 1), "\n")),
			Locations:    []sarifLocation{sarifLocationOf(f)},
			Fingerprints: map[string]string{"planinspect/v1": prints.next(f)},
		})
	}
	invocation := sarifInvocation{Successful: r.Problems == 0}
	for _, skip := range r.Skipped {
		invocation.Successful = invocation.Successful && skip.Severity != check.Error
		notification := sarifNotification{skip.Severity, sarifMessage(skip.Plan + ": " + skip.String())}
		invocation.Notifications = append(invocation.Notifications, notification)
	}
	run.Invocations = []sarifInvocation{invocation}
	return WriteJSON(w, sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

// In a message, [text](target) is a link and {0} a placeholder.
var sarifEscaper = strings.NewReplacer("](", "] (", "{", "{{", "}", "}}")

func sarifMessage(text string) sarifText { return sarifText{sarifEscaper.Replace(text)} }

// sarifLocationOf gives line 1 to a finding without a line, because code scanning refuses a result that has no place.
func sarifLocationOf(f check.Finding) (location sarifLocation) {
	location.Physical.Artifact.URI = (&url.URL{Path: f.Location.Path}).String()
	region := &location.Physical.Region
	region.Line, region.Column = max(f.Location.Line, 1), f.Location.Column
	region.EndLine, region.EndColumn = f.Location.EndLine, f.Location.EndColumn
	for _, instance := range f.Instances {
		location.Logical = append(location.Logical, sarifName{instance})
	}
	return location
}
