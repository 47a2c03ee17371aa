package secrets

import (
	"bytes"
	"slices"
	"sort"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/planfile/value"
)

// Literal is a secret that is written in the configuration.
type Literal struct {
	Range hcl.Range
	Value value.Value
}

// Overlaps reports whether any secret is written in that part of the configuration.
func (m *Mask) Overlaps(place hcl.Range) bool {
	return overlaps(m.literals[place.Filename], place)
}

// overlaps takes the literals of one file, in order.
func overlaps(literals []Literal, place hcl.Range) bool {
	i := sort.Search(len(literals), func(i int) bool { return literals[i].Range.End.Byte > place.Start.Byte })
	return i < len(literals) && literals[i].Range.Start.Byte < place.End.Byte
}

// Piece is a run of bytes in a source file that must not be shown.
type Piece struct {
	Start, End int
	Kind       PieceKind
}

// PieceKind says what a piece is, and so what can stand in for it.
type PieceKind uint8

// The kinds. Text is the content of a string, without its quotes and interpolations.
const (
	Text PieceKind = iota
	Number
	Comment
)

// Pieces returns, in order, the comments of a file and the literals that hold a secret.
// Comments count because nothing can tell whether they hold one. So does each string that alsoAt picks, if it is set.
func (m *Mask) Pieces(file *config.File, alsoAt func(offset int) bool) []Piece {
	isSecret := func(place hcl.Range, text string) bool {
		return m.Overlaps(place) || m.Contains(text) || alsoAt != nil && alsoAt(place.Start.Byte)
	}
	var pieces []Piece
	if file.IsJSON {
		file.Strings(func(key, text string, place hcl.Range) {
			if key == "//" || isSecret(place, text) {
				pieces = append(pieces, Piece{place.Start.Byte + 1, place.End.Byte - 1, Text})
			}
		})
		for _, literal := range m.literals[file.Path] {
			if start, end := literal.Range.Start.Byte, literal.Range.End.Byte; end <= len(file.Content) && string(file.Content[start:end]) == literal.Value.Reveal() && literal.Value.Kind() == value.Number {
				pieces = append(pieces, Piece{start, end, Number})
			}
		}
		return withoutOverlaps(pieces)
	}
	copies := m.copiesIn(file)
	tokens, _ := hclsyntax.LexConfig(file.Content, file.Path, hcl.InitialPos)
	for _, token := range tokens {
		piece := Piece{Start: token.Range.Start.Byte, End: token.Range.Start.Byte + len(bytes.TrimRight(token.Bytes, "\r\n"))}
		switch token.Type {
		case hclsyntax.TokenComment:
			piece.Kind = Comment
			pieces = append(pieces, piece)
		case hclsyntax.TokenNumberLit:
			if piece.Kind = Number; m.Overlaps(token.Range) || m.Contains(string(token.Bytes)) {
				pieces = append(pieces, piece)
			}
		case hclsyntax.TokenQuotedLit, hclsyntax.TokenStringLit:
			if piece.Start == piece.End || !isSecret(token.Range, string(token.Bytes)) && !overlaps(copies, token.Range) {
				continue
			}
			if last := len(pieces) - 1; last >= 0 && pieces[last].Kind == Text && pieces[last].End == piece.Start {
				pieces[last].End = piece.End // the lexer splits text at each $ and %
			} else {
				pieces = append(pieces, piece)
			}
		}
	}
	return pieces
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

// copiesIn finds the literals that hold a secret once their escapes are read or their lines are joined.
func (m *Mask) copiesIn(file *config.File) (found []Literal) {
	(&config.Block{Blocks: file.Blocks}).EachExpr(func(_ *config.Block, _ string, expr *config.Expr) {
		_ = hclsyntax.VisitAll(expr.Syntax, func(node hclsyntax.Node) hcl.Diagnostics {
			template, ok := node.(*hclsyntax.TemplateExpr)
			if !ok {
				return nil
			}
			var text strings.Builder
			var parts []Literal
			for _, part := range template.Parts {
				if literal, ok := part.(*hclsyntax.LiteralValueExpr); ok {
					text.WriteString(config.FromCty(literal.Val).Reveal())
					parts = append(parts, Literal{Range: literal.SrcRange})
				} else {
					text.WriteString("${}")
				}
			}
			if m.Contains(text.String()) {
				found = append(found, parts...)
			}
			return nil
		})
	})
	slices.SortFunc(found, func(a, b Literal) int { return a.Range.Start.Byte - b.Range.Start.Byte })
	return found
}

// Source gives out the configuration's text with its secrets and comments cut out. It is not safe for concurrent use.
type Source struct {
	mask   *Mask
	config *config.Config
	pieces map[string][]Piece
}

// NewSource shows cfg through a mask. The configuration may be nil.
func NewSource(mask *Mask, cfg *config.Config) *Source {
	return &Source{mask, cfg, map[string][]Piece{}}
}

// Text returns what is written in a range, or "" if there is no source.
func (s *Source) Text(place hcl.Range) string {
	if s.config == nil || s.config.Files[place.Filename] == nil {
		return ""
	}
	file := s.config.Files[place.Filename]
	pieces, known := s.pieces[file.Path]
	if !known && !s.mask.reveals {
		pieces = s.mask.Pieces(file, nil)
		s.pieces[file.Path] = pieces
	}
	end := min(place.End.Byte, len(file.Content))
	at := min(place.Start.Byte, end)
	pieces = pieces[sort.Search(len(pieces), func(i int) bool { return pieces[i].End > at }):]
	if code, found := file.InString(place); found && (len(pieces) == 0 || pieces[0].Start >= end) {
		return s.mask.Text(code)
	}
	var text strings.Builder
	for _, piece := range pieces {
		if piece.Start >= end {
			break
		}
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
	lines := strings.Split(strings.TrimPrefix(s.Text(place), "\ufeff"), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " \t\r")
	}
	return lines
}
