package check

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/planinspect/planinspect/planfile"
)

// mostAlike is how many risks that differ only by their instance's own key are listed one by one.
const mostAlike = 10

// likeness is equal for the hits of a risk that say the same of instances of one resource, each with its own key.
type likeness struct {
	resource planfile.Address
	rank     Rank
	template string
}

func likenessOf(h Hit) likeness {
	template := withoutKey(h.Message, h.Address.Key)
	for _, step := range h.Address.ModuleSteps() {
		template = withoutKey(template, step.Key)
	}
	return likeness{declaration(h.Address), h.Rank, template}
}

// facts returns, for each hit of a risk, the text by which it is grouped: what must hold for every instance counted.
// A critical risk is never told by another's example.
func facts(hits []Hit) []string {
	likenesses, counts := make([]likeness, len(hits)), map[likeness]int{}
	for i, h := range hits {
		likenesses[i] = likenessOf(h)
		counts[likenesses[i]]++
	}
	texts := make([]string, len(hits))
	for i, h := range hits {
		texts[i] = h.Message
		if counts[likenesses[i]] > mostAlike && h.Rank != Critical {
			texts[i] = likenesses[i].template
		}
	}
	return texts
}

// withoutKey replaces a key wherever it stands as whole words.
func withoutKey(message string, key planfile.Key) string {
	word := key.Text
	if key.Kind == planfile.IntKey {
		word = strconv.FormatInt(key.Int, 10)
	}
	if word == "" {
		return message
	}
	pieces := strings.Split(message, word)
	var template strings.Builder
	for i, piece := range pieces[:len(pieces)-1] {
		template.WriteString(piece)
		if strings.TrimRightFunc(piece, isInWord) == piece &&
			strings.TrimLeftFunc(pieces[i+1], isInWord) == pieces[i+1] {
			template.WriteByte(0)
		} else {
			template.WriteString(word)
		}
	}
	return template.String() + pieces[len(pieces)-1]
}

func isInWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
