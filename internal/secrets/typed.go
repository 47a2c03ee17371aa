package secrets

import "strings"

// typedFinder finds the credentials that people type into scripts, settings and URLs. It reads no one syntax,
// so that it works on any of them, escaped or cut short: it looks at each word, and at what follows it.
type typedFinder struct {
	text string
	// enough is the hint from which a name decides alone.
	enough hint
	// label is the value of the last "name" or "key", which says what the "value" after it is.
	label string
	spans []span
}

var nameBytes = func() (set [256]bool) {
	for c := range set {
		set[c] = isAlnum(byte(c)) || c == '_' || c == '-' || c == '.'
	}
	return set
}()

func appendTyped(spans []span, text string, enough hint) []span {
	f := typedFinder{text: text, enough: enough, spans: spans}
	for start := 0; start < len(text); {
		end := start
		for end < len(text) && nameBytes[text[end]] {
			end++
		}
		if end > start {
			end = max(end, f.word(start, end))
		}
		start = end + 1
	}
	return f.spans
}

// word looks at one word, and returns the end of the secret that it leads to, or 0.
func (f *typedFinder) word(start, end int) int {
	if start > 0 && f.text[start-1] == '\\' && end-start > 1 { // the n of an escaped line end
		start++
	}
	if from, to := shapeAt(f.text[start:]); to > 0 {
		return f.add(start+from, start+to, shaped)
	}
	if to := f.gluedPassword(start); to > 0 {
		return to
	}
	rest := f.text[end:]
	switch {
	case len(rest) < 2:
		return 0
	case strings.HasPrefix(rest, "://"):
		return f.userInfo(end + len("://"))
	case rest[0] == ':' && rest[1] != ' ' && rest[1] != '\t':
		return f.beforeDriver(end + 1)
	case rest[0] == '>' && start > 0 && f.text[start-1] == '<':
		return f.named(hintOf(f.text[start:end]), end+1, end+1+indexOrEnd(rest[1:], "<\n"))
	}
	if at, separator := afterSeparator(f.text, end); separator != 0 {
		return f.assignment(start, end, at, separator)
	}
	return f.argument(start, end)
}

func (f *typedFinder) add(start, end int, reason Reason) int {
	f.spans = append(f.spans, span{start: start, end: end, reason: reason})
	return end
}

func (f *typedFinder) named(found hint, start, end int) int {
	if !isNamedSecret(found, f.enough, f.text[start:end]) {
		return 0
	}
	return f.add(start, end, named)
}

// longestValue bounds each look ahead, which keeps the whole search in step with the text.
const longestValue = 4096

func indexOrEnd(text, stops string) int {
	text = text[:min(len(text), longestValue)]
	if i := strings.IndexAny(text, stops); i >= 0 {
		return i
	}
	return len(text)
}

// afterSeparator passes over a name's closing quote, and an = or a colon. The separator is 0 if there is none.
func afterSeparator(text string, at int) (next int, separator byte) {
	for at < len(text) && (text[at] == '\\' || text[at] == '"' || text[at] == '\'') {
		at++
	}
	rest := text[afterSpaces(text, at):]
	if len(rest) < 2 || rest[0] != '=' && rest[0] != ':' || rest[1] == '=' {
		return 0, 0
	}
	after := strings.TrimPrefix(rest[1:], ">")
	return afterSpaces(text, len(text)-len(after)), rest[0]
}

func afterSpaces(text string, at int) int {
	for at < len(text) && (text[at] == ' ' || text[at] == '\t') {
		at++
	}
	return at
}

func (f *typedFinder) assignment(nameStart, nameEnd, at int, separator byte) int {
	name := f.text[nameStart:nameEnd]
	isLabel := strings.EqualFold(name, "name") || strings.EqualFold(name, "key")
	if strings.EqualFold(name, "value") {
		name, f.label = f.label, ""
	}
	found := hintOf(name)
	if name == "list" && strings.Contains(f.lookBack(nameStart), "chpasswd:") { // cloud-init's user:password lines
		found = strongHint
	}
	if found == noHint && !isLabel {
		return 0
	}
	start, end, isQuoted := quotedAt(f.text, at)
	switch {
	case isQuoted:
	case separator == '=':
		end = at + indexOrEnd(f.text[at:], " \t\r\n\"'\\;&")
	case startsLine(f.text[:nameStart]):
		start, end = yamlValueAt(f.text, at)
	default: // a sentence, or a mapping on one line
		found, end = min(found, weakHint), at+indexOrEnd(f.text[at:], " \t\r\n\"'\\,}")
	}
	if isLabel {
		f.label = f.text[start:end]
		return 0
	}
	if isCall := !isQuoted && strings.ContainsAny(f.text[start:end], "([{"); isCall {
		found = min(found, weakHint)
	}
	return f.named(found, start, end)
}

// quotedAt returns what is between the quotes that open at a place. They may be escaped, as in JSON within JSON.
func quotedAt(text string, at int) (start, end int, isQuoted bool) {
	rest := strings.TrimLeft(text[at:], `\`)
	if rest == "" || rest[0] != '"' && rest[0] != '\'' {
		return at, at, false
	}
	start = len(text) - len(rest) + 1
	escapes := start - 1 - at
	for i, run := start, 0; i < min(len(text), start+longestValue) && text[i] != '\n'; i++ {
		switch {
		case text[i] == '\\':
			run++
			continue
		case text[i] == rest[0] && run%(2*escapes+2) == escapes:
			return start, i - escapes, true
		}
		run = 0
	}
	return at, at, false
}

func startsLine(before string) bool {
	before = strings.TrimRight(before, " \t-")
	return before == "" || strings.HasSuffix(before, "\n") || strings.HasSuffix(before, `\n`) ||
		strings.HasSuffix(before, `\`) || strings.HasSuffix(before, `"`)
}

// yamlValueAt returns the rest of a line, up to a comment or anything that a shell would run, or else a block of text.
func yamlValueAt(text string, at int) (start, end int) {
	line := text[at : at+indexOrEnd(text[at:], "\r\n\"\\")]
	if header := strings.TrimRight(line, "+- "); header == "|" || header == ">" {
		return blockAfter(text, at+len(line))
	}
	for _, stop := range []string{" #", "; ", " |", " &"} {
		line, _, _ = strings.Cut(line, stop)
	}
	return at, at + len(strings.TrimRight(line, " \t"))
}

// blockAfter returns the lines after a place that are indented as far as the first of them.
func blockAfter(text string, at int) (start, end int) {
	body := strings.TrimLeft(text[at:], "\r\n")
	indent := body[:len(body)-len(strings.TrimLeft(body, " "))]
	start = len(text) - len(body)
	end = start
	for line := range strings.Lines(body[:min(len(body), longestValue)]) {
		if indent == "" || !strings.HasPrefix(line, indent) {
			break
		}
		end += len(line)
	}
	end = start + len(strings.TrimRight(text[start:end], "\r\n"))
	return min(start+len(indent), end), end
}

// userInfo finds all that stands before the @ of a URL, unless that is only a user's name.
func (f *typedFinder) userInfo(at int) int {
	link := f.text[at : at+indexOrEnd(f.text[at:], " \t\r\n\"<>\\")]
	link, _, _ = strings.Cut(link, "://") // that is the next URL's
	first := strings.IndexByte(link, '@')
	if first < 0 {
		return 0
	}
	// People do not escape their passwords, so one may hold a slash or an @ of its own.
	info := link[:strings.LastIndexByte(link[:first+indexOrEnd(link[first:], "/?#")], '@')]
	user, password, hasPassword := strings.Cut(info, ":")
	port, _, hasPath := strings.Cut(password, "/")
	switch {
	case strings.ContainsAny(user, "/?#") || hasPath && strings.Trim(port, "0123456789") == "":
		return 0
	case hasPassword && password != "" && !standsForSecret(password),
		looksLikeCredential(user) && !standsForSecret(user):
		return f.add(at, at+len(info), shaped)
	}
	return 0
}

// beforeDriver finds the password in user:password@tcp(host), as Go's drivers write it.
func (f *typedFinder) beforeDriver(at int) int {
	const longest = 128
	rest := f.text[at:min(len(f.text), at+longest)]
	size := strings.Index(rest, "@tcp(")
	if size <= 0 || strings.ContainsAny(rest[:size], " \t\r\n\"") || standsForSecret(rest[:size]) {
		return 0
	}
	return f.add(at, at+size, shaped)
}
