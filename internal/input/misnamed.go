package input

import (
	"path/filepath"
	"strings"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/planfile"
)

// judgeMisnamed decides on the files of one folder tree or archive that are named like a plan and hold
// other text. Beside a plan, such a file is the log of making it. Alone, it is what a failed step left
// in the plan's place, and to pass over it would let that plan through unseen.
func judgeMisnamed(files []*file) {
	known := indexPlans(files)
	for _, file := range files {
		endings, hasPlan := known.endingsIn[homeOf(file.name)]
		for _, d := range file.found.misnamed {
			switch {
			case !hasPlan:
				d.Hints = append(d.Hints, "it is named like a plan, and its folder has none; if it is a log, rename it")
				file.found.add(failed(d))
			case endings[planEnding(file.name)] && !isLog(d): // prod.tfplan beside dev.tfplan
				d.Hints = append(d.Hints, "it is named like the plan beside it; if it is a log, rename it")
				file.found.add(failed(d))
			default:
				file.found.add(skipped(d))
			}
		}
		file.found.misnamed = nil
		model := known.byName[filepath.Base(file.name)]
		if model != "" && !hasPlan && file.found.isEmpty() && len(file.found.notes) == 0 {
			file.found.add(failed(namesake(file.name, model)))
		}
	}
}

// planIndex says how the plans of a tree are named.
type planIndex struct {
	// endingsIn has an entry for each folder with a plan.
	endingsIn map[string]map[string]bool
	// byName holds one saved plan for each file name. JSON has names that are too common to mean anything.
	byName map[string]string
}

func indexPlans(files []*file) planIndex {
	index := planIndex{map[string]map[string]bool{}, map[string]string{}}
	for _, file := range files {
		if len(file.found.sources) == 0 {
			continue
		}
		home := homeOf(file.name)
		if index.endingsIn[home] == nil {
			index.endingsIn[home] = map[string]bool{}
		}
		if ending := planEnding(file.name); ending != "" {
			index.endingsIn[home][ending] = true
		}
		if source := file.found.sources[0]; !source.IsJSON && source.Name == file.name {
			index.byName[filepath.Base(file.name)] = file.name
		}
	}
	return index
}

// planEnding returns the extensions of a name from ".tfplan" or ".plan" on, or "".
func planEnding(name string) string {
	name = strings.ToLower(filepath.Base(name))
	start := max(strings.LastIndex(name, ".tfplan"), strings.LastIndex(name, ".plan"))
	if start < 0 {
		return ""
	}
	return name[start:]
}

func isLog(d *diag.Diagnostic) bool {
	return d.Code == string(planfile.ContentConsole) || d.Code == string(planfile.ContentJSONStream)
}

func namesake(name, plan string) error {
	return &diag.Diagnostic{
		Code: string(planfile.ContentUnknown), Path: name,
		Summary: "this is no plan, but has the name of the plan " + plan,
		Hints: []string{
			"the step that should have written it probably failed; if it is another file, name the plans",
		},
	}
}

// homeOf returns the folder that a file belongs to. That of a Terragrunt unit includes its cache.
func homeOf(name string) string {
	if unit, _, isCached := cutCache(name); isCached {
		return filepath.Clean(unit)
	}
	return filepath.Dir(name)
}

func skipped(d *diag.Diagnostic) findings {
	d.Severity, d.Summary = diag.Warning, "skipped"
	return findings{notes: []*diag.Diagnostic{d}}
}
