package diff

import (
	"fmt"
	"strconv"
	"unicode/utf8"
)

// Count returns, for example, "1 file" or "2 files".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Shortened cuts a text to most characters, and says so with dots.
func Shortened(text string, most int) string {
	if utf8.RuneCountInString(text) > most {
		return fmt.Sprintf("%.*s...", most, text)
	}
	return text
}
