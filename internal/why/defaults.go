package why

import (
	"slices"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/eval"
	"github.com/planinspect/planinspect/planfile/value"
)

// mergedTags describes an attribute in which a provider merges a resource's own tags with its defaults.
type mergedTags struct {
	// own are the arguments that can hold the resource's tags.
	own []string
	// defaults is the path of the defaults in the provider's block.
	defaults value.Path
}

var (
	awsTags      = mergedTags{[]string{"tags"}, value.Path{{Name: "default_tags"}, {Name: "tags"}}}
	googleLabels = mergedTags{[]string{"labels", "resource_labels", "user_labels"}, attributePath("default_labels")}

	mergedAttributes = map[string]mergedTags{
		"tags_all": awsTags, "effective_labels": googleLabels, "terraform_labels": googleLabels,
	}
)

// providerDefaults returns what the provider's block gives a part of the merged tags.
func (s subject) providerDefaults(path value.Path) []eval.Term {
	tags, isMerged := mergedAttributes[path[0].Name]
	if !isMerged {
		return nil
	}
	module := s.scope.Module
	holder, block := module.Config.ProviderBlock(config.ProviderOf(s.block))
	if block == nil {
		return nil
	}
	for module.Config != holder {
		module = module.Call.Module
	}
	return module.Scope().Within(holder.Inside(block)).Settings(block, slices.Concat(tags.defaults, path[1:]))
}

// blamesOmission names as a root cause what would set a part, and is not written.
func (s subject) blamesOmission(l *link, path value.Path) *link {
	if tags, isMerged := mergedAttributes[path[0].Name]; isMerged {
		return l.blames("leaving out " + tags.defaults[0].Name + " of provider " + config.ProviderOf(s.block))
	}
	return s.blamesBlock(l, "leaving out "+path[:1].String()+" of "+s.name(s.block.Address()))
}

// ownTags returns the path among the resource's own tags that makes a part of the merged ones change, or nil.
func ownTags(resource *diff.Node, path value.Path) value.Path {
	tags, isMerged := mergedAttributes[path[0].Name]
	if !isMerged {
		return nil
	}
	for _, own := range resource.Edits() {
		if !slices.Contains(tags.own, own.Step.Name) || own.Invisible != 0 {
			continue
		}
		old, _ := own.Old().At(path[1:])
		now, _ := own.New().At(path[1:])
		if !old.Equal(now) || own.New().Kind() == unknown {
			return slices.Concat(attributePath(own.Step.Name), path[1:])
		}
	}
	return nil
}
