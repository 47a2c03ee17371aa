package input

import (
	"strings"

	"github.com/planinspect/planinspect/diag"
	"github.com/planinspect/planinspect/pathutil"
)

// CheckArgs refuses a command line in which PowerShell has cut a flag in two at a
// dot, as it does to -out=report.json. Call it before parsing, so that nothing is
// written to the cut name.
func (f *Finder) CheckArgs(args []string) error {
	for i := 1; i < len(args) && args[i-1] != "--"; i++ {
		flag, rest := args[i-1], args[i]
		name, value, assigns := strings.Cut(flag, "=")
		if !assigns || !strings.HasPrefix(name, "-") || strings.HasPrefix(name, "--") || strings.Contains(value, ".") ||
			!strings.HasPrefix(rest, ".") {
			continue
		}
		if value != "" {
			if _, err := f.stat(rest); !isExtension(rest) || err == nil {
				continue
			}
		}
		return &diag.Diagnostic{
			Code: "split-flag", Summary: "PowerShell seems to have split " + flag + rest + " at the dot",
			Hints: []string{`put it in quotes ("` + flag + rest + `"), or write a space in place of the =`},
		}
	}
	return nil
}

// splitPath reports whether the first arguments are the pieces of one path that a shell cut at its spaces.
func (f *Finder) splitPath(args []string) (pieces int, diagnosis error) {
	const mostPieces = 8
	for n := 2; n <= min(len(args), mostPieces); n++ {
		if found, _, err := f.existing(strings.Join(args[:n], " ")); err == nil {
			return n, &diag.Diagnostic{
				Code: "split-path", Summary: "the shell seems to have split this path at its spaces", Path: found.name,
				Hints: []string{`put it in double quotes: "` + found.name + `"`},
			}
		}
	}
	return 0, nil
}

// ArgHints returns what a shell may have done to args, to add to a usage error.
func ArgHints(args []string) []string {
	var hints []string
	for _, arg := range args {
		if hint := swallowedHint(arg); hint != "" {
			hints = append(hints, hint)
		}
	}
	return hints
}

// swallowedHint recognizes what `"C:\my dir\" next` becomes on Windows.
func swallowedHint(arg string) string {
	path, lost, _ := strings.Cut(arg, `"`)
	if !strings.Contains(arg, `"`) || path == "" || strings.HasSuffix(path, "[") || lost != "" && lost[0] != ' ' {
		return ""
	}
	hint := `a backslash before the closing quote made the quote part of the path`
	lost = strings.TrimSpace(lost)
	if lost != "" {
		hint += " and swallowed the arguments after it (" + lost + ")"
	}
	return hint + `; write "` + path + `" without the final backslash`
}

func isExtension(arg string) bool {
	return len(arg) > 1 && arg[0] == '.' && arg[1] != '.' && !strings.ContainsAny(arg, `/\`)
}

// isForeignPath reports whether name is an absolute Windows path and this is not Windows.
func isForeignPath(name string) bool {
	return !onWindows() && !strings.HasPrefix(name, "/") && pathutil.Windows.IsAbs(name)
}

// shellHints says what may have happened to a path that does not exist.
func shellHints(arg string) []string {
	var hints []string
	when := func(applies bool, hint string) {
		if applies {
			hints = append(hints, hint)
		}
	}
	scheme, _, isURL := strings.Cut(arg, "://")
	swallowed := swallowedHint(arg)
	when(swallowed != "", swallowed)
	when(isURL && len(scheme) > 1 && !strings.EqualFold(scheme, "file"),
		`URLs are never fetched; download the plan, or pipe it into "planinspect -"`)
	when(isForeignPath(unquote(arg)),
		"this is a Windows path, and this system is not Windows; "+
			"WSL has the drives under /mnt, and a container needs the folder mounted")
	when(pathutil.Windows.Kind(arg) == pathutil.DriveRelative && !strings.ContainsAny(arg, `/\`),
		"a shell such as Git Bash may have eaten the backslashes; put the path in single quotes, or write it with /")
	when(strings.Contains(strings.ReplaceAll(arg, `\`, "/"), "/Program Files/Git/"),
		"Git Bash puts its own folder before an argument that starts with /; "+
			"start with the drive, as in /c/, or set MSYS_NO_PATHCONV=1")
	when(isExtension(arg),
		"PowerShell splits an unquoted -flag=name"+arg+" at the dot; if that happened, put the flag in quotes")
	when(strings.Contains(arg, "$") && !strings.HasPrefix(arg, `\\`) || strings.Count(arg, "%") == 2 && !isURL,
		"a variable may not have been expanded: cmd takes %NAME%, PowerShell $env:NAME and other shells $NAME")
	when(onWindows() && strings.HasPrefix(arg, "/") && !strings.ContainsAny(arg[1:], `/\.`),
		`flags start with --, not /; "planinspect --help" lists them`)
	when(isPattern(arg) && !isURL, "as a pattern it matches nothing either")
	return hints
}
