package secrets

import (
	"bytes"
	"slices"
	"sort"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/text"
	"github.com/planinspect/planinspect/planfile/value"
)

// literal is a value in the configuration that is hidden where it is written.
type literal struct {
	place hcl.Range
	value value.Value
	// isSecret is false for one that merely goes into a secret.
	isSecret bool
}

// inOrder sorts the literals of a file, and keeps one for each place.
func inOrder(literals []literal) (kept []literal) {
	slices.SortFunc(literals, func(a, b literal) int { return a.place.Start.Byte - b.place.Start.Byte })
	for _, next := range literals {
		if last := len(kept) - 1; last >= 0 && kept[last].place == next.place {
			kept[last].isSecret = kept[last].isSecret || next.isSecret
		} else {
			kept = append(kept, next)
		}
	}
	return kept
}

// Overlaps reports whether any secret is written in that part of the configuration.
func (m *Mask) Overlaps(place hcl.Range) bool {
	return overlaps(m.literals[place.Filename], place)
}

// overlaps takes the literals of one file, in order.
func overlaps(literals []literal, place hcl.Range) bool {
	i := sort.Search(len(literals), func(i int) bool { return literals[i].place.End.Byte > place.Start.Byte })
	return i < len(literals) && literals[i].place.Start.Byte < place.End.Byte
}

// Piece is a run of bytes in a source file that must not be shown.
type Piece struct {
	Start, End int
	Kind       PieceKind
}

// PieceKind says what a piece is, and so what can stand in for it.
type PieceKind uint8

// The kinds. Text is the content of a string, without its quotes and interpolations, or a key without quotes.
const (
	Text PieceKind = iota
	Number
	Comment
)

// Pieces returns, in order, the comments of a file and the literals that hold a secret.
// Comments count because nothing can tell whether they hold one. So does each string that alsoAt picks, if it is set.
func (m *Mask) Pieces(file *config.File, alsoAt func(offset int) bool) []Piece {
	return m.piecesOf(section{file: file, blocks: file.Blocks, end: len(file.Content)}, alsoAt)
}

// section is a part of a file that can be lexed alone: some top-level blocks, and what lies around them.
type section struct {
	file       *config.File
	blocks     []*config.Block
	start, end int
}

// sectionAt returns the smallest section that holds an offset. A JSON file is one section.
func sectionAt(file *config.File, offset int) section {
	found := section{file: file, blocks: file.Blocks, end: len(file.Content)}
	if file.IsJSON || len(file.Blocks) == 0 {
		return found
	}
	startOf := func(i int) int { return file.Blocks[i].Whole.Start.Byte }
	i := sort.Search(len(file.Blocks)-1, func(i int) bool { return startOf(i+1) > offset })
	found.blocks = file.Blocks[i : i+1]
	if i > 0 {
		found.start = startOf(i)
	}
	if i+1 < len(file.Blocks) {
		found.end = startOf(i + 1)
	}
	return found
}

func (m *Mask) piecesOf(part section, alsoAt func(offset int) bool) []Piece {
	file, fixed := part.file, fixedText(part.blocks)
	isSecret := func(place hcl.Range, text string) bool {
		isPicked := alsoAt != nil && alsoAt(place.Start.Byte)
		return m.Overlaps(place) || isPicked || m.holdsSecret(text) && !overlaps(fixed, place)
	}
	if file.IsJSON {
		return m.piecesOfJSON(file, isSecret)
	}
	var pieces []Piece
	copies := m.copiesIn(part.blocks)
	tokens, _ := hclsyntax.LexConfig(file.Content[part.start:part.end], file.Path, hcl.Pos{Byte: part.start})
	for _, token := range tokens {
		start := token.Range.Start.Byte
		end := start + len(bytes.TrimRight(token.Bytes, "\r\n"))
		switch token.Type {
		case hclsyntax.TokenComment:
			pieces = append(pieces, Piece{start, end, Comment})
		case hclsyntax.TokenNumberLit:
			if m.Overlaps(token.Range) || m.holdsSecret(string(token.Bytes)) {
				pieces = append(pieces, Piece{start, end, Number})
			}
		case hclsyntax.TokenIdent:
			if m.Overlaps(token.Range) || overlaps(copies, token.Range) {
				pieces = append(pieces, Piece{start, end, Text})
			}
		case hclsyntax.TokenQuotedLit, hclsyntax.TokenStringLit:
			isCopy := overlaps(copies, token.Range) && !overlaps(fixed, token.Range)
			if start < end && (isCopy || isSecret(token.Range, string(token.Bytes))) {
				pieces = appendText(pieces, start, end)
			}
		}
	}
	return pieces
}

func (m *Mask) holdsSecret(text string) bool { return m.cut(text, site{}) != text }

// appendText joins a piece to the one before it, since the lexer splits text at each $ and %.
func appendText(pieces []Piece, start, end int) []Piece {
	if last := len(pieces) - 1; last >= 0 && pieces[last].Kind == Text && pieces[last].End == start {
		pieces[last].End = end
		return pieces
	}
	return append(pieces, Piece{start, end, Text})
}

// fixedText returns the labels of blocks and the required providers, which are names and never values.
func fixedText(blocks []*config.Block) (fixed []literal) {
	var add func(blocks []*config.Block)
	add = func(blocks []*config.Block) {
		for _, block := range blocks {
			if block.Type == "required_providers" {
				fixed = append(fixed, literal{place: block.Whole})
				continue
			}
			fixed = append(fixed, literal{place: block.Range})
			add(block.Blocks)
		}
	}
	add(blocks)
	return inOrder(fixed)
}

func (m *Mask) piecesOfJSON(file *config.File, isSecret func(hcl.Range, string) bool) (pieces []Piece) {
	file.Strings(func(key, text string, place hcl.Range) {
		if key == "//" || isSecret(place, text) {
			pieces = append(pieces, Piece{place.Start.Byte + 1, place.End.Byte - 1, Text})
		}
	})
	for _, found := range m.literals[file.Path] {
		start, end := found.place.Start.Byte, found.place.End.Byte
		// Within a string that has escapes, a range is not that of the file's own bytes.
		switch written := string(file.Content[min(start, len(file.Content)):min(end, len(file.Content))]); {
		case found.value.Kind() == value.Number && written == found.value.Reveal():
			pieces = append(pieces, Piece{start, end, Number})
		case written == `"`+found.value.Reveal()+`"`: // a key
			pieces = append(pieces, Piece{start + 1, end - 1, Text})
		}
	}
	return withoutOverlaps(pieces)
}

func withoutOverlaps(pieces []Piece) []Piece {
	slices.SortFunc(pieces, func(a, b Piece) int { return a.Start - b.Start })
	var kept []Piece
	for _, piece := range pieces {
		if len(kept) == 0 || kept[len(kept)-1].End <= piece.Start {
			kept = append(kept, piece)
		}
	}
	return kept
}

// copiesIn finds the bare keys that are secrets, and the literals that hold one once their escapes are read or their
// lines are joined.
func (m *Mask) copiesIn(blocks []*config.Block) (found []literal) {
	(&config.Block{Blocks: blocks}).EachExpr(func(_ *config.Block, _ string, expr *config.Expr) {
		_ = hclsyntax.VisitAll(expr.Syntax(), func(node hclsyntax.Node) hcl.Diagnostics {
			switch node := node.(type) {
			case *hclsyntax.TemplateExpr:
				found = append(found, m.copiesInTemplate(node)...)
			case *hclsyntax.ObjectConsKeyExpr:
				if m.Contains(hcl.ExprAsKeyword(node.Wrapped)) {
					found = append(found, literal{place: node.Range()})
				}
			}
			return nil
		})
	})
	return inOrder(found)
}

func (m *Mask) copiesInTemplate(template *hclsyntax.TemplateExpr) (parts []literal) {
	var text strings.Builder
	for _, part := range template.Parts {
		if written, isLiteral := part.(*hclsyntax.LiteralValueExpr); isLiteral {
			text.WriteString(config.FromCty(written.Val).Reveal())
			parts = append(parts, literal{place: written.SrcRange})
		} else {
			text.WriteString("${}")
		}
	}
	if !m.holdsSecret(text.String()) {
		return nil
	}
	return parts
}

// Source gives out the configuration's text with its secrets and comments cut out. It is not safe for concurrent use.
type Source struct {
	mask   *Mask
	config *config.Config
	pieces map[sectionKey][]Piece
}

type sectionKey struct {
	path  string
	start int
}

// NewSource shows cfg through a mask. The configuration may be nil.
func NewSource(mask *Mask, cfg *config.Config) *Source {
	return &Source{mask, cfg, map[sectionKey][]Piece{}}
}

// piecesBetween returns the pieces that touch a run of bytes. It reads only the sections that hold the run.
func (s *Source) piecesBetween(file *config.File, start, end int) (pieces []Piece) {
	for at := start; at < end && !s.mask.reveals; {
		part := sectionAt(file, at)
		key := sectionKey{file.Path, part.start}
		found, known := s.pieces[key]
		if !known {
			found = s.mask.piecesOf(part, nil)
			s.pieces[key] = found
		}
		first := sort.Search(len(found), func(i int) bool { return found[i].End > start })
		last := sort.Search(len(found), func(i int) bool { return found[i].Start >= end })
		pieces = append(pieces, found[first:last]...)
		at = part.end
	}
	return pieces
}

// Text returns what is written in a range, or "" if there is no source.
func (s *Source) Text(place hcl.Range) string {
	if s.config == nil || s.config.Files[place.Filename] == nil {
		return ""
	}
	file := s.config.Files[place.Filename]
	end := min(place.End.Byte, len(file.Content))
	at := min(place.Start.Byte, end)
	pieces := s.piecesBetween(file, at, end)
	if code, found := file.InString(place); found && len(pieces) == 0 {
		return s.mask.Text(code)
	}
	var text strings.Builder
	for _, piece := range pieces {
		start, stop := max(piece.Start, at), min(piece.End, end)
		text.Write(file.Content[at:start])
		if piece.Kind != Comment {
			text.WriteString(value.Hidden)
		}
		text.WriteString(strings.Repeat("\n", bytes.Count(file.Content[start:stop], []byte("\n"))))
		at = stop
	}
	text.Write(file.Content[at:end])
	return s.mask.Text(strings.ReplaceAll(text.String(), "\r\n", "\n"))
}

// Lines returns the whole lines that a range touches. The first is line place.Start.Line.
func (s *Source) Lines(place hcl.Range) []string {
	if s.config == nil || s.config.Files[place.Filename] == nil {
		return nil
	}
	content := s.config.Files[place.Filename].Content
	start, end := min(place.Start.Byte, len(content)), min(place.End.Byte, len(content))
	const reach = 200 // a generated file can be one endless line
	place.Start.Byte = max(bytes.LastIndexByte(content[:start], '\n')+1, start-reach)
	rest, _, _ := bytes.Cut(content[end:], []byte("\n"))
	place.End.Byte = end + min(len(rest), reach)
	lines := strings.Split(string(text.Decode([]byte(s.Text(place)))), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " \t\r")
	}
	return lines
}
