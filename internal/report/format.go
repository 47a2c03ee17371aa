package report

import (
	"io"
	"slices"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/info"
	"github.com/planinspect/planinspect/internal/why"
)

// Options are what a writer needs besides its subject.
type Options struct {
	Color bool
	// All keeps what does not change in view, and noise too.
	All bool
	// Concise folds noise in the text view, as the other views do unless All is set.
	Concise bool
	// Problems are the errors in finding or reading plans, so that a total is not taken for complete.
	Problems []*diag.Diagnostic
	// MaxSize is the most characters of Markdown. With 0 there is no limit.
	MaxSize int
	// Version is the program's.
	Version string
}

// CommentSize is the most characters that GitHub takes in one comment, and so the default size of Markdown.
const CommentSize = 65_536

// hasSeveral reports whether plans need their titles.
func (o Options) hasSeveral(reports []Report) bool { return len(reports) > 1 || len(o.Problems) > 0 }

// Writer writes one command's result in one format.
type Writer[T any] func(io.Writer, T, Options) error

// Format is one value of --format. It has a writer for each command that takes it.
type Format struct {
	Name string

	Show  Writer[[]Report]
	Check Writer[*check.Result]
	Why   Writer[*why.Result]
	Diff  Writer[Comparison]
	Info  Writer[*info.Facts]

	// Needs are the fields of a Report that Show reads.
	Needs Needs
}

// Needs is a set of the fields of a Report that take work to fill.
type Needs uint8

// The fields.
const (
	// NeedsView stands for the changes and their risks.
	NeedsView Needs = 1 << iota
	NeedsFindings
	// NeedsCauses stands for Source and Why, and the excerpts of findings.
	NeedsCauses
	// NeedsRootCauses stands for Causes.
	NeedsRootCauses
	// NeedsMaskingAlerts is for a format that is passed on, to readers who never see standard error.
	NeedsMaskingAlerts

	sharedNeeds = NeedsView | NeedsFindings | NeedsRootCauses | NeedsMaskingAlerts
)

// The first is every command's default.
var formats = []Format{
	{
		Name: "text", Needs: NeedsView,
		Show: writeText, Check: writeFindings, Why: writeCauses, Diff: writeComparison, Info: writeFacts,
	},
	{Name: "summary", Needs: NeedsView, Show: writeSummary},
	{Name: "markdown", Needs: sharedNeeds, Show: writeMarkdown},
	{
		Name: "json", Show: writeDocuments, Check: writeAsJSON[*check.Result], Why: writeAsJSON[*why.Result],
		Diff: writeComparisonJSON, Info: writeAsJSON[*info.Facts],
	},
	{Name: "html", Needs: sharedNeeds | NeedsCauses, Show: writeHTML},
	{Name: "sarif", Check: writeSARIF},
	{Name: "github", Check: writeAnnotations},
	{Name: "gitlab", Check: writeCodeQuality},
}

// Names lists the formats that a command takes.
func Names(takes func(Format) bool) (names []string) {
	for _, format := range formats {
		if takes(format) {
			names = append(names, format.Name)
		}
	}
	return names
}

// Named returns the format with one of the Names.
func Named(name string) Format {
	return formats[slices.IndexFunc(formats, func(format Format) bool { return format.Name == name })]
}
