package report

import (
	"bufio"
	"bytes"
	"io"
	"runtime"
	"slices"

	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/parallel"
	"github.com/planinspect/planinspect/internal/verbs"
	"github.com/planinspect/planinspect/planfile"
)

var alertColors = map[diff.Level]string{diff.Error: red, diff.Warning: yellow}

func (t *terminal) alerts(plan *diff.Plan) {
	if len(plan.Alerts) > 0 && t.wrote {
		t.say("", "")
	}
	for _, alert := range plan.Alerts {
		t.say(alertColors[alert.Level], string(alert.Level)+": "+alert.Text)
	}
}

// writePlans draws each plan, with titles and a grand total if there are several.
func writePlans(w io.Writer, reports []Report, options Options, draw func(*terminal, *diff.Plan) error) error {
	t := newTerminal(w, options)
	several := options.hasSeveral(reports)
	for _, report := range reports {
		if several {
			t.paragraph(bold, "=== "+report.Title+" ===")
		}
		t.alerts(report.Plan)
		if err := draw(t, report.Plan); err != nil {
			return err
		}
	}
	if several {
		t.paragraph(bold, overall(reports, len(options.Problems)))
	}
	t.closing(reports, several)
	return t.Flush()
}

// writeText draws plans as `terraform show` does.
func writeText(w io.Writer, reports []Report, options Options) error {
	return writePlans(w, reports, options, (*terminal).plan)
}

type predicateFunc func(*diff.Resource, planfile.Producer) verbs.Predicate

func (t *terminal) plan(plan *diff.Plan) error {
	producer := string(plan.Producer)
	planned := producer + " will perform the following actions:"
	if plan.Errored {
		planned = producer + " planned the following actions, but then encountered a problem:"
	}
	for _, list := range []struct {
		title     string
		resources []*diff.Resource
		predicate predicateFunc
	}{
		{"Objects have changed outside of " + producer + ":", plan.Drift, driftPredicate},
		{planned, plan.Changes, plannedPredicate},
		{producer + " will invoke the following provider actions:", plan.Invocations, plannedPredicate},
		{producer + " left the following for a later plan:", plan.Deferred, plannedPredicate},
	} {
		if len(list.resources) == 0 {
			continue
		}
		t.paragraph("", list.title)
		err := t.inParallel(list.resources, func(t *terminal, r *diff.Resource) {
			t.resource(r, list.predicate(r, plan.Producer))
		})
		if err != nil {
			return err
		}
	}
	t.paragraph("", filterRemark(plan))
	t.paragraph(bold, verdict(plan))
	if len(plan.Outputs) > 0 {
		t.paragraph(bold, outputsHeading(plan)+":")
		eachLine(t.outputs(plan.Outputs), 0, false, t.line)
	}
	return nil
}

// inParallel draws a few chunks of resources at a time, so that only their trees and text are in memory.
func (t *terminal) inParallel(resources []*diff.Resource, draw func(*terminal, *diff.Resource)) error {
	const perChunk = 32
	chunks := slices.Collect(slices.Chunk(resources, perChunk))
	for round := range slices.Chunk(chunks, 32*runtime.GOMAXPROCS(0)) {
		drawn := make([]bytes.Buffer, len(round))
		err := parallel.Each(len(round), func(k int) error {
			own := &terminal{Writer: bufio.NewWriter(&drawn[k]), folder: t.folder, colors: t.colors, wrote: true}
			for _, r := range round[k] {
				draw(own, r)
			}
			return own.Flush()
		})
		if err != nil {
			return err
		}
		for k := range drawn {
			_, _ = t.Write(drawn[k].Bytes())
		}
	}
	return nil
}

func (t *terminal) resource(r *diff.Resource, predicate verbs.Predicate) {
	color := bold
	if r.Verb <= verbs.Replace {
		color += ";" + red
	}
	t.paragraph(color, "  # "+heading(r, predicate))
	for _, remark := range remarks(r) {
		t.say("", "  # ("+remark+")")
	}
	t.change(r).lines(t.line)
}
