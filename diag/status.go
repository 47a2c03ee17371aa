package diag

import "fmt"

// Exit statuses. A signal gives 128 plus its number.
const (
	StatusOK          = 0
	StatusError       = 1
	StatusChanges     = 2 // the input changes something, and the caller asked to be told
	StatusFindings    = 3 // a check failed or a comparison found a difference
	StatusInterrupted = 130
	StatusTerminated  = 143
)

// Verdict is the error to return when the work succeeded but its result calls
// for a status other than 0. The guard prints it as a note. Any real error in
// the same run wins over it, with [StatusError].
type Verdict struct {
	Status  int
	Code    string
	Summary string
}

func (v *Verdict) Error() string {
	if v.Summary == "" {
		return fmt.Sprintf("exit status %d", v.Status)
	}
	return v.Summary
}
