package check

import (
	"slices"
	"strings"
	"unicode"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

var mockValue = Rule{
	Name: "mock-value", Severity: Warning, Summary: "A variable holds a placeholder, which apply would use for real",
	run: func(p *pass) error {
		for _, variable := range config.RootVariables(p.Plan.Plan, p.Config) {
			path, found := findText(variable.Value, isPlaceholder)
			if !found {
				continue
			}
			shown, _ := p.Mask.Variable(variable.Name, variable.Value).At(path)
			h := hit{
				address: planfile.Address{Mode: planfile.ManagedResource, Type: "var", Name: variable.Name},
				message: "holds the placeholder " + brief(shown) + ", and applying this plan would use it for real",
				fix:     "apply the unit that supplies the value first, and plan again",
			}
			if p.Config != nil && p.Config.Root.Variables[variable.Name] != nil {
				h.place = p.Config.Root.Variables[variable.Name].Range
			}
			p.report(h)
		}
		return nil
	},
}

// isPlaceholder goes by whole words, so that "hammock" is none. Nor is prose, or the name of a service that mocks.
func isPlaceholder(_ value.Path, text string) bool {
	const longest = 300
	if len(text) > longest {
		return false
	}
	text = strings.ToLower(text)
	if strings.ContainsFunc(text, unicode.IsSpace) {
		return strings.Trim(text, "()") == "known after apply"
	}
	words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
	for i, word := range words {
		if slices.Contains([]string{"mock", "mocked", "dummy", "fake", "placeholder"}, word) &&
			(i+1 == len(words) || !slices.Contains([]string{"server", "service", "api"}, words[i+1]) || words[len(words)-1] == "id" || words[len(words)-1] == "arn") {
			return true
		}
	}
	return strings.Join(words, "") == "knownafterapply"
}
