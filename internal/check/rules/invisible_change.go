package rules

import (
	"slices"
	"strings"

	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/verbs"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

var invisibleChange = check.Rule{
	Name: "invisible-change", Severity: check.Warning,
	Summary: "A change is caused only by differences that a reader cannot see",
	Help: "Only a type, white space, letter case, an order or null against empty differs. " +
		"Write the value as it was.",
	Run: func(p *check.Pass) error {
		for _, change := range p.Changes {
			reason := verbs.Reason(change.Reason)
			isForced := change.Action.IsReplace() && (reason == "" || reason == verbs.CannotUpdate)
			if change.Action != planfile.Update && !isForced {
				continue
			}
			if causes := invisibleCauses(change, p.Tree(change)); len(causes) > 0 {
				p.Report(p.Blame(describeInvisible(p, change, causes), causes[0].path, nil))
			}
		}
		return nil
	},
}

// unseenPart is a part of a resource that differs in a way that a reader cannot see.
type unseenPart struct {
	path value.Path
	*diff.Node
}

// invisibleCauses returns the deepest causes of a change, if none of them can be seen.
func invisibleCauses(change *planfile.ResourceChange, root *diff.Node) (causes []unseenPart) {
	isVisible := false
	var collect func(at value.Path, parent *diff.Node, decides bool)
	collect = func(at value.Path, parent *diff.Node, decides bool) {
		for _, n := range parent.Edits() {
			path := append(slices.Clip(at), n.Step)
			switch {
			case !decides && !n.HasForcing():
			case n.Recomputed && (!n.Forces || n.New().Kind() != value.Unknown):
			case len(n.Edits()) > 0 && !n.Reordered:
				collect(path, n, decides || n.Forces)
			case n.Invisible != 0:
				causes = append(causes, unseenPart{path, n})
			default:
				isVisible = true
			}
		}
	}
	collect(nil, root, !change.Action.IsReplace() || !root.HasForcing())
	if isVisible {
		return nil
	}
	return causes
}

// mayBeMeant are the kinds that are often a deliberate edit.
const mayBeMeant = diff.Indentation | diff.LetterCase | diff.YAMLLayout | diff.PolicyLayout | diff.Packing

func describeInvisible(p *check.Pass, change *planfile.ResourceChange, causes []unseenPart) check.Hit {
	var names, details []string
	var kinds diff.Invisible
	for _, cause := range causes {
		kinds |= cause.Invisible
		name := diff.PathName(cause.path)
		names = append(names, name)
		if len(details) < check.MaxVariants && cause.Invisible != diff.Sensitivity {
			details = append(details, name+": "+sides(cause.Node))
		}
	}
	effect := "which is all that this update changes"
	switch {
	case len(change.ReplacePaths) > 0 && change.Action.IsReplace():
		effect = "and that alone forces the replacement"
	case change.Action.IsReplace():
		effect = "and nothing else explains the replacement"
	}
	names = slices.Compact(names)
	verb := " differs"
	if len(names) > 1 {
		verb = " differ"
	}
	message := check.Some(names) + verb + " only in " + strings.Join(kinds.Names(), " and ") + ", " + effect
	h := p.About(change.Address, message, usualFixes(kinds))
	h.Details, h.IsNote = details, kinds&mayBeMeant != 0
	return h
}

func sides(n *diff.Node) string {
	before, after := n.Old(), n.New()
	switch {
	case before.HasHidden() || after.HasHidden():
		return value.Hidden
	case !before.Exists():
		return "a new key, whose value is null"
	case !after.Exists():
		return "a key that goes, whose value was null"
	case n.Invisible == diff.TypeOnly && before.String() == after.String():
		return before.TypeName() + " -> " + after.TypeName()
	case n.Invisible&(diff.HiddenCharacters|diff.LookAlike) != 0:
		return asciiOnly(brief(before) + " -> " + brief(after))
	}
	return brief(before) + " -> " + brief(after)
}

func usualFixes(kinds diff.Invisible) string {
	var fixes []string
	for _, usual := range [...]struct {
		kinds diff.Invisible
		fix   string
	}{
		{
			diff.NullOrEmpty,
			"write the value as the state has it, null or empty, or list the attribute in ignore_changes",
		},
		{diff.TypeOnly, "convert the value to its old type, with tostring, tonumber, tolist or the like"},
		{diff.LineEnds, `put "* text=auto eol=lf" in .gitattributes and check out again`},
		{diff.TrailingSpace, "use chomp or trimspace, or restore the old ending"},
		{diff.HiddenCharacters | diff.LookAlike, "type the value again rather than pasting it"},
		{diff.JSONLayout, "build the document with jsonencode, or pass it through jsonencode(jsondecode(...))"},
		{diff.Indentation | diff.YAMLLayout | diff.PolicyLayout | diff.Packing, "write the text as the state has it"},
		{diff.LetterCase, "if the case is not meant to change, spell the value as the state does"},
		{diff.Order, "restore the old order, or fix one with sort"},
		{diff.Sensitivity, "none is needed: applying only records the mark in the state"},
	} {
		if kinds&usual.kinds != 0 {
			fixes = append(fixes, usual.fix)
		}
	}
	return strings.Join(fixes, "\n")
}
