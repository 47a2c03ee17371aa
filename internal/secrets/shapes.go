package secrets

import (
	"regexp"
	"strings"
)

// shape is a kind of token that its issuer makes easy to recognise.
type shape struct {
	prefix string
	// rest matches what follows the prefix. If it has a group, only that is secret.
	rest func() *regexp.Regexp
}

func newShape(prefix, rest string) shape {
	return shape{prefix, lazyPattern(`^(?:` + rest + `)`)}
}

var shapes = []shape{
	newShape("AKIA", `[A-Z0-9]{16}\b`), // AWS
	newShape("ASIA", `[A-Z0-9]{16}\b`),
	newShape("AIza", `[\w-]{30,}`), // Google
	newShape("ya29.", `[\w.-]{20,}`),
	newShape("GOCSPX-", `[\w-]{20,}`),
	newShape("gh", `[pousr]_\w{20,}`), // GitHub
	newShape("github_pat_", `\w{20,}`),
	newShape("gl", `(?:pat|dt|rt|cbt|ptt|oas|sa)[-_][\w.-]{16,}`), // GitLab, Grafana
	newShape("xox", `[abeprs]-[\w-]{10,}`),                        // Slack
	newShape("xapp-", `[\w-]{10,}`),
	newShape("hooks.slack.", `[a-z]+/(?:services|workflows|triggers)/\w+/\w+/([\w/]+)`),
	newShape("discord.com", `/api/webhooks/\d+/([\w-]+)`),
	newShape("sk_", `(?:live|test)_\w{10,}`), // Stripe
	newShape("rk_", `(?:live|test)_\w{10,}`),
	newShape("whsec_", `\w{16,}`),
	newShape("sk-", `(?:(?:ant|proj|svcacct)-[\w-]{20,}|[A-Za-z0-9]{32,})`), // Anthropic, OpenAI
	newShape("SG.", `[\w-]{16,}\.[\w-]{16,}`),                               // SendGrid
	newShape("npm_", `[A-Za-z0-9]{30,}`),
	newShape("pypi-", `AgE[\w-]{30,}`),
	newShape("dckr_pat_", `[\w-]{20,}`),
	newShape("hv", `[sbr]\.[\w-]{20,}`), // Vault
	newShape("do", `[opr]_v1_\w{30,}`),  // DigitalOcean
	newShape("dapi", `[0-9a-f]{32}`),    // Databricks
	newShape("shp", `(?:at|ss|ca|pa)_\w{30,}`),
	newShape("hf_", `[A-Za-z]{30,}`),
	newShape("tskey-", `[\w-]{16,}`),
	newShape("NRAK-", `[A-Z0-9]{20,}`),
	newShape("AGE-SECRET-KEY-", `[A-Z0-9]{20,}`),
	newShape("eyJ", `[\w-]{8,}\.eyJ[\w-]{4,}\.[\w-]*`), // a JSON web token
	// Only the alphabet of a key counts, so that its first line cannot hide the code after it.
	newShape("-----BEGIN", ` [A-Z ]*PRIVATE KEY[A-Z ]*-----`+lineBreak+`*((?:`+keyLine+lineBreak+`+)*?`+keyLine+`)`+
		`(?:`+lineBreak+`*-----END|`+lineBreak+`*$)`),
}

const (
	lineBreak = `(?:\s|\\+[rn])`
	keyLine   = `(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]*|[\w+/=-]+)`
)

// shapeStarts has the first two bytes of each prefix. Most words fail that test, and need no other.
var shapeStarts = func() (starts [128][128]bool) {
	for _, s := range shapes {
		starts[s.prefix[0]][s.prefix[1]] = true
	}
	return starts
}()

// shapeAt returns the secret part of the token that a text starts with. It is empty if there is none.
func shapeAt(text string) (start, end int) {
	const shortest, longest = 14, 16 << 10
	if len(text) < shortest || text[1] >= 128 || !shapeStarts[text[0]][text[1]] {
		return 0, 0
	}
	for _, s := range shapes {
		if !strings.HasPrefix(text, s.prefix) {
			continue
		}
		skip := len(s.prefix)
		switch match := s.rest().FindStringSubmatchIndex(text[skip:min(len(text), longest)]); len(match) {
		case 0:
		case 2:
			return 0, skip + match[1]
		default:
			return skip + match[2], skip + match[3]
		}
	}
	return 0, 0
}
