package access

import (
	"slices"
	"strings"

	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

type side uint8

const (
	before side = iota
	after
)

var sides = [...]side{before, after}

func (s side) opposite() side { return after - s }

// resource is an instance that has been read.
type resource struct {
	change   *planfile.ResourceChange
	isEdited bool
	doubt    doubt
	// refersToNew is whether it refers to anything that the plan creates, once that has been worked out.
	refersToNew *bool
}

// doubt is what keeps an edit from being judged in full.
type doubt struct {
	// reason is empty if nothing does.
	reason, attribute string
	// isForeseen is set for a document that is unknown until apply, but could be read from its source.
	isForeseen bool
	// isPartial is whether that source has unknown names, or is only what JSON records of it.
	isPartial bool
}

const (
	isUnknown    = " is unknown until apply"
	isHidden     = " is hidden as a secret, so its change is not judged"
	hidesOther   = " holds a secret that changes, so that part is not judged"
	isUnreadable = " cannot be read as a policy"
	isTooLarge   = " is too large to compare"
)

// object is one side of a resource, or of a block in it.
type object struct {
	run  *run
	from *resource
	side side
	// other is the same block on the other side.
	value, other diff.Value
	// path leads to the block, without indexes.
	path value.Path
}

func (r *run) object(from *resource, side side) object {
	old, now := r.Sides(from.change)
	o := object{run: r, from: from, side: before, value: old, other: now}
	if side == after {
		return o.opposite()
	}
	return o
}

// peek is for looking at a resource without reading it into any holder.
func (r *run) peek(change *planfile.ResourceChange, side side) object {
	return r.object(&resource{change: change}, side)
}

func (o object) opposite() object {
	o.side, o.value, o.other = o.side.opposite(), o.other, o.value
	return o
}

func (o object) exists() bool { return o.value.Kind() != value.Null }

func (o object) pathTo(attribute string) value.Path {
	return append(slices.Clip(o.path), value.Step{Name: attribute})
}

// doubt keeps the first reason why an edit cannot be judged.
func (o object) doubt(attribute, reason string) {
	if o.from.isEdited && (o.from.doubt.reason == "" || o.from.doubt.isForeseen) {
		path := o.pathTo(attribute)
		o.from.doubt = doubt{reason: path.String() + reason, attribute: path[0].Name}
	}
}

func (o object) changes(attribute string) bool {
	return !o.value.Get(attribute).Equal(o.other.Get(attribute))
}

// isComputed reports whether an attribute is unknown only because the provider fills it in.
func (o object) isComputed(attribute string) bool {
	return o.value.Get(attribute).Kind() == value.Unknown && !o.isConfigured(attribute)
}

// mirrored is for an attribute that mirrors other resources unless it is configured. Where the provider will
// compute it, it returns the object as it was.
func (o object) mirrored(attribute string) object {
	if o.isComputed(attribute) {
		o.value = o.other
	}
	return o
}

// blocks returns the nested blocks of a name. If they cannot be seen, those of the other side stand in.
func (o object) blocks(attribute string) (blocks []object) {
	list, others := o.value.Get(attribute), o.other.Get(attribute)
	if problem := problemOf(list); problem != "" {
		if o.changes(attribute) {
			o.doubt(attribute, problem)
		}
		list = others
	}
	counterparts := elements(others)
	named := map[string]diff.Value{}
	for _, other := range counterparts {
		named[other.Get("name").Text()] = other
	}
	for i, v := range elements(list) {
		block := object{run: o.run, from: o.from, side: o.side, value: v, path: o.pathTo(attribute)}
		if name := v.Get("name").Text(); name != "" {
			block.other = named[name]
		} else if i < len(counterparts) {
			block.other = counterparts[i]
		}
		if v.Kind() == value.Unknown {
			o.doubt(attribute, isUnknown)
			block.value = block.other
		}
		blocks = append(blocks, block)
	}
	return blocks
}

// block returns the one nested block of a name, which is null if there is none.
func (o object) block(attribute string) object {
	if blocks := o.blocks(attribute); blocks != nil {
		return blocks[0]
	}
	o.value, o.other = diff.Value{}, diff.Value{}
	return o
}

// at follows a dotted path to the block that has its last attribute.
func (o object) at(path string) (block object, attribute string) {
	if name, rest, found := strings.Cut(path, "."); found {
		return o.block(name).at(rest)
	}
	return o, path
}

// elements returns the elements of a list, or else the value itself unless it is null.
func elements(v diff.Value) (list []diff.Value) {
	if v.Kind() != value.Null && (!v.Kind().IsSequence() || v.IsHidden()) {
		return []diff.Value{v}
	}
	for _, element := range v.Members() {
		list = append(list, element)
	}
	return list
}

func problemOf(v diff.Value) string {
	switch {
	case v.Kind() == value.Unknown:
		return isUnknown
	case v.IsHidden() && !v.IsEmpty():
		return isHidden
	}
	return ""
}

// texts returns the strings of a value, or of a list, that can be seen and are not empty.
func texts(v diff.Value) (list []string) {
	for _, element := range elements(v) {
		if text := element.Text(); text != "" {
			list = append(list, text)
		}
	}
	return list
}

// text is for an attribute that may be computed. It is empty unless the value can be seen.
func (o object) text(attribute string) string { return o.value.Get(attribute).Text() }

// name is names for an attribute that has one value. It is empty if that is not set.
func (o object) name(path string) string {
	if names := o.names(path); names != nil {
		return names[0]
	}
	return ""
}

// names returns the strings of an attribute, with stand-ins for those that cannot be seen.
func (o object) names(path string) []string {
	o, attribute := o.at(path)
	v := o.value.Get(attribute)
	names := texts(v)
	switch {
	case !v.IsKnown():
		return append(names, o.unknownNames(attribute)...)
	case !v.HasHidden() || v.IsEmpty():
		return names
	case o.opposite().exists() && o.changes(attribute):
		o.doubt(attribute, isHidden)
	}
	return append(names, o.standIn("hidden", attribute))
}

const theNew = "the new "

// unknownNames calls an id that does not exist yet after its resource. Any other is taken to stay as it was.
func (o object) unknownNames(attribute string) (names []string) {
	for _, change := range o.created(attribute) {
		names = append(names, theNew+o.run.Name(change.Address))
	}
	isWholeList := o.value.Get(attribute).Kind() == value.Unknown && o.isList(attribute)
	old := texts(o.other.Get(attribute))
	if isWholeList || names == nil && old != nil {
		o.doubt(attribute, isUnknown)
		names = append(names, old...)
	}
	if names == nil {
		return []string{o.standIn("unknown", attribute)}
	}
	return names
}

func (o object) isList(attribute string) bool {
	block := o.run.Schema(o.from.change.Provider, o.from.change.Address).Block
	for _, step := range o.path {
		if nested := block.Attribute(step.Name); nested != nil {
			block = nested.Nested
		}
	}
	found := block.Attribute(attribute)
	return found != nil && found.Type != nil && found.Type.Kind.IsSequence()
}

// standIn names a value that cannot be seen, in a way that equals no other resource's.
func (o object) standIn(adjective, attribute string) string {
	return "(" + adjective + " " + attribute + o.run.standInEnd(o.from)
}

func (r *run) standInEnd(from *resource) string { return " of " + r.Name(from.change.Address) + ")" }

// prefixed puts a word such as "policy " before each name.
func prefixed(prefix string, names []string) []string {
	result := make([]string, len(names))
	for i, name := range names {
		result[i] = prefix + name
	}
	return result
}
