// Package sniff finds the end and the top-level keys of a JSON object without
// decoding it, which is enough to tell a plan from other documents.
package sniff

import (
	"bytes"
	"errors"
)

// Why [Scan] stopped early.
var (
	ErrTruncated = errors.New("the JSON ends too early")
	ErrSyntax    = errors.New("the JSON is not valid")
	ErrTooDeep   = errors.New("the JSON is nested too deeply")
)

const (
	// DeepestPossible keeps the recursion far from Go's stack limit.
	DeepestPossible = 100_000
	// mostKeys is far more than any document of interest has.
	mostKeys = 256
)

// Scan reads the JSON object that data starts with. On an error the result holds
// the keys met so far, and End is where the trouble is.
func Scan(data []byte, maxDepth int) (Object, error) {
	s := scanner{data: data, maxDepth: min(maxDepth, DeepestPossible)}
	err := ErrSyntax
	if len(data) > 0 && data[0] == '{' {
		err = s.value(0)
	}
	return Object{Fields: s.fields, End: s.at}, err
}

type scanner struct {
	data         []byte
	at, maxDepth int
	fields       []Field
}

// next skips white space and returns the byte after it, or 0.
func (s *scanner) next() byte {
	for ; s.at < len(s.data); s.at++ {
		if c := s.data[s.at]; c != ' ' && c != '\n' && c != '\r' && c != '\t' {
			return c
		}
	}
	return 0
}

func (s *scanner) unexpected() error {
	if len(bytes.TrimLeft(s.data[s.at:], " \t\r\n")) == 0 {
		return ErrTruncated
	}
	return ErrSyntax
}

func (s *scanner) value(depth int) error {
	switch s.next() {
	case '{':
		return s.items('}', depth+1)
	case '[':
		return s.items(']', depth+1)
	case '"':
		return s.text()
	case 't':
		return s.word("true")
	case 'f':
		return s.word("false")
	case 'n':
		return s.word("null")
	}
	return s.number()
}

func (s *scanner) items(closer byte, depth int) error {
	if depth > s.maxDepth {
		return ErrTooDeep
	}
	s.at++
	if s.next() == closer {
		s.at++
		return nil
	}
	for {
		var err error
		if closer == '}' {
			err = s.field(depth)
		} else {
			err = s.value(depth)
		}
		if err != nil {
			return err
		}
		switch s.next() {
		case ',':
			s.at++
		case closer:
			s.at++
			return nil
		default:
			return s.unexpected()
		}
	}
}

func (s *scanner) field(depth int) error {
	if s.next() != '"' {
		return s.unexpected()
	}
	start := s.at
	if err := s.text(); err != nil {
		return err
	}
	record := depth == 1 && len(s.fields) < mostKeys
	if record {
		s.fields = append(s.fields, Field{Key: string(s.data[start+1 : s.at-1])})
	}
	if s.next() != ':' {
		return s.unexpected()
	}
	s.at++
	s.next()
	start = s.at
	err := s.value(depth)
	if record && err == nil {
		s.fields[len(s.fields)-1].Value = s.data[start:s.at]
	}
	return err
}

// text and number find where a value ends and leave the finer points to its decoder.
func (s *scanner) text() error {
	data := s.data
	for i := s.at + 1; i < len(data); i++ {
		switch c := data[i]; {
		case c == '"':
			s.at = i + 1
			return nil
		case c < ' ':
			s.at = i
			return s.unexpected()
		case c == '\\' && i+1 < len(data) && data[i+1] >= ' ':
			i++
		}
	}
	s.at = len(data)
	return ErrTruncated
}

func (s *scanner) number() error {
	start := s.at
	for ; s.at < len(s.data); s.at++ {
		c := s.data[s.at]
		inside := '0' <= c && c <= '9' || c == '-' || s.at > start && (c == '.' || c == '+' || c|0x20 == 'e')
		if !inside {
			break
		}
	}
	if s.at == start {
		return s.unexpected()
	}
	return nil
}

func (s *scanner) word(word string) error {
	for i := range len(word) {
		if s.at == len(s.data) || s.data[s.at] != word[i] {
			return s.unexpected()
		}
		s.at++
	}
	return nil
}
