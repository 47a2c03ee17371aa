package cli

import (
	"encoding/json"
	"io"
	"slices"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/internal/fastjson"
	"github.com/planinspect/planinspect/internal/fsutil"
)

func (a *app) toStdout() bool { return a.output == "" || a.output == "-" }

func (a *app) wantsColor(stream *diag.Stream) bool {
	switch a.color {
	case "always":
		stream.SupportsColor() // switches a Windows console to escapes
		return true
	case "never":
		return false
	}
	return a.Getenv("NO_COLOR") == "" && a.Getenv("TERM") != "dumb" && stream.SupportsColor()
}

// colorResult reports whether the result is to be coloured.
func (a *app) colorResult() bool {
	return a.color == "always" && !a.toStdout() || a.toStdout() && a.wantsColor(a.run.Stdout)
}

// emit gives write standard output, or the file that -o names, which appears whole or not at all.
func (a *app) emit(write func(io.Writer) error) error {
	if a.toStdout() {
		return write(a.run.Stdout)
	}
	path, err := a.outputPath()
	if err != nil {
		return err
	}
	return a.writer().WriteFile(path, write)
}

func (a *app) outputPath() (string, error) {
	path, notes, err := a.finder.Output(a.output)
	a.tell(notes...)
	return path, err
}

func (a *app) writer() fsutil.Writer {
	return fsutil.Writer{
		Fs: a.Fs, Force: a.force, Shared: a.outputIsMasked(), Inputs: a.loader.Inputs, Pending: &a.pending,
	}
}

// maskingCommands write what is meant to be passed on, often by a CI step that runs as another user.
// What any other command writes is taken to hold secrets.
var maskingCommands = []string{"planinspect", "show", "info", "check", "why", "diff", "ls", "path", "redact"}

func (a *app) outputIsMasked() bool {
	return slices.Contains(maskingCommands, a.commandName) && !a.loader.ShowSensitive
}

// emitJSON prints one indented document.
func emitJSON[T any](a *app, document T) error {
	return a.emit(func(w io.Writer) error {
		text, err := json.MarshalIndent(document, "", "  ")
		if err == nil {
			_, err = w.Write(append(fastjson.Inert(text), '\n'))
		}
		return err
	})
}

func (a *app) tell(notes ...*diag.Diagnostic) {
	for _, note := range notes {
		a.run.Report(note)
	}
}

func (a *app) note(code, path, summary string, hints ...string) {
	a.tell(&diag.Diagnostic{Code: code, Severity: diag.Note, Path: path, Summary: summary, Hints: hints})
}
