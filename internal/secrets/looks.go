package secrets

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"sync"
)

func isLower(c byte) bool  { return c-'a' < 26 }
func isUpper(c byte) bool  { return c-'A' < 26 }
func isDigit(c byte) bool  { return c-'0' < 10 }
func isLetter(c byte) bool { return isLower(c | 0x20) }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }

func isSeparator(r rune) bool { return r >= 0x80 || !isAlnum(byte(r)) }

func setOf(words ...string) map[string]bool {
	set := make(map[string]bool, len(words))
	for _, word := range words {
		set[word] = true
	}
	return set
}

// lazyPattern compiles a pattern on first use, since most runs need few of them.
func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// minCredential is the length from which a text can look like a credential.
const minCredential = 8

// looksLikeCredential reports whether a text is one that nobody would write by chance, or as a setting.
func looksLikeCredential(text string) bool {
	if len(text) < minCredential || strings.ContainsAny(text, " \t\r\n") || isIdentifier(text) {
		return false
	}
	mixesSymbols := strings.ContainsAny(text, "!#$%^&+?~") && strings.ContainsAny(text, "0123456789")
	return mixesSymbols && !strings.ContainsAny(text, `{}"`) || hasRandomRun(text)
}

func hasRandomRun(text string) bool {
	for run := range strings.FieldsFuncSeq(text, isSeparator) {
		if isRandom(run, len(run) == len(text)) {
			return true
		}
	}
	return false
}

// isRandom judges a run of letters and digits. Alone, it is all of its text.
func isRandom(run string, isAlone bool) bool {
	const longRun, leastDigits = 20, 8
	if len(run) < minCredential {
		return false
	}
	pieces, words, inWords := 0, 0, 0
	for rest := run; rest != ""; pieces++ {
		piece := firstPiece(rest)
		rest = rest[len(piece):]
		if len(piece) > 2 && isLower(piece[len(piece)-1]) && strings.ContainsAny(piece, "aeiouAEIOU") {
			words++
			inWords += len(piece)
		}
	}
	switch {
	case pieces == 1 && isDigit(run[0]):
		return len(run) >= longRun || !isAlone && len(run) >= leastDigits
	case pieces == 1:
		return len(run) >= longRun
	case words >= 2 && 5*inWords >= 3*len(run): // AmazonS3FullAccess
		return false
	case pieces == 2: // Summer2024 and 5e217093, but not postgres14
		return strings.ContainsAny(run, "0123456789") && (words == 0 || isUpper(run[0]) || len(run) >= longRun)
	}
	return true
}

// firstPiece returns the digits, the capitals or the word that a run starts with.
func firstPiece(run string) string {
	isSame, start := isLower, 0
	switch {
	case isDigit(run[0]):
		isSame = isDigit
	case isUpper(run[0]) && len(run) > 1 && isLower(run[1]):
		start = 1
	case isUpper(run[0]):
		isSame = isUpper
	}
	end := start + 1
	for end < len(run) && isSame(run[end]) {
		end++
	}
	return run[:end]
}

const (
	hostPattern = `(\*\.)?([a-z0-9_]([a-z0-9_-]*[a-z0-9])?\.)+` +
		`([a-z]{2}|com|net|org|dev|app|cloud|internal|local|example|test|gov|edu|info|biz|lan|svc|corp|aws|goog)\.?`
	tagPattern = `(:[\w.-]+)?(@sha256:[0-9a-f]+)?`
)

var (
	// These name a thing, whatever is in them.
	identifierShape = lazyPattern(`^(` + strings.Join([]string{
		`arn:[^:]*:.*`,
		`/subscriptions/.*`,
		`(projects|organizations|folders)/[\w./@:-]+`,
	}, "|") + `)$`)
	awsIDShape = lazyPattern(`^(i|ami|vpc|subnet|sg|sgr|rtb|igw|nat|eni|acl|vol|snap|lt|fs|fsap|pl|pcx|` +
		`tgw|tgw-\w+|vpce|eipalloc)-[0-9a-f]{8,17}$`)
	hostShape = lazyPattern(`^([\w.+-]+@)?` + hostPattern + `(:\d+)?$`)
	// These name a thing unless a part of them is random, as in the URL of a webhook.
	locationShape = lazyPattern(`^(` + strings.Join([]string{
		`[a-z][a-z0-9+:]*://[\w.-]+(:\d+)?(/[\w./%~+=:-]*)?`,
		`(\.{0,2}|~)(/[\w.@+-]+)+/?`,
		`[A-Za-z]:\\.*`,
		`[\w.-]+(/[\w.-]+)+/?`,
	}, "|") + `)$`)
	imageShape = lazyPattern(`^` + hostPattern + `(:\d+)?(/[a-z0-9._-]+)+` + tagPattern + `$|` +
		`^[a-z0-9._/-]+:(v?\d+(\.\d+)+[\w.-]*|latest)$|^[a-z0-9._-]+(/[a-z0-9._-]+)+:[\w.-]+$`)
	uuidShape   = lazyPattern(`^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$`)
	regionShape = lazyPattern(`^([a-z]{2}(-gov)?|europe|asia|australia|africa|(north|south)america)-` +
		`(north|south|east|west|central)+-?\d(-?[a-f])?$|` +
		`^(north|south|east|west|central)+(us|europe|asia|india)\d?$|` +
		`^(uk|japan|korea|france|germany|canada|brazil|australia|sweden|norway)(north|south|east|west|central)+$`)
)

// isIdentifier reports whether a text says where or which something is: an ARN, an id, a host, a network, an image
// or a path. A reviewer needs those wherever they occur.
func isIdentifier(text string) bool {
	const longest = 2048
	if len(text) > longest {
		return false
	}
	if !strings.ContainsAny(text, ":/.") { // all other shapes need one of these
		return isAWSID(text)
	}
	address, _, _ := strings.Cut(text, "/")
	if _, err := netip.ParseAddr(address); err == nil {
		return true
	}
	if identifierShape().MatchString(text) || hostShape().MatchString(text) || imageShape().MatchString(text) {
		return true
	}
	return locationShape().MatchString(text) && !hasRandomRun(withoutHost(text))
}

func isAWSID(text string) bool {
	const leastDigits = 8
	dash := strings.LastIndexByte(text, '-')
	return dash > 0 && len(text)-dash > leastDigits && awsIDShape().MatchString(text)
}

var directions = []string{"north", "south", "east", "west", "central"}

func isRegion(text string) bool {
	isInText := func(direction string) bool { return strings.Contains(text, direction) }
	return slices.ContainsFunc(directions, isInText) && regionShape().MatchString(text)
}

func isUUID(text string) bool {
	const size = 36
	return len(text) == size && uuidShape().MatchString(text)
}

func withoutHost(location string) string {
	if _, rest, isURL := strings.Cut(location, "://"); isURL {
		_, location, _ = strings.Cut(rest, "/")
	}
	return location
}

// switchWords are values that set something, and that nobody takes for a password.
var switchWords = setOf(
	"true", "false", "null", "none", "nil", "yes", "off", "auto", "always", "never",
	"enabled", "disabled", "required", "optional",
)

var everydayWords = setOf(
	"production", "prod", "staging", "stage", "development", "dev", "test", "testing", "sandbox", "preview", "default",
	"example", "admin", "administrator", "root", "user", "username", "password", "secret", "token", "postgres",
	"postgresql", "mysql", "mariadb", "oracle", "redis", "master", "main", "primary",
	"secondary", "standard", "private",
	"public", "internal", "external", "localhost", "database", "terraform", "ubuntu", "http", "https", "string",
	"application/json", "allow", "deny",
)

// isEveryday reports whether a text is so common that hiding its copies would blank out the plan.
func isEveryday(text string) bool {
	const longest = 26
	if len(text) > longest {
		return false
	}
	text = strings.ToLower(text)
	return switchWords[text] || everydayWords[text] || isRegion(text)
}

var (
	referenceStarts = []string{
		"${", "%{", "{{", "#{", "%s", "%(", "(sensitive", "(known", "***", "@Microsoft.",
		"vault:", "ref+", "secretref:",
	}
	variableShape = lazyPattern(`^(\$[A-Z_]+[A-Z0-9_]*|\$[a-z_]+|\$\d|%\w+%|<[\w -]+>)$`)
)

// standsForSecret reports whether a text is code or a placeholder, where a secret could have been.
// Code must stay in view, since it runs.
func standsForSecret(text string) bool {
	startsText := func(start string) bool { return strings.HasPrefix(text, start) }
	return IsCut(text) || isRedactedPlaceholder(text) || slices.ContainsFunc(referenceStarts, startsText) ||
		strings.Contains(text, "$(") || strings.Count(text, "`") >= 2 ||
		strings.ContainsAny(text, "$%<") && variableShape().MatchString(text)
}

// longText is the length from which words do not repeat by chance.
const longText = 16

// isLongAndMixed reports whether a text is at least no setting, although it may be made of words.
func isLongAndMixed(text string) bool {
	return len(text) >= longText && !strings.Contains(text, " ") &&
		strings.ContainsAny(text, "0123456789") && strings.ToLower(text) != text
}
