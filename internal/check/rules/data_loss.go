package rules

import (
	"slices"

	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/check/risks/catalog"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

var dataLoss = check.Rule{
	Name: "data-loss", Severity: check.Warning,
	Summary: "Something that holds data is destroyed, or loses its deletion protection",
	Help:    "The data cannot be planned back. Back it up first, or keep the object with a moved or removed block.",
	IsRisk:  true, Guards: true, Hazard: "data loss", ListsInstances: true,
	Judges: func(resourceType string) bool { return catalog.Holder(resourceType) != "" },
	Run: func(p *check.Pass) error {
		for _, change := range p.Changes {
			mayLose := change.Action == planfile.Update || change.Action.Includes(planfile.Delete)
			if change.Address.Mode != planfile.ManagedResource || !mayLose {
				continue
			}
			switch holder := dataHolder(change); {
			case holder == "":
			case change.Action == planfile.Update:
				if name := lostProtection(change.Before.Get(), change.After.Get()); name != "" {
					message := "the change of " + name + " takes the deletion protection off this " + holder
					p.Report(p.About(change.Address, message,
						"keep the protection, unless a later change is meant to destroy it"))
				}
			case !catalog.OutlivesDelete(change.Before.Get()):
				p.Report(destruction(p, change, holder))
			}
		}
		return nil
	},
}

// dataHolder returns what the object of a change is, if it holds data.
func dataHolder(change *planfile.ResourceChange) string {
	if change.Address.Type == catalog.AnyAzureType {
		return catalog.AzureHolder(change.Before.Get().Get("type").Reveal())
	}
	return catalog.Holder(change.Address.Type)
}

func destruction(p *check.Pass, change *planfile.ResourceChange, holder string) check.Hit {
	h := p.About(change.Address, "this "+holder+" will be destroyed, and what it holds with it",
		"back it up first; to keep it, use a moved block, or a removed block with destroy = false")
	h.Rank = check.Critical
	if change.Action.IsReplace() {
		h.Message = "this " + holder + " will be replaced, which destroys what it holds"
		h.Fix = "back it up first, or undo what forces the replacement; \"planinspect why\" traces that"
	}
	var forcing []string
	for _, path := range change.ReplacePaths {
		_, name := p.Shown(change, path)
		forcing = append(forcing, name)
	}
	if forcing != nil {
		h.Details = append(h.Details, "the replacement is forced by "+check.Some(slices.Compact(forcing)))
	}
	if because := p.Differ.Resource(change).Because; because != "" {
		h.Details = append(h.Details, because)
	}
	if change.Before.Get().Get("skip_final_snapshot").Reveal() == "true" {
		h.Details = append(h.Details, "skip_final_snapshot is set, so no snapshot will be left")
	}
	if len(change.ReplacePaths) > 0 {
		return p.Blame(h, change.ReplacePaths[0], nil)
	}
	return h
}

// lostProtection returns the name of a safeguard that an update turns off, or "".
func lostProtection(before, after value.Value) (name string) {
	before.Walk(func(path value.Path, old value.Value) bool {
		if len(path) == 0 || name != "" {
			return name == ""
		}
		now, _ := after.At(path)
		last := path[len(path)-1].Name
		isLifted := slices.Contains(catalog.Protections, last) && protects(old) && !protects(now)
		isForced := slices.Contains(catalog.Overrides, last) && old.Reveal() != "true" && now.Reveal() == "true"
		if isLifted || isForced {
			name = last
		}
		return path[0].Name == "settings"
	})
	return name
}

func protects(setting value.Value) bool { return slices.Contains(catalog.Protecting, setting.Reveal()) }
