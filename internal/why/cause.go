package why

import "github.com/planinspect/planinspect/internal/diff"

// Cause is a root cause, with the changes that follow from it. Its text is masked, but not escaped for any format.
type Cause struct {
	// Text names the cause in a few words, such as "var.azs". It can follow "22 changes come from".
	Text string `json:"text"`
	// File is relative to the root module, with "/". It is empty, and Line 0, where no place is known.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
	// Code is what is written there, or the value of a variable, on one line. It may be empty.
	Code string `json:"code,omitempty"`
	// Inferred is whether the cause is a likely one rather than one that the plan records.
	Inferred bool `json:"inferred,omitempty"`
	// Addresses are those of the changes, in the plan's order. A change with several edits is listed under the
	// cause of each, so that a large cause cannot hide a small one.
	Addresses []string `json:"addresses"`
	// Shifted counts those whose count index moves. Only CountShifts sets it.
	Shifted int `json:"shifted,omitempty"`
	// Changes go with the Addresses.
	Changes []*diff.Resource `json:"-"`
}
