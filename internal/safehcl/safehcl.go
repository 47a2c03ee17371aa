// Package safehcl parses HCL that nobody has vetted. The parsers recurse without a bound, and Go cannot
// recover from a stack overflow, so nesting is measured first. Errors give a place and never quote the source.
package safehcl

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"

	"github.com/planinspect/planinspect/internal/fastjson"
)

// ErrTooDeep reports source that is nested more deeply than allowed.
var ErrTooDeep = fastjson.ErrTooDeep

// Native parses a file in HCL's own syntax.
func Native(source []byte, name string, maxDepth int) (*hclsyntax.Body, error) {
	if err := checkDepth(source, maxDepth, hclsyntax.LexConfig); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	file, problems := hclsyntax.ParseConfig(source, name, hcl.InitialPos)
	if problems.HasErrors() {
		return nil, firstError(problems)
	}
	return file.Body.(*hclsyntax.Body), nil
}

// JSON parses a file in HCL's JSON syntax into one expression.
func JSON(source []byte, name string, maxDepth int) (hcl.Expression, error) {
	s := fastjson.Scan(fastjson.Text(source), maxDepth)
	s.Skip()
	if err := s.End(); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	expr, problems := hcljson.ParseExpression(source, name)
	if problems.HasErrors() {
		return nil, firstError(problems)
	}
	return expr, nil
}

// Template parses the content of a string in a JSON file.
func Template(source []byte, name string, start hcl.Pos, maxDepth int) (hclsyntax.Expression, error) {
	return parse(source, name, start, maxDepth, hclsyntax.LexTemplate, hclsyntax.ParseTemplate)
}

// Expression parses one expression.
func Expression(source []byte, name string, start hcl.Pos, maxDepth int) (hclsyntax.Expression, error) {
	return parse(source, name, start, maxDepth, hclsyntax.LexExpression, hclsyntax.ParseExpression)
}

type (
	lexer  func([]byte, string, hcl.Pos) (hclsyntax.Tokens, hcl.Diagnostics)
	parser func([]byte, string, hcl.Pos) (hclsyntax.Expression, hcl.Diagnostics)
)

func parse(
	source []byte, name string, start hcl.Pos, maxDepth int, lex lexer, parse parser,
) (hclsyntax.Expression, error) {
	if err := checkDepth(source, maxDepth, lex); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	expr, problems := parse(source, name, start)
	if problems.HasErrors() {
		return nil, firstError(problems)
	}
	return expr, nil
}

func firstError(problems hcl.Diagnostics) error {
	for _, problem := range problems {
		if problem.Severity == hcl.DiagError && problem.Subject != nil {
			return fmt.Errorf("%s:%d: %s", problem.Subject.Filename, problem.Subject.Start.Line, problem.Summary)
		}
	}
	return errors.New(problems[0].Summary)
}

// checkDepth counts brackets, template directives and chains of operators, since each is a level of recursion.
func checkDepth(source []byte, maxDepth int, lex lexer) error {
	if countAny(source, "([{!-+*/%<>=&|?") <= maxDepth {
		return nil // most files are too small to need lexing twice
	}
	// Tokens take a hundred bytes each. A prefix that is too deep settles the matter without the rest.
	for size := 1 << 16; size < len(source)/4; size *= 8 {
		if tooDeep(source[:size], maxDepth, lex) {
			return ErrTooDeep
		}
	}
	if tooDeep(source, maxDepth, lex) {
		return ErrTooDeep
	}
	return nil
}

func countAny(source []byte, chars string) (count int) {
	for i := range len(chars) {
		count += bytes.Count(source, []byte{chars[i]})
	}
	return count
}

func tooDeep(source []byte, maxDepth int, lex lexer) bool {
	type level struct {
		base     int  // the depth just inside the bracket
		linewise bool // whether a line's end ends an expression here
	}
	tokens, _ := lex(source, "", hcl.InitialPos)
	levels, depth, directives := []level{{linewise: true}}, 0, 0
	for i, token := range tokens {
		switch top := levels[len(levels)-1]; token.Type {
		case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen, hclsyntax.TokenTemplateInterp,
			hclsyntax.TokenTemplateControl:
			keyword := nextWord(tokens[i+1:])
			depth++
			levels = append(levels, level{depth, token.Type == hclsyntax.TokenOBrace && keyword != "for"})
			if token.Type == hclsyntax.TokenTemplateControl {
				directives = max(0, directives+map[string]int{"if": 1, "for": 1, "endif": -1, "endfor": -1}[keyword])
			}
		case hclsyntax.TokenCBrack: // a[b][c] nests to the left
			if len(levels) > 1 {
				levels, depth = levels[:len(levels)-1], top.base
			}
		case hclsyntax.TokenCBrace, hclsyntax.TokenCParen, hclsyntax.TokenTemplateSeqEnd:
			if len(levels) > 1 {
				levels, depth = levels[:len(levels)-1], top.base-1
			}
		case hclsyntax.TokenComma:
			depth = top.base
		case hclsyntax.TokenNewline, hclsyntax.TokenComment:
			if top.linewise && bytes.HasSuffix(token.Bytes, []byte("\n")) {
				depth = top.base
			}
		case hclsyntax.TokenBang, hclsyntax.TokenMinus, hclsyntax.TokenPlus, hclsyntax.TokenStar, hclsyntax.TokenSlash,
			hclsyntax.TokenPercent, hclsyntax.TokenLessThan, hclsyntax.TokenLessThanEq, hclsyntax.TokenGreaterThan,
			hclsyntax.TokenGreaterThanEq, hclsyntax.TokenEqualOp, hclsyntax.TokenNotEqual, hclsyntax.TokenAnd,
			hclsyntax.TokenOr, hclsyntax.TokenQuestion:
			depth++
		}
		if depth+directives > maxDepth {
			return true
		}
	}
	return false
}

func nextWord(tokens hclsyntax.Tokens) string {
	for _, token := range tokens {
		if token.Type != hclsyntax.TokenNewline && token.Type != hclsyntax.TokenComment {
			return string(token.Bytes)
		}
	}
	return ""
}
