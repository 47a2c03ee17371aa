package why

import (
	"slices"
	"strings"

	"github.com/agext/levenshtein"

	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/pattern"
	"github.com/planinspect/planinspect/planfile"
)

// Find returns the instances that an address or a pattern stands for.
// Of several, it keeps those that change, if any do.
func (x *Explainer) Find(text string) ([]planfile.Address, error) {
	if address, err := planfile.ParseAddress(text); err == nil && x.changes[address] != nil {
		return []planfile.Address{address}, nil
	}
	p, err := pattern.ParseAddress(text)
	if err != nil {
		return nil, err
	}
	movedFrom := func(address planfile.Address) bool {
		change := x.current(address)
		return change != nil && change.MovedFrom != nil && p.MatchesAsWritten(*change.MovedFrom)
	}
	readings := []func(planfile.Address) bool{p.MatchesAsWritten, movedFrom, p.Matches}
	if strings.Contains(text, "*") { // a wildcard covers modules even if the root module has a match
		slices.Reverse(readings)
	}
	for _, matches := range readings {
		found := slices.DeleteFunc(slices.Clone(x.addresses), func(a planfile.Address) bool { return !matches(a) })
		changing := slices.DeleteFunc(slices.Clone(found), func(address planfile.Address) bool {
			return !slices.ContainsFunc(x.changes[address], (*planfile.ResourceChange).IsChange)
		})
		if len(changing) > 0 {
			return changing, nil
		}
		if len(found) > 0 {
			return found, nil
		}
	}
	return nil, nil
}

// Nearest returns up to three addresses, masked, that are spelled much like text.
func (x *Explainer) Nearest(text string) (nearest []string) {
	const most, longest = 3, 300
	text = diff.Shortened(text, longest)
	best := len(text)/2 + 1
	for _, address := range x.addresses {
		name := x.name(address)
		if len(name) > longest {
			continue
		}
		// A name is also near if only its module, its type or its key was left out.
		distance := levenshtein.Distance(text, name, nil)
		inModule := strings.TrimPrefix(name, x.moduleName(address.Module)+".")
		for _, part := range []string{inModule, address.Type + "." + address.Name, address.Name} {
			distance = min(distance, levenshtein.Distance(text, part, nil)+1)
		}
		if distance < best {
			best, nearest = distance, nil
		}
		if distance == best && len(nearest) < most {
			nearest = append(nearest, name)
		}
	}
	return nearest
}
