package objects

import (
	"slices"
	"strings"

	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/check/risks/catalog"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/planfile/value"
)

// values are what a path of the catalog leads to in one object. None is empty, and none is a list that can be read.
type values []diff.Value

func topOf(path string) string {
	if end := strings.IndexAny(path, ".["); end >= 0 {
		return path[:end]
	}
	return path
}

// stepsOf returns the names in a path of the catalog.
func stepsOf(path string) []string {
	dotted, key, hasKey := strings.Cut(path, "[")
	names := strings.Split(dotted, ".")
	if hasKey {
		names = append(names, strings.TrimSuffix(key, "]"))
	}
	return names
}

// at follows a path. Where it meets what is unknown or hidden, that stands for all below it.
func at(object diff.Value, path string) values { return values(nil).add(object, stepsOf(path)) }

func (found values) add(v diff.Value, names []string) values {
	const mostDepth = 32
	switch {
	case v.IsEmpty():
	case isOpaque(v):
		return append(found, v)
	case v.Kind().IsSequence():
		for _, element := range v.Members() {
			found = found.add(element, names)
		}
	case len(names) == 0:
		return append(found, v)
	case v.Kind() == value.String:
		if document, err := value.FromJSON(v.Text(), nil, mostDepth); err == nil && document.Len() > 0 {
			return found.add(diff.Masked(document), names)
		}
	case len(names) == 1 && v.Get("name").Text() == names[0]:
		return found.add(v.Get("value"), nil)
	default:
		return found.add(v.Get(names[0]), names[1:])
	}
	return found
}

func isOpaque(v diff.Value) bool { return v.IsHidden() || v.Kind() == value.Unknown }

func (found values) hasOpaque() bool { return slices.ContainsFunc(found, isOpaque) }

func (found values) hasUnknown() bool {
	return slices.ContainsFunc(found, func(v diff.Value) bool { return v.Kind() == value.Unknown })
}

func (found values) equal(others values) bool {
	return slices.EqualFunc(found, others, diff.Value.Equal)
}

// without returns the values that others lack.
func (found values) without(others values) values {
	kept := map[string]bool{}
	for _, other := range others {
		kept[other.String()] = true
	}
	return slices.DeleteFunc(slices.Clone(found), func(v diff.Value) bool { return kept[v.String()] })
}

// fit reports whether any of the values fits any of the patterns.
func (found values) fit(patterns ...string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		if pattern == "" {
			return len(found) == 0
		}
		return slices.ContainsFunc(found, func(v diff.Value) bool { return fits(v, pattern) })
	})
}

func fits(v diff.Value, pattern string) bool {
	if pattern == "*" {
		return !v.IsEmptyOrZero()
	}
	rest, endsText := strings.CutPrefix(pattern, "*")
	rest, startsText := strings.CutSuffix(rest, "*")
	switch text := v.Text(); {
	case startsText && endsText:
		return strings.Contains(text, rest)
	case startsText:
		return strings.HasPrefix(text, rest)
	case endsText:
		return strings.HasSuffix(text, rest)
	}
	return v.Text() == rest
}

// matches reports whether any of the matches picks an object.
func matches(object diff.Value, all ...catalog.Match) bool {
	return slices.ContainsFunc(all, func(m catalog.Match) bool { return at(object, m.Path).fit(m.Patterns...) })
}

func (found values) String() string {
	if len(found) == 0 {
		return "none"
	}
	texts := make([]string, len(found))
	for i, v := range found {
		texts[i] = check.Shortened(v.String())
	}
	return check.Some(texts)
}

// areBrief reports whether the values can stand in a one-line message.
func (found values) areBrief() bool {
	const mostBytes = 80
	return !slices.ContainsFunc(found, func(v diff.Value) bool {
		return v.Len() > 0 || len(v.Text()) > mostBytes || strings.Contains(v.Text(), "\n")
	})
}
