package why

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/planinspect/planinspect/internal/config"
)

// root is a root cause, with the lead that ends at it.
type root struct {
	rootKey
	end      lead
	evidence *evidence
}

// rootKey tells root causes apart.
type rootKey struct {
	setting
	file string
}

// setting names something that can be edited, such as "azs" of "module.vpc". It has no owner if the name says all.
type setting struct{ name, owner string }

func hasRoot(roots []root, r root) bool {
	return slices.ContainsFunc(roots, func(other root) bool { return other.rootKey == r.rootKey })
}

// rootsOf returns the root causes of a direct cause.
func (x *Explainer) rootsOf(cause *link) []root {
	const most = 6 // along a chain of changes, they would add up without bound
	if roots, isKnown := x.roots[cause]; isKnown {
		return roots
	}
	x.roots[cause] = nil // ends a cycle
	var roots []root
	for _, end := range x.elected(x.verdictOn(cause).leads) {
		var found []root
		if end.target != nil {
			found = x.rootsBehind(end.link)
		} else {
			found = []root{{x.keyOf(end), end, cause.evidence}}
		}
		for _, r := range found {
			if len(roots) < most && !hasRoot(roots, r) {
				roots = append(roots, r)
			}
		}
	}
	x.roots[cause] = roots
	return roots
}

// rootsBehind returns the root causes of a change, or of what a reference reads of one. It may repeat them.
func (x *Explainer) rootsBehind(l *link) (roots []root) {
	for _, cause := range x.causesOf(l) {
		if !cause.isContext && (!cause.isIncidental || l.target != nil) {
			roots = append(roots, x.rootsOf(cause)...)
		}
	}
	return roots
}

// elected picks one of several leads that are merely possible: that which other changes have shown to be a cause.
func (x *Explainer) elected(leads []lead) []lead {
	if len(leads) < 2 || leads[0].rank >= matching {
		return leads
	}
	return []lead{slices.MaxFunc(leads, func(a, b lead) int { return x.votes[x.keyOf(a)] - x.votes[x.keyOf(b)] })}
}

// vote counts for the suspects of a direct cause that leaves no doubt about them.
func (x *Explainer) vote(cause *link) {
	leads := x.verdictOn(cause).leads
	for _, end := range leads {
		if end.target == nil && (len(leads) == 1 || end.rank == matching) {
			x.votes[x.keyOf(end)]++
		}
	}
}

func (x *Explainer) keyOf(end lead) rootKey {
	s := end.suspect
	key := rootKey{setting{name: s.label}, x.placeOf(end).Filename}
	switch {
	case s.isDownloaded():
		key.name = "inside module." + s.outerCall().Name()
	case s.terms != nil && s.module != nil:
		if written, isKnown := x.settingsIn(s.module)[s.terms[0].Expr]; isKnown {
			key.setting = written
		}
	}
	return key
}

// settingsIn names each attribute of a module by the top-level argument or block that holds it.
func (x *Explainer) settingsIn(module *config.Module) map[hclsyntax.Expression]setting {
	if x.settings[module] != nil {
		return x.settings[module]
	}
	found := map[hclsyntax.Expression]setting{}
	prefix := ""
	if !x.plan.Config.HasSource && module.Key != "" { // no file tells it from its namesakes
		prefix = module.Address() + "."
	}
	for _, block := range module.Blocks {
		for name, expr := range block.Attrs {
			found[x.evaluator.Syntax(expr)] = x.settingOf(block, name, prefix)
		}
		for _, nested := range block.Blocks {
			nested.EachExpr(func(_ *config.Block, _ string, expr *config.Expr) {
				found[x.evaluator.Syntax(expr)] = x.settingOf(block, nested.Makes(), prefix)
			})
		}
	}
	x.settings[module] = found
	return found
}

func (x *Explainer) settingOf(block *config.Block, name, prefix string) setting {
	switch {
	case block.IsResource():
		return setting{name, prefix + x.name(block.Address())}
	case block.Type == "locals":
		return setting{name: prefix + "local." + name}
	case block.Type == "variable":
		return setting{"the default", prefix + "var." + block.Name()}
	case block.Type == "output":
		return setting{name: prefix + "output." + block.Name()}
	case block.Type == "provider":
		return setting{name, "provider " + block.Name()}
	}
	return setting{name, prefix + block.Type + "." + block.Name()}
}
