package planfile

import (
	"errors"

	"github.com/planinspect/planinspect/planfile/value"
)

// FormatError reports a plan that is damaged, or that this release cannot read.
type FormatError struct {
	// Member is the archive member, or the section of a JSON document, where the fault is. It may be empty.
	Member string
	// Address is the resource, output or variable that was being read. It may be empty.
	Address string
	Err     error
}

func (e *FormatError) Error() string {
	text := e.Err.Error()
	for _, place := range []string{e.Address, e.Member} {
		if place != "" {
			text = place + ": " + text
		}
	}
	return text
}

func (e *FormatError) Unwrap() error { return e.Err }

// explain returns the error of a fault in a member. Too much nesting becomes a [LimitError] within it.
func (l Limits) explain(member, address string, err error) *FormatError {
	if errors.Is(err, value.ErrTooDeep) {
		err = &LimitError{Limit: "depth", Max: int64(l.Depth)}
	}
	return &FormatError{Member: member, Address: address, Err: err}
}
