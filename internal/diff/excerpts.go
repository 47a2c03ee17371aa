package diff

import (
	"strings"
	"unicode/utf8"

	"github.com/planinspect/planinspect/internal/secrets"
)

const (
	// LongLine is the length from which only the parts of a line that differ are shown.
	LongLine = 400
	// surround is how much of the line is shown on each side of such a part.
	surround = 40
	ellipsis = "…"
)

// excerptsOf returns a removed and an added line for each place where two long lines differ.
// It returns nil if that would save little.
func excerptsOf(before, after string) (nodes []Node) {
	if min(len(before), len(after)) < LongLine {
		return nil
	}
	old, now := wordsOf(before), wordsOf(after)
	size := 0
	for _, h := range hunksOf(align(old.words, now.words), old, now) {
		removed, added := old.excerpt(h.from.old, h.to.old), now.excerpt(h.from.now, h.to.now)
		removed, added = withoutCommonEnds(removed, added)
		nodes = append(nodes, lineNode(Removed, removed), lineNode(Added, added))
		size += len(removed) + len(added)
	}
	if 2*size > len(before)+len(after) {
		return nil
	}
	return nodes
}

// wordedLine is a line as words, each with the character that ends it.
type wordedLine struct {
	text  string
	words []string
	// starts has the offset of each word, and then the length of the line.
	starts []int
}

func wordsOf(text string) wordedLine {
	l := wordedLine{text: text, starts: []int{0}}
	for at := 0; at < len(text); {
		end := len(text)
		if i := strings.IndexAny(text[at:], " \t,;&|/:=\"<>(){}[]"); i >= 0 {
			end = at + i + 1
		}
		l.words, l.starts = append(l.words, text[at:end]), append(l.starts, end)
		at = end
	}
	return l
}

type hunk struct{ from, to match }

// hunksOf returns the runs of words that differ, and joins those whose surroundings would meet.
func hunksOf(same []match, old, now wordedLine) (hunks []hunk) {
	next := match{}
	for _, pair := range append(same, match{len(old.words), len(now.words)}) {
		last := len(hunks) - 1
		switch {
		case pair == next:
		case last >= 0 && old.starts[next.old]-old.starts[hunks[last].to.old] <= 2*surround:
			hunks[last].to = pair
		default:
			hunks = append(hunks, hunk{next, pair})
		}
		next = match{pair.old + 1, pair.now + 1}
	}
	return hunks
}

// excerpt returns some words with those around them. It never splits a word, which may be a cut.
func (l wordedLine) excerpt(from, to int) string {
	start, end := l.starts[from], l.starts[to]
	for from > 0 && start-l.starts[from-1] <= surround {
		from--
	}
	for to < len(l.words) && l.starts[to+1]-end <= surround {
		to++
	}
	text := l.text[l.starts[from]:l.starts[to]]
	if from > 0 {
		text = ellipsis + text
	}
	if to < len(l.words) {
		text += ellipsis
	}
	return text
}

// withoutCommonEnds serves a line without words, such as a long run of hex digits.
func withoutCommonEnds(a, b string) (string, string) {
	if secrets.HasCut(a) || secrets.HasCut(b) {
		return a, b
	}
	start := 0
	for start < min(len(a), len(b)) && a[start] == b[start] {
		start++
	}
	if start > 2*surround {
		start -= surround
		for !utf8.RuneStart(a[start]) && start > 0 {
			start--
		}
		a, b = ellipsis+a[start:], ellipsis+b[start:]
		start = surround
	}
	tail := 0
	for start+tail < min(len(a), len(b)) && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	if tail > 2*surround {
		tail -= surround
		for tail > 0 && !utf8.RuneStart(a[len(a)-tail]) {
			tail--
		}
		a, b = a[:len(a)-tail]+ellipsis, b[:len(b)-tail]+ellipsis
	}
	return a, b
}
