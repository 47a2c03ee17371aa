package input

import (
	"bytes"
	"strings"
)

// withoutLinePrefixes undoes a log that puts a prefix of one width, such as a
// time, before each line of an indented document. text starts at the opening
// brace. The result is nil if it does not look like that.
func withoutLinePrefixes(text []byte, width int) (document []byte, end int) {
	if !hasPrefix(text, "{\n", "{\r\n") {
		return nil, 0
	}
	for line := range bytes.Lines(text) {
		content := line
		if end > 0 {
			content = line[min(width, len(line)):]
		}
		switch trimmed := bytes.TrimSpace(content); {
		case end > 0 && hasPrefix(content, "}"):
			return append(document, '}'), end + width + 1
		case end > 0 && (!hasPrefix(content, " ", "\t") || len(document) <= len("{\r\n") && !hasPrefix(trimmed, `"`)):
			return document, end
		}
		document = append(document, content...)
		end += len(line)
	}
	return document, end
}

// unitInPrefix returns the unit in Terragrunt's "10:00:00.000 STDOUT [live/vpc] terraform: ".
func unitInPrefix(prefix []byte) string {
	before, _, found := strings.Cut(string(withoutColor(prefix)), "] ")
	open := strings.LastIndexByte(before, '[')
	if !found || open < 0 {
		return ""
	}
	unit := before[open+1:]
	// Other logs put a level or a time in brackets.
	if !strings.HasSuffix(strings.TrimSpace(before[:open]), "STDOUT") &&
		(open > 0 || !strings.Contains(unit, "/") || strings.Contains(unit, " ")) {
		return ""
	}
	return unit
}

func withoutColor(text []byte) []byte {
	var plain []byte
	for len(text) > 0 {
		before, sequence, _ := bytes.Cut(text, []byte("\x1b["))
		plain = append(plain, before...)
		_, text, _ = bytes.Cut(sequence, []byte("m"))
	}
	return plain
}
