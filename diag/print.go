package diag

import (
	"cmp"
	"encoding/json"
	"io"
	"strings"
)

// WriteText prints d for people, with every part escaped by [EscapeInline].
func (d *Diagnostic) WriteText(w io.Writer) error {
	_, err := io.WriteString(w, d.text(false))
	return err
}

func (d *Diagnostic) text(color bool) string {
	var b strings.Builder
	label := string(d.severity())
	if color {
		label = d.severity().color() + label + "\x1b[0m"
	}
	b.WriteString(label + ": " + EscapeInline(d.Error()))
	if d.Code != "" && d.Code != CodeFailed && d.severity() != Note {
		b.WriteString(" [" + EscapeInline(d.Code) + "]")
	}
	b.WriteByte('\n')
	if d.Resolved != "" && d.Resolved != d.Path {
		b.WriteString("  resolved: " + EscapeInline(d.Resolved) + "\n")
	}
	for _, hint := range d.Hints {
		b.WriteString("  hint: " + EscapeInline(hint) + "\n")
	}
	return b.String()
}

func (s Severity) color() string {
	switch s {
	case Warning:
		return "\x1b[1;33m"
	case Note:
		return "\x1b[1;36m"
	}
	return "\x1b[1;31m"
}

// MarshalJSON gives an object with the keys code, severity and summary, and
// where they are set path, resolved, cause and hints. It escapes as [Diagnostic.WriteJSON] does.
func (d *Diagnostic) MarshalJSON() ([]byte, error) {
	summary, cause := d.Summary, d.cause()
	if summary == "" {
		summary, cause = cmp.Or(cause, d.Error()), ""
	}
	line, err := json.Marshal(struct {
		Code     string   `json:"code"`
		Severity Severity `json:"severity"`
		Summary  string   `json:"summary"`
		Path     string   `json:"path,omitempty"`
		Resolved string   `json:"resolved,omitempty"`
		Cause    string   `json:"cause,omitempty"`
		Hints    []string `json:"hints,omitempty"`
	}{cmp.Or(d.Code, CodeFailed), d.severity(), summary, d.Path, d.Resolved, cause, d.Hints})
	return []byte(escape(string(line), appendJSONEscape)), err
}

// WriteJSON prints d for programs, as one line. What [Escape] would escape is
// written with JSON's own escapes, so a JSON reader gets the original text.
func (d *Diagnostic) WriteJSON(w io.Writer) error {
	line, err := d.MarshalJSON()
	if err != nil {
		return err
	}
	_, err = w.Write(append(line, '\n'))
	return err
}
