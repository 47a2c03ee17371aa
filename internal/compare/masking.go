package compare

import (
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// What is secret in either plan is hidden in both, so each function here applies both masks.

// text cuts the secrets out of a text.
func (c *comparison) text(text string) string {
	for _, plan := range c.masks {
		text = plan.Mask.Text(text)
	}
	return text
}

// address masks the keys of an address before they are quoted, which could hide a secret from a search.
func (c *comparison) address(address planfile.Address) string {
	for _, plan := range c.masks {
		address = plan.Mask.Address(address)
	}
	return address.String()
}

// keyed is address for one that the plan holds as text, such as an action's.
func (c *comparison) keyed(address string) string {
	for _, plan := range c.masks {
		address = plan.Mask.AddressText(address)
	}
	return address
}

// inClear takes the place of keyed for a name that is compared and never printed.
func inClear(address string) string { return address }

// marker marks the secrets that one plan knows in a value.
type marker func(*loaded.Plan, value.Value) value.Value

// details shows how two values differ.
func (c *comparison) details(name string, a, b value.Value, mark marker) []Detail {
	for _, plan := range c.masks {
		a = mark(plan, a)
		b = mark(plan, b)
	}
	return valueDetail(name, a, b, c.masks[0].Mask)
}
