package secrets

import (
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/planinspect/planinspect/planfile"
)

// reach says where the copies of a secret are cut. The more a text could be something else, the less far it reaches.
type reach uint8

const (
	nowhere reach = iota
	// looseWord is cut where it stands alone in a value. A name or a message that holds it is left whole.
	looseWord
	// word is cut wherever it is not part of a longer word or of a name, and in messages and keys.
	word
	// outsideIDs is cut everywhere but within an ARN or a resource id.
	outsideIDs
	// everywhere is also what redact proves to be gone.
	everywhere
	// ownWord is a word that is looked for only in its own instance, but there in names and ids too.
	ownWord
)

// known is a set of secrets whose copies are looked for. A nil set has none. Once searched, it must not change.
type known struct {
	reaches map[string]reach

	once      sync.Once
	spellings map[string]reach
	matcher   *matcher
}

func (k *known) add(text string, how reach) {
	if k.reaches == nil {
		k.reaches = map[string]reach{}
	}
	k.reaches[text] = max(k.reaches[text], how)
}

func (k *known) isEmpty() bool { return k == nil || len(k.reaches) == 0 }

func (k *known) has(text string) bool { return k != nil && k.reaches[text] != nowhere }

func (k *known) addAll(other *known) {
	for text, how := range other.reaches {
		k.add(text, how)
	}
}

func (k *known) prepare() {
	const usualSpellings = 4
	k.spellings = make(map[string]reach, usualSpellings*len(k.reaches))
	for secret, how := range k.reaches {
		k.spellings[secret] = max(k.spellings[secret], how)
		if len(secret) < minOwn {
			continue
		}
		for _, spelling := range spellingsOf(secret, how) {
			k.spellings[spelling] = max(k.spellings[spelling], how)
		}
	}
	k.matcher = newMatcher(slices.AppendSeq(make([]string, 0, len(k.spellings)), maps.Keys(k.spellings)))
}

var htmlUnescaper = strings.NewReplacer(`\u003c`, "<", `\u003e`, ">", `\u0026`, "&")

// spellingsOf returns what a secret becomes inside JSON, an address, a URL and base64 that cannot be decoded.
func spellingsOf(secret string, how reach) (spellings []string) {
	if escaped := url.QueryEscape(secret); escaped != secret {
		quoted, _ := json.Marshal(secret) // a string always encodes
		inJSON := string(quoted[1 : len(quoted)-1])
		key := planfile.Key{Kind: planfile.StringKey, Text: secret}.String()
		inKey := key[len(`["`) : len(key)-len(`"]`)]
		spellings = []string{escaped, url.PathEscape(secret), inJSON, htmlUnescaper.Replace(inJSON), inKey}
	}
	if how != outsideIDs && how != everywhere {
		return append(spellings, base64.StdEncoding.EncodeToString([]byte(secret)))
	}
	for skip := range 3 { // it can start at any of three offsets
		if groups := (len(secret) - skip) / 3; groups >= 3 {
			spellings = append(spellings, base64.StdEncoding.EncodeToString([]byte(secret[skip:skip+3*groups])))
		}
	}
	return spellings
}

// each calls visit for each place where a secret occurs, the longest first, until it accepts one.
func (k *known) each(text string, visit func(start, end int, how reach) (accepted bool)) {
	if k.isEmpty() {
		return
	}
	k.once.Do(k.prepare)
	k.matcher.each(text, func(start, end int) bool { return visit(start, end, k.spellings[text[start:end]]) })
}

func (how reach) covers(text string, start, end int, at site) bool {
	switch {
	case how == everywhere:
		return true
	case how == ownWord:
		return standsAlone(text, start, end, isAlnum)
	case isInID(text, start):
		return false
	case how == outsideIDs:
		return !at.trustsUser
	case how == looseWord:
		return !at.isMessage && !isIdentifierName(at.name) && standsAlone(text, start, end, isNameByte)
	case at.isMessage && typeBefore().MatchString(text[max(0, start-longestType):start]):
		return false
	case isIdentifierName(at.name) && !standsAlone(text, start, end, isNameByte):
		return false
	}
	return standsAlone(text, start, end, isAlnum)
}

// typeBefore matches what stands before the label in an address.
var typeBefore = lazyPattern(`(^|[^\w.]|data\.)(module|var|local|output|[a-z0-9]+_\w+)\.$`)

const longestType = 100

func isNameByte(c byte) bool { return nameBytes[c] }

func standsAlone(text string, start, end int, joins func(byte) bool) bool {
	followsEscape := start > 1 && text[start-2] == '\\' || start > 2 && text[start-3] == '%'
	endsSentence := text[end:] == "." || strings.HasPrefix(text[end:], ". ")
	startsAlone := start == 0 || !joins(text[start-1]) || followsEscape
	return startsAlone && (end == len(text) || !joins(text[end]) || endsSentence)
}

func isInID(text string, at int) bool {
	const longestID = 256
	before := text[max(0, at-longestID):at]
	before = before[strings.LastIndexAny(before, " \t\n\"',=[")+1:]
	return strings.HasPrefix(before, "arn:") || strings.HasPrefix(before, "/subscriptions/")
}

// The placeholders of a redacted plan count up from these. The number stands out, and still fits 32 bits.
const (
	PlaceholderPrefix = "redacted-"
	PlaceholderBase   = 999_000_000
)

func isRedactedPlaceholder(text string) bool {
	digits, isText := strings.CutPrefix(text, PlaceholderPrefix)
	if !isText && !strings.HasPrefix(text, "999") {
		return false
	}
	n, err := strconv.ParseInt(digits, 10, 32)
	return err == nil && (isText || n > PlaceholderBase)
}
