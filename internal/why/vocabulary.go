package why

import (
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/eval"
)

// vocabulary is the words that a suspect can put into a value.
type vocabulary struct {
	// lines says where each word is first written. The places of a variable's words are empty.
	lines map[string]writtenAt
	// hasText is whether the words come from a string. A number or a bool may be computed with, and leave no trace.
	hasText bool
	// hasChoice is whether code holds something more that can be edited, such as a condition.
	hasChoice bool
}

// writtenAt is a line within an expression.
type writtenAt struct {
	expr hcl.Range
	line int
}

// wording tells apart code with different words. All instances of a block share theirs.
type wording struct {
	expr     hclsyntax.Expression
	onlyKeys bool
}

func wordingOf(term eval.Term) wording {
	term = term.Narrow()
	step, _ := config.First(term.Path)
	return wording{term.Expr, step == config.Keys}
}

func (x *Explainer) vocabularyOf(s *suspect) *vocabulary {
	words := &vocabulary{lines: map[string]writtenAt{}}
	if len(s.terms) == 1 {
		code := wordingOf(s.terms[0])
		if known := x.vocabularies[code]; known != nil {
			return known
		}
		x.vocabularies[code] = words
	}
	inValue := wordSet{}
	inValue.addValues(s.value)
	for word := range inValue {
		words.add(word, writtenAt{})
	}
	for _, term := range s.terms {
		code := wordingOf(term)
		for _, expr := range code.parts() {
			words.addCode(expr, term.Narrow().Place())
		}
		words.hasChoice = words.hasChoice || eval.OpaqueCall(code.expr) != ""
	}
	return words
}

func (v *vocabulary) add(word string, at writtenAt) {
	if _, isWritten := v.lines[word]; !isWritten {
		v.lines[word] = at
	}
	v.hasText = v.hasText || isText(word)
}

// parts leaves out the values of a loop or an object of which only the keys are read.
func (w wording) parts() (parts []hclsyntax.Expression) {
	if !w.onlyKeys {
		return []hclsyntax.Expression{w.expr}
	}
	switch expr := w.expr.(type) {
	case *hclsyntax.ForExpr:
		return []hclsyntax.Expression{expr.CollExpr, expr.CondExpr, expr.KeyExpr}
	case *hclsyntax.ObjectConsExpr:
		for _, item := range expr.Items {
			parts = append(parts, item.KeyExpr)
		}
		return parts
	}
	return []hclsyntax.Expression{w.expr}
}

func isText(word string) bool {
	return word != "true" && word != "false" && strings.ContainsFunc(word, unicode.IsLetter)
}

// addCode adds the literals of an expression. Those that a condition chooses between prove nothing by showing up.
func (v *vocabulary) addCode(expr hclsyntax.Expression, whole hcl.Range) {
	switch expr := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		v.addLiteral(expr.Val, expr.Range(), whole)
	case *hclsyntax.ObjectConsKeyExpr:
		v.addLiteral(cty.StringVal(config.KeyName(expr)), expr.Range(), whole)
	case *hclsyntax.ConditionalExpr:
		v.hasChoice = true
	default:
		for _, child := range config.Children(expr) {
			v.addCode(child, whole)
		}
	}
}

func (v *vocabulary) addLiteral(literal cty.Value, place, whole hcl.Range) {
	if !literal.IsWhollyKnown() || config.IsHugeNumber(literal) {
		return
	}
	constant := diff.Masked(config.FromCty(literal))
	lines := strings.Split(constant.Text(), "\n")
	for i, line := range lines {
		words := wordSet{}
		words.addText(line)
		if i == 0 && constant.Len() > 0 { // JSON input has whole collections as literals
			words.addValues(constant)
		}
		at := writtenAt{whole, min(place.Start.Line+i, place.End.Line)}
		for word := range words {
			v.add(word, at)
		}
	}
}
