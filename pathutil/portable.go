package pathutil

import (
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	maxName = 255 // bytes on Linux and macOS, which is never more than Windows' 255 UTF-16 units
	maxPath = 259 // UTF-16 units: MAX_PATH less the final NUL
)

// Problem is one reason why a name or path does not work on every system.
type Problem struct {
	// Code is "not-a-name", "reserved-name", "forbidden-character", "trailing-dot-or-space",
	// "invalid-utf8", "long-name", "long-path", "backslash", "windows-root" or "drive-relative".
	Code    string `json:"code"`
	Message string `json:"message"`
}

func (p *Problem) Error() string { return p.Message }

// CheckName returns nil if name can be the name of one file or folder on Windows,
// Linux and macOS alike, and otherwise its first [*Problem].
func CheckName(name string) error {
	if name == "" || name == "." || name == ".." {
		return &Problem{"not-a-name", fmt.Sprintf("%q is not the name of a file", name)}
	}
	if problems := nameProblems(name); len(problems) > 0 {
		return &problems[0]
	}
	return nil
}

// Problems lists what keeps p, read by the rules of o, from working on every system.
func (o OS) Problems(p string) []Problem {
	var problems []Problem
	root, rest := o.SplitRoot(p)
	switch o.Kind(p) {
	case DriveRelative:
		problems = append(problems, Problem{"drive-relative",
			root + " with no separator after it means that drive's working folder, which only Windows has"})
	case Device, Verbatim:
		root = volume(p)
		rest = p[len(root):]
		fallthrough
	case DriveAbsolute, UNC:
		problems = append(problems, Problem{"windows-root", "only Windows has paths that start with " + root})
	}
	if o == Windows && strings.Contains(p, `\`) {
		problems = append(problems, Problem{"backslash", `only Windows takes \ as a separator; / works everywhere`})
	}
	for _, name := range o.names(rest) {
		if name != "." && name != ".." {
			problems = append(problems, nameProblems(name)...)
		}
	}
	if n := len(utf16.Encode([]rune(p))); n > maxPath && o.Kind(p) != Verbatim {
		problems = append(problems, Problem{"long-path",
			fmt.Sprintf("the path has %d characters, and many Windows programs stop at %d", n, maxPath)})
	}
	return problems
}

func nameProblems(name string) []Problem {
	var problems []Problem
	add := func(code, why string) { problems = append(problems, Problem{code, `"` + name + `" ` + why}) }
	if device, ok := reserved(name); ok {
		add("reserved-name", "is the device "+strings.ToUpper(device)+" on Windows")
	}
	i := strings.IndexFunc(name, func(r rune) bool { return r < ' ' || strings.ContainsRune(`<>:"/\|?*`, r) })
	if i >= 0 {
		character := fmt.Sprintf("'%c'", name[i])
		if name[i] < ' ' {
			character = "a control character"
		}
		add("forbidden-character", "contains "+character+", which Windows does not allow in a name")
	}
	if strings.HasSuffix(name, ".") || strings.HasSuffix(name, " ") {
		add("trailing-dot-or-space", "ends in a dot or space, which Windows drops")
	}
	if !utf8.ValidString(name) {
		add("invalid-utf8", "is not valid UTF-8, so Windows and macOS cannot store it")
	}
	if len(name) > maxName {
		add("long-name", fmt.Sprintf("has %d bytes, and a name may have %d", len(name), maxName))
	}
	return problems
}
