package config

import (
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"

	"github.com/planinspect/planinspect/internal/fastjson"
)

// skimmer finds the blocks of a native file and the extent of each expression, many times faster than hclsyntax
// parses it. Expressions are then parsed one by one, when something asks for their syntax.
//
// It checks all that it passes over against a strict subset of the grammar, so a file that it accepts has no syntax
// error and is not too deep, even in the parts that are never parsed. At anything else it gives up, and the parser
// judges the whole file. Giving up moves to the end of the text, which ends every loop.
type skimmer struct {
	file *File
	text string
	// at is the start of the next token, and end the end of the last one.
	at, end int
	// linewise is whether a line's end is a token here, as it is in a body and in an object.
	linewise bool
	// depth is never less than what package safehcl would measure here.
	depth, maxDepth int
	// known is the last position that was asked for.
	known   hcl.Pos
	current *unparsed
	gaveUp  bool
}

// skim returns the blocks of a file, or false if only the parser can tell.
func skim(file *File, maxDepth int) ([]*Block, bool) {
	text := fastjson.Text(file.Content)
	if !utf8.ValidString(text) || strings.Count(text, "\r") != strings.Count(text, "\r\n") {
		return nil, false
	}
	s := &skimmer{file: file, text: text, linewise: true, maxDepth: maxDepth, known: hcl.InitialPos}
	top := &Block{Attrs: map[string]*Expr{}}
	s.advance(0)
	s.body(top)
	return top.Blocks, !s.gaveUp && s.at == len(text)
}

func (s *skimmer) body(block *Block) {
	depth := s.depth
	s.skipLines()
	for s.word() != "" {
		s.depth = depth
		start, name := s.position(s.at), s.name()
		if s.sees("=") {
			s.attribute(block, name)
		} else {
			block.Blocks = append(block.Blocks, s.block(name, start))
		}
		s.require(s.sees("\n") || s.at == len(s.text))
		s.skipLines()
	}
}

// name reads the name of an attribute or the type of a block.
func (s *skimmer) name() string {
	s.require(s.word() != "for") // package safehcl takes the body around it for a loop, which is deeper
	return s.takeWord()
}

func (s *skimmer) attribute(block *Block, name string) {
	s.require(block.Attrs[name] == nil)
	s.take("=")
	start := s.at
	s.current = &unparsed{file: s.file, start: s.position(start)}
	s.expression()
	s.current.text = s.since(start)
	block.Attrs[name] = &Expr{unparsed: s.current}
}

func (s *skimmer) block(blockType string, start hcl.Pos) *Block {
	block := &Block{Type: blockType, Attrs: map[string]*Expr{}}
	for s.sees(`"`) || s.word() != "" {
		block.Labels = append(block.Labels, s.label())
	}
	block.Range = hcl.Range{Filename: s.file.Path, Start: start, End: s.position(s.end)}
	s.deepen()
	s.take("{")
	if s.word() != "" { // a block on one line holds one attribute
		s.attribute(block, s.name())
	} else {
		s.body(block)
	}
	s.take("}")
	block.Whole = hcl.Range{Filename: s.file.Path, Start: start, End: s.position(s.end)}
	return block
}

func (s *skimmer) label() string {
	if !s.sees(`"`) {
		return s.takeWord()
	}
	start := s.at
	s.step(1)
	s.stepTo("\"\n")
	s.take(`"`)
	label, isPlain := plainName(s.since(start))
	s.require(isPlain)
	return label
}

// plainName returns the text of a bare word, or of a string that means just what is between its quotes.
func plainName(written string) (name string, isPlain bool) {
	if len(written) < 2 || written[0] != '"' || written[len(written)-1] != '"' {
		return written, leadingWord(written) == written
	}
	name = written[1 : len(written)-1]
	return name, isASCII(name) && !strings.ContainsAny(name, `"\$%`)
}

// position takes offsets in ascending order.
func (s *skimmer) position(offset int) hcl.Pos {
	passed := s.text[s.known.Byte:offset]
	if last := strings.LastIndexByte(passed, '\n'); last >= 0 {
		s.known.Line += strings.Count(passed, "\n")
		s.known.Column = 1
		passed = passed[last+1:]
	}
	s.require(isASCII(passed)) // other text has columns that are not bytes
	s.known.Column += len(passed)
	s.known.Byte = offset
	return s.known
}

func (s *skimmer) require(holds bool) {
	if !holds {
		s.gaveUp = true
		s.at, s.end = len(s.text), len(s.text)
	}
}

func (s *skimmer) deepen() {
	s.depth++
	s.require(s.depth <= s.maxDepth)
}

func (s *skimmer) rest() string           { return s.text[s.at:] }
func (s *skimmer) ahead(size int) string  { return s.text[s.at:min(s.at+size, len(s.text))] }
func (s *skimmer) since(start int) string { return s.text[start:s.end] }
func (s *skimmer) sees(token string) bool { return strings.HasPrefix(s.rest(), token) }

// word returns the identifier that comes next, or "".
func (s *skimmer) word() string { return leadingWord(s.rest()) }

func (s *skimmer) take(token string) {
	s.require(s.sees(token))
	s.advance(len(token))
}

func (s *skimmer) takeWord() string {
	word := s.word()
	s.require(word != "")
	s.advance(len(word))
	return word
}

func (s *skimmer) skipLines() {
	for s.sees("\n") {
		s.advance(1)
	}
}

// step moves on within a token.
func (s *skimmer) step(size int) { s.at = min(s.at+size, len(s.text)) }

// advance passes a token, and the spaces and comments after it.
func (s *skimmer) advance(size int) {
	s.step(size)
	s.end = s.at
	for s.at < len(s.text) {
		switch c := s.text[s.at]; {
		case c == ' ', c == '\t', c == '\r', c == '\n' && !s.linewise:
			s.at++
		case c == '#', c == '/' && s.sees("//"):
			comment, _, _ := strings.Cut(s.rest(), "\n")
			s.step(len(comment))
		case c == '/' && s.sees("/*"):
			comment, _, isClosed := strings.Cut(s.rest()[len("/*"):], "*/")
			s.require(isClosed)
			s.step(len("/*") + len(comment) + len("*/"))
		default:
			return
		}
	}
}

func leadingWord(text string) string {
	for i := range len(text) {
		c := text[i]
		isLetter := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || c == '_'
		if !isLetter && (i == 0 || !isDigit(c) && c != '-') {
			return text[:i]
		}
	}
	return text
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}
