package why

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/planinspect/planinspect/internal/diff"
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
	isBreak := func(r rune) bool { return r != '*' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return strings.FieldsFunc(text, isBreak)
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

func (set wordSet) without(other wordSet) wordSet {
	rest := maps.Clone(set)
	maps.DeleteFunc(rest, func(word string, _ bool) bool { return other[word] })
	return rest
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
		fresh := come.without(gone)
		if novel := fresh.without(e.stale); len(novel) > 0 { // a new statement also repeats words of the others
			fresh = novel
		}
		e.fresh = slices.AppendSeq(e.fresh, maps.Keys(fresh))
	}
	slices.Sort(e.fresh)
	e.fresh = slices.Compact(e.fresh)
	const mostWords = 200 // each is looked up in each suspect
	e.fresh = e.fresh[:min(mostWords, len(e.fresh))]
}

// shared returns the fresh words that a suspect holds.
func (e *evidence) shared(s *suspect) (words []string) {
	if e == nil {
		return nil
	}
	e.read()
	for _, word := range e.fresh {
		if _, holds := s.words.lines[word]; holds {
			words = append(words, word)
		}
	}
	return words
}

// clears reports whether all that a suspect holds was in the old value, while the new one has more.
func (e *evidence) clears(s *suspect) bool {
	words := s.words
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
