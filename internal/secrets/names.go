package secrets

import (
	"maps"
	"slices"
	"strings"
)

// hint is how strongly a name says that its value is a credential.
type hint uint8

const (
	noHint hint = iota
	// weakHint needs a value that looks like a credential: stripe_key, auth.
	weakHint
	// likelyHint is enough for a variable. In a map or a document, such a name often points at a secret by its name.
	likelyHint
	strongHint
)

// hints are by a name's last word.
var hints = map[string]hint{
	"password": strongHint, "passwords": strongHint, "passwd": strongHint, "pass": strongHint, "pwd": strongHint,
	"pw": strongHint, "passphrase": strongHint, "passcode": strongHint, "apikey": strongHint, "psk": strongHint,
	"token": strongHint, "kubeconfig": strongHint, "plaintext": strongHint,
	"secret": likelyHint, "credential": likelyHint, "credentials": likelyHint, "dsn": likelyHint, "pat": likelyHint,
	"sas": likelyHint, "jwt": likelyHint, "bearer": likelyHint,
	"secrets": weakHint, "tokens": weakHint, "auth": weakHint, "authorization": weakHint, "pin": weakHint,
	"sig": weakHint, "signature": weakHint, "salt": weakHint, "verify": weakHint, "sshkey": strongHint,
	"requirepass": strongHint, "masterauth": strongHint,
}

// gluedWords count at the end of a longer word too, as in PGPASSWORD.
var gluedWords = []string{"password", "passwd", "secret", "token", "apikey"}

// strongPairs are by the last word, and then the one before it.
var strongPairs = map[string]map[string]bool{
	"key": setOf("private", "api", "access", "secret", "client", "auth", "license", "signing", "encryption", "master",
		"shared", "account", "app", "application", "customer", "security", "oauth", "preshared"),
	"keys": setOf("api", "private", "secret"),
	"secret": setOf("client", "app", "api", "jwt", "session", "webhook", "signing", "shared", "oauth", "cookie",
		"consumer", "auth", "hmac", "key"),
	"string": setOf("connection"), "str": setOf("conn"), "material": setOf("key"), "config": setOf("kube"),
	"url": setOf("webhook"),
}

// plainQualifiers make the word after them name or place a thing, as in page_token and kms_key.
var plainQualifiers = setOf(
	"page", "next", "continuation", "creation", "idempotency", "automount", "pull", "tls", "existing", "proxy",
	"public", "hash", "range", "sort", "partition", "kms", "tag", "object", "s", "state", "map", "foreign", "row",
	"group", "label", "project", "cache", "lookup", "topology", "host", "routing",
)

// formWords say only what form a secret has, as in private_key_pem.
var formWords = setOf("value", "string", "data", "content", "json", "pem", "base", "b", "raw", "plain", "encoded",
	"hash", "wo")

// lastWord splits the last word off a name such as "dbPassword" or "DB_PASSWORD2", and returns it in lower case.
func lastWord(name string) (rest, word string) {
	end := len(name)
	for end > 0 && !isLetter(name[end-1]) {
		end--
	}
	start := end
	for start > 0 && isLetter(name[start-1]) && (start == end || !isUpper(name[start]) || isUpper(name[start-1]) &&
		(start+1 == end || isUpper(name[start+1]))) {
		start--
	}
	return name[:start], strings.ToLower(name[start:end])
}

// hintEndings has the last two letters of each word that hintOf knows. Most names fail that test, and need no other.
var hintEndings = func() (endings [32][32]bool) {
	words := slices.Collect(maps.Keys(hints))
	words = slices.AppendSeq(words, maps.Keys(strongPairs))
	words = slices.AppendSeq(words, maps.Keys(formWords))
	for _, word := range words {
		last := len(word) - 1
		for before := range byte(len(endings)) {
			if last == 0 || before == word[last-1]%32 {
				endings[before][word[last]%32] = true
			}
		}
	}
	return endings
}()

func mayHint(name string) bool {
	last := len(name) - 1
	return last < 1 || !isLetter(name[last]) || hintEndings[name[last-1]%32][name[last]%32] // of either case
}

func hintOf(name string) hint {
	if name == "" || !mayHint(name) {
		return noHint
	}
	rest, word := lastWord(name)
	_, qualifier := lastWord(rest)
	found := hints[word]
	switch {
	case strongPairs[word][qualifier]:
		return strongHint
	case formWords[word] && qualifier != "":
		return hintOf(rest)
	case word == "key" && qualifier != "":
		found = weakHint
	case word == "secret" && strings.HasSuffix(name, "_SECRET"): // a variable of the environment
		found = strongHint
	case found == noHint:
		i := slices.IndexFunc(gluedWords, func(glued string) bool { return strings.HasSuffix(word, glued) })
		if i >= 0 {
			found = hints[gluedWords[i]]
		}
	}
	if found != noHint && plainQualifiers[qualifier] && !ignoresQualifier(word) {
		return min(found-1, weakHint)
	}
	return found
}

// ignoresQualifier picks the words that never name or place a thing, as in proxy_password and hash_salt.
func ignoresQualifier(word string) bool { return strings.HasPrefix(word, "pass") || word == "salt" }

// isNamedSecret reports whether a text is a credential, given a name's hint. From enough on, the name decides alone.
func isNamedSecret(found, enough hint, text string) bool {
	isCount := len(text) < minOwn && strings.Trim(text, "0123456789") == ""
	switch {
	case found == noHint || isCount || standsForSecret(text):
		return false
	case found < enough:
		return looksLikeCredential(text) && !isUUID(text)
	}
	return !switchWords[strings.ToLower(text)] && !isIdentifier(text)
}

// holdsCredentials reports whether a name is that of a collection of them, whose own keys then say little.
func holdsCredentials(name string) bool {
	return strings.HasSuffix(name, "s") && hintOf(name) != noHint
}

// identifierWords end the names of values that say which thing is meant.
var identifierWords = setOf(
	"id", "ids", "arn", "arns", "name", "names", "dbname", "username", "user", "login", "host", "hostname", "namespace",
	"database", "bucket", "port", "region", "zone", "image", "tag", "version", "domain",
	"endpoint", "address", "project",
	"environment", "env", "engine", "type", "kind", "role", "identifier", "repository", "digest", "commit", "path",
)

func isIdentifierName(name string) bool {
	_, word := lastWord(name)
	return identifierWords[word]
}

// aboutWords end the names that describe a secret, or point at one, without holding it.
var aboutWords = setOf(
	"types", "versions", "ttl", "length", "count", "enabled", "file", "files", "paths", "policy", "ref", "format",
	"algorithm", "mode", "prefix", "suffix", "expiry", "expiration", "days", "seconds", "age", "size", "units",
	"validity", "required", "url", "uri", "scope", "scopes", "description", "method", "status", "at", "date", "time",
	"fingerprint", "reset", "source",
)

// isSuspectName casts a wide net, for where no schema speaks: any word of the name may hint at a credential.
func isSuspectName(name string) bool {
	if hintOf(name) != noHint {
		return true
	}
	rest, word := lastWord(name)
	if aboutWords[word] || identifierWords[word] {
		return false
	}
	for ; rest != ""; rest, _ = lastWord(rest) {
		if hintOf(rest) >= likelyHint {
			return true
		}
	}
	return false
}

func isSecretType(resourceType string) bool {
	return slices.ContainsFunc(strings.Split(resourceType, "_"), func(word string) bool {
		return hints[word] >= likelyHint || word == "secrets" || word == "key"
	})
}

var payloadWords = setOf("value", "values", "result", "content", "contents", "data", "text", "payload", "body", "key",
	"material", "string", "json", "pem", "base", "code")

// isPayloadName picks the attribute that holds the secret, in a type that isSecretType.
func isPayloadName(name string) bool {
	_, word := lastWord(name)
	return payloadWords[word] && !strings.HasPrefix(name, "public")
}

// MayBeDeclared reports whether a key within a hidden object can stay in a redacted copy, where a schema may demand it.
func (m *Mask) MayBeDeclared(key string) bool { return mayBeDeclared(key) && !m.Contains(key) }

// mayBeDeclared reports whether a key is spelled like an attribute that a schema or a type declares.
func mayBeDeclared(key string) bool {
	const longest = 64
	isPlain := len(key) < longest && strings.Trim(key, "abcdefghijklmnopqrstuvwxyz0123456789_") == ""
	return isPlain && !looksLikeCredential(key)
}
