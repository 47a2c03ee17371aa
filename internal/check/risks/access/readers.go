package access

import (
	"maps"
	"slices"
	"strings"

	"github.com/planinspect/planinspect/internal/check/risks/policy"
	"github.com/planinspect/planinspect/planfile"
)

// assignment reads a resource that gives principals a role, or a few actions.
type assignment struct {
	// who are the attributes that may name principals.
	who []string
	// Each value of the attribute role, after the prefix, is given. With no such attribute, the prefix alone is.
	prefix, role string
	// scope, if set, is the attribute that says where.
	scope string
	// only maps the attributes that narrow the grant to the keys of their conditions. Values may have wildcards.
	only map[string]string
	// spell, if set, gives a principal its one spelling.
	spell    func(string) string
	isMirror bool
}

func (a assignment) read(o object, h *holder) {
	s := allow("", a.prefix)
	if a.role != "" {
		s.Actions.Patterns = prefixed(a.prefix, o.names(a.role))
	}
	if a.scope != "" {
		s.Resources.Patterns = o.names(a.scope)
	}
	for _, attribute := range slices.Sorted(maps.Keys(a.only)) {
		if values := o.names(attribute); values != nil {
			condition := policy.Condition{Operator: "ArnEquals", Key: a.only[attribute], Values: values}
			s.Conditions = append(s.Conditions, condition)
		}
	}
	for _, attribute := range a.who {
		if a.isMirror {
			o = o.mirrored(attribute)
		}
		for _, name := range o.names(attribute) {
			if a.spell != nil {
				name = a.spell(name)
			}
			s.Principals = policy.AnyCase(name)
			o.add(h, entry{
				attribute: attribute, layer: byName, statements: []policy.Statement{s},
				slot: slot{a.prefix, name}, isMirror: a.isMirror,
			})
		}
	}
}

// lasting is for a resource whose deletion leaves its permissions in place: always, or if it has skip_destroy.
type lasting struct {
	reader
	always bool
}

func (l lasting) read(o object, h *holder) {
	l.reader.read(o, h)
	if o.from.change.Action == planfile.Delete && (l.always || o.text("skip_destroy") == "true") {
		o.side = after
		l.reader.read(o, h)
	}
}

// allow returns the statement that gives a principal a role, or some actions, on the holder.
func allow(principal string, actions ...string) policy.Statement {
	return policy.Statement{
		Principals: policy.AnyCase(principal), Actions: policy.AnyCase(actions...), Resources: policy.Of("*"),
	}
}

// expression returns the condition that a text in the provider's own language makes, if there is one.
func expression(text string) []policy.Condition {
	if text == "" {
		return nil
	}
	return []policy.Condition{{Operator: policy.Expression, Values: []string{strings.Join(strings.Fields(text), " ")}}}
}

func lastSegment(id string) string { return id[strings.LastIndexByte(id, '/')+1:] }
