package inspect

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/planset"
	"github.com/planinspect/planinspect/internal/report"
)

// Format is the form of a report.
type Format string

// The formats, which are those of the command's --format.
const (
	// Text and JSON are for both [Plans.Write] and [Plans.WriteCheck].
	Text Format = "text"
	JSON Format = "json"

	// Brief is one line for each change. It, Markdown and HTML are for [Plans.Write].
	Brief    Format = "summary"
	Markdown Format = "markdown"
	HTML     Format = "html"

	// SARIF, GitHub's annotations and GitLab's code quality report are for [Plans.WriteCheck].
	SARIF  Format = "sarif"
	GitHub Format = "github"
	GitLab Format = "gitlab"
)

// ReportOptions adjust a report. A format ignores those that mean nothing to it.
type ReportOptions struct {
	// All unfolds unchanged attributes and noise, and shows all drift.
	All bool
	// Concise folds noise in Text, as Markdown and HTML do unless All is set.
	Concise bool
	// ShowKeys names the keys that change inside a hidden value, and no value.
	ShowKeys bool
	// Color adds a terminal's escapes.
	Color bool
	// MaxSize is the most characters of Markdown. The default is what GitHub takes in one comment.
	MaxSize int
	// Version is planinspect's, as SARIF states it.
	Version string
}

func (o ReportOptions) forWriter() report.Options {
	return report.Options{
		All: o.All, Concise: o.Concise && !o.All, Color: o.Color, MaxSize: cmp.Or(o.MaxSize, planset.CommentSize),
		Version: o.Version,
	}
}

// Write writes the changes as `planinspect show` does, with the risks and the findings that the format has room for.
// JSON is Terraform's own document with its secrets hidden, and an array of those for several plans.
func (p *Plans) Write(w io.Writer, format Format, options ReportOptions) error {
	writers, err := format.among(func(f report.Format) bool { return f.Show != nil })
	if err != nil {
		return err
	}
	view := planset.View{
		Format: writers, Options: options.forWriter(), ShowKeys: options.ShowKeys, HasGates: p.hasGates,
	}
	assembled, err := p.set.Assemble(view)
	if err != nil {
		return err
	}
	return diag.Catch(func() error { return assembled.Write(w) })
}

// WriteCheck writes the findings and risks as `planinspect check` does. For the verdict, see [Plans.Check].
func (p *Plans) WriteCheck(w io.Writer, format Format, options ReportOptions) error {
	writers, err := format.among(func(f report.Format) bool { return f.Check != nil })
	if err != nil {
		return err
	}
	result, err := p.set.Check("")
	if err != nil {
		return err
	}
	return diag.Catch(func() error { return writers.Check(w, result, options.forWriter()) })
}

func (f Format) among(takes func(report.Format) bool) (report.Format, error) {
	names := report.Names(takes)
	if !slices.Contains(names, string(f)) {
		return report.Format{}, mistake(fmt.Errorf("the format %q is not one of %s", f, strings.Join(names, ", ")))
	}
	return report.Named(string(f)), nil
}
