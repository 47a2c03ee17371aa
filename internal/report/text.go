package report

import (
	"bufio"
	"bytes"
	"cmp"
	"io"
	"runtime"
	"slices"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/parallel"
)

// Options are what a format needs besides the plans.
type Options struct {
	Color bool
	// Problems counts the errors in finding or reading plans, so that a total is not taken for complete.
	Problems int
	// MaxSize is the most characters of Markdown.
	MaxSize int
}

// terminal writes lines for people. The buffer keeps the first error until it is flushed.
type terminal struct {
	*bufio.Writer
	colors palette
	// wrote is whether the current section has begun, and so whether a paragraph needs a blank line before it.
	wrote bool
	err   error
}

func newTerminal(w io.Writer, color bool) *terminal {
	return &terminal{Writer: bufio.NewWriterSize(w, 1<<16), colors: palette(color)}
}

func (t *terminal) say(color, text string) {
	if text = diag.Escape(text); color != "" {
		text = t.colors.paint(color, text)
	}
	_, _ = t.WriteString(text)
	_ = t.WriteByte('\n')
	t.wrote = true
}

func (t *terminal) paragraph(color, text string) {
	if text == "" {
		return
	}
	if t.wrote {
		t.say("", "")
	}
	t.say(color, text)
}

func (t *terminal) line(l line) {
	_, _ = t.Write(append(l.appendTo(t.AvailableBuffer(), t.colors), '\n'))
}

func (t *terminal) alerts(plan *diff.Plan) {
	if len(plan.Alerts) > 0 && t.wrote {
		t.say("", "")
	}
	for _, alert := range plan.Alerts {
		t.say(map[string]string{"Error": red, "Warning": yellow}[alert.Level], alert.Level+": "+alert.Text)
	}
}

// sections draws each plan, with titles and a grand total if there are several.
func sections(w io.Writer, reports []Report, options Options, draw func(*terminal, *diff.Plan)) error {
	t, several := newTerminal(w, options.Color), len(reports) > 1 || options.Problems > 0
	for _, report := range reports {
		if several {
			t.paragraph(bold, "=== "+report.Title+" ===")
		}
		t.alerts(report.Plan)
		draw(t, report.Plan)
	}
	if several {
		t.paragraph(bold, overall(reports, options.Problems))
	}
	return cmp.Or(t.err, t.Flush())
}

// Text draws plans as `terraform show` does.
func Text(w io.Writer, reports []Report, options Options) error {
	return sections(w, reports, options, (*terminal).plan)
}

func (t *terminal) plan(plan *diff.Plan) {
	producer := string(plan.Producer)
	planned := func(r *diff.Resource) string { return heading(r, plan.Producer) }
	t.resources("Objects have changed outside of "+producer+":", plan.Drift, driftHeading)
	if plan.Errored {
		t.resources(producer+" planned the following actions, but then encountered a problem:", plan.Changes, planned)
	} else {
		t.resources(producer+" will perform the following actions:", plan.Changes, planned)
	}
	t.resources(producer+" will invoke the following provider actions:", plan.Invocations, planned)
	t.resources(producer+" left the following for a later plan:", plan.Deferred, planned)
	t.paragraph("", filterRemark(plan))
	t.paragraph(bold, verdict(plan))
	if len(plan.Outputs) > 0 {
		t.paragraph(bold, outputsHeading(plan)+":")
		eachLine(plan.Outputs, 0, false, t.line)
	}
}

func (t *terminal) resources(title string, resources []diff.Resource, headingOf func(*diff.Resource) string) {
	if len(resources) > 0 {
		t.paragraph("", title)
	}
	const perChunk = 256
	chunks := slices.Collect(slices.Chunk(resources, perChunk))
	for round := range slices.Chunk(chunks, 4*runtime.GOMAXPROCS(0)) {
		drawn := make([]bytes.Buffer, len(round))
		t.err = cmp.Or(t.err, parallel.Each(len(round), func(k int) error {
			part := &terminal{Writer: bufio.NewWriter(&drawn[k]), colors: t.colors, wrote: true}
			for i := range round[k] {
				part.resource(&round[k][i], headingOf(&round[k][i]))
			}
			return part.Flush()
		}))
		for k := range drawn {
			_, _ = t.Write(drawn[k].Bytes())
		}
	}
}

func (t *terminal) resource(r *diff.Resource, heading string) {
	color := bold
	if r.Verb <= diff.Replace {
		color += ";" + red
	}
	t.paragraph(color, "  # "+heading)
	for _, remark := range remarks(r) {
		t.say("", "  # ("+remark+")")
	}
	resourceLines(r, t.line)
}
