package why

import (
	"fmt"

	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/planfile"
)

// CountShifts fills in Shifted for causes that Group gave.
func (x *Explainer) CountShifts(causes []Cause) {
	for i := range causes {
		for _, r := range causes[i].Changes {
			if x.shiftOf(x.differ.ChangeOf(r)) != "" {
				causes[i].Shifted++
			}
		}
	}
}

// shiftOf says how a shift of count indexes affects a change. It is empty if none does.
func (x *Explainer) shiftOf(change *planfile.ResourceChange) string {
	if x.shifts == nil {
		x.shifts = map[*planfile.ResourceChange]string{}
		for _, shift := range x.differ.Shifts() {
			for _, instance := range shift.Instances {
				x.shifts[x.differ.ChangeOf(instance.Resource)] = shiftText(shift, instance)
			}
		}
	}
	return x.shifts[change]
}

func shiftText(shift diff.Shift, instance diff.Shifted) string {
	text := "the count indexes of " + shift.Counted + " shift"
	switch {
	case instance.From != diff.NoIndex:
		return fmt.Sprintf("%s: [%d] takes over from [%d]", text, instance.Index, instance.From)
	case instance.Action == planfile.Delete:
		return text + ", which leaves none for this one"
	}
	return text + " to make room for a new element here"
}
