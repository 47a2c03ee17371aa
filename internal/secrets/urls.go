package secrets

import "strings"

// findURLPassword returns the place of the first credential in a URL within text, or -1.
func findURLPassword(text string) (start, end int) {
	for offset := 0; ; {
		i := strings.Index(text[offset:], "://")
		if i < 0 {
			return -1, -1
		}
		offset += i + len("://")
		link := text[offset:]
		if stop := strings.IndexAny(link, " \t\r\n\"'<>,"); stop >= 0 {
			link = link[:stop]
		}
		link, _, _ = strings.Cut(link, "://") // the next round sees the next URL
		if start, end = findCredential(link); start < end && !isPlaceholder(link[start:end]) {
			return offset + start, offset + end
		}
	}
}

// findCredential looks in a URL without its scheme: for a password, a token in place of a user, or a query parameter.
func findCredential(link string) (start, end int) {
	const minToken = 32
	authority, _, _ := strings.Cut(link, "/")
	if at := strings.LastIndexByte(authority, '@'); at >= 0 {
		if colon := strings.IndexByte(authority[:at], ':'); colon >= 0 && colon+1 < at {
			return colon + 1, at
		}
		if at >= minToken {
			return 0, at
		}
	}
	for offset := 0; ; {
		i := strings.IndexAny(link[offset:], "?&;")
		if i < 0 {
			return 0, 0
		}
		offset += i + 1
		parameter := link[offset:]
		if stop := strings.IndexAny(parameter, "?&;"); stop >= 0 {
			parameter = parameter[:stop]
		}
		if name, setting, _ := strings.Cut(parameter, "="); setting != "" && (isCredentialName(name) || among(name, " sig sshkey ")) {
			return offset + len(name) + 1, offset + len(parameter)
		}
	}
}

func isPlaceholder(text string) bool {
	return strings.HasPrefix(text, "${") || strings.HasPrefix(text, "{{") || strings.HasPrefix(text, "$(") || strings.HasPrefix(text, "(sensitive")
}
