package check

import (
	"path"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/eval"
	"github.com/planinspect/planinspect/planfile/value"
)

// usersCall returns the user's own call that leads into a downloaded module, or nil for any other module.
func usersCall(module *config.Module) (call *config.Block) {
	for ; module != nil && module.Downloaded; module = module.Parent {
		call = module.Call
	}
	return call
}

func (p *Pass) findDownloadedFiles() map[string]*config.Module {
	found := map[string]*config.Module{}
	for _, module := range slices.Backward(p.Config.Sorted()) {
		for _, file := range module.Files {
			if module.Downloaded {
				found[file.Path] = module
			}
		}
	}
	return found
}

// Position names a line of the source. One in a downloaded module is named by the module, not by its copy on disk.
func (p *Pass) Position(place hcl.Range) string {
	line := ":" + strconv.Itoa(place.Start.Line)
	if module := p.downloaded()[place.Filename]; module != nil {
		return path.Base(place.Filename) + line + " of " + module.Address()
	}
	return place.Filename + line
}

// Blame moves a hit in a downloaded module to the user's own argument, if one feeds that part of the resource.
// If picks is set, the argument must hold a string that it chooses, or one that evaluation cannot know.
func (p *Pass) Blame(h Hit, path value.Path, picks func(value.Path, string) bool) Hit {
	if len(path) > 0 {
		h.Attribute = path[0].Name
	}
	if h.Module == nil || !h.Module.Downloaded || h.Place.Filename == "" {
		return h
	}
	scope, block := p.Evaluator().Resource(h.Address)
	if block == nil {
		return h
	}
	pending, seen := scope.Settings(block, path), map[eval.TermKey]bool{}
	const mostTerms = 1000
	for ; len(pending) > 0 && len(seen) < mostTerms; pending = pending[1:] {
		for _, source := range pending[0].Sources() {
			term := source.Term
			if term.Expr == nil || seen[term.Key()] {
				continue
			}
			seen[term.Key()] = true
			if term.Scope.Module.Config.Downloaded {
				pending = append(pending, term)
				continue
			}
			term = term.Narrow()
			passed := config.FromCty(term.Scope.Value(term.Expr))
			if picks != nil && passed.IsKnown() {
				if _, found := FindText(passed, picks); !found {
					continue
				}
			}
			h.Details = append(h.Details, "the module uses this argument at "+p.Position(h.Place))
			h.Module, h.Place = term.Scope.Module.Config, term.Place()
			return h
		}
	}
	return h
}
