package pattern

import (
	"slices"
	"strings"

	"github.com/planinspect/planinspect/planfile"
)

// Outline is what a pattern plainly names. A part that it leaves to a wildcard is empty.
type Outline struct {
	// ModuleKey is the names of the first module calls, joined by dots.
	ModuleKey string
	Mode      planfile.ResourceMode
	Type      string
	// Attribute is what follows the resource's name. A pattern that has one can never match.
	Attribute string
}

// Outline takes the pattern apart.
func (p Address) Outline() Outline {
	parts := strings.Split(p.names, ".")
	var calls []string
	for len(parts) >= 2 && parts[0] == "module" {
		calls = append(calls, parts[1])
		parts = parts[2:]
	}
	firstWild := slices.IndexFunc(calls, isWild)
	if firstWild >= 0 {
		calls = calls[:firstWild]
	}
	outline := Outline{ModuleKey: strings.Join(calls, "."), Mode: planfile.ManagedResource}
	if len(parts) > 1 && slices.Contains(prefixedModes, planfile.ResourceMode(parts[0])) {
		outline.Mode = planfile.ResourceMode(parts[0])
		parts = parts[1:]
	}
	if len(parts) > 0 && !isWild(parts[0]) {
		outline.Type = parts[0]
	}
	// A wildcard covers dots too, so what follows one may still be a module.
	if len(parts) > 2 && !strings.HasPrefix(parts[0], "*") && (firstWild < 0 || strings.Contains(parts[0], "_")) {
		outline.Attribute = strings.Join(parts[2:], ".")
	}
	return outline
}

func isWild(name string) bool { return strings.Contains(name, "*") }
