// Package redact rewrites a plan with the same changes and placeholders for its secrets.
package redact

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/fastjson"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/showjson"
	"github.com/planinspect/planinspect/planfile"
)

// Report says what was done to a plan.
type Report struct {
	// Replaced counts the different values that became placeholders.
	Replaced int
	// Dropped lists what could not be inspected.
	Dropped []string
}

// SecretLeftError reports that the result failed its last check.
type SecretLeftError struct {
	Member string
}

func (e *SecretLeftError) Error() string { return "a secret is still in " + e.Member }

type redactor struct {
	*placeholders
	plan    *loaded.Plan
	dropped map[string]int
}

// Plan returns the redacted file, in the form that the plan came in. It uses the plan up.
// With allStrings, every string value is replaced, secret or not.
func Plan(plan *loaded.Plan, allStrings bool) (data []byte, report Report, err error) {
	mask, err := plan.Mask.ForRedaction()
	if err != nil {
		return nil, Report{}, err
	}
	r := &redactor{newPlaceholders(mask, allStrings), plan, map[string]int{}}
	if plan.Input.IsJSON {
		data, err = r.document()
	} else {
		data, err = r.savedPlan()
	}
	report.Replaced = len(r.numbers)
	for _, what := range slices.Sorted(maps.Keys(r.dropped)) {
		report.Dropped = append(report.Dropped, fmt.Sprintf("%s (%s)", what, diff.Count(r.dropped[what], "place")))
	}
	return data, report, err
}

func (r *redactor) document() ([]byte, error) {
	var out bytes.Buffer
	if err := showjson.WriteRedacted(&out, r.plan.Plan, r.plan.Config, r.mask, r.placeholders); err != nil {
		return nil, err
	}
	if r.mask.Holds(out.String()) {
		return nil, &SecretLeftError{"the document"}
	}
	return append(out.Bytes(), '\n'), nil
}

func (r *redactor) savedPlan() ([]byte, error) {
	if err := r.model(); err != nil {
		return nil, err
	}
	r.members()
	data, err := r.plan.Bytes()
	if err != nil {
		return nil, err
	}
	return data, r.verify(data)
}

// verify searches the very bytes that would be written for every secret that was found.
func (r *redactor) verify(data []byte) error {
	archive, err := planfile.ParseArchive(data, r.plan.Limits)
	if err != nil {
		return err
	}
	for _, member := range archive.Members() {
		content, err := archive.Read(member.Name)
		if err != nil {
			return err
		}
		if r.mask.Holds(fastjson.Text(content)) || r.mask.Holds(member.Name) {
			return &SecretLeftError{r.mask.Text(member.Name)}
		}
	}
	return nil
}
