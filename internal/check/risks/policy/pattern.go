package policy

import (
	"slices"
	"strings"
)

func isWild(pattern string) bool { return strings.ContainsAny(pattern, "*?") }

// Matches reports whether the set has a name.
func (s Set) Matches(name string) bool {
	return s.included().covers(name) && !s.excepted().covers(name)
}

// union is the names that any of some patterns match.
type union struct {
	patterns []string
	anyCase  bool
}

func (s Set) included() union { return union{s.Patterns, s.AnyCase} }
func (s Set) excepted() union { return union{s.Except, s.AnyCase} }

func (u union) covers(narrow string) bool {
	return slices.ContainsFunc(u.patterns, func(wide string) bool { return covers(wide, narrow, u.anyCase) })
}

func (c *comparison) anyCovers(u union, part Part) bool {
	return c.spend(1+len(u.patterns)*len(part.Patterns)) && slices.ContainsFunc(part.Patterns, u.covers)
}

// parts takes a set apart by its patterns.
func (c *comparison) parts(set Set) (parts []Part) {
	for i := range set.Patterns {
		parts = append(parts, c.unmatched(Part{Patterns: set.Patterns[i : i+1 : i+1]}, set.excepted())...)
	}
	return parts
}

// inside returns the pieces of a part that a set has.
func (c *comparison) inside(part Part, set Set) (pieces []Part) {
	matched := c.matched(part, set.included())
	if len(set.Except) == 0 {
		return matched
	}
	for _, piece := range matched {
		pieces = append(pieces, c.unmatched(piece, set.excepted())...)
	}
	return pieces
}

// outside returns the pieces of a part that a set lacks.
func (c *comparison) outside(part Part, set Set) []Part {
	pieces := c.unmatched(part, set.included())
	for _, piece := range c.matched(part, set.included()) {
		pieces = append(pieces, c.matched(piece, set.excepted())...)
	}
	return pieces
}

// matched returns the pieces of a part that the patterns match.
func (c *comparison) matched(part Part, u union) (pieces []Part) {
	if c.anyCovers(u, part) {
		return []Part{part}
	}
	for _, pattern := range c.touching(part, u) {
		isWider := func(other string) bool { return covers(other, pattern, u.anyCase) }
		isApart := func(other string) bool { return !overlap(other, pattern, u.anyCase) }
		pieces = append(pieces, Part{
			Patterns: append(slices.DeleteFunc(slices.Clone(part.Patterns), isWider), pattern),
			Except:   slices.DeleteFunc(slices.Clone(part.Except), isApart),
		})
	}
	return pieces
}

// unmatched returns the piece of a part that none of the patterns match, if there is one.
func (c *comparison) unmatched(part Part, u union) []Part {
	if c.anyCovers(u, part) {
		return nil
	}
	return []Part{{part.Patterns, slices.Concat(part.Except, c.touching(part, u))}}
}

// touching returns the patterns that may match a name of a part.
func (c *comparison) touching(part Part, u union) (patterns []string) {
	if !c.spend(len(u.patterns) * (len(part.Patterns) + len(part.Except))) {
		return nil
	}
	excepted := union{part.Except, u.anyCase}
	for _, pattern := range u.patterns {
		isApart := func(other string) bool { return !overlap(other, pattern, u.anyCase) }
		if !slices.ContainsFunc(part.Patterns, isApart) && !excepted.covers(pattern) {
			patterns = append(patterns, pattern)
		}
	}
	return patterns
}

// longestName is that of an ARN. Matching is quadratic at worst, so a longer pattern is only equal or not.
const longestName = 2048

// covers reports whether wide matches all that narrow does.
func covers(wide, narrow string, anyCase bool) bool {
	if wide == narrow || wide == "*" {
		return true
	}
	return len(wide) <= longestName && match(wide, narrow, func(w, n byte) bool {
		return w == '?' && n != '*' || sameLetter(w, n, anyCase)
	})
}

// overlap reports whether some name matches both patterns.
func overlap(a, b string, anyCase bool) bool {
	agree := func(x, y byte) bool { return x == '?' || y == '?' || sameLetter(x, y, anyCase) }
	switch {
	case max(len(a), len(b)) > longestName:
		return a == b || isWild(a) || isWild(b)
	case !strings.Contains(b, "*"):
		return match(a, b, agree)
	case !strings.Contains(a, "*"):
		return match(b, a, agree)
	}
	// Each star can take in the middle of the other pattern, so only the two ends count.
	for i := 0; a[i] != '*' && b[i] != '*'; i++ {
		if !agree(a[i], b[i]) {
			return false
		}
	}
	for i := 1; a[len(a)-i] != '*' && b[len(b)-i] != '*'; i++ {
		if !agree(a[len(a)-i], b[len(b)-i]) {
			return false
		}
	}
	return true
}

// match reports whether a pattern matches a text, where agree compares all but the pattern's stars.
func match(pattern, text string, agree func(p, t byte) bool) bool {
	p, t := 0, 0
	star, resume := -1, 0
	for t < len(text) {
		switch {
		case p < len(pattern) && pattern[p] == '*':
			star, resume = p, t
			p++
		case p < len(pattern) && agree(pattern[p], text[t]):
			p++
			t++
		case star >= 0:
			resume++
			p, t = star+1, resume
		default:
			return false
		}
	}
	return strings.Trim(pattern[p:], "*") == ""
}

func sameLetter(a, b byte, anyCase bool) bool {
	const lower = 'a' - 'A'
	return a == b || anyCase && a|lower == b|lower && 'a' <= a|lower && a|lower <= 'z'
}
