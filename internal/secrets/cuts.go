package secrets

import (
	"hash/maphash"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/planinspect/planinspect/internal/document"
	"github.com/planinspect/planinspect/planfile/value"
)

// A cut is a word that takes the place of a secret in a string. Equal secrets get equal cuts, so a string with cuts
// can still be decoded and compared. It is cutStart, a Reason and an id:
//
//	psk=hunter2   becomes   psk=zqfkcaobdjlenpaieghcbmkdofjla   which Plain writes as   psk=(sensitive value)
//
// Both cutStart and the ids are random in each process, so a plan cannot forge a cut, and an id cannot test a guess.
// Base64 that holds cuts stands between cutStart+inBase64 and cutStart+endOfBase64.

// Reason says why planinspect hides what the producer would show.
type Reason byte

// The reasons.
const (
	copied      Reason = 'c'
	flows       Reason = 'f'
	named       Reason = 'n'
	shaped      Reason = 's'
	remote      Reason = 'r'
	schemaless  Reason = 'g'
	chosen      Reason = 'u'
	unsearched  Reason = 'z'
	inBase64    Reason = 'e'
	endOfBase64 Reason = 'x'
)

var reasonWords = map[Reason]string{
	copied:     "it repeats a secret",
	flows:      "it goes into a secret",
	named:      "it is named like a credential",
	shaped:     "it has the shape of a credential",
	remote:     "remote state does not say what is secret",
	schemaless: "no schema covers it, and it may be a secret",
	chosen:     "--config says so",
	unsearched: "it unpacks to too much to search",
	inBase64:   "it holds a secret in base64",
}

const idLength = 16

var (
	cutStart = "zq" + inLetters(rand.Uint64())[:10]
	cutSeed  = maphash.MakeSeed()
	cutSize  = len(cutStart) + 1 + idLength
)

// inLetters spells a number so that it is a plain word in JSON, YAML and any other text.
func inLetters(n uint64) string {
	var letters [idLength]byte
	for i := range letters {
		letters[i] = 'a' + byte(n>>(4*i)&0xf)
	}
	return string(letters[:])
}

// cutFor returns the cut for a value of any kind, and remembers what is behind it.
func (m *Mask) cutFor(secret value.Value, reason Reason) string {
	id := inLetters(maphash.String(cutSeed, secret.Unmark().String()))
	m.cuts.Store(id, secret)
	return cutStart + string(reason) + id
}

// hide puts one cut in the place of a whole value, unless it is hidden already or has nothing to hide.
func (m *Mask) hide(v value.Value, reason Reason) value.Value {
	if v.IsSensitive() || v.IsEmpty() || v.Kind() == value.Unknown || v.Kind() == value.Bool || IsCut(v.Reveal()) {
		return v
	}
	return replaced(v, value.NewString(m.cutFor(v, reason)))
}

// replaced returns the replacement, stored as the old value is.
func replaced(old, replacement value.Value) value.Value {
	v, _ := old.With(nil, replacement) // the empty path always exists
	return v
}

func encodedWithCuts(text string, encoding document.Encoding) string {
	return cutStart + string(inBase64) + document.Encode(text, encoding) + cutStart + string(endOfBase64)
}

// HasCut reports whether any secret was cut out of a text.
func HasCut(text string) bool { return len(text) >= cutSize && strings.Contains(text, cutStart) }

// IsCut reports whether a text is one cut and nothing else.
func IsCut(text string) bool { return len(text) == cutSize && strings.HasPrefix(text, cutStart) }

// Encoded returns a text as document.Decode takes it, which differs only for base64 that holds cuts.
func Encoded(text string) string {
	if rest, found := strings.CutPrefix(text, cutStart+string(inBase64)); found {
		return strings.TrimSuffix(strings.TrimRight(rest, "\r\n"), cutStart+string(endOfBase64))
	}
	return text
}

// replaceCuts gives replace the id of each cut, or the base64 of one that is encoded.
func replaceCuts(text string, replace func(reason Reason, content string) string) string {
	if !HasCut(text) {
		return text
	}
	var out strings.Builder
	for {
		before, rest, _ := strings.Cut(text, cutStart)
		out.WriteString(before)
		if len(rest) <= idLength {
			return out.String()
		}
		reason, content := Reason(rest[0]), rest[1:1+idLength]
		text = rest[1+idLength:]
		if reason == inBase64 {
			content, text, _ = strings.Cut(rest[1:], cutStart+string(endOfBase64))
		}
		out.WriteString(replace(reason, content))
	}
}

// Plain returns a text as it is printed, with the words for a secret in the place of each cut.
func Plain(text string) string {
	return replaceCuts(text, func(Reason, string) string { return value.Hidden })
}

func reasonsIn(text string) (reasons []Reason) {
	replaceCuts(text, func(reason Reason, _ string) string {
		if !slices.Contains(reasons, reason) {
			reasons = append(reasons, reason)
		}
		return ""
	})
	return reasons
}

// CutAlike reports whether the same secrets were cut out of two texts.
func CutAlike(a, b string) bool {
	cuts := func(text string) (ids []string) {
		replaceCuts(text, func(_ Reason, id string) string {
			ids = append(ids, id)
			return ""
		})
		slices.Sort(ids)
		return slices.Compact(ids)
	}
	return slices.Equal(cuts(a), cuts(b))
}

// Note says that planinspect cut something out of the texts, and why. It is empty if it did not.
func Note(texts ...string) string {
	if !slices.ContainsFunc(texts, HasCut) {
		return ""
	}
	var words []string
	for _, reason := range reasonsIn(strings.Join(texts, " ")) {
		words = append(words, reasonWords[reason])
	}
	return "hidden by planinspect: " + strings.Join(words, "; ")
}

// Behind returns the value that a text stands for, if it is one of this mask's cuts.
func (m *Mask) Behind(text string) (value.Value, bool) {
	if !IsCut(text) {
		return value.Value{}, false
	}
	return m.behind(text[cutSize-idLength:]), true
}

func (m *Mask) behind(id string) value.Value {
	stored, _ := m.cuts.Load(id)
	secret, _ := stored.(value.Value)
	return secret
}

// Fill puts what substitute returns for each secret in the place of its cut, inside base64 too.
func (m *Mask) Fill(text string, substitute func(secret string) string) string {
	return replaceCuts(text, func(reason Reason, content string) string {
		if reason != inBase64 {
			return substitute(m.behind(content).Reveal())
		}
		decoded, encoding, _ := document.Decode(content) // encodedWithCuts made it
		return document.Encode(m.Fill(decoded, substitute), encoding)
	})
}

// Settled returns a masked value without its cuts. What was cut whole is marked, and other strings are Plain.
func Settled(v value.Value) value.Value {
	switch text := v.Reveal(); {
	case IsCut(text):
		return value.NewString(value.Hidden).Mark()
	case HasCut(text):
		return replaced(v, value.NewString(Plain(text)))
	case HasCutKey(v):
		return v.Mark() // two such keys would read alike
	}
	return v.Rewrite(func(_ value.Step, member value.Value) value.Value { return Settled(member) })
}

// HasCutKey reports whether a secret was cut out of a key of a mapping.
func HasCutKey(v value.Value) bool {
	members := v.Members()
	for i := range members {
		if HasCut(members[i].Name) {
			return true
		}
	}
	return false
}

// Hides reports whether a masked value has any mark or cut.
func Hides(v value.Value) bool {
	if v.IsSensitive() || HasCut(v.Reveal()) {
		return true
	}
	members := v.Members()
	for i := range members {
		if HasCut(members[i].Name) || Hides(members[i].Value) {
			return true
		}
	}
	return false
}

// Blank returns a masked value that holds no secret at all: the words for one stand in each hidden part.
func Blank(v value.Value) value.Value {
	if !Hides(v) {
		return v
	}
	return blanked(Settled(v))
}

func blanked(v value.Value) value.Value {
	if v.IsSensitive() && v.Kind() != value.Null && v.Kind() != value.Unknown {
		return value.NewString(value.Hidden)
	}
	return v.Rewrite(func(_ value.Step, member value.Value) value.Value { return blanked(member) })
}
