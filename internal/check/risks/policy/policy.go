// Package policy compares permissions by what they allow. It knows no plan.
//
// The statements of one holder, such as a role or a bucket, allow a set of requests: those that an Allow matches and
// no Deny does. [Compare] subtracts two such sets. From
//
//	Allow s3:Get*, s3:PutObject on logs/*
//	Deny  s3:GetObjectAcl       on *
//
// to
//
//	Allow s3:GetObject, s3:GetObjectAcl on logs/*
//
// s3:GetObjectAcl is gained, because its Deny goes. s3:PutObject is lost, and so is s3:Get*, which is shared in part.
// s3:GetObject is no gain, since a wildcard covered it.
//
// It may report a difference that no real request meets, since it has no list of actions. It never misses one.
package policy

import (
	"slices"
	"strconv"
	"strings"
)

// Set is the names that some patterns match. In a pattern, * stands for any text and ? for one character.
type Set struct {
	Patterns []string
	// Except takes names out again, as NotAction does.
	Except []string
	// AnyCase ignores the case of ASCII letters.
	AnyCase bool
}

// Of returns the set that the patterns match.
func Of(patterns ...string) Set { return Set{Patterns: patterns} }

// AllBut returns the set that no pattern matches.
func AllBut(patterns ...string) Set { return Set{Patterns: []string{"*"}, Except: patterns} }

// AnyCase returns the set that the patterns match in any letter case.
func AnyCase(patterns ...string) Set { return Set{Patterns: patterns, AnyCase: true} }

// Statement allows or denies each of its principals each action on each resource, if all its conditions hold.
type Statement struct {
	// ID is the Sid. It plays no part in a comparison.
	ID                             string
	Deny                           bool
	Principals, Actions, Resources Set
	Conditions                     []Condition
	// Origin is the caller's own. It comes back in each Grant.
	Origin int
}

// The dimensions of a request.
const (
	principal = iota
	action
	resource
	dimensions
)

func (s *Statement) sets() [dimensions]Set { return [...]Set{s.Principals, s.Actions, s.Resources} }

// Key returns the same text for statements that are written alike.
func Key(statements []Statement) string {
	keys := make([]string, len(statements))
	for i := range statements {
		keys[i] = statements[i].key()
	}
	return strings.Join(keys, "")
}

func (s *Statement) key() string {
	const usual = 160
	var key strings.Builder
	key.Grow(usual)
	write := func(texts ...string) {
		for _, text := range texts {
			key.WriteString(strconv.Itoa(len(text)))
			key.WriteByte(':')
			key.WriteString(text)
		}
		key.WriteByte(';')
	}
	write(strconv.FormatBool(s.Deny))
	for _, set := range s.sets() {
		write(set.Patterns...)
		write(set.Except...)
	}
	for _, c := range s.Conditions {
		write(c.Operator, c.Key)
		write(c.Values...)
	}
	return key.String()
}

// Covers reports whether the statement matches every request of a grant.
func (s Statement) Covers(g Grant) bool {
	c := comparison{steps: stepsPerName}
	return len(c.remainder(g, []*Statement{&s})) == 0
}

// Part is the names that match all of Patterns and none of Except.
type Part struct {
	Patterns, Except []string
}

// Name returns the part that one pattern matches.
func Name(pattern string) Part { return Part{Patterns: []string{pattern}} }

// Cause says why a grant differs.
type Cause uint8

// The causes.
const (
	// ByAllow is for an Allow that only one side has.
	ByAllow Cause = iota
	// ByDeny is for what one side allows, and a Deny of the other side stops.
	ByDeny
	// ByGuard is for a Deny of the other side that meets no Allow here. It stops what is allowed elsewhere.
	ByGuard
)

// Grant is a set of requests that one side allows and the other does not.
type Grant struct {
	Principal, Action, Resource Part
	Conditions                  []Condition
	Cause                       Cause
	// Origin is that of the Allow for ByAllow, and otherwise that of the Deny.
	Origin int
	// Shared are narrower principals and actions for which both sides agree, SharedOn are such resources,
	// and SharedIf are conditions under which they agree.
	Shared, SharedOn []string
	SharedIf         []Condition
	// Undecided is set if the other side may cover the grant, in a way that cannot be worked out.
	Undecided bool
}

func (g *Grant) parts() [dimensions]*Part { return [...]*Part{&g.Principal, &g.Action, &g.Resource} }

// Statement returns the Allow that matches the grant's requests, or more if a part has several patterns.
func (g Grant) Statement() Statement {
	set := func(part Part) Set { return Set{Patterns: slices.Clip(part.Patterns), Except: part.Except} }
	return Statement{
		Principals: set(g.Principal), Actions: set(g.Action), Resources: set(g.Resource), Conditions: g.Conditions,
	}
}

// with returns the grant with another part in one dimension.
func (g Grant) with(dimension int, part Part) Grant {
	*g.parts()[dimension] = part
	return g
}

// Change is the difference between two sides.
type Change struct {
	Gained, Lost []Grant
	// TooLarge is set if the comparison was given up. Both lists are then empty.
	TooLarge bool
}

// stepsPerName bounds the work, which products of lists and overlapping exceptions could make explode.
const stepsPerName = 20_000

// Compare returns what the statements of one holder gain and lose.
func Compare(old, now []Statement) Change {
	before, after := newSide(old), newSide(now)
	c := comparison{steps: stepsPerName * (before.names + after.names)}
	change := Change{Gained: c.gains(before, after), Lost: c.gains(after, before)}
	if c.steps < 0 {
		return Change{TooLarge: true}
	}
	return change
}

// side is the statements before or after a change.
type side struct {
	statements     []Statement
	keys           []string
	has            map[string]bool
	allows, denies index
	names          int
}

func newSide(statements []Statement) *side {
	s := &side{statements: statements, has: make(map[string]bool, len(statements))}
	for i := range statements {
		statement := &statements[i]
		s.keys = append(s.keys, statement.key())
		s.has[s.keys[i]] = true
		for _, set := range statement.sets() {
			s.names += len(set.Patterns) + len(set.Except)
		}
		if statement.Deny {
			s.denies.add(statement)
		} else {
			s.allows.add(statement)
		}
	}
	return s
}

// lackedBy returns the Allows or the Denies that another side does not have word for word.
func (s *side) lackedBy(other *side, deny bool) (statements []*Statement) {
	for i, key := range s.keys {
		if s.statements[i].Deny == deny && !other.has[key] {
			statements = append(statements, &s.statements[i])
		}
	}
	return statements
}

// index finds statements by principal, since a project or a cluster can have thousands of them.
type index struct {
	all, general []*Statement
	byPrincipal  map[string][]*Statement
}

func (x *index) add(s *Statement) {
	x.all = append(x.all, s)
	if slices.ContainsFunc(s.Principals.Patterns, isWild) {
		x.general = append(x.general, s)
		return
	}
	if x.byPrincipal == nil {
		x.byPrincipal = map[string][]*Statement{}
	}
	for _, name := range s.Principals.Patterns {
		name = strings.ToLower(name)
		x.byPrincipal[name] = append(x.byPrincipal[name], s)
	}
}

// near returns the statements that may match the principal of a grant.
func (x *index) near(g Grant) []*Statement {
	name := g.Principal.Patterns[0]
	if isWild(name) {
		return x.all
	}
	named := x.byPrincipal[strings.ToLower(name)]
	if len(x.general) == 0 {
		return named
	}
	return slices.Concat(named, x.general)
}
