package check

import (
	"slices"
	"strings"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/schema"
	"github.com/planinspect/planinspect/planfile/value"
)

var invisibleChange = Rule{
	Name: "invisible-change", Severity: Warning, Summary: "A change is caused only by differences that a reader cannot see",
	run: func(p *pass) error {
		for _, change := range p.Changes {
			isForced := change.Action.IsReplace() && (change.Reason == "" || change.Reason == "replace_because_cannot_update")
			if change.Action != planfile.Update && !isForced {
				continue
			}
			if causes := p.invisibleCauses(change); len(causes) > 0 {
				p.report(p.blame(p.describeInvisible(change, causes), causes[0].path, nil))
			}
		}
		return nil
	},
}

// unseenPart is a part of a resource that differs in a way that a reader cannot see.
type unseenPart struct {
	path  value.Path
	kinds diff.Invisible
}

// invisibleCauses returns the causes of a change if none of them can be seen.
func (p *pass) invisibleCauses(change *planfile.ResourceChange) (causes []unseenPart) {
	before, planned := change.Before.Get(), change.After.Get()
	block := p.Schema(change.Provider, change.Address).Block
	var written []*config.Block
	if p.Config != nil {
		if _, resource := p.Config.Resource(change.Address); resource != nil {
			written = []*config.Block{resource}
		}
	}
	after := p.withoutRecomputed(change, before, planned, block, written)
	paths := change.ReplacePaths
	if !change.Action.IsReplace() || len(paths) == 0 {
		paths = []value.Path{{}}
	}
	for _, path := range paths {
		path = sharedPart(path, before, planned)
		old, _ := before.At(path)
		now, _ := after.At(path)
		if forcing, _ := planned.At(path); forcing.Kind() == value.Unknown || !old.Identical(now) && diff.Unseen(old, now) == 0 {
			return nil
		}
		causes = appendUnseen(causes, path, old, now)
	}
	for _, name := range diff.Remarked(change, before, planned, block) {
		causes = append(causes, unseenPart{value.Path{{Name: name}}, diff.Sensitivity})
	}
	return causes
}

// sharedPart cuts a path to the part that both values have.
func sharedPart(path value.Path, before, after value.Value) value.Path {
	for ; len(path) > 0; path = path[:len(path)-1] {
		_, inBefore := before.At(path)
		if _, inAfter := after.At(path); inBefore && inAfter {
			break
		}
	}
	return path
}

// withoutRecomputed returns after with the old value wherever the provider, not the configuration, supplies a new one.
// The values are objects of a schema block, which may be nil, and written are the blocks that configure them.
func (p *pass) withoutRecomputed(change *planfile.ResourceChange, before, after value.Value, block *schema.Block, written []*config.Block) value.Value {
	return after.Rewrite(func(step value.Step, now value.Value) value.Value {
		old, _ := before.At(value.Path{step})
		if step.Kind == value.Index {
			return p.withoutRecomputed(change, old, now, block, written)
		}
		attribute := block.Attribute(step.Name)
		isSet, nested := false, []*config.Block(nil)
		for _, body := range written {
			nested = append(nested, bodies(body, step.Name)...)
			isSet = isSet || body.Attr(step.Name) != nil && (now.Kind() != value.Unknown || !p.isNull(change, body.Attr(step.Name)))
		}
		mayCompute := attribute == nil && p.Config != nil || attribute != nil && (attribute.Computed || attribute.IsBlock)
		switch {
		case len(nested) > 0:
			var inner *schema.Block
			if attribute != nil {
				inner = attribute.Nested
			}
			return p.withoutRecomputed(change, old, now, inner, nested)
		case isSet:
			return now
		case now.Kind() == value.Unknown && mayCompute:
			return old
		case change.Action.IsReplace() && now.Kind() == value.Null && old.IsEmptyOrZero():
			return old // a new object starts without the zeros that the provider filled in
		}
		return now
	})
}

// isNull reports whether an argument evaluates to null, which leaves its value to the provider as if it were not written.
func (p *pass) isNull(change *planfile.ResourceChange, argument *config.Expr) bool {
	scope, block := p.evaluator().Resource(change.Address)
	return block != nil && scope.Value(p.evaluator().Syntax(argument)).IsNull()
}

// appendUnseen narrows a difference to the deepest parts that hold it.
func appendUnseen(parts []unseenPart, path value.Path, before, after value.Value) []unseenPart {
	kinds := diff.Unseen(before, after)
	if kinds == 0 {
		return parts
	}
	count := len(parts)
	if before.Kind() == after.Kind() && (before.Kind().IsMapping() || kinds&diff.Order == 0) {
		after.Rewrite(func(step value.Step, now value.Value) value.Value {
			old, _ := before.At(value.Path{step})
			parts = appendUnseen(parts, append(slices.Clip(path), step), old, now)
			return now
		})
	}
	if len(parts) == count {
		parts = append(parts, unseenPart{path, kinds})
	}
	return parts
}

func (p *pass) describeInvisible(change *planfile.ResourceChange, causes []unseenPart) hit {
	before, after := p.Mask.Change(change)
	var names, details []string
	var kinds diff.Invisible
	for _, cause := range causes {
		kinds |= cause.kinds
		name := openPart(cause.path, before, after).String()
		if names = append(names, name); len(details) < maxVariants && cause.kinds != diff.Sensitivity {
			old, _ := before.At(cause.path)
			now, _ := after.At(cause.path)
			details = append(details, name+": "+sides(old, now, cause.kinds))
		}
	}
	effect := "which is all that this update changes"
	switch {
	case len(change.ReplacePaths) > 0 && change.Action.IsReplace():
		effect = "and that alone forces the replacement"
	case change.Action.IsReplace():
		effect = "and nothing else explains the replacement"
	}
	verb := " differs"
	if names = slices.Compact(names); len(names) > 1 {
		verb = " differ"
	}
	h := p.about(change.Address, some(names)+verb+" only in "+strings.Join(kinds.Names(), " and ")+", "+effect, usualFixes(kinds))
	h.details = details
	return h
}

func sides(before, after value.Value, kinds diff.Invisible) string {
	switch {
	case before.HasSensitive() || after.HasSensitive():
		return value.Hidden
	case kinds == diff.TypeOnly && before.String() == after.String():
		return before.Type().String() + " -> " + after.Type().String()
	case kinds&(diff.HiddenCharacters|diff.LookAlike) != 0:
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
		{diff.NullOrEmpty, "write the value as the state has it, null or empty, or list the attribute in ignore_changes"},
		{diff.TypeOnly, "convert the value to its old type, with tostring, tonumber, tolist or the like"},
		{diff.LineEnds, `put "* text=auto eol=lf" in .gitattributes and check out again`},
		{diff.TrailingBlanks, "use chomp or trimspace, or restore the old ending"},
		{diff.HiddenCharacters | diff.LookAlike, "type the value again rather than pasting it"},
		{diff.JSONLayout, "build the document with jsonencode, or pass it through jsonencode(jsondecode(...))"},
		{diff.Order, "restore the old order, or fix one with sort"},
		{diff.Sensitivity, "none is needed: applying only records the mark in the state"},
	} {
		if kinds&usual.kinds != 0 {
			fixes = append(fixes, usual.fix)
		}
	}
	return strings.Join(fixes, "\n")
}
