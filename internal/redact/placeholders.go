package redact

import (
	"strconv"
	"strings"

	"github.com/planinspect/planinspect/internal/fastjson"
	"github.com/planinspect/planinspect/internal/secrets"
	"github.com/planinspect/planinspect/planfile/value"
)

// placeholders numbers values in the order it meets them. So equal values stay equal, different ones stay
// different, and, unlike a hash, a placeholder cannot be used to test a guess.
type placeholders struct {
	mask       *secrets.Mask
	allStrings bool
	numbers    map[string]int
	// firstBool is the hidden bool that was met first, which becomes false.
	firstBool string
}

func newPlaceholders(mask *secrets.Mask, allStrings bool) *placeholders {
	return &placeholders{mask: mask, allStrings: allStrings, numbers: map[string]int{}}
}

// of returns the stand-in for a text. Text that could be converted to a number or a bool still can be.
func (p *placeholders) of(text string) string {
	switch text {
	case "":
		return ""
	case "true", "false":
		if p.firstBool == "" {
			p.firstBool = text
		}
		return strconv.FormatBool(text != p.firstBool)
	}
	if p.numbers[text] == 0 {
		p.numbers[text] = len(p.numbers) + 1
	}
	if fastjson.IsNumber(text) || text == "+Inf" || text == "-Inf" {
		return strconv.Itoa(secrets.PlaceholderBase + p.numbers[text])
	}
	return secrets.PlaceholderPrefix + strconv.Itoa(p.numbers[text])
}

// Text replaces the secrets within an address or a name.
func (p *placeholders) Text(text string) string { return p.mask.Replace(text, p.of) }

// Value replaces the marked parts of a value, and returns it without marks.
func (p *placeholders) Value(marked value.Value) value.Value {
	return p.replace(marked, false).Unmark()
}

func (p *placeholders) replace(v value.Value, hidden bool) value.Value {
	hidden = hidden || v.IsSensitive()
	var replacement value.Value
	switch kind := v.Kind(); {
	case kind == value.Unknown:
		replacement = value.NewUnknown(v.Type()) // what is known of it, such as a prefix, may come from a secret
	case kind == value.String && (hidden || p.allStrings && v.Reveal() != "true" && v.Reveal() != "false"):
		replacement = value.NewString(p.of(v.Reveal()))
	case !hidden || v.Len() == 0 && !kind.IsPrimitive():
		return v.Rewrite(func(_ value.Step, member value.Value) value.Value { return p.replace(member, false) })
	case kind == value.Number:
		replacement, _ = value.ParseNumber(p.of(v.Reveal()))
	case kind == value.Bool:
		replacement = value.NewBool(p.of(v.Reveal()) == "true")
	default:
		replacement = p.rebuild(v)
	}
	replacement, _ = v.With(nil, replacement) // the empty path always exists
	return replacement
}

// rebuild makes a hidden collection anew, since its type changes with its keys.
func (p *placeholders) rebuild(v value.Value) value.Value {
	members, items := make([]value.Member, v.Len()), make([]value.Value, v.Len())
	for i, member := range v.Members() {
		items[i] = p.replace(member.Value, true)
		members[i] = value.Member{Name: p.key(member.Name), Value: items[i]}
	}
	if v.Kind().IsSequence() {
		return value.NewSequence(v.Kind(), items...)
	}
	return value.NewMapping(v.Kind(), members...)
}

// key replaces a key within a hidden value, unless it could be an attribute that a schema demands.
func (p *placeholders) key(name string) string {
	if secrets.IsAttributeName(name) && !p.mask.Contains(name) {
		return name
	}
	return p.of(name)
}

// paths cuts each path where it would name a key that is replaced.
func (p *placeholders) paths(paths []value.Path, marked value.Value) (kept []value.Path) {
	for _, path := range paths {
		for i, step := range path {
			if parent, _ := marked.At(path[:i]); p.mask.Contains(step.Name) || parent.IsSensitive() && !secrets.IsAttributeName(step.Name) {
				path = path[:i]
				break
			}
		}
		kept = append(kept, path)
	}
	return kept
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }
