package report

import (
	"bufio"
	"io"

	"github.com/planinspect/planinspect/diag"
)

// terminal writes lines for people. The buffer keeps the first error until it is flushed.
type terminal struct {
	*bufio.Writer
	folder
	colors palette
	// wrote is whether the current section has begun, and so whether a paragraph needs a blank line before it.
	wrote bool
}

func newTerminal(w io.Writer, options Options) *terminal {
	return &terminal{
		Writer: bufio.NewWriterSize(w, 1<<16), folder: folder{all: options.All}, colors: palette(options.Color),
	}
}

func (t *terminal) say(color, text string) {
	text = diag.Escape(text)
	if color != "" {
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
