package policy

import (
	"flag"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func parse(t *testing.T, statements string) []Statement {
	t.Helper()
	parsed, err := ParseIAM(`{"Statement":[` + strings.ReplaceAll(statements, "'", `"`) + `]}`)
	require.NoError(t, err)
	return parsed
}

func describe(grants []Grant) string {
	var lines []string
	for _, g := range grants {
		var words []string
		for _, part := range g.parts() {
			words = append(words, strings.Join(append([]string{strings.Join(part.Patterns, "&")}, part.Except...), " -"))
		}
		for _, c := range g.Conditions {
			words = append(words, "if", c.String())
		}
		words = append(words, []string{"", "[deny]", "[guard]"}[g.Cause])
		if shared := slices.Concat(g.Shared, g.SharedOn); shared != nil || g.SharedIf != nil {
			words = append(words, fmt.Sprint("shared", shared, g.SharedIf))
		}
		if g.Undecided {
			words = append(words, "undecided")
		}
		lines = append(lines, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
	}
	return strings.Join(lines, "; ")
}

func TestCompare(t *testing.T) {
	allow := func(rest string) string { return `{'Effect':'Allow',` + rest + `}` }
	deny := func(rest string) string { return `{'Effect':'Deny',` + rest + `}` }
	for name, c := range map[string]struct{ old, now, gained, lost string }{
		"wildcard":    {allow(`'Action':'s3:GetObject'`), allow(`'Action':'s3:*'`), "s3:* * shared[s3:GetObject] []", ""},
		"action case": {allow(`'Action':'S3:getobject'`), allow(`'Action':['s3:GetObject']`), "", ""},
		"resource case": {
			allow(`'Action':'a','Resource':'B'`), allow(`'Action':'a','Resource':'b'`), "a b", "a B",
		},
		"one character": {allow(`'Action':'a?'`), allow(`'Action':['a*','ab']`), "a* * shared[a?] []", ""},
		"NotAction":     {allow(`'NotAction':['iam:*','kms:*']`), allow(`'NotAction':'kms:*'`), "iam:* *", ""},
		"NotResource": {
			allow(`'Action':'a','NotResource':'x/*'`), allow(`'Action':'a','NotResource':'x/1'`), "a x/* -x/1", "",
		},
		"NotPrincipal": {
			deny(`'Action':'a','NotPrincipal':{'AWS':'p'}`), deny(`'Action':'a','NotPrincipal':{'AWS':['p','q']}`),
			"q a * [guard]", "",
		},
		"two statements cover one": {
			allow(`'NotAction':'a'`) + "," + allow(`'Action':'a'`), allow(`'Action':'*'`), "", "",
		},
		"account": {
			allow(`'Action':'a','Principal':{'AWS':'111122223333'}`),
			allow(`'Action':'a','Principal':{'AWS':'arn:aws:iam::111122223333:root'}`), "", "",
		},
		"Deny goes": {
			allow(`'Action':'s3:Get*'`) + "," + deny(`'Action':'s3:*Acl'`), allow(`'Action':'s3:Get*'`),
			"s3:*Acl&s3:Get* * [deny]", "",
		},
		"denied anyway":            {deny(`'Action':'a*'`), deny(`'Action':'a*'`) + "," + allow(`'Action':'ab'`), "", ""},
		"Deny goes with its Allow": {allow(`'Action':'a*'`) + "," + deny(`'Action':'ab'`), "", "", "a* *"},
	} {
		t.Run(name, func(t *testing.T) {
			change := Compare(parse(t, c.old), parse(t, c.now))
			assert.Equal(t, c.gained, describe(change.Gained))
			assert.Equal(t, c.lost, describe(change.Lost))
		})
	}
}

func TestConditions(t *testing.T) {
	const same, wider, other, undecided = "same", "wider", "other", "undecided"
	for _, c := range [][3]string{
		{`'Bool':{'k':'true'}`, ``, wider},
		{`'Bool':{'k':true}`, `'Bool':{'K':['True']}`, same},
		{`'Bool':{'k':'true'}`, `'BoolIfExists':{'k':'true'}`, wider},
		{`'StringEquals':{'k':'a'}`, `'StringEquals':{'k':['b','a']}`, wider},
		{`'StringEquals':{'k':'a'}`, `'StringLike':{'k':'a'}`, same},
		{`'StringEquals':{'k':'a*'}`, `'StringLike':{'k':'a*'}`, wider},
		{`'StringEquals':{'k':'a'}`, `'StringEqualsIgnoreCase':{'k':'A'}`, wider},
		{`'StringEquals':{'k':'a'}`, `'StringEquals':{'j':'a'}`, other},
		{`'ArnEquals':{'k':'a*'}`, `'ArnLike':{'k':'a*'}`, same},
		{`'StringNotEquals':{'k':['a','b']}`, `'StringNotEquals':{'k':'a'}`, wider},
		{`'StringNotEquals':{'k':'a'}`, `'StringNotEqualsIfExists':{'k':'a'}`, same},
		{`'StringNotLike':{'k':'a*'}`, `'StringNotEquals':{'k':'ab'}`, wider},
		{`'ForAllValues:StringEquals':{'k':'a'}`, `'ForAllValues:StringEquals':{'k':['a','b']}`, wider},
		{`'IpAddress':{'k':'10.0.0.1'}`, `'IpAddress':{'k':'10.0.0.0/8'}`, wider},
		{`'IpAddress':{'k':'10.0.0.0/8'}`, `'IpAddress':{'k':'::/0'}`, other},
		{`'NotIpAddress':{'k':'10.0.0.0/8'}`, `'NotIpAddress':{'k':'10.0.0.0/16'}`, wider},
		{`'NumericLessThan':{'k':900}`, `'NumericLessThan':{'k':'3600'}`, wider},
		{`'DateGreaterThan':{'k':'2027-01-01T00:00:00Z'}`, `'DateGreaterThan':{'k':'2026-01-01T00:00:00Z'}`, wider},
		{`'StringEquals':{'k':'a'}`, `'StringNotEquals':{'k':'b'}`, undecided},
		{`'Expression':{'k':'x < 1'}`, `'Expression':{'k':'x < 2'}`, undecided},
	} {
		statement := func(conditions string) []Statement {
			return parse(t, `{'Effect':'Allow','Action':'a','Condition':{`+conditions+`}}`)
		}
		change := Compare(statement(c[0]), statement(c[1]))
		got := map[[2]bool]string{{false, false}: same, {true, false}: wider, {true, true}: other}[[2]bool{
			change.Gained != nil, change.Lost != nil,
		}]
		if got == other && change.Gained[0].Undecided {
			got = undecided
		}
		assert.Equal(t, c[2], got, "%s to %s", c[0], c[1])
	}
}

func TestParseRefusesWhatItCannotRead(t *testing.T) {
	for _, text := range []string{
		`x`, `[]`, `{"rules":[]}`, `{"Statement":"x"}`, `{"Statement":{"Action":"a"}}`,
		`{"Statement":{"Effect":"Allow","Actions":"a"}}`, `{"Statement":{"Effect":"Allow","Action":[["a"]]}}`,
		`{"Statement":{"Effect":"Allow","Condition":"x"}}`, `{"Statement":{"Effect":"Allow","Condition":{"Bool":1}}}`,
		`{"Statement":{"Effect":"Allow","Principal":{"AWS":{}}}}`,
	} {
		_, err := ParseIAM(text)
		assert.ErrorIs(t, err, ErrNotPolicy, text)
	}
}

func numbered(prefix string, count int) (names []string) {
	for i := range count {
		names = append(names, fmt.Sprint(prefix, i))
	}
	return names
}

func TestGivesUpOnlyOnHugeProducts(t *testing.T) {
	huge := Statement{Principals: Of(numbered("p", 300)...), Actions: Of(numbered("a", 300)...), Resources: Of(numbered("r", 300)...)}
	assert.Equal(t, Change{TooLarge: true}, Compare(nil, []Statement{huge}))
	assert.Equal(t, Change{}, Compare([]Statement{huge}, []Statement{huge}))

	var old, now []Statement
	for _, name := range numbered("p", 5000) {
		old = append(old, Statement{Principals: Of(name), Actions: Of("a"), Resources: Of("r")})
		now = append(now, Statement{Principals: Of(name), Actions: Of("a", "b"), Resources: Of("r")})
	}
	assert.Len(t, Compare(old, now).Gained, 5000)
}

// The properties hold over a small world, in which every request can be tried.

var (
	patterns = []string{"*", "a*", "*b", "a?", "ab", "ac", "b"}
	names    = []string{"ab", "ac", "b", "az", "azz", "azb", "zb", "z"}
	values   = []string{"x", "y", "z"}
)

func statements() *rapid.Generator[[]Statement] {
	set := rapid.Custom(func(t *rapid.T) Set {
		some := rapid.SliceOfN(rapid.SampledFrom(patterns), 1, 2)
		set := Of(some.Draw(t, "patterns")...)
		if rapid.IntRange(0, 3).Draw(t, "excepts") == 3 {
			set.Except = some.Draw(t, "except")
		}
		return set
	})
	condition := rapid.Custom(func(t *rapid.T) Condition {
		operator := rapid.SampledFrom([]string{"StringEquals", "StringNotEquals"}).Draw(t, "operator")
		return Condition{operator, "k", rapid.SliceOfN(rapid.SampledFrom(values[:2]), 1, 2).Draw(t, "values")}
	})
	return rapid.SliceOfN(rapid.Custom(func(t *rapid.T) Statement {
		return Statement{
			Deny:       rapid.IntRange(0, 3).Draw(t, "deny") == 3,
			Principals: set.Draw(t, "principals"), Actions: set.Draw(t, "actions"), Resources: set.Draw(t, "resources"),
			Conditions: rapid.SliceOfN(condition, 0, 1).Draw(t, "conditions"),
		}
	}), 0, 4)
}

func check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	require.NoError(t, flag.Set("rapid.seed", "14"))
	require.NoError(t, flag.Set("rapid.checks", "400"))
	require.NoError(t, flag.Set("rapid.nofailfile", "true"))
	rapid.Check(t, property)
}

// matching is worked out with regular expressions, and so owes nothing to the code under test.
var matching = func() map[[2]string]bool {
	table := map[[2]string]bool{}
	for _, pattern := range patterns {
		expression := regexp.MustCompile("^" + strings.NewReplacer("*", ".*", "?", ".").Replace(pattern) + "$")
		for _, name := range names {
			table[[2]string{pattern, name}] = expression.MatchString(name)
		}
	}
	return table
}()

type request struct {
	names [dimensions]string
	value string
}

func (r request) matchesAny(dimension int, patterns []string) bool {
	return slices.ContainsFunc(patterns, func(p string) bool { return matching[[2]string{p, r.names[dimension]}] })
}

func (r request) meets(conditions []Condition) bool {
	fails := func(c Condition) bool { return slices.Contains(c.Values, r.value) != (c.Operator == "StringEquals") }
	return !slices.ContainsFunc(conditions, fails)
}

func (r request) isAllowedBy(statements []Statement) (allowed bool) {
	for _, s := range statements {
		applies := r.meets(s.Conditions)
		for dimension, set := range s.sets() {
			applies = applies && r.matchesAny(dimension, set.Patterns) && !r.matchesAny(dimension, set.Except)
		}
		if applies && s.Deny {
			return false
		}
		allowed = allowed || applies
	}
	return allowed
}

func (r request) isIn(g Grant) bool {
	for dimension, part := range g.parts() {
		misses := func(p string) bool { return !r.matchesAny(dimension, []string{p}) }
		if slices.ContainsFunc(part.Patterns, misses) || r.matchesAny(dimension, part.Except) {
			return false
		}
	}
	return r.meets(g.Conditions)
}

var requests = func() (all []request) {
	for _, p := range names {
		for _, a := range names {
			for _, r := range names {
				for _, v := range values {
					all = append(all, request{[...]string{p, a, r}, v})
				}
			}
		}
	}
	return all
}()

func TestNoGainIsMissed(t *testing.T) {
	check(t, func(t *rapid.T) {
		kept := statements().Draw(t, "kept")
		old, now := append(statements().Draw(t, "old"), kept...), append(statements().Draw(t, "now"), kept...)
		gained := Compare(old, now).Gained
		for _, r := range requests {
			if r.isAllowedBy(now) && !r.isAllowedBy(old) && !slices.ContainsFunc(gained, r.isIn) {
				t.Fatalf("%v is not among: %s", r, describe(gained))
			}
		}
	})
}

func TestReverseSwapsGainedAndLost(t *testing.T) {
	check(t, func(t *rapid.T) {
		old, now := statements().Draw(t, "old"), statements().Draw(t, "now")
		forth, back := Compare(old, now), Compare(now, old)
		require.Equal(t, forth, Change{Gained: back.Lost, Lost: back.Gained})
		require.Equal(t, Change{}, Compare(old, old))
	})
}

func TestAnAllowNeverLosesAndADenyNeverGains(t *testing.T) {
	check(t, func(t *rapid.T) {
		old := statements().Draw(t, "old")
		for _, added := range statements().Draw(t, "added") {
			change := Compare(old, append(slices.Clone(old), added))
			if added.Deny {
				require.Empty(t, change.Gained)
			} else {
				require.Empty(t, change.Lost)
			}
		}
	})
}

func TestSplittingAndReorderingChangeNothing(t *testing.T) {
	check(t, func(t *rapid.T) {
		whole := statements().Draw(t, "whole")
		var pieces []Statement
		for _, s := range whole {
			at := rapid.IntRange(0, dimensions).Draw(t, "dimension")
			piece := s
			switch {
			case at == dimensions && len(s.Conditions) == 1 && s.Conditions[0].Operator == "StringEquals":
				for _, v := range s.Conditions[0].Values {
					piece.Conditions = []Condition{Equals("k", v)}
					pieces = append(pieces, piece)
				}
			case at < dimensions:
				for _, pattern := range s.sets()[at].Patterns {
					[]*Set{&piece.Principals, &piece.Actions, &piece.Resources}[at].Patterns = []string{pattern}
					pieces = append(pieces, piece)
				}
			default:
				pieces = append(pieces, s)
			}
		}
		require.Equal(t, Change{}, Compare(whole, rapid.Permutation(pieces).Draw(t, "order")))
	})
}
