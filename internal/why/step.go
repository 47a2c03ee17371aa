package why

// Step is one link in a chain of causes. Its text is masked, but not escaped for any format.
type Step struct {
	Text string `json:"text"`
	// File is relative to the root module, with "/". It is empty, and Line 0, where no place is known.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
	// Code is what is written there, on one line.
	Code string `json:"code,omitempty"`
	// Inferred is whether the step is a likely cause rather than one that the plan records.
	Inferred bool   `json:"inferred,omitempty"`
	Causes   []Step `json:"causes,omitempty"`
}
