package fastjson

import (
	"math"
	"math/bits"
	"strings"
)

// Each skip function returns the offset after what it skipped, or a negative number: tooDeep, or that of malformed.
const tooDeep = math.MinInt

// malformed turns the offset of a byte that cannot stand there into a negative number, and back.
func malformed(i int) int { return ^i }

// Multiplying a byte by eachByte repeats it through a word, to test eight bytes at once.
const (
	eachByte = 0x0101010101010101
	highBits = 0x80 * eachByte
)

func wordAt(text string, i int) uint64 {
	b := text[i : i+8]
	return uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
		uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
}

func skipSpace(text string, i int) int {
	if i < len(text) && text[i] > ' ' {
		return i
	}
	return skipIndent(text, i)
}

func skipIndent(text string, i int) int {
	for i < len(text) {
		if c := text[i]; c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			break
		}
		for i++; i+8 <= len(text); i += 8 {
			if others := wordAt(text, i) ^ ' '*eachByte; others != 0 {
				i += bits.TrailingZeros64(others) / 8
				break
			}
		}
	}
	return i
}

func skipString(text string, i int) (end int, escaped bool) {
	if i >= len(text) || text[i] != '"' {
		return malformed(i), false
	}
	for i++; i < len(text); i++ {
		for ; i+8 < len(text); i += 8 {
			word := wordAt(text, i)
			quotes, slashes := word^'"'*eachByte, word^'\\'*eachByte
			special := ((quotes - eachByte) | (slashes - eachByte) | (word - ' '*eachByte)) &^ word & highBits
			if special != 0 {
				i += bits.TrailingZeros64(special) / 8
				break
			}
		}
		switch c := text[i]; {
		case c == '"':
			return i + 1, escaped
		case c < ' ':
			return malformed(i), false
		case c == '\\':
			end := skipEscape(text, i+1)
			if end < 0 {
				return end, false
			}
			i = end - 1
			escaped = true
		}
	}
	return malformed(len(text)), false
}

// skipEscape starts after the backslash.
func skipEscape(text string, i int) int {
	switch at(text, i) {
	case '"', '\\', '/', 'b', 'f', 'n', 'r', 't':
		return i + 1
	case 'u':
		for digit := i + 1; digit < i+5; digit++ {
			if strings.IndexByte("0123456789abcdefABCDEF", at(text, digit)) < 0 {
				return malformed(digit)
			}
		}
		return i + 5
	}
	return malformed(i)
}

func at(text string, i int) byte {
	if uint(i) < uint(len(text)) {
		return text[i]
	}
	return 0
}

func skipDigits(text string, start int) int {
	i := start
	for at(text, i)-'0' <= 9 {
		i++
	}
	if i == start {
		return malformed(i)
	}
	return i
}

func skipNumber(text string, i int) int {
	if at(text, i) == '-' {
		i++
	}
	if at(text, i) == '0' {
		i++
	} else {
		i = skipDigits(text, i)
	}
	if at(text, i) == '.' {
		i = skipDigits(text, i+1)
	}
	if at(text, i)|0x20 == 'e' {
		i++
		if at(text, i) == '+' || at(text, i) == '-' {
			i++
		}
		i = skipDigits(text, i)
	}
	return i
}

func skipValue(text string, i, depthLeft int) int {
	switch c := at(text, i); c {
	case '"':
		i, _ = skipString(text, i)
		return i
	case '{', '[':
		if depthLeft == 0 {
			return tooDeep
		}
		return skipMembers(text, i+1, c+2, depthLeft-1) // each closer is two above its opener
	case 'n':
		return skipWord(text, i, "null")
	case 't':
		return skipWord(text, i, "true")
	case 'f':
		return skipWord(text, i, "false")
	}
	return skipNumber(text, i)
}

func skipWord(text string, i int, word string) int {
	if strings.HasPrefix(text[i:], word) {
		return i + len(word)
	}
	matched := 0
	for at(text, i+matched) == word[matched] {
		matched++
	}
	return malformed(i + matched)
}

// skipKey goes on to the start of the key's value.
func skipKey(text string, i int) int {
	i, _ = skipString(text, i)
	if i < 0 {
		return i
	}
	i = skipSpace(text, i)
	if at(text, i) != ':' {
		return malformed(i)
	}
	i++
	if at(text, i) == ' ' {
		i++
	}
	return skipSpace(text, i)
}

func skipMembers(text string, i int, closer byte, depthLeft int) int {
	i = skipSpace(text, i)
	if at(text, i) == closer {
		return i + 1
	}
	for {
		if closer == '}' {
			i = skipKey(text, i)
			if i < 0 {
				return i
			}
		}
		i = skipValue(text, i, depthLeft)
		if i < 0 {
			return i
		}
		i = skipSpace(text, i)
		switch at(text, i) {
		case ',':
			i = skipSpace(text, i+1)
		case closer:
			return i + 1
		default:
			return malformed(i)
		}
	}
}
