package input

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/planinspect/planinspect/diag"
)

// unit returns the Terragrunt unit in whose cache the file name lies, or "".
func (f *Finder) unit(name string) string {
	before, _, found := strings.Cut("/"+filepath.ToSlash(name), "/.terragrunt-cache/")
	switch {
	case !found:
		return ""
	case before == "" || before == "/.":
		return filepath.Base(f.resolve("."))
	}
	return strings.TrimPrefix(before[1:], "./")
}

// settleUnits titles the plans that one argument gave, and refuses those of a unit
// that has several, since all but one are stale. A saved plan and a JSON document
// are not rivals: one may be the other's "show -json".
func (f *Finder) settleUnits(found *findings) {
	type slot struct {
		unit   string
		isJSON bool
	}
	rivals := map[slot][]Source{}
	var distinct []Source
	for _, source := range found.sources {
		if unit := f.unit(source.Name); unit != "" {
			source.Title = unit
			key := slot{unit, source.IsJSON}
			// Terragrunt copies the unit's folder into every cache folder it makes.
			if slices.ContainsFunc(rivals[key], func(other Source) bool { return bytes.Equal(other.Data, source.Data) }) {
				continue
			}
			rivals[key] = append(rivals[key], source)
		}
		distinct = append(distinct, source)
	}
	found.sources = nil
	reported := map[string]bool{}
	for _, source := range distinct {
		unit := f.unit(source.Name)
		plans := rivals[slot{unit, false}]
		if len(plans) < 2 {
			plans = rivals[slot{unit, true}]
		}
		if len(plans) < 2 {
			found.sources = append(found.sources, source)
		} else if !reported[unit] {
			reported[unit] = true
			found.errs = append(found.errs, staleCache(unit, plans))
		}
	}
}

func staleCache(unit string, plans []Source) error {
	d := &diag.Diagnostic{
		Code: "stale-cache", Path: unit,
		Summary: fmt.Sprintf("this unit's Terragrunt cache holds %d plans, and only one can be current", len(plans)),
	}
	slices.SortStableFunc(plans, func(a, b Source) int { return cmp.Compare(b.ModTime.Unix(), a.ModTime.Unix()) })
	for _, plan := range plans {
		d.Hints = append(d.Hints, plan.Name+" was written "+plan.ModTime.UTC().Format(time.RFC3339))
	}
	d.Hints = append(d.Hints, "delete the unit's .terragrunt-cache and plan again, or name the plan that you mean")
	return d
}
