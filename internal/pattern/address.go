// Package pattern matches changes by address and by action, as the command line spells them.
package pattern

import (
	"errors"
	"strconv"
	"strings"

	"github.com/planinspect/planinspect/planfile"
)

// Address is an address in which * is a wildcard and the quotes around keys are optional.
// A module or a resource covers its instances.
type Address struct {
	plain string // without quotes
}

// ParseAddress reads a pattern.
func ParseAddress(text string) (Address, error) {
	var plain strings.Builder
	rest := strings.TrimSpace(text)
	if rest == "" {
		return Address{}, errors.New("the address pattern is empty")
	}
	for {
		name, key, bracketed := strings.Cut(rest, "[")
		if strings.ContainsAny(name, "], \t\"'") {
			return Address{}, errors.New(strconv.Quote(text) + " is not one address pattern; to give several, repeat the flag")
		}
		if plain.WriteString(name); !bracketed {
			return Address{withAnyName(plain.String())}, nil
		}
		var closed bool
		if quoted, err := strconv.QuotedPrefix(key); err == nil && quoted[0] == '"' {
			rest, closed = strings.CutPrefix(key[len(quoted):], "]")
			key, _ = strconv.Unquote(quoted)
			key = strings.NewReplacer("$${", "${", "%%{", "%{").Replace(key)
		} else {
			key, rest, closed = strings.Cut(key, "]")
			key = trimQuotes(trimQuotes(key, `\"`), "'")
		}
		if !closed {
			return Address{}, errors.New("a bracket is not closed in the address pattern " + strconv.Quote(text))
		}
		plain.WriteString("[" + key + "]")
	}
}

// withAnyName reads a bare type as all resources of that type. Otherwise a gate on it would never fire.
func withAnyName(plain string) string {
	if !strings.ContainsAny(plain, ".*[") {
		return plain + ".*"
	}
	return plain
}

func trimQuotes(key, quote string) string {
	if len(key) >= 2*len(quote) && strings.HasPrefix(key, quote) && strings.HasSuffix(key, quote) {
		return key[len(quote) : len(key)-len(quote)]
	}
	return key
}

// Matches reports whether the pattern covers an address. One that does not start with "module." matches in every module.
func (p Address) Matches(address planfile.Address) bool {
	if !p.namesModule() {
		address.Module = ""
	}
	return p.MatchesAsWritten(address)
}

// MatchesAsWritten is Matches for an exception, which must not reach further than it reads:
// a pattern that names no module matches in the root module only.
func (p Address) MatchesAsWritten(address planfile.Address) bool {
	if p.namesModule() != (address.Module != "") {
		return false
	}
	var s subject
	for _, step := range address.ModuleSteps() {
		s.add("module."+step.Name, step.Key)
	}
	if address.Type != "" {
		s.add(planfile.Address{Mode: address.Mode, Type: address.Type, Name: address.Name}.String(), address.Key)
	}
	return s.matches(p.plain)
}

func (p Address) namesModule() bool { return strings.HasPrefix(p.plain, "module.") }

// ResourceType returns the resource type that the pattern names, if it names one without a wildcard.
func (p Address) ResourceType() (name string, isData bool) {
	var bare strings.Builder
	for rest := p.plain; rest != ""; {
		var part string
		part, rest, _ = strings.Cut(rest, "[")
		_, rest, _ = strings.Cut(rest, "]")
		bare.WriteString(part)
	}
	parts := strings.Split(bare.String(), ".")
	for len(parts) >= 2 && parts[0] == "module" {
		parts = parts[2:]
	}
	if isData = len(parts) > 1 && parts[0] == "data"; isData {
		parts = parts[1:]
	}
	if len(parts) == 0 || strings.Contains(parts[0], "*") {
		return "", false
	}
	return parts[0], isData
}

// subject is an address without quotes, and the places where a pattern may skip a key or stop.
type subject struct {
	text string
	keys [][2]int
	ends []int
}

func (s *subject) add(name string, key planfile.Key) {
	if s.text != "" {
		s.text += "."
	}
	s.text += name
	start := len(s.text)
	if key.Kind == planfile.StringKey {
		s.text += "[" + key.Text + "]"
	} else {
		s.text += key.String()
	}
	s.keys, s.ends = append(s.keys, [2]int{start, len(s.text)}), append(s.ends, len(s.text))
}

// matches tracks every place in the text that the pattern read so far can lead to.
func (s *subject) matches(pattern string) bool {
	reached := make([]bool, len(s.text)+1)
	reached[0] = true
	for _, c := range []byte(pattern) {
		if c == '*' {
			for i := 1; i < len(reached); i++ {
				reached[i] = reached[i] || reached[i-1]
			}
			continue
		}
		for i := len(s.text); i > 0; i-- {
			reached[i] = reached[i-1] && s.text[i-1] == c
		}
		reached[0] = false
		for _, key := range s.keys {
			reached[key[1]] = reached[key[1]] || reached[key[0]]
		}
	}
	for _, end := range s.ends {
		if reached[end] {
			return true
		}
	}
	return false
}
