package secrets

import (
	"cmp"
	"strings"

	"github.com/planinspect/planinspect/internal/document"
	"github.com/planinspect/planinspect/planfile/value"
)

// evidence says how sure it is that a hidden text is itself a secret.
type evidence uint8

const (
	// hinted is hidden for its name, or because it flows into a secret.
	hinted evidence = iota
	// enclosed stands within something that is declared. One secret marks a whole document or set, settings and all.
	enclosed
	// marked is marked by the plan, so it is a secret or was built from one.
	marked
	// declared is called sensitive by a schema or by the user.
	declared
	// declaredInput is the value of a sensitive variable.
	declaredInput
)

// The lengths from which copies are looked for within other text: in the secret's own instance, and anywhere.
const (
	minOwn  = 4
	minCopy = 6
)

// reachOf decides how far the copies of a hidden text are looked for.
func reachOf(name, text string, sure evidence) reach {
	if isEveryday(text) || isIdentifier(text) || isRedactedPlaceholder(text) || text == value.Hidden {
		return nowhere
	}
	isStrong, namesThing := hintOf(name) == strongHint, isIdentifierName(name)
	switch {
	case isUUID(text) && hintOf(name) == noHint && (namesThing || sure < declared):
		return nowhere
	case sure >= marked && looksLikeCredential(text), sure >= declared && !namesThing && isLongAndMixed(text):
		return everywhere
	case namesThing:
		return nowhere
	case looksLikeCredential(text):
		return outsideIDs
	case sure == declaredInput, sure >= marked && len(text) >= longText,
		isStrong && (sure >= enclosed || isLongAndMixed(text)):
		return word
	case sure >= marked:
		return looseWord
	}
	return nowhere
}

// learner gathers the secrets in hidden values.
type learner struct {
	known
	// own, if set, gets the words that count within one instance.
	own  *known
	seen map[lesson]bool
}

type lesson struct {
	name, text string
	sure       evidence
}

// value learns from all of a hidden value.
func (l *learner) value(name string, v value.Value, sure evidence) { l.walk(name, v, sure, 0) }

// parts learns from the parts of a value that a set covers.
func (l *learner) parts(name string, v value.Value, set *pathSet, sure evidence) {
	for _, path := range set.in(v) {
		part, _ := v.At(path)
		l.value(cmp.Or(lastName(path), name), part, sure)
	}
}

// guesses learns from what a cutter took out of a value.
func (l *learner) guesses(m *Mask, name string, cut value.Value, sure evidence) {
	cut.Walk(func(path value.Path, part value.Value) bool {
		m.Fill(part.Reveal(), func(secret string) string {
			l.value(cmp.Or(lastName(path), name), value.NewString(secret), sure)
			return ""
		})
		return true
	})
}

func (l *learner) walk(name string, v value.Value, sure evidence, depth int) {
	if kind := v.Kind(); kind == value.String || kind == value.Number && len(v.Reveal()) >= minOwn {
		l.text(lesson{name, strings.TrimSpace(v.Reveal()), sure}, depth)
	}
	if sure == marked && v.Kind().IsSequence() { // one secret marks all of a set
		sure = enclosed
	}
	for _, member := range v.Members() {
		if looksLikeCredential(member.Name) && !isUUID(member.Name) {
			l.add(member.Name, outsideIDs)
		}
		l.walk(cmp.Or(member.Name, name), member.Value, sure, depth)
	}
}

func (l *learner) text(found lesson, depth int) {
	if found.text == "" || l.seen[found] {
		return
	}
	if l.seen == nil {
		l.seen = map[lesson]bool{}
	}
	l.seen[found] = true
	before := len(l.reaches)
	l.pieces(found, depth)
	// A script that is marked for the one secret in it must not take its other lines along.
	isExplained := len(l.reaches) > before && strings.Contains(found.text, "\n")
	if isExplained && found.sure <= marked {
		return
	}
	how := reachOf(found.name, found.text, found.sure)
	if how != nowhere && len(found.text) >= minCopy {
		l.add(found.text, how)
	}
	if l.own != nil && (how != nowhere || depth == 0 && found.sure == hinted && isOwnSecret(found)) {
		l.own.add(found.text, ownWord)
	}
}

func isOwnSecret(found lesson) bool { return reachOf(found.name, found.text, marked) != nowhere }

// pieces learns the secrets that a text is built from, since a provider or a function may pass on one of them alone.
func (l *learner) pieces(found lesson, depth int) {
	const maxDepth = 3
	if depth == maxDepth || len(found.text) < minCredential {
		return
	}
	within := min(found.sure, enclosed)
	if decoded, _, err := document.Decode(found.text); err == nil {
		l.text(lesson{found.name, strings.TrimSpace(decoded), found.sure}, depth+1)
		return
	}
	if parsed, isDocument := document.Parse(found.text); isDocument {
		l.walk(found.name, parsed.Value, within, depth+1)
		return
	}
	for _, typed := range appendTyped(nil, found.text, strongHint) {
		secret := found.text[typed.start:typed.end]
		if _, password, isUserInfo := strings.Cut(secret, ":"); isUserInfo && typed.reason == shaped {
			secret = password
		}
		l.text(lesson{"password", secret, within}, maxDepth)
	}
	if isIdentifier(found.text) {
		return
	}
	endsPart := func(r rune) bool { return strings.ContainsRune(" \t\r\n\"'=,;", r) }
	for part := range strings.FieldsFuncSeq(found.text, endsPart) {
		if len(part) < len(found.text) && !strings.Contains(part, "://") {
			l.text(lesson{"", part, hinted}, maxDepth)
		}
	}
}
