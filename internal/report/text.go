package report

import (
	"bufio"
	"bytes"
	"io"
	"runtime"
	"slices"
	"sync"

	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/parallel"
	"github.com/planinspect/planinspect/internal/slab"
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
func writePlans(w io.Writer, reports []Report, options Options, draw func(*terminal, Report) error) error {
	t := newTerminal(w, options)
	several := options.hasSeveral(reports)
	err := besideRules(reports, func(report Report) error {
		if several {
			t.paragraph(bold, "=== "+report.Title+" ===")
		}
		t.alerts(report.Plan)
		return draw(t, report)
	})
	if err != nil {
		return err
	}
	if several {
		t.paragraph(bold, overall(reports, len(options.Problems)))
	}
	t.closing(reports, several)
	return t.Flush()
}

// besideRules draws the reports in order, while the rules that were put off run on other processors.
func besideRules(reports []Report, draw func(Report) error) error {
	copies := slices.Clone(reports) // the rules write to the originals
	return parallel.Each(1+len(reports), func(job int) error {
		if job > 0 {
			if run := copies[job-1].RunRules; run != nil {
				run()
			}
			return nil
		}
		for _, report := range copies {
			if err := draw(report); err != nil {
				return err
			}
		}
		return nil
	})
}

// writeText draws plans as `terraform show` does.
func writeText(w io.Writer, reports []Report, options Options) error {
	return writePlans(w, reports, options, func(t *terminal, report Report) error {
		if options.Concise {
			t.folder = newFolder(report, options)
		}
		return t.plan(report.Plan)
	})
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
		if err := t.list(list.resources, list.predicate, list.title == planned); err != nil {
			return err
		}
	}
	t.paragraph("", driftRemark(plan))
	t.paragraph("", filterRemark(plan))
	t.paragraph(bold, verdict(plan))
	if len(plan.Outputs) > 0 {
		t.paragraph(bold, outputsHeading(plan)+":")
		eachLine(t.outputs(plan.Outputs), 0, false, t.line)
	}
	return nil
}

// list draws resources. In a concise view of the planned changes, the edits that they share come after them.
func (t *terminal) list(resources []*diff.Resource, predicate predicateFunc, isPlanned bool) error {
	draw := func(t *terminal, c *change) { t.resource(c, predicate(c.Resource, c.Producer())) }
	if !t.concise || !isPlanned {
		return inParallel(t, resources, func(t *terminal, r *diff.Resource) {
			t.withScratch(func(f folder) { draw(t, f.change(r)) })
		})
	}
	changes, err := t.changes(resources)
	if err != nil {
		return err
	}
	t.foldPolicies(changes)
	shared := shareEdits(changes)
	if err := inParallel(t, slices.DeleteFunc(changes, isOnlyShared), draw); err != nil {
		return err
	}
	for _, e := range shared {
		t.sharedEdit(e)
	}
	return nil
}

// scratch is the memory of one change's tree and parts. Fresh memory for each would take longer than filling it.
type scratch struct {
	nodes slab.Slab[diff.Node]
	parts slab.Slab[part]
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// withScratch passes a folder whose results are valid only during the call.
func (f folder) withScratch(use func(folder)) {
	s := scratches.Get().(*scratch)
	f.nodes, f.parts = &s.nodes, &s.parts
	use(f)
	s.nodes.Reset()
	s.parts.Reset()
	scratches.Put(s)
}

// inParallel draws a few chunks of resources at a time, so that only their trees and text are in memory.
func inParallel[T *diff.Resource | *change](t *terminal, resources []T, draw func(*terminal, T)) error {
	const perChunk = 32
	chunks := slices.Collect(slices.Chunk(resources, perChunk))
	drawn := make([]bytes.Buffer, 8*runtime.GOMAXPROCS(0))
	for round := range slices.Chunk(chunks, len(drawn)) {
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
		for k := range round {
			_, _ = drawn[k].WriteTo(t) // which empties it for the next round
		}
	}
	return nil
}

func (t *terminal) resource(c *change, predicate verbs.Predicate) {
	color := bold
	if c.Verb <= verbs.Replace {
		color += ";" + red
	}
	t.paragraph(color, "  # "+heading(c.Resource, predicate))
	for _, remark := range c.remarks() {
		t.say("", "  # ("+remark+")")
	}
	c.lines(t.line)
}

func (t *terminal) sharedEdit(e *sharedEdit) {
	members, others := e.listed()
	t.paragraph(bold, "  # "+e.title())
	eachLine(e.body, 0, false, t.line)
	if len(members) > 0 {
		t.say("", "  # It applies to:")
	}
	for _, c := range members {
		t.line(line{symbol: c.Verb.Symbol(c.Action), text: subject(c.Resource), comment: c.besideShared()})
	}
	if others != "" {
		t.say("", "  # ("+others+")")
	}
}
