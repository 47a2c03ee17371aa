package pathutil

import (
	"errors"
	"fmt"
	"os"
	"path"
	"strings"
)

// Errors of [Context.Full] and [Context.Rel].
var (
	ErrEmpty          = errors.New("the path is empty")
	ErrNULByte        = errors.New("the path contains a NUL byte")
	ErrWorkingFolder  = errors.New("the working folder is not an absolute path")
	ErrDifferentRoots = errors.New("the paths are on different drives or shares")
)

// Context is what a path's meaning depends on besides its text.
type Context struct {
	OS OS
	// Dir is the working folder. Only paths that are not absolute need it.
	Dir string
	// DriveDirs are the working folders of other Windows drives, such as `D:\data`.
	// A drive that has none is at its root.
	DriveDirs []string
}

// Current returns the context of the running process.
func Current() (Context, error) {
	dir, err := os.Getwd()
	context := Context{OS: Host(), Dir: dir}
	if context.OS == Windows {
		// cmd keeps each drive's folder in a hidden variable: "=D:=D:\data".
		for _, variable := range os.Environ() {
			if len(variable) > 4 && variable[0] == '=' && variable[2:4] == ":=" {
				context.DriveDirs = append(context.DriveDirs, variable[4:])
			}
		}
	}
	return context, err
}

// Full returns the absolute form of p. On Windows it is that of GetFullPathNameW,
// which keeps letter case and a trailing separator, drops trailing dots and
// spaces, and normalizes even a [Verbatim] path, though opening one does not.
func (c Context) Full(p string) (string, error) {
	switch {
	case p == "" || c.OS == Windows && strings.Trim(p, " ") == "":
		return "", ErrEmpty
	case strings.ContainsRune(p, 0):
		return "", ErrNULByte
	}
	if name, ok := reservedEnd(p); ok && c.OS == Windows {
		return `\\.\` + name, nil
	}
	if !c.OS.IsAbs(p) {
		if !c.OS.IsAbs(c.Dir) {
			return "", fmt.Errorf("%w: %s", ErrWorkingFolder, c.Dir)
		}
		p = c.anchor(p)
	}
	if c.OS != Windows {
		return path.Clean(p), nil
	}
	return normalize(p), nil
}

// anchor puts the folder that p starts from in front of it.
func (c Context) anchor(p string) string {
	switch c.OS.Kind(p) {
	case Rooted:
		return volume(c.Dir) + p
	case DriveRelative:
		drive, rest := c.OS.SplitRoot(p)
		for _, dir := range append([]string{c.Dir}, c.DriveDirs...) {
			if sameDrive(dir, drive) && c.OS.IsAbs(dir) {
				return attach(dir, rest)
			}
		}
		return drive + `\` + rest
	}
	return c.Dir + "/" + p
}

// normalize rewrites an absolute Windows path.
func normalize(p string) string {
	root, rest := Windows.SplitRoot(backslashed(p))
	if Windows.Kind(root) == UNC {
		for strings.Contains(root[2:], `\\`) {
			root = root[:2] + strings.ReplaceAll(root[2:], `\\`, `\`)
		}
	} else if !strings.HasSuffix(root, `\`) {
		root += `\`
	}

	var kept []string
	for _, name := range Windows.names(rest) {
		switch {
		case name == ".":
		case name == "..":
			kept = kept[:max(len(kept)-1, 0)]
		case strings.HasSuffix(name, ".") && !strings.HasSuffix(name, ".."):
			kept = append(kept, name[:len(name)-1])
		default:
			kept = append(kept, name)
		}
	}
	full := attach(root, strings.Join(kept, `\`))
	if strings.HasSuffix(rest, `\`) && !strings.HasSuffix(full, `\`) {
		full += `\`
	}
	return strings.TrimRight(full, ". ")
}
