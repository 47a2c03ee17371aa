package planfile

import (
	"bytes"
	"cmp"
	"fmt"
)

// Limits bound what a file may make the reader do. A zero field means the default.
type Limits struct {
	// Size is the most bytes that one plan may unpack to. The default is 1 GiB.
	// It also allows each member one element of a value, or line of a string, for each 128 bytes.
	Size int64
	// Members is the most entries in one archive. The default is 50,000.
	Members int
	// Layers is the most wrappers, such as gzip or base64, around one plan. The default is 8.
	Layers int
	// Depth is the deepest nesting of values, JSON and HCL. The default is 512.
	Depth int
}

// OrDefault returns l with every zero field set to its default.
func (l Limits) OrDefault() Limits {
	return Limits{
		Size:    cmp.Or(l.Size, 1<<30),
		Members: cmp.Or(l.Members, 50_000),
		Layers:  cmp.Or(l.Layers, 8),
		Depth:   cmp.Or(l.Depth, 512),
	}
}

// bytesPerElement is about what one element takes in memory once it is decoded and compared.
// Stored, it can take one byte.
const bytesPerElement = 128

func (l Limits) checkElements(count int) error {
	if most := l.Size / bytesPerElement; int64(count) > most {
		return fmt.Errorf("it has more than %d elements, which in memory would be %w", most,
			&LimitError{Limit: "size", Max: l.Size})
	}
	return nil
}

// textElements counts what a view may take strings apart into: lines, and the members of JSON.
func textElements(data []byte) int {
	return bytes.Count(data, []byte("\n")) + bytes.Count(data, []byte(","))
}

// LimitError reports input that is past one of the [Limits].
type LimitError struct {
	// Limit is "size", "members", "layers" or "depth".
	Limit string
	Max   int64
}

func (e *LimitError) Error() string {
	return fmt.Sprintf("past the %s limit of %d", e.Limit, e.Max)
}
