package secrets

import (
	"slices"
	"strings"
)

// flagHint is the hint of a word that its value follows as the next argument.
func flagHint(word string) hint {
	switch {
	case word == "Bearer" || word == "Basic" || word == "bearer" || word == "-p":
		return weakHint
	case strings.HasPrefix(word, "--") && !strings.HasPrefix(word, "--no-"):
		return hintOf(word)
	}
	return noHint
}

// passwordFlags has the short flags that take a password, with the programs for which they do.
var passwordFlags = map[string][]string{
	"-p": {"sshpass", "login", "mongo", "mongosh", "mongodump", "mongorestore"},
	"-P": {"sqlcmd"},
	"-a": {"redis-cli", "valkey-cli"},
	"-w": {"ldapsearch", "ldapadd", "ldapmodify"},
}

// gluingPrograms take a password right after -p. After a space, that would be a database.
var gluingPrograms = []string{"mysql", "mysqladmin", "mysqldump", "mariadb", "mariadb-dump"}

// passwordReaders mark the commands that take a password from a pipe.
var passwordReaders = []string{"chpasswd", "--password-stdin", "passwd --stdin"}

// argument finds the credential that follows a word with no = or colon between them.
func (f *typedFinder) argument(wordStart, wordEnd int) int {
	word := f.text[wordStart:wordEnd]
	at, isListed := nextArgument(f.text, wordEnd)
	if at < 0 || f.text[at] == '-' {
		return 0
	}
	found := f.hintBefore(wordStart, wordEnd, isListed)
	isLogin := word == "-u" || word == "--user"
	if found == noHint && !isLogin && word != "echo" {
		return 0
	}
	start, end, isQuoted := argumentAt(f.text, at)
	user, _, hasPassword := strings.Cut(f.text[start:end], ":")
	switch {
	case strings.HasPrefix(f.text[start:end], "-") && isListed, word == "-p" && isPorts(f.text[start:end]):
		return 0
	case isLogin && hasPassword:
		found, start = weakHint, start+len(user)+1
	case word == "echo":
		return f.piped(start, end)
	case isQuoted && (word == "PASSWORD" || word == "BY"): // SQL
		found = strongHint
	}
	return f.named(found, start, end)
}

func (f *typedFinder) hintBefore(start, end int, isListed bool) hint {
	word := f.text[start:end]
	switch {
	case word[0] == '-' && len(word) == 2 && f.isCommandOf(start, passwordFlags[word]):
		return strongHint
	case word[0] == '-' || flagHint(word) != noHint:
		return flagHint(word)
	case word == "BY" && strings.HasSuffix(f.text[:start], "IDENTIFIED "):
		return weakHint
	case hintOf(word) == strongHint && (!isListed || strings.ToUpper(word) == word):
		return weakHint // as in a .netrc or PHP's define, but it may also be a sentence or a list of names
	}
	return noHint
}

// nextArgument returns where the argument after a word starts, or -1. The two may be items of a JSON or YAML list.
func nextArgument(text string, wordEnd int) (at int, isListed bool) {
	const spaces = " \t\r\n"
	rest, mark := text[wordEnd:], ""
	switch rest[0] {
	case ' ':
		rest = strings.TrimLeft(rest, " \t")
	case '\r', '\n':
		rest, mark = strings.TrimLeft(rest, spaces), "- "
	case '\\', '"', '\'':
		rest, mark = strings.TrimLeft(rest, `\"'`), ","
	default:
		return -1, false
	}
	rest, hasMark := strings.CutPrefix(rest, mark)
	if mark != "" {
		rest = strings.TrimLeft(rest, spaces)
	}
	if !hasMark || rest == "" {
		return -1, false
	}
	return len(text) - len(rest), mark != ""
}

func argumentAt(text string, at int) (start, end int, isQuoted bool) {
	start, end, isQuoted = quotedAt(text, at)
	if !isQuoted {
		end = at + indexOrEnd(text[at:], " \t\r\n\"'\\;&|")
	}
	return start, end, isQuoted
}

// piped finds the password in an argument of echo, if the next command reads one.
func (f *typedFinder) piped(start, end int) int {
	next, isPiped := strings.CutPrefix(strings.TrimLeft(f.text[end:], ` \"'`), "|")
	if !isPiped {
		return 0
	}
	next = next[:indexOrEnd(next, "\r\n;&|")]
	if !slices.ContainsFunc(passwordReaders, func(reader string) bool { return strings.Contains(next, reader) }) {
		return 0
	}
	if user, _, hasUser := strings.Cut(f.text[start:end], ":"); hasUser && strings.Contains(next, "chpasswd") {
		start += len(user) + 1
	}
	return f.named(strongHint, start, end)
}

// isPorts is for what -p more often stands before, as in "docker run --name mongo -p 0.0.0.0:27017:27017".
func isPorts(argument string) bool { return strings.Trim(argument, "0123456789.:") == "" }

// gluedPassword finds the password in a word such as -phunter, if that is one.
func (f *typedFinder) gluedPassword(wordStart int) int {
	if !strings.HasPrefix(f.text[wordStart:], "-p") || !f.isCommandOf(wordStart, gluingPrograms) {
		return 0
	}
	start, end, _ := argumentAt(f.text, wordStart+len("-p"))
	if isPorts(f.text[start:end]) {
		return 0
	}
	return f.named(strongHint, start, end)
}

// isCommandOf reports whether a place is among the arguments of one of some programs.
func (f *typedFinder) isCommandOf(at int, programs []string) bool {
	if programs == nil {
		return false
	}
	before := strings.ReplaceAll(f.lookBack(at), `\n`, "\n")
	command := before[strings.LastIndexAny(before, "\n;&|")+1:]
	endsWord := func(r rune) bool { return strings.ContainsRune(" \t\"'\\,[(", r) }
	return slices.ContainsFunc(strings.FieldsFunc(command, endsWord), func(word string) bool {
		return slices.Contains(programs, strings.TrimPrefix(word, "/usr/bin/"))
	})
}

// lookBack returns as much of what is before a place as a command takes, which keeps the search in step with the text.
func (f *typedFinder) lookBack(at int) string {
	const longest = 200
	return f.text[max(0, at-longest):at]
}
