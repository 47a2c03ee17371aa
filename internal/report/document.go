package report

import (
	"strings"

	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/planfile/value"
)

// describe adds what the values of a part cannot say: how it is encoded, and what was folded or hidden in it.
func (p *part) describe(n *diff.Node, nodes []diff.Node) {
	if p.shape == documentShape {
		was, is := nodes[0].Encodings()
		p.encoder = is.Function()
		if was != is {
			p.note = joinRemarks(p.note, "was "+was.String()+", is "+is.String())
		} else if is.IsStream() {
			p.note = joinRemarks(p.note, "each element is a document")
		}
		if n.Invisible == diff.Packing || n.Invisible == diff.PolicyLayout {
			p.note = joinRemarks(p.note, n.Invisible.String())
		}
	}
	if n.Restyled != 0 {
		p.note = joinRemarks(p.note, "also differs throughout in "+strings.Join(n.Restyled.Names(), " and "))
	}
	if n.IsExcerpt {
		p.note = joinRemarks(p.note, "the parts that differ in one long line")
	}
	if p.shape == leafShape {
		p.note = joinRemarks(p.note, n.WhyHidden())
	}
}

// linePart draws a line of a text. One that stays is only there to place a change, so its start is enough.
func linePart(n *diff.Node, isContext bool) part {
	p := part{op: n.Op, shape: lineShape, now: n.Value(), note: n.WhyHidden()}
	if text := p.now.Text(); isContext && len(text) > diff.LongLine {
		p.now = diff.Masked(value.NewString(diff.Shortened(text, diff.LongLine/4)))
	}
	return p
}
