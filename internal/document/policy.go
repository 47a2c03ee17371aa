package document

import (
	"slices"
	"strings"

	"github.com/planinspect/planinspect/planfile/value"
)

// AsPolicy returns an IAM policy in the one form that AWS gives the same meaning: its statements are a set,
// and so is each list of actions, resources, principals or values, even where one string stands for it.
func AsPolicy(document value.Value) (value.Value, bool) {
	statements := document.Get("Statement")
	items := itemsOf(statements)
	isStatement := func(item value.Value) bool { return item.Get("Effect").Kind() == value.String }
	if statements.Len() == 0 || !slices.ContainsFunc(items, isStatement) {
		return document, false
	}
	for i, statement := range items {
		items[i] = statement.Rewrite(func(step value.Step, member value.Value) value.Value {
			return withSets(member, setDepths[step.Name])
		})
	}
	policy, err := document.With(value.Path{{Name: "Statement"}}, value.NewSequence(value.Set, items...))
	return policy, err == nil
}

// setDepths says how deep the sets lie in the members of a statement. At 1, the member itself is one.
var setDepths = map[string]int{
	"Action": 1, "NotAction": 1, "Resource": 1, "NotResource": 1, "Principal": 2, "NotPrincipal": 2, "Condition": 3,
}

func withSets(v value.Value, depth int) value.Value {
	switch {
	case depth == 0:
		return v
	case depth > 1:
		return v.Rewrite(func(_ value.Step, member value.Value) value.Value { return withSets(member, depth-1) })
	}
	items := itemsOf(v)
	slices.SortFunc(items, func(a, b value.Value) int { return strings.Compare(a.Reveal(), b.Reveal()) })
	return value.NewSequence(value.Set, slices.CompactFunc(items, value.Value.Identical)...)
}

// itemsOf takes a value that is no sequence for a sequence of one.
func itemsOf(v value.Value) (items []value.Value) {
	if !v.Kind().IsSequence() {
		return []value.Value{v}
	}
	for _, member := range v.Members() {
		items = append(items, member.Value)
	}
	return items
}
