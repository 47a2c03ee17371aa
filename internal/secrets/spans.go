package secrets

import (
	"errors"
	"slices"
	"strings"

	"github.com/planinspect/planinspect/internal/document"
	"github.com/planinspect/planinspect/planfile/value"
)

// span is a run of bytes that holds a secret.
type span struct {
	start, end int
	reason     Reason
	// encoded takes the place of base64 that holds a secret.
	encoded string
}

// site is what is known of where a text stands.
type site struct {
	// own are the secrets of the instance that it belongs to.
	own *known
	// name is that of the attribute or key.
	name string
	// isMessage is set for prose and for addresses, which are full of words that are no values.
	isMessage bool
	// trustsUser is set where the user has asked to see what is only a guess.
	trustsUser bool
}

// search cuts the secrets out of one text, and of what that holds in base64.
type search struct {
	*Mask
	site
	// room is how much more may be decoded.
	room int
	// metSecret is whether the text of a known secret occurs, even where the site makes it no copy.
	metSecret bool
}

func (m *Mask) cut(text string, at site) string {
	if len(text) < minOwn {
		return text
	}
	if m.memory == nil || at.trustsUser || !at.own.isEmpty() {
		cut, _ := m.cutAnew(text, at)
		return cut
	}
	hash := hashAt(text, at)
	if m.memory.clean.Has(hash) {
		return text
	}
	cut, metSecret := m.cutAnew(text, at)
	if cut == text && !metSecret {
		m.memory.clean.Add(hash)
	}
	return cut
}

// cutAnew is cut without the memory of clean texts.
func (m *Mask) cutAnew(text string, at site) (cut string, metSecret bool) {
	const growth, leastRoom = 200, 256 << 10
	s := search{Mask: m, site: at, room: max(leastRoom, growth*len(text))}
	cut = s.cut(text)
	return cut, s.metSecret
}

func (s *search) cut(text string) string {
	spans := s.appendCopies(nil, text, s.own)
	spans = s.appendCopies(spans, text, s.known)
	if len(text) >= minCredential && !s.trustsUser {
		spans = appendTyped(spans, text, s.enough())
	}
	spans = s.appendEncoded(spans, text)
	if len(spans) == 0 {
		return text
	}
	var out strings.Builder
	at := 0
	for _, found := range merged(spans) {
		out.WriteString(text[at:found.start])
		if found.encoded == "" {
			found.encoded = s.cutFor(value.NewString(text[found.start:found.end]), found.reason)
		}
		out.WriteString(found.encoded)
		at = found.end
	}
	return out.String() + text[at:]
}

func (s *search) appendCopies(spans []span, text string, secrets *known) []span {
	secrets.each(text, func(start, end int, how reach) bool {
		s.metSecret = true
		isCopy := how.covers(text, start, end, s.site)
		if isCopy {
			spans = append(spans, span{start: start, end: end, reason: copied})
		}
		return isCopy
	})
	return spans
}

func (s *search) enough() hint {
	if s.isMessage {
		return strongHint + 1
	}
	return strongHint
}

// merged joins the spans that overlap. What was found within searched base64 is dropped, since that has its own cuts.
func merged(spans []span) (kept []span) {
	slices.SortStableFunc(spans, func(a, b span) int {
		if a.start != b.start {
			return a.start - b.start
		}
		return b.end - a.end
	})
	for _, next := range spans {
		last := len(kept) - 1
		switch {
		case last < 0 || next.start >= kept[last].end:
			kept = append(kept, next)
		case next.end > kept[last].end:
			kept[last].end, kept[last].encoded = next.end, ""
			if kept[last].reason == inBase64 {
				kept[last].reason = next.reason
			}
		}
	}
	return kept
}

var base64Bytes = func() (set [256]bool) {
	for c := range set {
		set[c] = isAlnum(byte(c)) || c == '+' || c == '/'
	}
	return set
}()

// appendEncoded searches each run of base64. A text that is all base64 may have line breaks in it.
func (s *search) appendEncoded(spans []span, text string) []span {
	if len(text) < document.MinEncoded {
		return spans
	}
	if found, isEncoded := s.encodedAt(text, 0, len(strings.TrimRightFunc(text, isLineEnd))); isEncoded {
		return append(spans, found...)
	}
	for start := 0; start < len(text); {
		end := start
		for end < len(text) && base64Bytes[text[end]] {
			end++
		}
		if end-start >= document.MinEncoded-len("==") {
			if start > 0 && text[start-1] == '\\' { // the n of an escaped line end
				start++
			}
			found, _ := s.encodedAt(text, start, len(text)-len(strings.TrimLeft(text[end:], "=")))
			spans = append(spans, found...)
		}
		start = end + 1
	}
	return spans
}

func isLineEnd(r rune) bool { return r == '\r' || r == '\n' }

func (s *search) encodedAt(text string, start, end int) (found []span, isEncoded bool) {
	decoded, encoding, err := document.Decode(text[start:end])
	s.room -= len(decoded)
	switch {
	case errors.Is(err, document.ErrNotEncoded):
		return nil, false
	case err != nil || s.room < 0:
		return []span{{start: start, end: end, reason: unsearched}}, true
	}
	if cut := s.cut(decoded); cut != decoded {
		found = []span{{start, end, inBase64, encodedWithCuts(cut, encoding)}}
	}
	return found, true
}
