package review

import (
	"slices"

	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/check/risks"
	"github.com/planinspect/planinspect/internal/check/rules"
)

// Rules returns every rule: those that find mistakes, and then the risks.
func Rules() []check.Rule { return slices.Concat(rules.All(), risks.All()) }
