package cli

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"
)

// progressDelay is how long work may take before a person wonders what is going on.
const progressDelay = time.Second

// progress keeps one line on a terminal up to date. A nil progress does nothing.
type progress struct {
	mutex       sync.Mutex
	out         io.Writer
	timer       *time.Timer
	done, total int
	width       int // of the line that is showing; 0 until the delay has passed
	stopped     bool
}

func (a *app) startProgress() *progress {
	if !a.run.Stderr.IsTerminal() || a.format == "json" {
		return nil
	}
	a.progress = newProgress(a.run.Stderr, progressDelay)
	return a.progress
}

func newProgress(out io.Writer, delay time.Duration) *progress {
	p := &progress{out: out}
	p.timer = time.AfterFunc(delay, func() {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		p.draw()
	})
	return p
}

func (p *progress) draw() {
	line := "looking for plans..."
	if p.total > 0 {
		line = fmt.Sprintf("reading plans: %d of %d", p.done, p.total)
	}
	if !p.stopped {
		p.width = max(p.width, len(line))
		fmt.Fprintf(p.out, "\r%-*s\r", p.width, line)
	}
}

// expect returns the function to call after each of total steps.
func (p *progress) expect(total int) func() {
	if p == nil {
		return nil
	}
	return func() {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		p.done, p.total = p.done+1, total
		if p.width > 0 {
			p.draw()
		}
	}
}

// stop wipes the line for good.
func (p *progress) stop() {
	if p == nil {
		return
	}
	p.timer.Stop()
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.width > 0 && !p.stopped {
		fmt.Fprint(p.out, strings.Repeat(" ", p.width)+"\r")
	}
	p.stopped = true
}
