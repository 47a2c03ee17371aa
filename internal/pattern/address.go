// Package pattern matches changes by address and by action, as the command line spells them.
package pattern

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/planinspect/planinspect/planfile"
)

// Address is an address in which * is a wildcard and the quotes around keys are optional.
// A module or a resource covers its instances.
type Address struct {
	plain string // without quotes
	// names is the pattern without its keys.
	names, firstKey string
}

// ParseAddress reads a pattern.
func ParseAddress(text string) (Address, error) {
	var p Address
	rest := strings.TrimSpace(text)
	if rest == "" {
		return Address{}, errors.New("the address pattern is empty")
	}
	for {
		name, key, bracketed := strings.Cut(rest, "[")
		if strings.ContainsAny(name, "], \t\"'") {
			return Address{}, errors.New(
				strconv.Quote(text) + " is not one address pattern; to give several, repeat the flag")
		}
		p.plain += name
		p.names += name
		if !bracketed {
			return p.withAnyName(), nil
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
		p.plain += "[" + key + "]"
		p.firstKey = cmp.Or(p.firstKey, "["+key+"]")
	}
}

// withAnyName reads a bare type as all resources of that type. Otherwise a gate on it would never fire.
func (p Address) withAnyName() Address {
	if !strings.ContainsAny(p.plain, ".*[") {
		p.plain += ".*"
		p.names += ".*"
	}
	return p
}

func trimQuotes(key, quote string) string {
	if len(key) >= 2*len(quote) && strings.HasPrefix(key, quote) && strings.HasSuffix(key, quote) {
		return key[len(quote) : len(key)-len(quote)]
	}
	return key
}

// Matches reports whether the pattern covers an address.
// One that does not start with "module." matches in every module.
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
	for _, step := range stepsOf(address) {
		s.add(step.Name, step.Key)
	}
	return s.matches(p.plain)
}

// stepsOf returns the modules and the resource of an address, with names such as "module.a" and "data.b.c".
func stepsOf(address planfile.Address) []planfile.ModuleStep {
	steps := address.ModuleSteps()
	for i := range steps {
		steps[i].Name = "module." + steps[i].Name
	}
	if address.Type == "" {
		return steps
	}
	name := address.Type + "." + address.Name
	if slices.Contains(prefixedModes, address.Mode) {
		name = string(address.Mode) + "." + name
	}
	return append(steps, planfile.ModuleStep{Name: name, Key: address.Key})
}

var prefixedModes = []planfile.ResourceMode{planfile.DataResource, planfile.EphemeralResource, ActionMode}

func plainKey(key planfile.Key) string {
	if key.Kind == planfile.StringKey {
		return "[" + key.Text + "]"
	}
	return key.String()
}

// Exactly returns a pattern for an address. A wildcard stands for each key that hide picks.
func Exactly(address planfile.Address, hide func(planfile.Key) bool) string {
	var parts []string
	for _, step := range stepsOf(address) {
		key := step.Key.String()
		if key != "" && hide(step.Key) {
			key = "[*]"
		}
		parts = append(parts, step.Name+key)
	}
	return strings.Join(parts, ".")
}

func (p Address) namesModule() bool { return strings.HasPrefix(p.plain, "module.") }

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
	s.text += plainKey(key)
	s.keys = append(s.keys, [2]int{start, len(s.text)})
	s.ends = append(s.ends, len(s.text))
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
