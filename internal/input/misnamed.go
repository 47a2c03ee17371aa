package input

import (
	"path/filepath"

	"github.com/planinspect/planinspect/diag"
)

// judgeMisnamed decides on the files of one folder tree or archive that are named like a plan and hold
// other text. Beside a plan, such a file is the log of making it. Alone, it is what a failed step left
// in the plan's place, and to pass over it would let that plan through unseen.
func judgeMisnamed(files []*file) {
	hasPlan := map[string]bool{}
	for _, file := range files {
		if len(file.found.sources) > 0 {
			hasPlan[homeOf(file.name)] = true
		}
	}
	for _, file := range files {
		for _, d := range file.found.misnamed {
			if hasPlan[homeOf(file.name)] {
				file.found.add(skipped(d))
			} else {
				d.Hints = append(d.Hints, "it is named like a plan, and its folder has none; if it is a log, rename it")
				file.found.add(failed(d))
			}
		}
		file.found.misnamed = nil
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
