package compare

import (
	"strings"

	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/secrets"
	"github.com/planinspect/planinspect/planfile/value"
)

// Detail is one piece of the detail under a difference. One of its fields is set.
type Detail struct {
	// Values lead from A to B, and so do the Lines of source.
	Values, Lines []diff.Node
	Note          string
}

// valueDetail leads from one marked value to another.
func valueDetail(name string, a, b value.Value, mask *secrets.Mask) []Detail {
	return []Detail{{Values: diff.Values(name, a, b, mask)}}
}

// textDetail leads from one masked text to another. An empty text has no lines.
func textDetail(a, b string) []Detail {
	lines := func(text string) []string {
		if text == "" {
			return nil
		}
		return strings.Split(text, "\n")
	}
	return []Detail{{Lines: diff.CompareLines(lines(a), lines(b))}}
}

// noteDetail is a remark in the place of a detail.
func noteDetail(note string) []Detail { return []Detail{{Note: note}} }

func count(n int, noun string) string { return diff.Count(n, noun) }
