package planset

import (
	"slices"

	"github.com/planinspect/planinspect/internal/compare"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/report"
)

// Compare says how side B differs from side A. It makes the plans share their secrets, so they must be unused.
func Compare(a, b compare.Side, strict bool) (report.Comparison, error) {
	loaded.ShareSecrets(slices.Concat(a.Plans, b.Plans))
	result, err := compare.Sides(a, b, strict)
	return report.Comparison{NameA: a.Root, NameB: b.Root, Result: result}, Explained(err)
}
