// Package fastjson walks and writes JSON without reflection or copies.
//
// A large plan holds two states of tens of megabytes, of which a view needs a few values. Checking and
// skipping the rest is most of the work of opening it, and general decoders do that several times slower.
package fastjson

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"strings"
	"unicode/utf8"
	"unsafe"
)

// ErrTooDeep is the error of a Scanner that met more nesting than it allows. The other parsers share it.
var ErrTooDeep = errors.New("nested too deeply")

// SyntaxError says where a document stops being what was expected. It never quotes the document.
type SyntaxError struct {
	Offset int
	Want   string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("bad JSON at byte %d: want %s", e.Offset, e.Want)
}

// Scanner reads one document from front to back. After the first error every method returns a zero value.
type Scanner struct {
	text      string
	pos       int
	depthLeft int
	err       error
}

// Scan starts on text, allowing maxDepth levels of nesting.
func Scan(text string, maxDepth int) *Scanner {
	return &Scanner{text: text, depthLeft: maxDepth}
}

// Rescan starts on text whose depth an earlier Scanner has checked.
func Rescan(text string) *Scanner { return Scan(text, len(text)) }

// Text views data as a string without copying it. The caller must not change data afterwards.
func Text(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }

// End returns the first error, or an error if anything but white space is left.
func (s *Scanner) End() error {
	s.Peek()
	if s.pos < len(s.text) {
		s.Fail("the end of the document")
	}
	return s.err
}

// Offset returns how many bytes have been read.
func (s *Scanner) Offset() int { return s.pos }

// Fail stops the scan with a SyntaxError at the current place.
func (s *Scanner) Fail(want string) { s.stop(&SyntaxError{Offset: s.pos, Want: want}) }

// failAt is Fail at the place that a skip function has found.
func (s *Scanner) failAt(result int, want string) {
	s.stop(&SyntaxError{Offset: malformed(result), Want: want})
}

func (s *Scanner) stop(err error) {
	if s.err == nil {
		s.err = err
	}
	s.pos = len(s.text)
}

// Peek returns the first byte of the next token, or 0 at the end.
func (s *Scanner) Peek() byte {
	s.pos = skipSpace(s.text, s.pos)
	if s.pos < len(s.text) {
		return s.text[s.pos]
	}
	return 0
}

func (s *Scanner) take(c byte) bool {
	if s.Peek() != c {
		return false
	}
	s.pos++
	return true
}

func (s *Scanner) word(word string) bool {
	if s.Peek() != word[0] || !strings.HasPrefix(s.text[s.pos:], word) {
		return false
	}
	s.pos += len(word)
	return true
}

// Null reads a null if that is what comes next.
func (s *Scanner) Null() bool { return s.word("null") }

// Bool reads true or false. Null counts as false.
func (s *Scanner) Bool() bool {
	if s.word("true") {
		return true
	}
	if !s.word("false") && !s.Null() {
		s.Fail("true or false")
	}
	return false
}

// Number reads a number and returns its text.
func (s *Scanner) Number() string {
	s.Peek()
	end := skipNumber(s.text, s.pos)
	if end < 0 {
		s.failAt(end, "a number")
		return ""
	}
	text := s.text[s.pos:end]
	s.pos = end
	return text
}

// IsNumber reports whether text is exactly one JSON number.
func IsNumber(text string) bool { return skipNumber(text, 0) == len(text) }

// String reads a string. Null counts as the empty string.
func (s *Scanner) String() string {
	if s.Peek() != '"' && s.Null() {
		return ""
	}
	end, escaped := skipString(s.text, s.pos)
	if end < 0 {
		s.failAt(end, "a string")
		return ""
	}
	quoted := s.text[s.pos:end]
	s.pos = end
	return unquote(quoted, escaped)
}

func unquote(quoted string, escaped bool) string {
	if !escaped {
		return quoted[1 : len(quoted)-1]
	}
	return unescape(quoted)
}

var shortEscapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// unescape handles the escapes of two bytes, which fill a document in a string, and leaves others to package json.
func unescape(quoted string) string {
	text := make([]byte, 0, len(quoted))
	for i := 1; i < len(quoted)-1; i++ {
		c := quoted[i]
		if c == '\\' {
			i++
			c = shortEscapes[quoted[i]]
		}
		if c == 0 || c >= utf8.RuneSelf {
			return unescapeAny(quoted)
		}
		text = append(text, c)
	}
	return Text(text)
}

func unescapeAny(quoted string) (text string) {
	_ = json.Unmarshal([]byte(quoted), &text) // skipString has checked it
	return text
}

// Strings reads an array of strings.
func (s *Scanner) Strings() (list []string) {
	for range s.Array() {
		list = append(list, s.String())
	}
	return list
}

// Object yields each key; the loop's body must read or skip the value. Null counts as an empty object.
func (s *Scanner) Object() iter.Seq[string] {
	return func(yield func(string) bool) {
		for more := s.open('{', '}', "an object"); more; more = s.next('}') {
			if s.Peek() != '"' {
				s.Fail("a key")
			}
			key := s.String()
			if !s.take(':') {
				s.Fail("a colon")
				return
			}
			if !yield(key) {
				return
			}
		}
	}
}

// Array yields each index; the loop's body must read or skip the item. Null counts as an empty array.
func (s *Scanner) Array() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, more := 0, s.open('[', ']', "an array"); more; i, more = i+1, s.next(']') {
			if !yield(i) {
				return
			}
		}
	}
}

func (s *Scanner) open(opener, closer byte, what string) (hasMembers bool) {
	switch {
	case !s.take(opener):
		if !s.Null() {
			s.Fail(what)
		}
	case s.depthLeft == 0:
		s.stop(ErrTooDeep)
	case !s.take(closer):
		s.depthLeft--
		return true
	}
	return false
}

func (s *Scanner) next(closer byte) (more bool) {
	if s.take(',') {
		return true
	}
	if !s.take(closer) {
		s.Fail("a comma or " + string(closer))
	}
	s.depthLeft++
	return false
}

// SkipIf skips the next value if it is the very object whose text is given, which is many times faster than checking it
// again.
func (s *Scanner) SkipIf(object string) bool {
	if s.Peek() != '{' || object == "" || !strings.HasPrefix(s.text[s.pos:], object) {
		return false
	}
	s.pos += len(object)
	return true
}

// Record returns the text of what read reads.
func (s *Scanner) Record(read func()) string {
	s.Peek()
	start := s.pos
	read()
	return s.text[start:s.pos]
}

// Skip checks the next value and returns its text.
func (s *Scanner) Skip() string {
	s.Peek()
	start := s.pos
	switch end := skipValue(s.text, start, s.depthLeft); {
	case end == tooDeep:
		s.stop(ErrTooDeep)
	case end < 0:
		s.failAt(end, "a whole value")
	default:
		s.pos = end
		return s.text[start:end]
	}
	return ""
}
