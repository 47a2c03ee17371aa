package report

import (
	"fmt"
	"slices"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/diff"
)

var rankColors = map[check.Rank]string{
	check.Critical: red, check.Serious: yellow, check.Notable: yellow, check.Routine: faint,
}

// riskList prints every risk in full, for the check command.
func (t *terminal) riskList(result *check.Result) {
	if len(result.Risks) > 0 {
		t.say(bold, counted("Risks", len(result.Risks)))
	}
	for _, risk := range result.Risks {
		where := ""
		if risk.File != "" {
			where = fmt.Sprintf(" (%s:%d)", risk.Location.Path, risk.Location.Line)
		}
		if result.Plans > 1 {
			where += " in " + risk.Plan
		}
		t.labelled(rankColors[risk.Rank], risk.Rule, risk.Message+where)
		if risk.Severity != "" { // its finding has said the rest
			continue
		}
		for _, line := range findingLines(risk, false)[1:] {
			t.say("", "      "+line)
		}
	}
	if remark := result.Unjudged.String(); remark != "" {
		t.say(faint, remark)
	}
	if t.wrote {
		t.say("", "")
	}
}

func (t *terminal) labelled(color, label, text string) {
	fmt.Fprintln(t, "  "+t.colors.paint(color, label+":"), diag.EscapeInline(text))
}

// mostRiskLines is how many risks end a view in the terminal.
const mostRiskLines = 20

// closing ends a view, where a terminal ends, with a line for each risk and for what the gates found.
func (t *terminal) closing(reports []Report, namePlans bool) {
	line := func(color string, f placedFinding) {
		if namePlans {
			f.Message = reports[f.report].Title + ": " + f.Message
		}
		t.labelled(color, f.Rule, f.Message)
	}
	risks := risksByRank(reports)
	if len(risks) > 0 {
		t.paragraph(bold, counted("Risks", len(risks)))
	}
	for _, risk := range risks[:min(len(risks), mostRiskLines)] {
		line(rankColors[risk.Rank], risk)
	}
	if more := len(risks) - mostRiskLines; more > 0 {
		t.say("", "  and "+diff.Count(more, "lesser risk")+`, which "planinspect check" lists`)
	}
	findings := findingsByUrgency(reports)
	if len(findings) > 0 {
		t.paragraph(bold, counted("Findings", len(findings)))
	}
	for _, finding := range findings {
		line(severityColors[finding.Severity], finding)
	}
	for _, report := range reports {
		for _, reason := range unchecked(report) {
			t.paragraph(yellow, "Not checked: "+reason)
		}
	}
	t.paragraph(faint, unjudged(reports))
}

// severityOfRisk is the level of a risk in a format that needs one. It changes no status.
func severityOfRisk(risk check.Finding) check.Severity {
	if risk.Rank <= check.Serious {
		return check.Warning
	}
	return check.Note
}

// withRisks returns the findings and then the other risks, each with a level, for a format that has one list.
func withRisks(result *check.Result) []check.Finding {
	all := slices.Clone(result.Findings)
	for _, risk := range result.Risks {
		if risk.Severity == "" {
			risk.Severity = severityOfRisk(risk)
			all = append(all, risk)
		}
	}
	return all
}

func (m *markdown) risks() {
	all := risksByRank(m.reports)
	list := &frame{open: "\n### " + counted("Risks", len(all)) + "\n\n"}
	for _, risk := range all {
		importance := seriousFinding
		if risk.Rank > check.Serious {
			importance = lesserFinding
		}
		m.finding(list, risk, importance)
	}
	if remark := unjudged(m.reports); remark != "" {
		m.add(nil, wording{"\n" + prose(remark, code) + "\n", lesserFinding, lostDetail, 1})
	}
}
