package secrets

import (
	"cmp"

	"github.com/planinspect/planinspect/planfile/schema"
	"github.com/planinspect/planinspect/planfile/value"
)

// cutter cuts copies, shapes and named credentials out of the parts of a value that are not hidden already.
// It runs over every value that is shown, so it copies nothing until it has found something.
type cutter struct {
	*Mask
	site
	// enough is the hint from which a name decides alone.
	enough hint
}

func (m *Mask) cutter(at site) *cutter { return &cutter{m, at, strongHint} }

// named cuts a value that stands under a name.
func (c *cutter) named(name string, v value.Value) value.Value {
	if cut, isChanged := c.visit(&v, name, name); isChanged {
		return cut
	}
	return v
}

// attributes cuts the value of a block. A provider chose those names, and its schema says which are secret.
func (c *cutter) attributes(v value.Value, block *schema.Block) value.Value {
	var changes []changedMember
	members := v.Members()
	for i := range members {
		if !mayBeCut(&members[i].Value) {
			continue
		}
		label := ""
		if members[i].Value.Len() > 0 {
			label = members[i].Name
			c.enough = enoughWithin(block.Attribute(label))
		}
		if cut, isChanged := c.visit(&members[i].Value, members[i].Name, label); isChanged {
			changes = append(changes, changedMember{i, cut})
		}
	}
	return withChanges(v, changes)
}

// mayBeCut passes over most members quickly.
func mayBeCut(v *value.Value) bool {
	return v.Len() > 0 || v.Kind() == value.String || v.Kind() == value.Number
}

// enoughWithin asks less of a name inside an object that the provider computes, where a schema can mark nothing.
func enoughWithin(attr *schema.Attribute) hint {
	if attr != nil && attr.Computed && attr.Type != nil && attr.Type.Kind != value.Map {
		return likelyHint
	}
	return strongHint
}

// visit is given the nearest name above a value, and the label that may say that it is a credential.
func (c *cutter) visit(v *value.Value, name, label string) (cut value.Value, isChanged bool) {
	switch kind := v.Kind(); {
	case v.IsSensitive():
	case kind == value.String || kind == value.Number:
		return c.leaf(v, name, label)
	case v.Len() > 0:
		return c.container(v, name, label)
	}
	return value.Value{}, false
}

func (c *cutter) leaf(v *value.Value, name, label string) (value.Value, bool) {
	text, isString := v.Reveal(), v.Kind() == value.String
	switch {
	case len(text) < minOwn && isString && c.own.has(text):
		return c.hide(*v, copied), true
	case len(text) < minOwn || IsCut(text):
		return value.Value{}, false
	}
	if label != "" && isString && !c.trustsUser && isNamedSecret(hintOf(label), c.enough, text) {
		return c.hide(*v, named), true
	}
	at := c.site
	at.name = name
	switch cut := c.cut(text, at); {
	case cut == text:
		return value.Value{}, false
	case isString:
		return replaced(*v, value.NewString(cut)), true
	}
	return c.hide(*v, copied), true
}

func (c *cutter) container(v *value.Value, name, label string) (value.Value, bool) {
	var changes []changedMember
	hasSecretKey := false
	members := v.Members()
	isCollection := v.Kind().IsMapping() && holdsCredentials(label)
	for i := range members {
		key, member := members[i].Name, &members[i].Value
		hasSecretKey = hasSecretKey || c.key(key) != key
		if !mayBeCut(member) {
			continue
		}
		if cut, isChanged := c.visit(member, cmp.Or(key, name), labelOf(v, i, label, isCollection)); isChanged {
			changes = append(changes, changedMember{i, cut})
		}
	}
	if changes == nil && !hasSecretKey {
		return value.Value{}, false
	}
	cut := withChanges(*v, changes)
	if !hasSecretKey {
		return cut, true
	}
	renamed := make([]value.Member, len(members))
	for i, member := range cut.Members() {
		renamed[i] = value.Member{Name: c.key(member.Name), Value: member.Value}
	}
	return replaced(*v, value.NewMapping(v.Kind(), renamed...)), true
}

// key cuts a key as it would a message: one is much more often a word than a value.
func (c *cutter) key(key string) string {
	if len(key) < minCopy {
		return key
	}
	return c.cut(key, site{isMessage: true, trustsUser: c.trustsUser})
}

// labelOf returns the name that says what a member is. That may be its container's, the name in a pair of name and
// value, or the flag before it in a list of arguments. With isCollection, the container is named as one of credentials.
func labelOf(container *value.Value, i int, outer string, isCollection bool) string {
	members := container.Members()
	switch key := members[i].Name; {
	case key == "value" || key == "Value":
		for _, name := range [...]string{"name", "key", "Name", "Key"} {
			if label := container.Get(name).Reveal(); label != "" {
				return label
			}
		}
		return outer
	case key == "" && i > 0 && flagHint(members[i-1].Value.Reveal()) != noHint && !isFlag(members[i].Value.Reveal()):
		return members[i-1].Value.Reveal()
	case key == "", isCollection && hintOf(key) == noHint && !isIdentifierName(key):
		return outer
	default:
		return key
	}
}

func isFlag(argument string) bool { return argument != "" && argument[0] == '-' }

type changedMember struct {
	index int
	value value.Value
}

// withChanges takes the changes in the order of the members.
func withChanges(v value.Value, changes []changedMember) value.Value {
	if changes == nil {
		return v
	}
	i := -1
	return v.Rewrite(func(_ value.Step, member value.Value) value.Value {
		i++
		if len(changes) > 0 && changes[0].index == i {
			member, changes = changes[0].value, changes[1:]
		}
		return member
	})
}
