package policy

import "slices"

// comparison is the work of one Compare. Once its steps are used up, its results mean nothing.
type comparison struct{ steps int }

func (c *comparison) spend(steps int) bool {
	c.steps -= steps
	return c.steps >= 0
}

// gains returns what the second side allows and the first does not.
func (c *comparison) gains(from, to *side) (gained []Grant) {
	for _, allow := range to.lackedBy(from, false) {
		grants := c.less(c.less(c.split(allow), &from.allows), &to.denies)
		gained = append(gained, c.related(grants, &from.allows)...)
	}
	for _, deny := range from.lackedBy(to, true) {
		for _, lifted := range c.less(c.split(deny), &to.denies) {
			gained = append(gained, c.related(c.freed(lifted, from, to), &to.denies)...)
		}
	}
	return gained
}

// freed returns what comes of lifting a Deny.
func (c *comparison) freed(lifted Grant, from, to *side) (freed []Grant) {
	lifted.Cause = ByDeny
	for _, allow := range to.allows.near(lifted) {
		freed = append(freed, c.common(lifted, allow)...)
	}
	if len(freed) > 0 {
		return c.less(freed, &to.denies)
	}
	lifted.Cause = ByGuard
	// A Deny that only cut a piece out of an Allow goes with that Allow.
	return c.less([]Grant{lifted}, &from.allows)
}

// split takes a statement apart into grants of one principal, action, resource and value of each condition.
func (c *comparison) split(s *Statement) []Grant {
	everything := Name("*")
	grants := []Grant{{Principal: everything, Action: everything, Resource: everything, Origin: s.Origin}}
	for dimension, set := range s.sets() {
		grants = c.product(grants, dimension, c.parts(set))
	}
	for _, condition := range s.Conditions {
		alternatives := condition.alternatives()
		if !c.spend(len(grants) * len(alternatives) * (grantSteps + len(s.Conditions))) {
			return nil
		}
		var next []Grant
		for _, g := range grants {
			given := slices.Clip(g.Conditions)
			for _, alternative := range alternatives {
				g.Conditions = append(given, alternative) //nolint:gocritic // each gets a copy of its own
				next = append(next, g)
			}
		}
		grants = next
	}
	return grants
}

// grantSteps is the price of making a grant, which bounds the memory too.
const grantSteps = 100

// product returns each grant with each part. It may reuse the list.
func (c *comparison) product(grants []Grant, dimension int, parts []Part) []Grant {
	if !c.spend(len(grants) * len(parts) * grantSteps) {
		return nil
	}
	if len(grants) == 1 && len(parts) == 1 { // most lists have one name
		grants[0] = grants[0].with(dimension, parts[0])
		return grants
	}
	result := make([]Grant, 0, len(grants)*len(parts))
	for _, g := range grants {
		for _, part := range parts {
			result = append(result, g.with(dimension, part))
		}
	}
	return result
}

// common returns the requests of a grant that a statement matches too.
func (c *comparison) common(g Grant, s *Statement) []Grant {
	parts := g.parts()
	grants := []Grant{g}
	for dimension, set := range s.sets() {
		grants = c.product(grants, dimension, c.inside(*parts[dimension], set))
	}
	for i := range grants {
		grants[i].Conditions = slices.Concat(g.Conditions, c.unmet(g.Conditions, s.Conditions))
	}
	return grants
}

func (c *comparison) less(grants []Grant, x *index) (rest []Grant) {
	if len(x.all) == 0 {
		return grants
	}
	for _, g := range grants {
		if c.steps >= 0 {
			rest = append(rest, c.remainder(g, x.near(g))...)
		}
	}
	return rest
}

// remainder returns what the statements leave of a grant. If they only take narrower names out of its wildcards,
// that is the grant as it stands.
func (c *comparison) remainder(g Grant, statements []*Statement) []Grant {
	isCut := false
	for _, s := range statements {
		if !c.holdsBulk(s, &g) || len(c.unmet(g.Conditions, s.Conditions)) > 0 {
			continue
		}
		if len(s.Principals.Except)+len(s.Actions.Except)+len(s.Resources.Except) == 0 {
			return nil
		}
		isCut = true
	}
	rest := []Grant{g}
	if !isCut {
		return rest
	}
	for _, s := range statements {
		if len(c.unmet(g.Conditions, s.Conditions)) > 0 {
			continue
		}
		var next []Grant
		for _, piece := range rest {
			next = append(next, c.cut(piece, s)...)
		}
		rest = next
	}
	return rest
}

// holdsBulk reports whether a statement matches a grant whose wildcards stand for names that it does not mention.
func (c *comparison) holdsBulk(s *Statement, g *Grant) bool {
	parts := g.parts()
	for dimension, set := range s.sets() {
		if !c.anyCovers(set.included(), *parts[dimension]) || c.anyCovers(set.excepted(), *parts[dimension]) {
			return false
		}
	}
	return true
}

// cut returns the pieces of a grant that lie outside a statement's names. They do not overlap.
func (c *comparison) cut(g Grant, s *Statement) (pieces []Grant) {
	parts := g.parts()
	within := []Grant{g}
	for dimension, set := range s.sets() {
		inside := c.inside(*parts[dimension], set)
		if len(inside) == 0 {
			return []Grant{g}
		}
		pieces = append(pieces, c.product(slices.Clone(within), dimension, c.outside(*parts[dimension], set))...)
		within = c.product(within, dimension, inside)
	}
	return pieces
}

// related notes what each grant shares with the statements that failed to cover it.
func (c *comparison) related(grants []Grant, x *index) []Grant {
	for i := 0; i < len(grants) && c.steps >= 0; i++ {
		c.relate(&grants[i], x.near(grants[i]))
	}
	return grants
}

func (c *comparison) relate(g *Grant, statements []*Statement) {
	for _, s := range statements {
		narrower, overlaps := c.narrower(g, s)
		if !overlaps {
			continue
		}
		unmet := c.unmet(g.Conditions, s.Conditions)
		principals, actions, resources := narrower[principal], narrower[action], narrower[resource]
		if len(principals)+len(actions)+len(resources) == 0 && g.SharedIf == nil {
			g.SharedIf = unmet
		}
		g.Shared = append(append(g.Shared, principals...), actions...)
		g.SharedOn = append(g.SharedOn, resources...)
		g.Undecided = g.Undecided || areIncomparable(g.Conditions, unmet)
		for _, part := range g.parts() {
			g.Undecided = g.Undecided || len(part.Patterns) > 1
		}
	}
	slices.Sort(g.Shared)
	slices.Sort(g.SharedOn)
	g.Shared, g.SharedOn = slices.Compact(g.Shared), slices.Compact(g.SharedOn)
}

// narrower returns the names of a statement that lie inside a grant's wildcards, and whether the two overlap at all.
func (c *comparison) narrower(g *Grant, s *Statement) (names [dimensions][]string, overlaps bool) {
	parts := g.parts()
	for dimension, set := range s.sets() {
		inside := c.inside(*parts[dimension], set)
		if len(inside) == 0 {
			return names, false
		}
		for _, part := range inside {
			if !slices.Equal(part.Patterns, parts[dimension].Patterns) {
				names[dimension] = append(names[dimension], part.Patterns[len(part.Patterns)-1])
			}
		}
	}
	return names, true
}
