package compare

import (
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/secrets"
	"github.com/planinspect/planinspect/planfile/value"
)

// Node is one part of the detail under a difference.
type Node = diff.Node

// valueDetail leads from one marked value to another.
func valueDetail(name string, a, b value.Value, mask *secrets.Mask) []Node {
	return diff.Values(name, a, b, mask)
}

// textDetail leads from one masked text to another.
func textDetail(a, b string) []Node { return diff.Lines(a, b) }

// noteDetail is a remark in the place of a detail.
func noteDetail(note string) []Node { return []Node{{Form: diff.Fold, New: note}} }

func count(n int, noun string) string { return diff.Count(n, noun) }
