package diag

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// Escape returns s as one line that is safe to print on a terminal or in a CI log.
//
// Control characters other than tab, characters that show as nothing or reorder
// text, and invalid UTF-8 become escapes such as \n, \u202e and \xff. So does
// one character of whatever a CI runner would obey: "::" at the start of the
// line, and "##[", "##vso[" or "##teamcity[" anywhere. Backslashes are kept, so
// that Windows paths stay readable. Clean text is returned without allocating.
func Escape(s string) string {
	s = EscapeInline(s)
	indent := 0
	for indent < len(s) && (s[indent] == ' ' || s[indent] == '\t') {
		indent++
	}
	if strings.HasPrefix(s[indent:], "::") {
		return s[:indent] + `\u003a` + s[indent+1:]
	}
	return s
}

// EscapeInline is [Escape] for text that follows something visible on its line,
// such as an opening quote. It leaves a leading "::" alone, as in "::/0".
func EscapeInline(s string) string { return escape(s, appendEscape) }

func escape(s string, appendEscaped func(dst []byte, r rune, first byte) []byte) string {
	var out []byte
	copied := 0
	for i := 0; i < len(s); {
		c := s[i]
		if c-' ' < 0x7f-' ' && (c != '[' || !opensCommand(s[:i])) || c == '\t' {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		if size == 1 || !visible(r) {
			out = appendEscaped(append(out, s[copied:i]...), r, c)
			copied = i + size
		}
		i += size
	}
	if out == nil {
		return s
	}
	return string(append(out, s[copied:]...))
}

// opensCommand reports whether a "[" after before would start a log command.
func opensCommand(before string) bool {
	for _, marker := range [...]string{"##", "##vso", "##teamcity"} {
		if at := len(before) - len(marker); at >= 0 && before[at] == '#' && strings.EqualFold(before[at:], marker) {
			return true
		}
	}
	return false
}

func visible(r rune) bool {
	const textStyle, emojiStyle = '\ufe0e', '\ufe0f' // part of everyday emoji
	if r == textStyle || r == emojiStyle {
		return true
	}
	return unicode.IsPrint(r) && !unicode.Is(unicode.Variation_Selector, r) &&
		!unicode.Is(unicode.Other_Default_Ignorable_Code_Point, r)
}

func appendEscape(dst []byte, r rune, first byte) []byte {
	switch {
	case r == '\n':
		return append(dst, `\n`...)
	case r == '\r':
		return append(dst, `\r`...)
	case r == utf8.RuneError:
		return fmt.Appendf(dst, `\x%02x`, first)
	case r > 0xffff:
		return fmt.Appendf(dst, `\U%08x`, r)
	}
	return fmt.Appendf(dst, `\u%04x`, r)
}

func appendJSONEscape(dst []byte, r rune, _ byte) []byte {
	for _, unit := range utf16.AppendRune(nil, r) {
		dst = fmt.Appendf(dst, `\u%04x`, unit)
	}
	return dst
}
