package check

import (
	"bytes"
	"encoding/json"
	"errors"
)

// StateVersion identifies one version of one state.
type StateVersion struct {
	Lineage string
	Serial  uint64
}

// ParseStateVersion reads the output of `terraform state pull`, which is empty if there is no state yet.
func ParseStateVersion(text []byte) (*StateVersion, error) {
	if len(bytes.TrimSpace(text)) == 0 {
		return &StateVersion{}, nil
	}
	var state struct {
		Lineage *string
		Serial  *uint64
		Backend *struct{}
	}
	switch err := json.Unmarshal(text, &state); {
	case err != nil: // its text can quote the file
		return nil, errors.New("it is not the JSON of a state")
	case state.Backend != nil:
		return nil, errors.New("it holds the settings of a backend, not a state")
	case state.Lineage == nil || state.Serial == nil:
		return nil, errors.New("it has no serial and lineage")
	}
	return &StateVersion{*state.Lineage, *state.Serial}, nil
}
