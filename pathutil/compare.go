package pathutil

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Fold returns a key that is the same for names that the system takes as one.
// Windows compares them in upper case, character by character.
func (o OS) Fold(name string) string {
	if o != Windows {
		return name
	}
	return strings.Map(func(r rune) rune {
		// Windows does not take a dotless i or a long s for an ASCII letter.
		if upper := unicode.ToUpper(r); r <= 0xffff && (r < utf8.RuneSelf) == (upper < utf8.RuneSelf) {
			return upper
		}
		return r
	}, name)
}

// Equal reports whether a and b resolve to the same place. It disregards a
// trailing separator, and on Windows letter case and a `\\?\` or `\\.\` before a
// drive or share. A path that cannot be resolved equals nothing.
func (c Context) Equal(a, b string) bool {
	rel, err := c.Rel(a, b)
	return err == nil && rel == "."
}

// Rel returns the way from the folder base to target, or [ErrDifferentRoots].
func (c Context) Rel(base, target string) (string, error) {
	fromRoot, from, err := c.locate(base)
	if err != nil {
		return "", err
	}
	toRoot, to, err := c.locate(target)
	if err != nil {
		return "", err
	}
	if fromRoot != toRoot {
		return "", ErrDifferentRoots
	}
	for len(from) > 0 && len(to) > 0 && c.OS.Fold(from[0]) == c.OS.Fold(to[0]) {
		from, to = from[1:], to[1:]
	}
	steps := append(slices.Repeat([]string{".."}, len(from)), to...)
	return c.OS.Join("./" + cmp.Or(strings.Join(steps, "/"), ".")), nil
}

// locate returns p's root in a comparable form, and the names below it.
func (c Context) locate(p string) (root string, names []string, err error) {
	// Opening takes a verbatim path literally: its "a." is not "a".
	if c.OS.Kind(p) != Verbatim {
		if p, err = c.Full(p); err != nil {
			return "", nil, err
		}
	}
	if c.OS != Windows {
		return "/", c.OS.names(p), nil
	}
	p = withoutPrefix(p)
	root = volume(p)
	return c.OS.Fold(root), c.OS.names(p[len(root):]), nil
}

// withoutPrefix turns `\\?\C:\a` into `C:\a` and `\\?\UNC\h\s` into `\\h\s`.
func withoutPrefix(p string) string {
	if kind := Windows.Kind(p); kind != Device && kind != Verbatim {
		return p
	}
	_, rest := Windows.SplitRoot(p)
	switch {
	case Windows.Kind(rest) == DriveAbsolute:
		return rest
	case len(rest) > 4 && strings.EqualFold(backslashed(rest[:4]), `UNC\`):
		return `\\` + rest[4:]
	}
	return p
}
