package why

// Cause is a root cause, with the changes that follow from it. Its text is masked, but not escaped for any format.
type Cause struct {
	// Text names the cause in a few words, to follow "22 changes come from": "var.azs", or "default_tags of provider aws".
	Text string `json:"text"`
	// File is relative to the root module, with "/". It is empty, and Line 0, where no place is known.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
	// Code is the variable's value or what is written there, on one line. It may be empty.
	Code string `json:"code,omitempty"`
	// Inferred is whether the cause is a likely one rather than one that the plan records.
	Inferred bool `json:"inferred,omitempty"`
	// Addresses are those of the changes, in the plan's order. A change is listed under one cause only.
	Addresses []string `json:"addresses"`
}
