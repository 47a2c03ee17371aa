package report

import (
	"bufio"
	"encoding/json"
	"io"

	"github.com/planinspect/planinspect/internal/fastjson"
)

// WriteJSON prints one indented document, in which nothing is a command to a terminal or a CI runner.
func WriteJSON[T any](w io.Writer, document T) error {
	text, err := json.MarshalIndent(document, "", "  ")
	if err != nil {
		return err
	}
	_, err = w.Write(append(fastjson.Inert(text), '\n'))
	return err
}

func writeAsJSON[T any](w io.Writer, document T, _ Options) error { return WriteJSON(w, document) }

// writeDocuments prints the `show -json` document of one plan, or an array of them for several.
func writeDocuments(out io.Writer, reports []Report, _ Options) error {
	w := bufio.NewWriter(out)
	before, after := "", "\n"
	if len(reports) > 1 {
		before, after = "[", "]\n"
	}
	for _, report := range reports {
		_, _ = w.WriteString(before) // Flush reports it
		if err := report.Document(w); err != nil {
			return err
		}
		before = ",\n"
	}
	_, _ = w.WriteString(after)
	return w.Flush()
}
