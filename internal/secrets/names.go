package secrets

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/planinspect/planinspect/planfile/schema"
	"github.com/planinspect/planinspect/planfile/value"
)

// words splits a name such as "dbPassword" or "DB_PASSWORD" into lower-case words.
func words(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if !unicode.IsLetter(r) || unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		if previous = r; unicode.IsLetter(r) {
			spaced.WriteRune(unicode.ToLower(r))
		}
	}
	return strings.Fields(spaced.String())
}

// among reports whether word is in a list that is separated and enclosed by blanks.
func among(word, list string) bool { return strings.Contains(list, " "+word+" ") }

const (
	secretWords = " password passwords passwd pass pwd passphrase passcode secret token credential credentials apikey psk" +
		" kubeconfig dsn bearer jwt sas pat plaintext "
	secretPairs = " private_key api_key access_key client_key auth_key license_key signing_key encryption_key master_key" +
		" shared_key account_key app_key application_key customer_key security_key key_material connection_string conn_str" +
		" kube_config webhook_url oauth_key "
	// These say only what form a secret has, as in private_key_pem.
	formWords = " value string data content json pem base b raw plain encoded hash wo "
	// A name that ends in one of these describes a secret, or points at one, without holding it.
	aboutWords = " id ids arn arns name names type types version versions ttl length count enabled file files path paths" +
		" policy ref format algorithm mode prefix suffix expiry expiration days seconds age size units validity required" +
		" endpoint url uri scope scopes description method status at date time region fingerprint reset role source "
	// A key that follows one of these names a thing, or is public.
	plainKeyWords = " public hash range sort partition kms tag object s state map foreign row group label project cache lookup "
	payloadWords  = " value values result content contents data text payload body key material string json pem base code "
)

// IsAttributeName reports whether a key is spelled like an attribute. Any other key of a secret value is data, and secret too.
func IsAttributeName(key string) bool {
	return len(key) < 64 && strings.Trim(key, "abcdefghijklmnopqrstuvwxyz0123456789_") == ""
}

// isCredentialName reports whether a name all but says that its value is a credential: it ends in such a word.
func isCredentialName(name string) bool {
	words := words(name)
	for len(words) > 1 && among(words[len(words)-1], formWords) {
		words = words[:len(words)-1]
	}
	return len(words) > 0 && endsInSecret(words)
}

func endsInSecret(words []string) bool {
	last := len(words) - 1
	return among(words[last], secretWords) || strings.HasSuffix(words[last], "password") || last > 0 && among(words[last-1]+"_"+words[last], secretPairs)
}

// isSuspectName casts a wider net, for where no schema speaks.
func isSuspectName(name string) bool {
	words := words(name)
	last := len(words) - 1
	switch {
	case last < 0:
		return false
	case endsInSecret(words) || among(words[last], " secrets tokens auth authorization pin "):
		return true
	case among(words[last], aboutWords):
		return false
	}
	for end := range words {
		if endsInSecret(words[:end+1]) {
			return true
		}
	}
	return last > 0 && words[last] == "key" && !among(words[last-1], plainKeyWords)
}

func isSecretType(resourceType string) bool {
	return slices.ContainsFunc(words(resourceType), func(word string) bool {
		return among(word, secretWords) || among(word, " secrets key ")
	})
}

func isPayloadName(name string) bool {
	words := words(name)
	return len(words) > 0 && among(words[len(words)-1], payloadWords) && words[0] != "public"
}

// markNamed marks the strings in v that stand under a name that picks chooses.
func markNamed(v value.Value, name string, picks func(string) bool) value.Value {
	switch {
	case v.Kind() == value.String && v.Reveal() != "" && picks(name):
		return v.Mark()
	case v.Len() > 0 && name != "" && picks(name):
		return markWhere(v, func(text string) bool { return text != "" }, func(string) bool { return false })
	}
	return v.Rewrite(func(step value.Step, member value.Value) value.Value { return markNamed(member, step.Name, picks) })
}

// markStrings marks each string whose own name picks chooses. A structure with such a name
// mostly holds settings, which are used elsewhere in the open.
func markStrings(v value.Value, name string, picks func(string) bool) value.Value {
	if v.Kind() == value.String {
		return markNamed(v, name, picks)
	}
	return v.Rewrite(func(step value.Step, member value.Value) value.Value {
		return markStrings(member, cmp.Or(step.Name, name), picks)
	})
}

// guess marks what looks secret among the attributes of v that block does not know.
func guess(v value.Value, block *schema.Block) value.Value {
	return v.Rewrite(func(step value.Step, member value.Value) value.Value {
		switch attr := block.Attribute(step.Name); {
		case attr == nil:
			return markNamed(member, step.Name, isSuspectName)
		case attr.Nested == nil:
			return member
		case attr.Nesting <= schema.Group && member.Kind().IsMapping():
			return guess(member, attr.Nested)
		default:
			return member.Rewrite(func(_ value.Step, item value.Value) value.Value { return guess(item, attr.Nested) })
		}
	})
}

// covers reports whether block knows every attribute of v that holds anything.
func covers(block *schema.Block, v value.Value) bool {
	if block == nil {
		return false
	}
	members, attrs := v.Members(), block.Attributes
	for i := range members {
		member := &members[i]
		for len(attrs) > 0 && attrs[0].Name != member.Name && attrs[0].Name < member.Name { // both are sorted
			attrs = attrs[1:]
		}
		var attr *schema.Attribute
		if len(attrs) > 0 && attrs[0].Name == member.Name {
			attr, attrs = &attrs[0], attrs[1:]
		}
		switch {
		case attr == nil:
			if member.Value.Len() > 0 || member.Value.Kind() == value.String && member.Value.Reveal() != "" {
				return false
			}
		case attr.Nested == nil:
		case attr.Nesting <= schema.Group && member.Value.Kind().IsMapping():
			if !covers(attr.Nested, member.Value) {
				return false
			}
		case slices.ContainsFunc(member.Value.Members(), func(item value.Member) bool { return !covers(attr.Nested, item.Value) }):
			return false
		}
	}
	return true
}
