package rules

import (
	"slices"
	"strings"
	"unicode"

	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

var mockValue = check.Rule{
	Name: "mock-value", Severity: check.Warning,
	Summary: "A variable holds a placeholder, which apply would use for real",
	Help:    "A stand-in for another unit's output is in the plan. Apply that unit first, and plan again.",
	Run: func(p *check.Pass) error {
		for _, variable := range config.RootVariables(p.Plan.Plan, p.Config) {
			path, found := check.FindText(variable.Value, isPlaceholder)
			if !found {
				continue
			}
			shown, _ := diff.Masked(p.Mask.Variable(variable.Name, variable.Value)).At(path)
			h := check.Hit{
				Address: planfile.Address{Mode: planfile.ManagedResource, Type: "var", Name: variable.Name},
				Message: "holds the placeholder " + brief(shown) + ", and applying this plan would use it for real",
				Fix:     "apply the unit that supplies the value first, and plan again",
			}
			if p.Config != nil && p.Config.Root.Variables[variable.Name] != nil {
				h.Place = p.Config.Root.Variables[variable.Name].Range
			}
			p.Report(h)
		}
		return nil
	},
}

var mockWords = []string{"mock", "mocked", "dummy", "fake", "placeholder"}

// isPlaceholder goes by whole words, so that "hammock" is none. Nor is prose, or the name of a service that mocks.
func isPlaceholder(_ value.Path, text string) bool {
	const longest = 300
	if len(text) > longest {
		return false
	}
	text = strings.ToLower(text)
	if isZeroID(text) {
		return true
	}
	if strings.ContainsFunc(text, unicode.IsSpace) {
		return strings.Trim(text, "()") == "known after apply"
	}
	words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
	for i, word := range words {
		namesService := i+1 < len(words) && slices.Contains([]string{"server", "service", "api"}, words[i+1])
		isID := words[len(words)-1] == "id" || words[len(words)-1] == "arn"
		if slices.Contains(mockWords, word) && (isID || !namesService) {
			return true
		}
	}
	return strings.Join(words, "") == "knownafterapply"
}

// isZeroID reports whether text is shaped like a cloud's id, as in vpc-00000000, with nothing but zeros in it.
func isZeroID(text string) bool {
	const leastDigits = 8
	prefix := strings.TrimRight(text, "0")
	kind, isID := strings.CutSuffix(prefix, "-")
	return isID && len(text)-len(prefix) >= leastDigits && kind != "" &&
		strings.Trim(kind, "abcdefghijklmnopqrstuvwxyz-") == ""
}
