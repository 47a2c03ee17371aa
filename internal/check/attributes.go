package check

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// attributeList is the only_attributes of a block. Its paths have no indexes: each goes through every element.
type attributeList []value.Path

var errAttributeList = errors.New(`write a list of names in quotes, such as ["tags", "metadata.labels"]`)

func parseAttributeList(list value.Value) (paths attributeList, err error) {
	if !list.Kind().IsSequence() || list.Len() == 0 {
		return nil, errAttributeList
	}
	for _, item := range list.Members() {
		text := item.Value.Reveal()
		traversal, problems := hclsyntax.ParseTraversalAbs([]byte(text), "", hcl.InitialPos)
		if item.Value.Kind() != value.String || problems.HasErrors() {
			return nil, errAttributeList
		}
		path := append(value.Path{{Name: traversal.RootName()}}, config.PathOf(traversal[1:])...)
		if slices.ContainsFunc(path, func(step value.Step) bool { return step.Kind == value.Index }) {
			return nil, fmt.Errorf("leave the index out of %s; a name goes through every element", text)
		}
		paths = append(paths, path)
	}
	return paths, nil
}

func (l attributeList) String() string {
	names := make([]string, len(l))
	for i, path := range l {
		names[i] = path.String()
	}
	return strings.Join(names, ", ")
}

// below returns the paths that go on from a name, and whether one ends there.
func (l attributeList) below(name string) (rest attributeList, isListed bool) {
	for _, path := range l {
		switch {
		case path[0].Name != name:
		case len(path) == 1:
			return nil, true
		default:
			rest = append(rest, path[1:])
		}
	}
	return rest, false
}

// coverAll holds for an update in place that changes nothing but what is listed.
func (l attributeList) coverAll(action planfile.Action, before, after value.Value) verdict {
	if action != planfile.Update && action != planfile.NoOp {
		return verdict{}
	}
	old, now := l.without(before), l.without(after)
	var others []string
	for _, member := range slices.Concat(old.Members(), now.Members()) {
		if mayDiffer(old.Get(member.Name), now.Get(member.Name)) && !slices.Contains(others, member.Name) {
			others = append(others, member.Name)
		}
	}
	switch {
	case others != nil:
		return verdict{remark: "only_attributes does not cover " + Some(others)}
	case mayDiffer(old, now), action == planfile.Update && !l.anyChanges(before, after):
		return verdict{remark: "the plan does not show what changes"}
	}
	return verdict{holds: true}
}

func mayDiffer(old, now value.Value) bool { return !now.IsKnown() || !old.Equal(now) }

// without returns a value less what is listed. A mapping that holds nothing else is as good as unset.
func (l attributeList) without(v value.Value) value.Value {
	switch {
	case len(l) == 0:
		return v
	case !v.Kind().IsMapping():
		return v.Rewrite(func(_ value.Step, element value.Value) value.Value { return l.without(element) })
	}
	var kept []value.Member
	for _, member := range v.Members() {
		if rest, isListed := l.below(member.Name); !isListed {
			kept = append(kept, value.Member{Name: member.Name, Value: rest.without(member.Value)})
		}
	}
	if kept == nil {
		return value.Value{}
	}
	return value.NewMapping(v.Kind(), kept...)
}

// anyChanges reports whether anything that is listed changes, or may.
func (l attributeList) anyChanges(before, after value.Value) bool {
	changes := func(path value.Path) bool { return mayDiffer(partAt(before, path), partAt(after, path)) }
	return slices.ContainsFunc(l, changes)
}

// missingFrom returns a listed attribute that neither side has, or "".
func (l attributeList) missingFrom(before, after value.Value) string {
	for _, path := range l {
		_, hadIt := before.At(path[:1])
		_, hasIt := after.At(path[:1])
		if !hadIt && !hasIt {
			return path[0].Name
		}
	}
	return ""
}

// partAt is unknown below an unknown, and null where there is nothing.
func partAt(v value.Value, path value.Path) value.Value {
	switch {
	case len(path) == 0 || v.Kind() == value.Unknown:
		return v
	case !v.Kind().IsSequence():
		return partAt(v.Get(path[0].Name), path[1:])
	}
	parts := make([]value.Value, v.Len())
	isSet := false
	for i, element := range v.Members() {
		parts[i] = partAt(element.Value, path)
		isSet = isSet || parts[i].Kind() != value.Null
	}
	if !isSet {
		return value.Value{}
	}
	return value.NewSequence(value.Tuple, parts...)
}

// hasPath reports whether a type can have a part at a path, whatever its indexes.
func hasPath(t *value.Type, path value.Path) bool {
	switch {
	case len(path) == 0 || t == nil || t.Kind == value.Dynamic:
		return true
	case t.Kind == value.Map:
		return hasPath(t.Element, path[1:])
	case path[0].Kind == value.Index:
		return hasPath(t, path[1:])
	case t.Element != nil:
		return hasPath(t.Element, path)
	}
	return slices.ContainsFunc(t.Fields, func(field value.Field) bool {
		return field.Name == path[0].Name && hasPath(field.Type, path[1:])
	})
}
