package fsutil

import (
	"errors"
	"slices"
	"sync"
)

var errAbandoned = errors.New("the write was abandoned")

// Pending tracks unfinished writes. The zero value is ready to use.
type Pending struct {
	mu        sync.Mutex
	changes   []*change
	abandoned bool
}

// Abandon undoes every unfinished write and makes later ones fail. It may be
// called at any moment, such as on a signal.
func (p *Pending) Abandon() {
	p.mu.Lock()
	p.abandoned = true
	changes := p.changes
	p.mu.Unlock()
	for _, change := range changes {
		change.undo()
	}
}

func (p *Pending) begin() *change {
	if p == nil {
		return &change{}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	c := &change{over: p.abandoned}
	p.changes = append(p.changes, c)
	return c
}

// change is a series of steps that is either committed or undone as a whole.
type change struct {
	mu    sync.Mutex
	undos []func()
	over  bool
}

func (c *change) step(do func() error, undo func()) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.over {
		return errAbandoned
	}
	err := do()
	if err == nil {
		c.undos = append(c.undos, undo)
	}
	return err
}

// commit makes the change final if its last step succeeds.
func (c *change) commit(last func() error) error {
	return c.step(func() error {
		err := last()
		if err == nil {
			c.undos = nil
		}
		return err
	}, func() {})
}

func (c *change) undo() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, undo := range slices.Backward(c.undos) {
		undo()
	}
	c.undos, c.over = nil, true
}
