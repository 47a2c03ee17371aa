package policy

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// use is a request of a policy's holder.
type use struct{ action, resource string }

func (u use) isAllowedBy(statements []Statement) (allowed bool) {
	for _, s := range statements {
		applies := s.Principals.Matches(Holder) && s.Actions.Matches(u.action) && s.Resources.Matches(u.resource)
		if applies && s.Deny {
			return false
		}
		allowed = allowed || applies
	}
	return allowed
}

func (u use) isIn(g Grant) bool {
	covers := func(part Part, name string, anyCase bool) bool {
		misses := func(pattern string) bool {
			return !Set{Patterns: []string{pattern}, Except: part.Except, AnyCase: anyCase}.Matches(name)
		}
		return !slices.ContainsFunc(part.Patterns, misses)
	}
	return covers(g.Action, u.action, true) && covers(g.Resource, u.resource, false)
}

func FuzzCompare(f *testing.F) {
	f.Add(`{"Statement":[{"Effect":"Allow","Action":"s3:Get*","Resource":"logs/*"},{"Effect":"Deny","Action":"*Acl"}]}`,
		`{"Statement":{"Effect":"Allow","NotAction":["iam:*","s3:?ut*"],"NotResource":"logs/a?"}}`, "s3:GetAcl", "logs/1")
	f.Add(`{"Statement":{"Effect":"Allow","Principal":{"AWS":"123456789012"},"Action":"sts:AssumeRole",`+
		`"Condition":{"IpAddress":{"aws:SourceIp":["10.0.0.0/8","::/0"]},"StringNotLikeIfExists":{"k":"a*"}}}}`,
		`{"Statement":{"Effect":"Allow","Principal":"*","Action":"*","Condition":{"NumericLessThan":{"age":3600}}}}`, "a", "b")
	f.Fuzz(func(t *testing.T, oldText, newText, action, resource string) {
		old, oldErr := ParseIAM(oldText)
		now, newErr := ParseIAM(newText)
		if oldErr != nil || newErr != nil {
			return
		}
		forth, back := Compare(old, now), Compare(now, old)
		require.Equal(t, Change{}, Compare(old, old))
		require.Equal(t, forth, Change{Gained: back.Lost, Lost: back.Gained, TooLarge: back.TooLarge})

		isConditional := func(s Statement) bool { return len(s.Conditions) > 0 }
		if forth.TooLarge || isWild(action+resource) || slices.ContainsFunc(slices.Concat(old, now), isConditional) {
			return
		}
		u := use{action, resource}
		if u.isAllowedBy(now) && !u.isAllowedBy(old) {
			require.True(t, slices.ContainsFunc(forth.Gained, u.isIn), "gained only: %s", describe(forth.Gained))
		}
	})
}
