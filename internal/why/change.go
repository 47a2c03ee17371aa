package why

import (
	"slices"
	"strings"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/diff"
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
	l := known(name + " " + x.predicate(change)).in(s.block)
	l.change = change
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
		reason := strings.ReplaceAll(s.DeferredReason, "_", " ")
		return []*link{known("the plan gives the reason: " + reason).blames("a deferral: " + reason)}
	case s.DeposedKey != "":
		return []*link{known("it is left over from a replacement that failed halfway").blames("a failed replacement")}
	case s.rereads[s.Address] == s.ResourceChange:
		return s.rereadCauses()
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
		if l := s.readLink(s.Address, "it", nil); l != nil && l.meetsChange {
			return []*link{l}
		}
		return []*link{known("it was read while planning")}
	case drift == nil || drift.Action == planfile.NoOp:
		return nil
	case drift.Action == planfile.Delete:
		return []*link{known("it was deleted " + s.outside() + ", and applying records that in the state")}
	}
	return []*link{known("it was changed " + s.outside() + ", and applying only records that in the state")}
}

func (s subject) outputCauses() []*link {
	if s.block == nil {
		return []*link{known("it is not in the configuration").blames(removedBlocks)}
	}
	nodes := s.differ.Output(&planfile.OutputChange{Name: s.Address.Name, Change: s.Change}).Nodes
	before, after := nodes[0].Old(), nodes[len(nodes)-1].New()
	edits := []edit{{gone: []diff.Value{before}, come: []diff.Value{after}}}
	if len(nodes) == 1 {
		edits = appendEdits(nil, &nodes[0], nil)
	}
	term := s.scope.Term(s.block.Attr("value"), nil)
	l := known("its value changes: " + difference{Node: &nodes[0], edits: edits}.transition()).at(term.Place())
	l.isUnknown, l.through = after.Kind() == unknown, "its value"
	l.evidence = &evidence{old: before, edits: edits}
	return []*link{l.suspects(term).because(s.sourcesOf(term)...)}
}

func (s subject) replaceCauses() []*link {
	var l *link
	switch reason := verbs.Reason(s.Reason); {
	case reason == verbs.Tainted:
		l = known("it is tainted: creating it failed halfway, or someone ran taint").blames("a taint")
	case reason == verbs.Requested || reason == "" && s.requested[s.Address]:
		l = known("the plan was made with -replace=" + s.name(s.Address)).blames("-replace")
	case reason == verbs.Triggered:
		l = known("something in its replace_triggered_by changes")
		l.through = "replace_triggered_by"
		for _, lifecycle := range s.block.Nested("lifecycle") {
			term := s.scope.Term(lifecycle.Attr("replace_triggered_by"), nil)
			l.at(term.Place()).suspects(term).because(meetingChanges(s.sourcesOf(term))...)
		}
	default:
		return s.attributeCauses(false)
	}
	return append([]*link{l}, s.attributeCauses(true)...)
}

func meetingChanges(links []*link) []*link {
	return slices.DeleteFunc(links, func(l *link) bool { return !l.meetsChange })
}

// stateCauses explains a move or an import, which can come with any action.
func (s subject) stateCauses() (causes []*link) {
	if s.MovedFrom != nil {
		l := known("it has moved from " + s.name(*s.MovedFrom))
		if !s.placeAt(l, "moved") && withoutKey(*s.MovedFrom) == withoutKey(s.Address) {
			l.text += ", which needs no moved block when count is added or removed"
		}
		causes = append(causes, l.blames("a move"))
	}
	if s.Import != nil {
		l := known("an import block adopts an existing object").blames("an import")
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
