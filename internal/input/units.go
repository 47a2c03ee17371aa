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

// cutCache splits the name of a file in a Terragrunt cache into the unit's folder, with its final slash, and the rest.
func cutCache(name string) (folder, rest string, found bool) {
	before, rest, found := strings.Cut("/"+filepath.ToSlash(name), "/.terragrunt-cache/")
	return (before + "/")[1:], rest, found
}

// unitsOf maps the name of each plan in a Terragrunt cache to its unit.
//
// Terragrunt copies a unit's folder into the cache before it runs. So live/app/tfplan is of that unit
// too if there is a live/app/.terragrunt-cache/x/y/tfplan: one is a copy of the other, or of its last run.
func (f *Finder) unitsOf(sources []Source) map[string]string {
	units := map[string]string{}
	for _, source := range sources {
		folder, rest, isCached := cutCache(source.Name)
		if !isCached {
			continue
		}
		unit := strings.TrimSuffix(strings.TrimPrefix(folder, "./"), "/")
		if unit == "" {
			unit = filepath.Base(f.resolve("."))
		}
		units[filepath.ToSlash(source.Name)] = unit
		for rest != "" {
			units[folder+rest] = unit
			_, rest, _ = strings.Cut(rest, "/")
		}
	}
	return units
}

// settleUnits titles the plans that one argument gave, and refuses those of a unit
// that has several, since all but one are stale. A saved plan and a JSON document
// are not rivals: one may be the other's "show -json".
func (f *Finder) settleUnits(found *findings) {
	type slot struct {
		unit   string
		isJSON bool
	}
	units := f.unitsOf(found.sources)
	rivals := map[slot][]Source{}
	var distinct []Source
	for _, source := range found.sources {
		if unit := units[filepath.ToSlash(source.Name)]; unit != "" {
			source.Title = unit
			key := slot{unit, source.IsJSON}
			// Terragrunt copies the unit's folder into every cache folder it makes.
			if slices.ContainsFunc(rivals[key],
				func(other Source) bool { return bytes.Equal(other.Data, source.Data) }) {
				continue
			}
			rivals[key] = append(rivals[key], source)
		}
		distinct = append(distinct, source)
	}
	found.sources = nil
	reported := map[string]bool{}
	for _, source := range distinct {
		unit := units[filepath.ToSlash(source.Name)]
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
		Summary: fmt.Sprintf("this unit and its Terragrunt cache hold %d plans, and only one is current", len(plans)),
	}
	slices.SortStableFunc(plans, func(a, b Source) int { return cmp.Compare(b.ModTime.Unix(), a.ModTime.Unix()) })
	for _, plan := range plans {
		d.Hints = append(d.Hints, plan.Name+" was written "+plan.ModTime.UTC().Format(time.RFC3339))
	}
	d.Hints = append(d.Hints,
		"delete these files and plan again, or name the plan that you mean",
		"Terragrunt copies the unit's folder into its cache, so give -out a relative name, or use --out-dir")
	return d
}
