package report

import (
	"fmt"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/check"
)

var rankColors = map[check.Rank]string{check.Critical: red, check.Serious: yellow, check.Notable: yellow, check.Routine: faint}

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
