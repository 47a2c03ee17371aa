package why

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/planfile"
)

// Changes returns the changes to resources, or where the plan has none, those to outputs.
func (x *Explainer) Changes() []*planfile.ResourceChange {
	var resources, outputs []*planfile.ResourceChange
	for _, address := range x.addresses {
		for _, change := range x.changes[address] {
			switch {
			case !change.IsChange() && change.DeferredReason == "":
			case address.Type == outputType:
				outputs = append(outputs, change)
			default:
				resources = append(resources, change)
			}
		}
	}
	if len(resources) == 0 {
		return outputs
	}
	return resources
}

// group is a root cause with its changes, as indexes.
type group struct {
	root
	// names are several once groups are merged.
	names   []string
	members []int
	// isSpread is whether the changes come from more than one line within the setting.
	isSpread bool
}

// Group lists changes under their root causes, the largest first.
func (x *Explainer) Group(changes []*planfile.ResourceChange) []Cause {
	for _, change := range changes {
		for _, cause := range x.changeLink(change).causes {
			if !cause.isContext {
				x.vote(cause)
			}
		}
	}
	resources := make([]*diff.Resource, len(changes))
	var groups []*group
	byKey := map[rootKey]*group{}
	for i, change := range changes {
		resources[i] = x.differ.Resource(change)
		for _, r := range x.rootsOfChange(change) {
			g := byKey[r.rootKey]
			if g == nil {
				g = &group{root: r, names: []string{r.name}}
				byKey[r.rootKey] = g
				groups = append(groups, g)
			}
			g.add(i, r)
		}
	}
	causes := []Cause{}
	for _, g := range merged(groups) {
		cause := x.causeOf(g)
		for _, i := range g.members {
			cause.Changes = append(cause.Changes, resources[i])
			cause.Addresses = append(cause.Addresses, resources[i].Address)
		}
		causes = append(causes, cause)
	}
	slices.SortStableFunc(causes, func(a, b Cause) int {
		return cmp.Or(cmp.Compare(len(b.Changes), len(a.Changes)), cmp.Compare(gravest(a), gravest(b)))
	})
	return causes
}

func gravest(cause Cause) int {
	return int(slices.MinFunc(cause.Changes, func(a, b *diff.Resource) int { return cmp.Compare(a.Verb, b.Verb) }).Verb)
}

// rootsOfChange returns at least one root cause.
func (x *Explainer) rootsOfChange(change *planfile.ResourceChange) []root {
	if roots := x.rootsBehind(x.changeLink(change)); len(roots) > 0 {
		return roots
	}
	end := lead{trail: &trail{link: known("").blames("something that the plan does not record")}}
	return []root{{rootKey: x.keyOf(end), end: end}}
}

func (g *group) add(member int, r root) {
	if len(g.members) == 0 || g.members[len(g.members)-1] != member {
		g.members = append(g.members, member)
	}
	g.isSpread = g.isSpread || r.end.place.Start.Line != g.end.place.Start.Line
}

// merged makes one group of the arguments of a block that cause the very same changes.
func merged(groups []*group) (kept []*group) {
	type likeness struct {
		owner, file       string
		first, last, size int
	}
	byLikeness := map[likeness]*group{}
	for _, g := range groups {
		key := likeness{g.owner, g.file, g.members[0], g.members[len(g.members)-1], len(g.members)}
		if other := byLikeness[key]; g.owner != "" && other != nil && slices.Equal(other.members, g.members) {
			other.names = append(other.names, g.name)
			other.isSpread = true
			if g.end.place.Start.Line < other.end.place.Start.Line {
				other.root = g.root
			}
			continue
		}
		byLikeness[key] = g
		kept = append(kept, g)
	}
	return kept
}

// placeOf returns where the user would look for a suspect.
func (x *Explainer) placeOf(end lead) hcl.Range {
	switch s := end.suspect; {
	case s.isDownloaded():
		return s.outerCall().Range
	case s.place.Filename != "":
		return s.place
	case end.meetsChange && s.terms == nil: // drift, which is in no file
		return hcl.Range{}
	}
	return end.place
}

func (x *Explainer) causeOf(g *group) Cause {
	s := g.end.suspect
	l := &link{text: listed(g.names), place: x.placeOf(g.end), showsCode: s.terms != nil && !s.isDownloaded()}
	l.isInferred = g.end.isInferred || s.terms != nil || s.isDownloaded()
	if g.owner != "" {
		l.text += " of " + g.owner
	}
	l.showsCode = l.showsCode && g.end.showsCode && !g.isSpread
	step := x.stepOf(l)
	if !g.isSpread && !s.isDownloaded() {
		x.showLine(&step, g.end, g.evidence)
	}
	if in, isStored := x.inputs[strings.TrimPrefix(s.label, "var.")]; s.isInput && isStored {
		step.Code = diff.Shortened(x.plan.Mask.Text(s.label+" is "+in.shown.String()), codeWidth)
	}
	return Cause{Text: step.Text, File: step.File, Line: step.Line, Code: step.Code, Inferred: step.Inferred}
}
