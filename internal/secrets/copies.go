package secrets

import (
	"encoding/base64"
	"encoding/json"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// The lengths from which a hidden value is looked for in other strings.
const (
	minPart   = 4  // within the same resource
	minNamed  = 6  // anywhere, if it is a sensitive variable or named like a credential
	minMixed  = 8  // anywhere, if it mixes characters as a password does
	minAlways = 16 // anywhere
)

const everydayWords = " production prod staging stage development dev test testing sandbox preview default example enabled" +
	" disabled true false null none admin administrator root user username password secret token postgres postgresql mysql" +
	" mariadb oracle redis master main primary secondary standard private public internal external localhost database" +
	" terraform ubuntu http https string application/json 0.0.0.0/0 127.0.0.1 "

// isEveryday reports whether text is so common that hiding its copies would blank out the plan.
func isEveryday(text string) bool {
	return len(text) <= 24 && (among(strings.ToLower(text), everydayWords) || isRegion(text))
}

// isRegion recognises names such as eu-west-1, europe-west1-b and westeurope.
func isRegion(text string) bool {
	for _, part := range []string{"north", "south", "east", "west", "central", "europe", "asia", "america", "australia", "gov", "us", "eu", "ap", "uk", "ca", "sa"} {
		text = strings.ReplaceAll(text, part, "\x00")
	}
	return strings.Count(text, "\x00") >= 2 && len(strings.Trim(strings.ReplaceAll(text, "\x00", ""), "-")) <= 3
}

// isDistinctive reports whether a string that contains text gives the secret away, rather than sharing it by chance.
func isDistinctive(name, text string, isVariable bool) bool {
	switch {
	case len(text) < minNamed || len(text) <= minAlways+1 && isEveryday(text):
		return false
	case len(text) >= minAlways || isCredentialName(name):
		return true
	case isVariable:
		return strings.ContainsFunc(text[1:], func(r rune) bool { return !unicode.IsLower(r) && !strings.ContainsRune(" -_", r) })
	}
	return len(text) >= minMixed && strings.ContainsFunc(text[1:], unicode.IsUpper) && strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
}

func holdsDistinctive(marked value.Value, name string) (found bool) {
	eachHidden(marked, name, false, func(name string, leaf value.Value) { found = found || isDistinctive(name, leaf.Reveal(), true) })
	return found
}

// appendDistinctive adds a hidden string to those that are hidden everywhere, and the credentials within it too.
func appendDistinctive(learned []string, name, text string, isVariable bool) []string {
	text = strings.TrimSpace(text)
	if !isDistinctive(name, text, isVariable) {
		return learned
	}
	if start, end := findURLPassword(text); start >= 0 && isDistinctive("password", text[start:end], false) {
		learned = append(learned, text[start:end])
	}
	if text[0] == '{' {
		const maxDepth = 32
		document, _ := value.FromJSON(text, nil, maxDepth)
		eachHidden(markNamed(document, "", isSuspectName), "", false, func(name string, leaf value.Value) {
			learned = appendDistinctive(learned, name, leaf.Reveal(), false)
		})
	}
	return append(learned, text)
}

// The placeholders of a redacted plan count up from these. The number stands out, and still fits 32 bits.
const (
	PlaceholderPrefix = "redacted-"
	PlaceholderBase   = 999_000_000
)

func isRedactedPlaceholder(text string) bool {
	digits, isText := strings.CutPrefix(text, PlaceholderPrefix)
	n, err := strconv.ParseInt(digits, 10, 32)
	return err == nil && (isText || n > PlaceholderBase)
}

// withEncodings adds the spellings that a secret takes inside JSON, an address, a URL or base64.
func withEncodings(secrets []string) []string {
	slices.Sort(secrets)
	secrets = slices.Compact(secrets)
	for _, secret := range secrets {
		if escaped := url.QueryEscape(secret); escaped != secret {
			quoted, _ := json.Marshal(secret) // a string always encodes
			inJSON := string(quoted[1 : len(quoted)-1])
			readable := strings.NewReplacer(`\u003c`, "<", `\u003e`, ">", `\u0026`, "&").Replace(inJSON)
			secrets = append(secrets, escaped, url.PathEscape(secret), inJSON, readable)
			key := planfile.Key{Kind: planfile.StringKey, Text: secret}.String()
			secrets = append(secrets, key[len(`["`):len(key)-len(`"]`)])
		}
		secrets = appendBase64(secrets, secret)
	}
	return secrets
}

// appendBase64 adds what a secret becomes at each of the three offsets that it can have in encoded data.
func appendBase64(spellings []string, secret string) []string {
	for skip := range 3 {
		if groups := (len(secret) - skip) / 3; groups >= 2 && (skip == 0 || groups >= 3) {
			spellings = append(spellings, base64.StdEncoding.EncodeToString([]byte(secret[skip:skip+3*groups])))
		}
	}
	return spellings
}
