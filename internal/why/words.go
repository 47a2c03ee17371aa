package why

import (
	"cmp"

	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/verbs"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

const (
	codeWidth  = 140
	valueWidth = 70
)

var outputPredicates = map[planfile.Action]string{planfile.Create: "will be set", planfile.Delete: "will be removed"}

// predicate says what happens to an object, as in "must be replaced".
func (x *Explainer) predicate(change *planfile.ResourceChange) string {
	switch {
	case change.DeferredReason != "":
		return verbs.Deferred.One
	case x.rereads[change.Address] == change:
		return "reads differently from last time"
	case !change.IsChange():
		return "does not change"
	case change.Address.Type == outputType && change.Action.IsKnown():
		return cmp.Or(outputPredicates[change.Action], "will change")
	}
	return verbs.Of(change).Predicate(change.Action, x.plan.Producer).One
}

// name returns an address as it may be shown.
func (x *Explainer) name(address planfile.Address) string { return x.plan.Mask.Name(address) }

func (x *Explainer) moduleName(module string) string { return x.name(planfile.Address{Module: module}) }

func (x *Explainer) outside() string { return "outside " + string(x.plan.Producer) }

// drifted starts a link for something that was changed by hand.
func (x *Explainer) drifted(name string) *link {
	l := known(name + " was changed " + x.outside() + " since the last apply").blames("a change " + x.outside())
	l.meetsChange = true
	return l
}

func transition(before, after diff.Value, invisible diff.Invisible) string {
	switch {
	case before.IsHidden() && after.Kind() == unknown:
		return value.Hidden + " -> " + after.String()
	case before.IsHidden() || after.IsHidden():
		return value.Hidden
	case invisible != 0:
		return fromFirstDifference(before.String(), after.String()) + ", which " + invisible.String()
	}
	return fromFirstDifference(before.String(), after.String())
}

// fromFirstDifference shortens two long values, starting near where they part.
func fromFirstDifference(before, after string) string {
	old, now := []rune(before), []rune(after)
	same := 0
	for same < min(len(old), len(now)) && old[same] == now[same] {
		same++
	}
	const context = 20
	if same > 2*context && max(len(old), len(now)) > valueWidth {
		before, after = "..."+string(old[same-context:]), "..."+string(now[same-context:])
	}
	return diff.Shortened(before, valueWidth) + " -> " + diff.Shortened(after, valueWidth)
}
