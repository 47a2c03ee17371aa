package why

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/eval"
	"github.com/planinspect/planinspect/internal/verbs"
	"github.com/planinspect/planinspect/planfile"
)

// subject is a change with its place in the configuration.
type subject struct {
	*Explainer
	*planfile.ResourceChange
	scope eval.Scope
	// block is nil if the resource is not configured.
	block *config.Block
}

func (x *Explainer) changeLink(change *planfile.ResourceChange) *link {
	if l := x.ofChange[change]; l != nil {
		return l
	}
	s := subject{Explainer: x, ResourceChange: change}
	s.scope, s.block = x.resource(change.Address)
	name := x.name(change.Address)
	if change.DeposedKey != "" {
		name += " (deposed object " + change.DeposedKey + ")"
	}
	l := x.known(name + " " + x.predicate(change))
	l.change = change
	if s.block != nil {
		l.File, l.Line = s.block.Range.Filename, s.block.Range.Start.Line
	}
	l.causes = slices.Concat(s.actionCauses(), s.stateCauses())
	for _, cause := range l.causes {
		cause.owner = change
	}
	x.ofChange[change] = l
	return l
}

func (s subject) actionCauses() []*link {
	switch action := s.Action; {
	case s.DeferredReason != "":
		return []*link{s.known("the plan gives the reason: " + strings.ReplaceAll(s.DeferredReason, "_", " "))}
	case s.DeposedKey != "":
		return []*link{s.known("it is left over from a replacement that failed halfway")}
	case action == planfile.NoOp || !s.IsChange():
		return s.restingCauses()
	case s.Address.Type == outputType:
		return s.outputCauses()
	case action.IsReplace():
		return s.replaceCauses()
	case action == planfile.Update:
		return s.attributeCauses(false)
	case action == planfile.Create:
		return s.createCauses()
	case action == planfile.Read:
		return s.readCauses()
	case action == planfile.Delete || action == planfile.Forget:
		return s.deleteCauses()
	}
	return nil
}

func (s subject) restingCauses() []*link {
	switch drift := s.drift[s.Address]; {
	case s.read[s.Address] != nil:
		return []*link{s.known("it was read while planning")}
	case drift == nil || drift.Action == planfile.NoOp:
		return nil
	case drift.Action == planfile.Delete:
		return []*link{s.known("it was deleted outside " + string(s.plan.Producer) + ", and applying records that in the state")}
	}
	return []*link{s.known("it was changed outside " + string(s.plan.Producer) + ", and applying only records that in the state")}
}

func (s subject) outputCauses() []*link {
	if s.block == nil {
		return []*link{s.known("it is not in the configuration")}
	}
	nodes := s.differ.Output(&planfile.OutputChange{Name: s.Address.Name, Change: s.Change}).Nodes
	before, after := nodes[0].Old(), nodes[len(nodes)-1].New()
	term := s.scope.Term(s.block.Attr("value"), nil)
	l := s.at(s.known("its value changes: "+transition(before, after, nodes[0].Invisible)), term.Place())
	l.isUnknown, l.through = after.Kind() == unknown, "its value"
	return []*link{l.because(s.sourcesOf(term)...)}
}

func (s subject) replaceCauses() []*link {
	var l *link
	switch reason := verbs.Reason(s.Reason); {
	case reason == verbs.Tainted:
		l = s.known("it is tainted: creating it failed halfway, or someone ran taint")
	case reason == verbs.Requested || reason == "" && s.requested[s.Address]:
		l = s.known("the plan was made with -replace=" + s.name(s.Address))
	case reason == verbs.Triggered:
		l = s.known("something in its replace_triggered_by changes")
		l.through = "replace_triggered_by"
		for _, lifecycle := range s.block.Nested("lifecycle") {
			term := s.scope.Term(lifecycle.Attr("replace_triggered_by"), nil)
			s.at(l, term.Place()).because(meetingChanges(s.sourcesOf(term))...)
		}
	default:
		return s.attributeCauses(false)
	}
	return append([]*link{l}, s.attributeCauses(true)...)
}

func meetingChanges(links []*link) []*link {
	return slices.DeleteFunc(links, func(l *link) bool { return !l.meetsChange })
}

func (s subject) readCauses() (causes []*link) {
	if s.block != nil {
		for _, name := range settingNames(s.block) {
			for _, term := range s.scope.Settings(s.block, attributePath(name)) {
				if sources := meetingChanges(s.sourcesOf(term)); len(sources) > 0 {
					l := s.at(s.known(name+" refers to something with changes pending"), term.Place())
					l.through, l.isUnknown = name, true
					causes = append(causes, l.because(sources...))
				}
			}
		}
	}
	if causes == nil {
		return []*link{s.known(cmp.Or(s.because(), "it depends on something that is not applied yet"))}
	}
	return causes
}

func settingNames(block *config.Block) []string {
	names := block.AttrNames()
	for _, nested := range block.Blocks {
		if nested.Type != "lifecycle" && !slices.Contains(names, nested.Makes()) {
			names = append(names, nested.Makes())
		}
	}
	return names
}

// stateCauses explains a move or an import, which can come with any action.
func (s subject) stateCauses() (causes []*link) {
	if s.MovedFrom != nil {
		l := s.known("it has moved from " + s.name(*s.MovedFrom))
		if !s.placeAt(l, "moved") && withoutKey(*s.MovedFrom) == withoutKey(s.Address) {
			l.Text += ", which needs no moved block when count is added or removed"
		}
		causes = append(causes, l)
	}
	if s.Import != nil {
		l := s.known("an import block adopts an existing object")
		s.placeAt(l, "import")
		causes = append(causes, l)
	}
	for _, l := range causes {
		l.isIncidental = s.Action != planfile.NoOp
	}
	return causes
}

// because words the reason that the plan records. It may be empty.
func (s subject) because() string { return s.differ.Resource(s.ResourceChange).Because }
