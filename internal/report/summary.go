package report

import (
	"io"

	"github.com/planinspect/planinspect/internal/diff"
)

// writeSummary draws one line for each change, grouped by action, the most dangerous first.
func writeSummary(w io.Writer, reports []Report, options Options) error {
	return writePlans(w, reports, options, func(t *terminal, report Report) error {
		t.folder = newFolder(report, options)
		return t.summary(report.Plan)
	})
}

func (t *terminal) summary(plan *diff.Plan) error {
	sections, err := t.sections(plan)
	if err != nil {
		return err
	}
	for _, s := range t.withSharedEdits(sections) {
		if len(s.changes) == 0 {
			continue
		}
		t.paragraph(bold, counted(s.title, len(s.changes)))
		for _, c := range s.changes {
			t.line(line{symbol: c.Verb.Symbol(c.Action), text: subject(c.Resource), comment: c.gist()})
		}
	}
	if len(plan.Outputs) > 0 && plan.OutputsAreChanges {
		t.paragraph(bold, counted("Outputs", len(plan.Outputs)))
		for _, output := range t.outputs(plan.Outputs) {
			t.line(line{symbol: opSymbols[output.op], text: output.label})
		}
	}
	t.paragraph("", driftRemark(plan))
	t.paragraph("", filterRemark(plan))
	t.paragraph(bold, verdict(plan))
	return nil
}
