package planset

import (
	"errors"
	"fmt"
	"io"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/pattern"
	"github.com/planinspect/planinspect/internal/report"
	"github.com/planinspect/planinspect/internal/review"
)

// CommentSize is the most characters that GitHub takes in one comment, and so the default size of Markdown.
const CommentSize = 65_536

// View chooses what a report holds and how it is drawn.
type View struct {
	Format report.Format
	report.Options
	ShowKeys bool
	// HasGates adds the findings to every format.
	HasGates bool
	// Filter may be nil.
	Filter *pattern.Filter
	// DefersRules lets the rules run while Write draws, where the format allows. Until then, there are no risks.
	DefersRules bool
}

// Report is ready to write.
type Report struct {
	*review.Review
	view View
}

// Assemble does whatever can fail for a plan's content, before any output.
func (s *Set) Assemble(view View) (*Report, error) {
	assembled, err := review.Assemble(s.Plans, review.Options{
		Options: diff.Options{AllDrift: view.All, Filter: view.Filter}, Needs: view.Format.Needs,
		Settings: &s.Gates.Settings, HasGates: view.HasGates, ShowKeys: view.ShowKeys,
		DefersRules: view.DefersRules && view.Format.Name == "text" && !view.Concise,
	})
	if err != nil {
		return nil, explained(err)
	}
	view.Problems = s.Problems
	return &Report{assembled, view}, nil
}

// Write draws the report.
func (r *Report) Write(w io.Writer) error {
	err := r.view.Format.Show(w, r.Reports, r.view.Options)
	if tooSmall, ok := errors.AsType[*report.SizeError](err); ok {
		return &diag.Diagnostic{
			Code:    "max-size-too-small",
			Summary: fmt.Sprintf("the report cannot be cut to %d characters", r.view.MaxSize),
			Cause:   tooSmall, Hints: []string{fmt.Sprintf("give --max-size %d or more", tooSmall.Needed)},
		}
	}
	return err
}
