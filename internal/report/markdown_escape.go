package report

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/planinspect/planinspect/diag"
)

// Text from a plan reaches Markdown only as code or as plain words. A backslash would not be enough,
// because GitHub finds @mentions, #references and links after it has parsed the Markdown.

// backticks returns a run that is longer than any in text, and at least as long as least.
func backticks(text string, least int) string {
	run := 0
	for i := range len(text) {
		run++
		if text[i] != '`' {
			run = 0
		}
		least = max(least, run+1)
	}
	return strings.Repeat("`", least)
}

// code returns text as a code span.
func code(text string) string {
	text = diag.EscapeInline(text)
	if text == "" || strings.Trim(text, "` ") != text {
		text = " " + text + " "
	}
	quote := backticks(text, 1)
	return quote + text + quote
}

// cellCode is code for a table, where parsers disagree on how a span can hold a pipe.
func cellCode(text string) string {
	if !strings.Contains(text, "|") {
		return code(text)
	}
	var escaped strings.Builder
	for _, r := range diag.EscapeInline(text) {
		if r < unicode.MaxASCII && !isWordByte(byte(r)) {
			escaped.WriteString("&#" + strconv.Itoa(int(r)) + ";")
		} else {
			escaped.WriteRune(r)
		}
	}
	return "<code>" + escaped.String() + "</code>"
}

// htmlText escapes text for the inside of an element.
func htmlText(text string) string {
	if !strings.ContainsAny(text, "&<>") {
		return text
	}
	return strings.ReplaceAll(strings.ReplaceAll(strings.ReplaceAll(text, "&", "&amp;"), "<", "&lt;"), ">", "&gt;")
}

// htmlCode is code for a line of HTML, where Markdown is not parsed.
func htmlCode(text string) string { return "<code>" + htmlText(diag.EscapeInline(text)) + "</code>" }

// prose returns a sentence in which everything but plain words is code. It must not start a line.
func prose(text string, asCode func(string) string) string {
	var words []string
	for rest := text; rest != ""; {
		var word string
		word, rest = cutWord(rest)
		core := strings.TrimRight(word, ".,;:")
		if len(core) > 1 && !strings.Contains(core, "(") { // the bracket is the sentence's
			core = strings.TrimSuffix(core, ")")
		}
		switch {
		case core == "" && len(word) <= 1, isPlain(strings.TrimRight(strings.TrimPrefix(core, "("), ")")):
			words = append(words, word)
		case core == "":
			words = append(words, asCode(word))
		default:
			words = append(words, asCode(core)+word[len(core):])
		}
	}
	return strings.Join(words, " ")
}

// cutWord cuts at the first blank that is not within quotes.
func cutWord(text string) (word, rest string) {
	quoted := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && quoted:
			i++
		case c == '"':
			quoted = !quoted && strings.Contains(text[i+1:], `"`)
		case c == ' ' && !quoted:
			return text[:i], text[i+1:]
		}
	}
	return text, ""
}

// isPlain reports whether a word is a short number, or letters with perhaps a hyphen or an apostrophe among them.
func isPlain(word string) bool {
	const shortestCommitHash = 7
	if word == "" || word[0] == '-' {
		return false
	}
	return len(word) < shortestCommitHash && strings.Trim(word, "0123456789") == "" ||
		strings.Trim(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-'") == ""
}

// fenced returns lines as a block of code, after a blank line.
func fenced(language string, lines []string) string {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(diag.Escape(line))
		text.WriteByte('\n')
	}
	fence := backticks(text.String(), 3)
	return "\n" + fence + language + "\n" + text.String() + fence + "\n"
}
