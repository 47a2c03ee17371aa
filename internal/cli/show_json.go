package cli

import (
	"bufio"
	"io"

	"github.com/planinspect/planinspect/internal/input"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/showjson"
)

// showJSON prints one document, or an array of them for several plans.
func (a *app) showJSON(plans []*loaded.Plan) error {
	for _, plan := range plans { // whatever can fail does so before the first byte is out
		if plan.ConfigErr != nil && !plan.Input.IsJSON {
			return input.ExplainDecoding(plan.Input.Name, plan.ConfigErr)
		}
		if _, err := plan.State(); err != nil {
			return input.ExplainDecoding(plan.Input.Name, err)
		}
	}
	hidAny := false
	err := a.emit(func(out io.Writer) error {
		w, before, after := bufio.NewWriter(out), "", "\n"
		if len(plans) > 1 {
			before, after = "[", "]\n"
		}
		for _, plan := range plans {
			_, _ = w.WriteString(before) // Flush reports it
			hid, err := writeDocument(w, plan)
			if err != nil {
				return err
			}
			hidAny, before = hidAny || hid, ",\n"
		}
		_, _ = w.WriteString(after)
		return w.Flush()
	})
	for _, plan := range plans {
		if err == nil && plan.Mask.Reveals() {
			a.warnIfDecrypted(plan.Input.Name, plan.Input.Decrypted)
		}
	}
	if hidAny && err == nil {
		a.warn("values-hidden", "", "secrets are hidden, so a policy cannot judge them", "for a policy, use -json or add --show-sensitive")
	}
	return err
}

func writeDocument(w io.Writer, plan *loaded.Plan) (hidAny bool, err error) {
	if plan.Mask.Reveals() {
		return false, showjson.Write(w, plan.Plan, plan.Config)
	}
	return showjson.WriteMasked(w, plan.Plan, plan.Config, plan.Mask)
}
