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

// Value replaces the hidden parts of a masked value, and returns it without marks.
func (p *placeholders) Value(masked value.Value) value.Value {
	return p.replace(masked, keys{}).Unmark()
}

// keys says who chose the keys of a hidden value.
type keys struct {
	// areTyped is set for a variable whose type names its attributes.
	areTyped bool
	// areData is set within a value that can have any type.
	areData bool
}

func (p *placeholders) replace(v value.Value, k keys) value.Value {
	if secret, isCut := p.mask.Behind(v.Reveal()); isCut {
		v = stored(v, secret.Mark())
	}
	k.areData = !k.areTyped && (k.areData || v.IsDynamic())
	switch kind, text := v.Kind(), v.Reveal(); {
	case kind == value.Unknown:
		return stored(v, value.NewUnknown(v.Type())) // what is known of it, such as a prefix, may come from a secret
	case kind == value.String && v.IsSensitive():
		return stored(v, value.NewString(p.of(p.mask.Fill(text, func(secret string) string { return secret }))))
	case kind == value.String && p.allStrings && text != "true" && text != "false":
		return stored(v, value.NewString(p.of(p.mask.Fill(text, p.of))))
	case kind == value.String:
		return stored(v, value.NewString(p.mask.Fill(text, p.of)))
	case v.IsSensitive() && kind == value.Number:
		number, _ := value.ParseNumber(p.of(text))
		return stored(v, number)
	case v.IsSensitive() && kind == value.Bool:
		return stored(v, value.NewBool(p.of(text) == "true"))
	case v.IsSensitive() && v.Len() > 0, secrets.HasCutKey(v):
		return stored(v, p.rebuild(v, k))
	}
	return v.Rewrite(func(_ value.Step, member value.Value) value.Value { return p.replace(member, k) })
}

// stored returns the replacement, with its type beside it if the old value had that.
func stored(old, replacement value.Value) value.Value {
	v, _ := old.With(nil, replacement) // the empty path always exists
	return v
}

// rebuild makes a collection anew, since its type changes with its keys.
func (p *placeholders) rebuild(v value.Value, k keys) value.Value {
	members, items := make([]value.Member, v.Len()), make([]value.Value, v.Len())
	for i, member := range v.Members() {
		name := p.mask.Fill(member.Name, p.of)
		if v.IsSensitive() {
			member.Value = member.Value.Mark()
		}
		if v.IsSensitive() && (v.Kind() == value.Map || k.areData || !p.mask.MayBeDeclared(name)) {
			name = p.of(name)
		}
		items[i] = p.replace(member.Value, k)
		members[i] = value.Member{Name: name, Value: items[i]}
	}
	if v.Kind().IsSequence() {
		return value.NewSequence(v.Kind(), items...)
	}
	return value.NewMapping(v.Kind(), members...)
}

// paths cuts each path where it would name a key that may be replaced.
func (p *placeholders) paths(paths []value.Path, masked value.Value) (kept []value.Path) {
	for _, path := range paths {
		for i, step := range path {
			parent, _ := masked.At(path[:i])
			isInSecret := secrets.IsCut(parent.Reveal()) || parent.IsSensitive() && i > 0
			if p.mask.Contains(step.Name) || isInSecret && step.Kind != value.Index {
				path = path[:i]
				break
			}
		}
		kept = append(kept, path)
	}
	return kept
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }
