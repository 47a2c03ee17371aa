package pathutil

import (
	"net/url"
	"strings"
)

// Spelling is another way to write an absolute path.
type Spelling string

// The spellings, with their forms of `C:\repo`.
const (
	GitBash Spelling = "git-bash" // /c/repo
	Cygwin  Spelling = "cygwin"   // /cygdrive/c/repo
	WSL     Spelling = "wsl"      // /mnt/c/repo
	FileURL Spelling = "file-url" // file:///C:/repo
)

// Spellings returns every [Spelling].
func Spellings() []Spelling { return []Spelling{GitBash, Cygwin, WSL, FileURL} }

// mount returns the folder in which a shell shows the drives.
func (s Spelling) mount() string {
	switch s {
	case Cygwin:
		return "/cygdrive/"
	case WSL:
		return "/mnt/"
	}
	return "/"
}

// Spell writes the absolute path p of system o in another spelling. It reports
// false if there is none: a POSIX path has only a [FileURL], and [WSL] reaches no
// share but its own, `\\wsl$\Distro` or `\\wsl.localhost\Distro`.
func (o OS) Spell(p string, as Spelling) (string, bool) {
	if o == Windows {
		p = strings.ReplaceAll(withoutPrefix(p), `\`, "/")
	}
	switch kind := o.Kind(p); {
	case kind == Absolute && as == FileURL:
		return fileURL("", p), true
	case kind == DriveAbsolute && isLetter(p[0]) && as == FileURL:
		return fileURL("", "/"+p), true
	case kind == DriveAbsolute && isLetter(p[0]):
		return as.mount() + strings.ToLower(p[:1]) + p[2:], true
	case kind == UNC:
		return spellShare(p, as)
	}
	return "", false
}

func spellShare(p string, as Spelling) (string, bool) {
	host, below, _ := strings.Cut(p[2:], "/")
	share, inside, _ := strings.Cut(below, "/")
	switch {
	case host == "" || share == "":
		return "", false
	case as == FileURL:
		return fileURL(host, "/"+below), true
	case as != WSL:
		return p, true
	case strings.EqualFold(host, "wsl$") || strings.EqualFold(host, "wsl.localhost"):
		return "/" + inside, true
	}
	return "", false
}

func fileURL(host, p string) string {
	return (&url.URL{Scheme: "file", Host: host, Path: p}).String()
}

// Unspell is the reverse of [OS.Spell]: it returns the path on system o that
// text stands for, and the spelling that text was in.
func (o OS) Unspell(text string) (p string, from Spelling, ok bool) {
	if len(text) > 5 && strings.EqualFold(text[:5], "file:") {
		p, ok = o.fromURL(text[5:])
		if !ok {
			return "", "", false
		}
		return p, FileURL, true
	}
	if o != Windows {
		return "", "", false
	}
	for _, from := range []Spelling{Cygwin, WSL, GitBash} {
		rest, mounted := strings.CutPrefix(text, from.mount())
		if drive, below, _ := strings.Cut(rest, "/"); mounted && len(drive) == 1 && isLetter(drive[0]) {
			return strings.ToUpper(drive) + `:\` + backslashed(below), from, true
		}
	}
	return "", "", false
}

// fromURL reads what follows "file:". It is lenient, because people write these
// by hand: "#", "?" and a stray "%" are taken as part of the name.
func (o OS) fromURL(p string) (string, bool) {
	if decoded, err := url.PathUnescape(p); err == nil {
		p = decoded
	}
	if o == Windows {
		p = strings.ReplaceAll(p, `\`, "/")
	}
	if rest, ok := strings.CutPrefix(p, "//localhost/"); ok {
		p = "/" + rest
	} else if strings.HasPrefix(p, "///") {
		p = p[2:]
	}
	if o != Windows {
		return p, strings.HasPrefix(p, "/") && !strings.HasPrefix(p, "//")
	}
	if bare := strings.TrimLeft(p, "/"); o.Kind(bare) == DriveAbsolute {
		p = bare
	}
	return backslashed(p), o.IsAbs(p)
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
