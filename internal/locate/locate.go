// Package locate finds a plan's source files in the user's repository, so that annotations land on them.
package locate

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/spf13/afero"
	"github.com/zclconf/go-cty/cty"

	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/safehcl"
	"github.com/planinspect/planinspect/planfile"
)

// Finder knows where the user says that the source is.
type Finder struct {
	Fs afero.Fs
	// Root is --source-root. It may be empty.
	Root string
	// Args named the plans.
	Args []string
	// Workspace, if set, is cut from the start of a path.
	Workspace string
}

const (
	unitFile    = "terragrunt.hcl"
	cacheFolder = ".terragrunt-cache"
)

// File returns the path of a file of a plan's root module. For a Terragrunt unit whose source is not in the
// repository it returns the unit's own file instead, with the line that names the source.
func (f Finder) File(plan *loaded.Plan, file string) (string, int) {
	folders := f.folders(plan)
	found, line := f.search(folders, file)
	if found == "" && f.Root == "" {
		return file, 0
	}
	found = cmp.Or(found, path.Join(f.likeliest(folders, plan), file))
	if f.Workspace != "" {
		found = strings.TrimPrefix(found, check.Slashed(f.Workspace)+"/")
	}
	return found, line
}

// folders lists where the root module may be. A plan that was found in a folder keeps its place below Root.
func (f Finder) folders(plan *loaded.Plan) []string {
	unit := check.Unit(plan)
	switch {
	case f.Root == "" && plan.Input.Title == "":
		return nil
	case f.Root == "":
		return []string{unit}
	}
	below := ""
	for _, arg := range f.Args {
		if rest, found := strings.CutPrefix(unit+"/", check.Slashed(arg)+"/"); found {
			below = rest
		} else if check.Slashed(arg) == "." {
			below = unit
		}
	}
	root, _, _ := strings.Cut(check.Slashed(f.Root), cacheFolder)
	return []string{path.Join(root, below), path.Join(root, unit), root}
}

func (f Finder) search(folders []string, file string) (string, int) {
	for _, folder := range folders {
		if own := path.Join(folder, file); f.exists(own) {
			return own, 0
		}
		source := f.unitSource(folder)
		if source == nil {
			continue
		}
		for _, candidate := range localFolders(folder, source) {
			if copied := path.Join(candidate, file); f.exists(copied) {
				return copied, 0
			}
		}
		return path.Join(folder, unitFile), source.Range().Start.Line
	}
	return "", 0
}

// likeliest returns the first folder that holds the root module's first file, or else the first of all.
func (f Finder) likeliest(folders []string, plan *loaded.Plan) string {
	for _, folder := range folders {
		if plan.Config != nil && len(plan.Config.Root.Files) > 0 &&
			f.exists(path.Join(folder, plan.Config.Root.Files[0].Path)) {
			return folder
		}
	}
	return folders[0]
}

func (f Finder) exists(name string) bool {
	found, _ := afero.Exists(f.Fs, filepath.FromSlash(name)) // a file that cannot be seen is as good as missing
	return found
}

// unitSource returns the source of the Terragrunt unit in a folder. It is nil if there is no unit.
func (f Finder) unitSource(folder string) hcl.Expression {
	content, err := afero.ReadFile(f.Fs, filepath.FromSlash(path.Join(folder, unitFile)))
	if err != nil {
		return nil
	}
	unknown := hcl.StaticExpr(cty.DynamicVal, hcl.Range{Start: hcl.InitialPos})
	body, err := safehcl.Native(content, unitFile, planfile.Limits{}.OrDefault().Depth)
	if err != nil {
		return unknown
	}
	for _, block := range body.Blocks {
		if source := block.Body.Attributes["source"]; block.Type == "terraform" && source != nil {
			return source.Expr
		}
	}
	return unknown // an included file may set it
}

// localFolders returns where a source could be on disk. After a call such as get_repo_root(), which gives the unit's
// folder or one above it, the rest of the source is tried below each of those.
func localFolders(unit string, source hcl.Expression) (folders []string) {
	template, isTemplate := source.(*hclsyntax.TemplateExpr)
	if !isTemplate || len(template.Parts) == 0 {
		return nil
	}
	last := config.ExprOf(template.Parts[len(template.Parts)-1]).Text()
	last, _, _ = strings.Cut(last, "?")
	folders = []string{path.Join(unit, last)}
	for len(template.Parts) > 1 && unit != path.Dir(unit) {
		unit = path.Dir(unit)
		folders = append(folders, path.Join(unit, last))
	}
	return folders
}
