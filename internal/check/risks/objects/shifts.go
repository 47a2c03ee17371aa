package objects

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/check/risks/judge"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

const keepIndexes = "keep each element at its index: add at the end of the list, and remove from there"

func (p *plan) judgeShifts() {
	shifts := p.Differ.Shifts()
	if shifts == nil {
		return
	}
	byName := map[string]*planfile.ResourceChange{}
	for _, change := range p.Changes {
		if change.DeposedKey == "" {
			byName[p.Name(change.Address)] = change
		}
	}
	for _, shift := range shifts {
		message, rank := summarize(shift)
		fix, details := p.shiftFix(shift, byName), sources(shift)
		for _, instance := range shift.Instances {
			h := p.About(p.Differ.ChangeOf(instance.Resource).Address, message, fix)
			h.Rank, h.Details = rank, details
			if shift.IsModule && p.Config != nil {
				h = p.atCall(h, shift)
			}
			p.Raised[judge.CountShift] = append(p.Raised[judge.CountShift], h)
		}
	}
}

// atCall moves a hit to the counted module call, where those of all its resources become one risk.
func (p *plan) atCall(h check.Hit, shift diff.Shift) check.Hit {
	if module := p.Config.ModuleAt(shift.Counted); module != nil && module.Call != nil {
		h.Module, h.Place = module.Parent, module.Call.Range
	}
	return h
}

func summarize(shift diff.Shift) (message string, rank check.Rank) {
	replaced := 0
	for _, instance := range shift.Instances {
		if instance.Action.IsReplace() {
			replaced++
		}
	}
	if replaced == 0 {
		return "the indexes of count move, so instances take one another's values", check.Notable
	}
	return "the indexes of count move, which replaces " + diff.Count(replaced, "object"), check.Serious
}

func sources(shift diff.Shift) []string {
	var moves []string
	for _, instance := range shift.Instances {
		if instance.From != diff.NoIndex {
			moves = append(moves, fmt.Sprintf("[%d] to [%d]", instance.From, instance.Index))
		}
	}
	return []string{"values pass from " + check.Some(slices.Compact(moves))}
}

// shiftFix proposes for_each. Moving between the indexes is no way out: a moved block may not start at an index
// that is still declared.
func (p *plan) shiftFix(shift diff.Shift, byName map[string]*planfile.ResourceChange) string {
	const mostMoves = 20
	hasSource := func(instance diff.Shifted) bool { return instance.From != diff.NoIndex }
	sample := shift.Instances[slices.IndexFunc(shift.Instances, hasSource)]
	change := p.Differ.ChangeOf(sample.Resource)
	if p.Config != nil {
		h := p.About(change.Address, "", "")
		if shift.IsModule {
			h = p.atCall(h, shift)
		}
		if h.Module != nil && h.Module.Downloaded {
			return keepIndexes + "; the module would need for_each in place of count"
		}
	}
	instance := func(index int) string { return shift.Counted + "[" + strconv.Itoa(index) + "]" }
	inside := strings.TrimPrefix(sample.Address, instance(int(sample.Index)))
	var olds, nows []diff.Value
	for i := 0; byName[instance(i)+inside] != nil; i++ {
		old, now := p.Sides(byName[instance(i)+inside])
		olds, nows = append(olds, old), append(nows, now)
	}
	attribute := keyAttribute(olds, nows, sample)
	if attribute == "" || !p.Since("1.1") {
		return keepIndexes + "; or use for_each in place of count, and move each instance to its key"
	}
	lines := []string{keepIndexes + "; or use for_each, keyed by " + attribute + ", and add to the root module:"}
	for i, old := range olds {
		switch {
		case old.Kind() == value.Null:
		case len(lines) > mostMoves:
			return strings.Join(append(lines, "and likewise for the other instances"), "\n")
		default:
			key := p.Mask.Key(planfile.Key{Kind: planfile.StringKey, Text: old.Get(attribute).Text()})
			lines = append(lines, "moved {\n  from = "+instance(i)+"\n  to   = "+shift.Counted+key+"\n}")
		}
	}
	return strings.Join(lines, "\n")
}

// keyAttribute picks an attribute that passes to the sample from its source, and tells the old instances apart.
func keyAttribute(olds, nows []diff.Value, sample diff.Shifted) (best string) {
	if max(sample.Index, sample.From) >= int64(len(olds)) { // a targeted plan leaves instances out
		return ""
	}
	for name, planned := range nows[sample.Index].Members() {
		passes := planned.Text() != "" && planned.Equal(olds[sample.From].Get(name))
		if passes && isKey(olds, name) && (best == "" || name == "name") {
			best = name
		}
	}
	return best
}

func isKey(objects []diff.Value, attribute string) bool {
	seen := map[string]bool{}
	for _, object := range objects {
		key := object.Get(attribute)
		if object.Kind() != value.Null && (key.Text() == "" || seen[key.Text()] || !(values{key}).areBrief()) {
			return false
		}
		seen[key.Text()] = true
	}
	return true
}
