package verbs

import (
	"strings"

	"github.com/planinspect/planinspect/planfile"
)

// Reason is why a plan chose an action, spelled as in `show -json`.
type Reason string

// The reasons that code must tell apart.
const (
	Tainted      Reason = planfile.ReasonTainted
	Requested    Reason = planfile.ReasonRequested
	Triggered    Reason = planfile.ReasonTriggered
	CannotUpdate Reason = planfile.ReasonCannotUpdate
	NoConfig     Reason = planfile.ReasonNoConfig
	NoModule     Reason = planfile.ReasonNoModule
)

const keptByConfig = "destroy = false is set in the configuration"

// A reason is told by its predicate, or else by a remark. In a remark, words in braces stand for parts of the address.
var reasons = map[Reason]struct {
	predicate    Predicate
	gist, remark string
}{
	"":           {},
	CannotUpdate: {},
	Tainted: {
		predicate: Predicate{"is tainted, so must be replaced", "are tainted, so must be replaced"}, gist: "tainted",
	},
	Requested: {predicate: Predicate{One: "will be replaced, as requested"}, gist: "as requested"},
	Triggered: {
		predicate: Predicate{One: "will be replaced due to changes in replace_triggered_by"},
		gist:      "replace_triggered_by",
	},
	NoConfig: {remark: "because {resource} is not in configuration"},
	NoModule: {remark: "because {module} is not in configuration"},

	planfile.ReasonWrongRepetition:   {remark: "because resource {repetition}"},
	planfile.ReasonCountIndex:        {remark: "because index {key} is out of range for count"},
	planfile.ReasonEachKey:           {remark: "because key {key} is not in for_each map"},
	planfile.ReasonNoMoveTarget:      {remark: "because it was moved to {address}, which is not in configuration"},
	planfile.ReasonDisabled:          {remark: "because enabled is false"},
	planfile.ReasonConfigUnknown:     {remark: "config refers to values not yet known"},
	planfile.ReasonDependencyPending: {remark: "depends on a resource or a module with changes pending"},
	planfile.ReasonCheckNested:       {remark: "config will be reloaded to verify a check block"},

	planfile.ReasonKeptByConfig: {remark: keptByConfig},
	planfile.ReasonKeptByState:  {remark: "destroy = false was set when it was last applied"},
}

var wrongRepetitions = map[planfile.KeyKind]string{
	planfile.NoKey:     "uses count or for_each",
	planfile.IntKey:    "does not use count",
	planfile.StringKey: "does not use for_each",
}

// Predicate returns the wording of a change whose heading gives the reason, and whether there is one.
func (r Reason) Predicate() (Predicate, bool) {
	predicate := reasons[r].predicate
	return predicate, predicate.One != ""
}

// Gist is the reason for a replacement in a word or two. It may be empty.
func (r Reason) Gist() string { return reasons[r].gist }

// Because says why the plan chose an action, where its heading does not. It may be empty.
// The address is that of the change, as it may be shown.
func Because(change *planfile.ResourceChange, address planfile.Address) string {
	reason, known := reasons[Reason(change.Reason)]
	switch {
	case !known:
		return strings.ReplaceAll(change.Reason, "_", " ")
	case reason.remark == "" && change.DeposedKey != "":
		return "left over from a partially-failed replacement of this instance"
	case Reason(change.Reason) == NoConfig && change.Action == planfile.Forget:
		return keptByConfig
	}
	before, rest, hasPart := strings.Cut(reason.remark, "{")
	if !hasPart {
		return reason.remark
	}
	part, after, _ := strings.Cut(rest, "}")
	return before + partOf(address, part) + after
}

func partOf(address planfile.Address, part string) string {
	switch part {
	case "resource":
		return address.Type + "." + address.Name
	case "module":
		return address.Module
	case "key":
		return address.Key.String()
	case "repetition":
		return wrongRepetitions[address.Key.Kind]
	}
	return address.String()
}

var failures = map[planfile.OnFailure]string{
	"":                         "",
	planfile.HaltOnFailure:     "",
	planfile.TaintOnFailure:    "; if it fails, the resource is tainted",
	planfile.ContinueOnFailure: "; if it fails, the apply continues",
}

// CalledBecause says what calls an action. It may be empty. Addresses pass through show.
func CalledBecause(call *planfile.Invocation, show func(address string) string) string {
	switch {
	case call.Trigger != nil:
		failure, known := failures[call.Trigger.OnFailure]
		if !known {
			failure = "; on_failure is " + string(call.Trigger.OnFailure)
		}
		return "triggered by " + call.Trigger.Event + " of " + show(call.Trigger.Resource) + failure
	case call.Caller != "":
		return "called from " + show(call.Caller)
	}
	return ""
}
