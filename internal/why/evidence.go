package why

import (
	"slices"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/eval"
)

// evidence is what a direct cause tells about the edit behind it. No word of it is ever shown.
type evidence struct {
	old   diff.Value
	edits []edit
	// key is that of a new instance.
	key string
	// topic names what changes. A suspect with a like name is preferred among equals.
	topic string

	isRead bool
	// fresh are the words that only the new value has, sorted. stale are all words of the old one.
	fresh []string
	stale wordSet
}

type wordSet map[string]bool

// wordsOf splits a text at all but letters and digits. A star is a word, since policies give it meaning.
func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r != '*' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func (set wordSet) addText(text string) {
	for _, word := range wordsOf(text) {
		set[word] = true
	}
}

func (set wordSet) addValues(values ...diff.Value) {
	for _, v := range values {
		set.addText(v.Text())
		for name, member := range v.Members() {
			if !member.IsEmpty() {
				set.addText(name)
			}
			set.addValues(member)
		}
	}
}

func (e *evidence) read() {
	if e.isRead {
		return
	}
	e.isRead = true
	e.stale = wordSet{}
	e.stale.addValues(e.old)
	e.fresh = wordsOf(e.key)
	for _, edit := range e.edits {
		gone, come := wordSet{}, wordSet{}
		gone.addValues(edit.gone...)
		come.addValues(edit.come...)
		for word := range come {
			if !gone[word] {
				e.fresh = append(e.fresh, word)
			}
		}
	}
	slices.Sort(e.fresh)
	e.fresh = slices.Compact(e.fresh)
	const mostWords = 200 // each is looked up in each suspect
	e.fresh = e.fresh[:min(mostWords, len(e.fresh))]
}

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

func (s *suspect) vocabulary() *vocabulary {
	if s.words != nil {
		return s.words
	}
	s.words = &vocabulary{lines: map[string]writtenAt{}}
	inValue := wordSet{}
	inValue.addValues(s.value)
	for word := range inValue {
		s.words.lines[word] = writtenAt{}
		s.words.hasText = s.words.hasText || isText(word)
	}
	for _, term := range s.terms {
		if term = term.Narrow(); term.Expr != nil {
			for _, expr := range partsRead(term) {
				s.words.addCode(expr, term.Place())
			}
			s.words.hasChoice = s.words.hasChoice || eval.OpaqueCall(term.Expr) != ""
		}
	}
	return s.words
}

// partsRead leaves out the values of a loop or an object of which only the keys are read.
func partsRead(term eval.Term) (parts []hclsyntax.Expression) {
	if step, _ := config.First(term.Path); step != config.Keys {
		return []hclsyntax.Expression{term.Expr}
	}
	switch expr := term.Expr.(type) {
	case *hclsyntax.ForExpr:
		return []hclsyntax.Expression{expr.CollExpr, expr.CondExpr, expr.KeyExpr}
	case *hclsyntax.ObjectConsExpr:
		for _, item := range expr.Items {
			parts = append(parts, item.KeyExpr)
		}
		return parts
	}
	return []hclsyntax.Expression{term.Expr}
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
			if _, isWritten := v.lines[word]; !isWritten {
				v.lines[word] = at
			}
			v.hasText = v.hasText || isText(word)
		}
	}
}

// shared returns the fresh words that a suspect holds.
func (e *evidence) shared(s *suspect) (words []string) {
	if e == nil {
		return nil
	}
	e.read()
	for _, word := range e.fresh {
		if _, holds := s.vocabulary().lines[word]; holds {
			words = append(words, word)
		}
	}
	return words
}

// clears reports whether all that a suspect holds was in the old value, while the new one has more.
func (e *evidence) clears(s *suspect) bool {
	words := s.vocabulary()
	if e == nil || !words.hasText || words.hasChoice {
		return false
	}
	e.read()
	for word := range words.lines {
		if !e.stale[word] {
			return false
		}
	}
	return len(e.fresh) > 0
}

// likeness counts the words that a suspect's name shares with the topic.
func (e *evidence) likeness(s *suspect) (n int) {
	if e == nil {
		return 0
	}
	topic := wordsOf(e.topic)
	for _, word := range wordsOf(s.label) {
		if slices.Contains(topic, word) {
			n++
		}
	}
	return n
}
