package secrets

import (
	"strconv"
	"strings"

	"github.com/planinspect/planinspect/planfile"
)

// AddressText is Address for what a plan holds only as text: the address of a check, an action or a target.
func (m *Mask) AddressText(text string) string {
	var out strings.Builder
	for {
		start := strings.Index(text, `["`)
		if start < 0 {
			return out.String() + text
		}
		quoted, err := strconv.QuotedPrefix(text[start+1:])
		end := start + 1 + len(quoted)
		if err != nil || !strings.HasPrefix(text[end:], "]") {
			return out.String() + m.Text(text)
		}
		address, err := planfile.ParseAddress("a.b" + text[start:end+1])
		if err != nil {
			return out.String() + m.Text(text)
		}
		out.WriteString(text[:start] + m.Key(address.Key))
		text = text[end+1:]
	}
}

// Name returns an address as it may be shown. It may be that of a module alone.
func (m *Mask) Name(address planfile.Address) string {
	if address.Type == "" {
		return m.Address(address).Module
	}
	return m.Address(address).String()
}

// Key returns an instance key in its brackets, as it may be shown.
func (m *Mask) Key(key planfile.Key) string {
	return m.Address(planfile.Address{Key: key}).Key.String()
}

// Address cuts the secrets out of an address's keys. Unlike a search of its text, that does not depend on quoting.
func (m *Mask) Address(address planfile.Address) planfile.Address {
	return ReplaceKeys(address, m.Text)
}

// ReplaceKeys passes each instance key of an address through replace. The labels are never secret.
func ReplaceKeys(address planfile.Address, replace func(key string) string) planfile.Address {
	if address.Key.Kind == planfile.StringKey {
		address.Key.Text = replace(address.Key.Text)
	}
	if !strings.Contains(address.Module, `"`) {
		return address
	}
	steps := address.ModuleSteps()
	for i := range steps {
		steps[i].Key.Text = replace(steps[i].Key.Text)
	}
	address.Module = planfile.FormatModule(steps)
	return address
}
