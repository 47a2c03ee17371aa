package rules

import (
	"slices"
	"strings"

	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

var missingMoved = check.Rule{
	Name: "missing-moved", Severity: check.Warning,
	Summary: "A destroy and a create look like one renamed resource",
	Help:    "The old object will be destroyed, and a new one made. Add a moved block to keep it.",
	Run: func(p *check.Pass) error {
		renames := renamesIn(p.Changes)
		if len(renames) == 0 {
			return nil
		}
		modules := surveyModules(p.Changes)
		for _, r := range renames {
			if whole, isModule := modules.renameBehind(r); isModule {
				p.Report(moduleRenamed(p, r, whole))
				continue
			}
			h := p.About(r.to, "looks like "+p.Name(r.from)+" renamed, which will be destroyed", moveAdvice(p, r))
			p.Report(p.Blame(h, value.Path{{Name: "for_each"}}, nil))
		}
		return nil
	},
	Advise: joinMoves,
}

func renamesIn(changes []*planfile.ResourceChange) (renames []rename) {
	var types []string
	created, deleted := map[string][]*planfile.ResourceChange{}, map[string][]*planfile.ResourceChange{}
	for _, change := range changes {
		switch name := change.Address.Type; {
		case change.Address.Mode != planfile.ManagedResource || change.DeposedKey != "":
		case change.Action == planfile.Delete:
			deleted[name] = append(deleted[name], change)
		case change.Action == planfile.Create:
			if created[name] == nil {
				types = append(types, name)
			}
			created[name] = append(created[name], change)
		}
	}
	for _, name := range types {
		if len(deleted[name]) > 0 {
			renames = append(renames, findRenames(deleted[name], created[name])...)
		}
	}
	return renames
}

// moduleRenamed puts the hit for one resource at the call, where all of the module's become one finding.
func moduleRenamed(p *check.Pass, r, whole rename) check.Hit {
	h := check.Hit{Address: r.to, Fix: moveAdvice(p, whole)}
	h.Message = p.Name(whole.to) + " looks like " + p.Name(whole.from) + " renamed, so all in that will be destroyed"
	if p.Config == nil {
		return h
	}
	if module := p.Config.Modules[whole.to.ModuleKey()]; module != nil && module.Call != nil {
		h.Module, h.Place = module.Parent, module.Call.Range
	}
	return h
}

// hasMovedBlocks is false for releases that can only move an object in the state by a command.
func hasMovedBlocks(p *check.Pass) bool { return p.Since("1.1") }

func moveAdvice(p *check.Pass, r rename) string {
	if hasMovedBlocks(p) {
		return "moved {\n  from = " + p.Name(r.from) + "\n  to   = " + p.Name(r.to) + "\n}"
	}
	return "terraform state mv " + shellQuoted(p.Name(r.from)) + " " + shellQuoted(p.Name(r.to))
}

// joinMoves lists the different moves of a finding's hits.
func joinMoves(p *check.Pass, hits []check.Hit) string {
	const mostMoves = 20
	lines := []string{"to keep the object, run:"}
	if hasMovedBlocks(p) {
		lines[0] = "to keep the object, add to the root module:"
	}
	for _, h := range hits {
		switch {
		case slices.Contains(lines, h.Fix):
		case len(lines) > mostMoves:
			return strings.Join(lines, "\n") + "\nand likewise for the other instances"
		default:
			lines = append(lines, h.Fix)
		}
	}
	return strings.Join(lines, "\n")
}
