package secrets

import (
	"errors"
	"strconv"
	"strings"

	"github.com/planinspect/planinspect/internal/pattern"
	"github.com/planinspect/planinspect/internal/places"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// Choices are the parts that the user names in a secrets block.
type Choices []Choice

// Choice is an address with a path, such as aws_instance.*.user_data, var.db.host or output.url.
type Choice struct {
	text    string
	address pattern.Address
	path    value.Path
	// reachesModules is whether an address that names no module matches in all of them.
	reachesModules bool
}

const (
	keyPattern  = `\[(?:"(?:[^"\\]|\\.)*"|[^\]]*)\]`
	namePattern = `[\w*-]+(?:` + keyPattern + `)?`
)

var (
	choiceShape = lazyPattern(`^((?:var|output)\.[\w*-]+|` +
		`(?:module\.` + namePattern + `\.)*(?:data\.)?[\w*-]+\.` + namePattern + `)((?:\.[\w*-]+|` +
		keyPattern + `)*)$`)
	stepShape = lazyPattern(`\.[\w*-]+|` + keyPattern)
)

// ParseChoice reads one entry. What hides reaches into modules, as a gate does. What shows reaches no further than
// it reads, as an exception does.
func ParseChoice(text string, hides bool) (Choice, error) {
	parts := choiceShape().FindStringSubmatch(text)
	if parts == nil || strings.HasPrefix(parts[1], "module.") && strings.Count(parts[1], ".") < 3 {
		return Choice{}, errors.New(strconv.Quote(text) + " is not an address with an attribute, " +
			"such as aws_instance.web.user_data, var.name or output.name")
	}
	address, err := pattern.ParseAddress(parts[1])
	choice := Choice{text: text, address: address, reachesModules: hides}
	for _, step := range stepShape().FindAllString(parts[2], -1) {
		choice.path = append(choice.path, parseStep(step))
	}
	return choice, err
}

func parseStep(step string) value.Step {
	name := strings.TrimPrefix(step, ".")
	if step[0] == '[' {
		name = step[1 : len(step)-1]
	}
	if unquoted, err := strconv.Unquote(name); err == nil {
		return value.Step{Name: unquoted}
	}
	if strings.Trim(name, "*0123456789") == "" { // an element's index is not stable
		return every
	}
	return value.Step{Name: name}
}

func (c Choice) matches(address planfile.Address) bool {
	if c.reachesModules {
		return c.address.Matches(address)
	}
	return c.address.MatchesAsWritten(address)
}

func (choices Choices) parts(address planfile.Address, whole value.Path) (parts *pathSet) {
	for _, choice := range choices {
		switch {
		case !choice.matches(address):
		case len(choice.path) == 0:
			parts = parts.with(whole)
		default:
			parts = parts.with(choice.path)
		}
	}
	return parts
}

// forResource takes an address with no path for each attribute, since an object must keep its shape.
func (choices Choices) forResource(address planfile.Address) *pathSet {
	if len(choices) == 0 {
		return nil
	}
	return choices.parts(address, value.Path{every})
}

// forNamed takes "var" or "output".
func (choices Choices) forNamed(kind, name string) *pathSet {
	return choices.parts(planfile.Address{Mode: planfile.ManagedResource, Type: kind, Name: name}, nil)
}

// withShown takes the guesses back where the user asks for that. What is declared stays hidden, and so do its copies.
func (m *Mask) withShown(cut, declared value.Value, shown *pathSet) value.Value {
	for _, path := range shown.in(declared) {
		part, _ := declared.At(path)
		if restored, err := cut.With(path, m.cutter(site{trustsUser: true}).named(lastName(path), part)); err == nil {
			cut = restored
		}
	}
	return cut
}

// Unmatched returns the entries that name nothing in any of the plans, as a mistyped one would.
func (choices Choices) Unmatched(masks []*Mask) (texts []string) {
	for _, choice := range choices {
		isFound := false
		for _, m := range masks {
			isFound = isFound || m.reveals || m.has(choice)
		}
		if !isFound {
			texts = append(texts, choice.text)
		}
	}
	return texts
}

func (m *Mask) has(choice Choice) (isFound bool) {
	one := Choices{choice}
	m.each(places.Attributes|places.Variable|places.Output, func(place places.Value) {
		var parts *pathSet
		switch {
		case isFound:
		case place.Kind == places.Attributes:
			parts = one.forResource(*place.Address)
		case place.Kind == places.Variable:
			parts = one.forNamed("var", place.Name)
		default:
			parts = one.forNamed("output", place.Name)
		}
		isFound = isFound || parts != nil && len(parts.in(place.Get())) > 0
	})
	return isFound
}
