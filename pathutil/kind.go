// Package pathutil applies the path rules of Windows and POSIX on any host.
//
// Everything but [Current] is a pure function of text: no file has to exist and
// no link is followed. [Context.Full] gives the answer of GetFullPathNameW.
// Where Windows 10 and 11 differ it follows Windows 10, to which "CON.txt" and
// `dir\CON` are devices, so that what it calls a file is a file on both.
package pathutil

import (
	"path"
	"runtime"
	"strings"
)

// OS is a set of path rules. Anything but [Windows] means [POSIX].
type OS string

// The sets of rules.
const (
	Windows OS = "windows"
	POSIX   OS = "posix"
)

// Host returns the rules of the running system.
func Host() OS {
	if runtime.GOOS == "windows" {
		return Windows
	}
	return POSIX
}

// Kind says what a path starts from.
type Kind string

// The kinds of path. A POSIX path is [Absolute] or [Relative].
const (
	Relative      Kind = "relative"       // a\b
	Absolute      Kind = "absolute"       // /a on POSIX
	Rooted        Kind = "rooted"         // \a, on the current drive or share
	DriveRelative Kind = "drive-relative" // D:a, in that drive's working folder
	DriveAbsolute Kind = "drive-absolute" // D:\a
	UNC           Kind = "unc"            // \\host\share\a
	Device        Kind = "device"         // \\.\pipe\a, //?/C:/a
	Verbatim      Kind = "verbatim"       // \\?\C:\a
)

// Kind classifies p. A reserved name such as NUL is [Relative]; see [DeviceName].
func (o OS) Kind(p string) Kind {
	sep := func(i int) bool { return i < len(p) && o.isSeparator(p[i]) }
	switch {
	case o != Windows && sep(0):
		return Absolute
	case o != Windows:
		return Relative
	case strings.HasPrefix(p, `\\?\`):
		return Verbatim
	case sep(0) && sep(1) && len(p) > 2 && (p[2] == '.' || p[2] == '?') && (len(p) == 3 || sep(3)):
		return Device
	case sep(0) && sep(1):
		return UNC
	case sep(0):
		return Rooted
	case driveLen(p) > 0 && sep(driveLen(p)):
		return DriveAbsolute
	case driveLen(p) > 0:
		return DriveRelative
	}
	return Relative
}

// IsAbs reports whether p means the same whatever the working folder is.
func (o OS) IsAbs(p string) bool {
	kind := o.Kind(p)
	return kind != Relative && kind != Rooted && kind != DriveRelative
}

// SplitRoot cuts p, unchanged, after the part that ".." cannot remove: "/",
// `C:\`, "C:", `\\host\share` or `\\?\`. A relative path has an empty root.
func (o OS) SplitRoot(p string) (root, rest string) {
	n := 0
	switch o.Kind(p) {
	case Absolute, Rooted:
		n = 1
	case DriveRelative:
		n = driveLen(p)
	case DriveAbsolute:
		n = driveLen(p) + 1
	case Device, Verbatim:
		n = min(4, len(p))
	case UNC:
		n = len(p) - len(skipName(strings.TrimLeft(skipName(p[2:]), separators)))
	}
	return p[:n], p[n:]
}

// Join follows the elements in turn as "cd" would, so an absolute one replaces
// those before it, and on Windows a rooted one keeps only their drive or share.
// It then removes "." and "..", as far as that is possible without a working folder.
func (o OS) Join(elements ...string) string {
	joined := ""
	for _, element := range elements {
		if element != "" {
			joined = o.follow(joined, element)
		}
	}
	if joined == "" {
		return ""
	}
	if o != Windows {
		return path.Clean(joined)
	}
	root, rest := o.SplitRoot(joined)
	root, rest = backslashed(root), strings.ReplaceAll(rest, `\`, "/")
	if kind := o.Kind(joined); kind != Relative && kind != DriveRelative {
		return attach(root, backslashed(path.Clean("/" + rest)[1:]))
	}
	rest = backslashed(path.Clean(rest))
	if driveLen(rest) > 0 && root == "" {
		return `.\` + rest // a name with a colon must not turn into a drive
	}
	return root + rest
}

func (o OS) follow(from, to string) string {
	switch kind := o.Kind(to); {
	case from == "" || o.IsAbs(to):
		return to
	case kind == Rooted:
		return volume(from) + to
	case kind == DriveRelative && !sameDrive(from, to):
		return to
	case kind == DriveRelative:
		to = to[driveLen(to):]
	}
	if o.isSeparator(from[len(from)-1]) || o == Windows && driveLen(from) == len(from) {
		return from + to
	}
	return from + "/" + to
}

const separators = `\/`

func (o OS) isSeparator(c byte) bool { return c == '/' || c == '\\' && o == Windows }

// names returns the non-empty parts of p between separators.
func (o OS) names(p string) []string {
	return strings.FieldsFunc(p, func(r rune) bool { return r == '/' || r == '\\' && o == Windows })
}

// driveLen returns the length of a leading "C:", or 0. To Windows any one
// UTF-16 unit before a colon is a drive, not only a letter.
func driveLen(p string) int {
	for i, r := range p {
		switch {
		case i > 0 && r == ':':
			return i + 1
		case i > 0 || r > 0xffff || r == '/' || r == '\\':
			return 0
		}
	}
	return 0
}

func sameDrive(a, b string) bool {
	return driveLen(a) > 0 && Windows.Fold(a[:driveLen(a)]) == Windows.Fold(b[:driveLen(b)])
}

// volume returns the drive or share that a rooted path is taken from when p is
// the working folder.
func volume(p string) string {
	root, rest := Windows.SplitRoot(p)
	if kind := Windows.Kind(p); kind == Device || kind == Verbatim {
		after := skipName(rest)
		if strings.EqualFold(rest[:len(rest)-len(after)], "UNC") {
			after = skipName(strings.TrimLeft(skipName(strings.TrimLeft(after, separators)), separators))
		}
		root = p[:len(p)-len(after)]
	}
	return strings.TrimRight(root, separators)
}

func skipName(p string) string {
	if i := strings.IndexAny(p, separators); i >= 0 {
		return p[i:]
	}
	return ""
}

func backslashed(p string) string { return strings.ReplaceAll(p, "/", `\`) }

func attach(dir, rest string) string {
	if rest == "" || strings.HasSuffix(dir, `\`) {
		return dir + rest
	}
	return dir + `\` + rest
}
