package why

import (
	"cmp"
	"strconv"

	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

const (
	codeWidth  = 140
	valueWidth = 70
)

func moreCauses(n int) string { return diff.Count(n, "more cause") }

// fate says what happens to an object, as in "will be replaced".
func fate(change *planfile.ResourceChange) string {
	switch {
	case change.DeferredReason != "":
		return "is deferred to a later plan"
	case !change.Action.IsKnown():
		return "has the unknown action " + strconv.Quote(string(change.Action))
	case change.Action.IsReplace():
		return "will be replaced"
	case !change.IsChange():
		return "does not change"
	case change.Action == planfile.NoOp && change.Import != nil:
		return "will be imported"
	case change.Address.Type == outputType:
		return cmp.Or(map[planfile.Action]string{planfile.Create: "will be set", planfile.Delete: "will be removed"}[change.Action], "will change")
	}
	return map[planfile.Action]string{
		planfile.NoOp: "has moved", planfile.Create: "will be created", planfile.Read: "will be read during apply",
		planfile.Update: "will be updated in place", planfile.Delete: "will be destroyed", planfile.Forget: "will be forgotten, but not destroyed",
	}[change.Action]
}

// transition writes two masked values, starting near their first difference.
func transition(before, after value.Value) string {
	if before.IsSensitive() || after.IsSensitive() {
		if after.Kind() == value.Unknown {
			return value.Hidden + " -> " + after.Unmark().String()
		}
		return value.Hidden
	}
	old, now := []rune(before.String()), []rune(after.String())
	same := 0
	for same < min(len(old), len(now)) && old[same] == now[same] {
		same++
	}
	const context = 20
	if same > 2*context && max(len(old), len(now)) > valueWidth {
		old, now = append([]rune("..."), old[same-context:]...), append([]rune("..."), now[same-context:]...)
	}
	text := diff.Shortened(string(old), valueWidth) + " -> " + diff.Shortened(string(now), valueWidth)
	if unseen := diff.Unseen(before, after); unseen != 0 {
		text += ", which " + unseen.String()
	}
	return text
}
