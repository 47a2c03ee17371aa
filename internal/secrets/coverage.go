package secrets

import (
	"slices"
	"strconv"
	"strings"

	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/schema"
	"github.com/planinspect/planinspect/planfile/value"
)

// covers reports whether a block knows every attribute of v that counts.
func covers(block *schema.Block, v *value.Value, counts func(*value.Value) bool) bool {
	if block == nil {
		return false
	}
	members, attrs := v.Members(), block.Attributes
	for i := range members {
		member := &members[i]
		for len(attrs) > 0 && attrs[0].Name != member.Name && attrs[0].Name < member.Name { // both are sorted
			attrs = attrs[1:]
		}
		if len(attrs) == 0 || attrs[0].Name != member.Name {
			if counts(&member.Value) {
				return false
			}
			continue
		}
		attr := &attrs[0]
		attrs = attrs[1:]
		if attr.Nested != nil && !coversNested(attr, &member.Value, counts) {
			return false
		}
	}
	return true
}

func coversNested(attr *schema.Attribute, v *value.Value, counts func(*value.Value) bool) bool {
	if attr.Nesting <= schema.Group && v.Kind().IsMapping() {
		return covers(attr.Nested, v, counts)
	}
	items := v.Members()
	for i := range items {
		if !covers(attr.Nested, &items[i].Value, counts) {
			return false
		}
	}
	return true
}

func mayHoldSecret(v *value.Value) bool {
	return v.Len() > 0 || v.Kind() == value.String && !v.IsEmpty()
}

// guess marks the strings that have a suspect name, among the attributes of v that block does not know.
func guess(v value.Value, block *schema.Block) value.Value {
	return v.Rewrite(func(step value.Step, member value.Value) value.Value {
		switch attr := block.Attribute(step.Name); {
		case attr == nil:
			return markNamed(member, step.Name, isSuspectName)
		case attr.Nested == nil:
			return member
		case attr.Nesting <= schema.Group && member.Kind().IsMapping():
			return guess(member, attr.Nested)
		default:
			return member.Rewrite(func(_ value.Step, item value.Value) value.Value { return guess(item, attr.Nested) })
		}
	})
}

// markNamed marks the strings in v that stand under a name that picks chooses, however far below it.
func markNamed(v value.Value, name string, picks func(string) bool) value.Value {
	if name != "" && mayHoldSecret(&v) && picks(name) {
		return markStrings(v)
	}
	return v.Rewrite(func(step value.Step, member value.Value) value.Value {
		return markNamed(member, step.Name, picks)
	})
}

func markStrings(v value.Value) value.Value {
	if v.Kind() == value.String && !v.IsEmpty() {
		return v.Mark()
	}
	return v.Rewrite(func(_ value.Step, member value.Value) value.Value { return markStrings(member) })
}

// isBuiltIn reports whether the table has the locked release of a provider, or a later one of its major version.
// Only then can one object of a type speak for all: a newer attribute may be in a block that only some have.
func isBuiltIn(plan *planfile.Plan, provider string) bool {
	i := slices.IndexFunc(plan.Locks, func(lock planfile.ProviderLock) bool { return lock.Source == provider })
	if i < 0 {
		return false
	}
	locked := versionNumbers(plan.Locks[i].Version)
	return slices.ContainsFunc(schema.Builtin(provider), func(release schema.BuiltinRelease) bool {
		builtIn := versionNumbers(release.Version)
		return builtIn[0] == locked[0] && slices.Compare(builtIn, locked) >= 0
	})
}

func versionNumbers(version string) (numbers []int) {
	for part := range strings.SplitSeq(version, ".") {
		n, _ := strconv.Atoi(part)
		numbers = append(numbers, n)
	}
	return numbers
}
