package planfile

import (
	"errors"
	"strconv"

	"github.com/planinspect/planinspect/internal/memo"
	"github.com/planinspect/planinspect/planfile/schema"
	"github.com/planinspect/planinspect/planfile/value"
)

// storedValue decodes a value once its type is known.
type storedValue = func(*value.Type) value.Value

var dynamicType = &value.Type{Kind: value.Dynamic}

func lazily(decode storedValue, typeOf func() *value.Type) func() value.Value {
	if decode == nil {
		return nil
	}
	return func() value.Value { return decode(typeOf()) }
}

func (d *decoder) dynamicValue(message []byte) storedValue {
	var msgpack []byte
	for f := range d.fields(message) {
		if f.number == 1 {
			msgpack = d.bytes(f)
		}
	}
	decode, members, err := value.FromMsgpack(msgpack, d.plan.Limits.Depth)
	d.elements += members
	if err != nil {
		d.fail(err)
		return func(*value.Type) value.Value { return value.Value{} }
	}
	return decode
}

func (d *decoder) path(message []byte) value.Path {
	path := value.Path{}
	d.elements += len(message)/2 + 1 // a step takes two bytes or more
	for f := range d.fields(message) {
		for f := range d.fields(d.bytes(f)) {
			if f.number == 1 {
				path = append(path, value.Step{Name: d.text(f)})
				continue
			}
			step, ok := keyStep(d.dynamicValue(d.bytes(f))(nil))
			if !ok {
				return path // the key is an element of a set, so the path covers all of the set
			}
			path = append(path, step)
		}
	}
	return path
}

func keyStep(key value.Value) (value.Step, bool) {
	if key.Kind() == value.String {
		return value.Step{Kind: value.Key, Name: key.Reveal()}, true
	}
	index, err := strconv.Atoi(key.Reveal())
	return value.Step{Kind: value.Index, Index: index}, err == nil
}

func (d *decoder) provider(text string) Provider {
	provider, known := d.providers[text]
	if !known {
		var err error
		if provider, err = parseProvider(text); err != nil {
			d.fail(err)
		}
		d.providers[text] = provider
	}
	return provider
}

func (d *decoder) address(text string) Address {
	address, err := ParseAddress(text)
	if err != nil {
		d.fail(err)
	}
	// Equal names then are one string, which compares without a trip to wherever in the file it stood.
	for _, name := range []*string{&address.Type, &address.Name} {
		if first, known := d.names[*name]; known {
			*name = first
		} else {
			d.names[*name] = *name
		}
	}
	return address
}

func (d *decoder) outputChange(message []byte) *OutputChange {
	output := &OutputChange{}
	var change []byte
	for f := range d.fields(message) {
		switch f.number {
		case 1:
			output.Name = d.text(f)
			d.subject = "output." + output.Name
		case 2:
			change = d.bytes(f)
		case 3:
			output.Sensitive = d.bool(f)
		}
	}
	var c ResourceChange
	d.change(change, &c, func() *value.Type { return dynamicType })
	output.Change = c.Change
	return output
}

func (d *decoder) resourceChange(message []byte) *ResourceChange {
	c := &ResourceChange{Address: Address{Mode: ManagedResource}}
	var change []byte
	var address string
	for f := range d.fields(message) {
		switch f.number {
		case 1, 2, 3, 4, 5, 6:
			d.addressPart(f, &c.Address)
		case 7:
			c.DeposedKey = d.text(f)
		case 8:
			c.Provider = d.provider(d.text(f))
		case 9:
			change = d.bytes(f)
		case 10:
			c.Private = d.bytes(f)
		case 11:
			c.ReplacePaths = append(c.ReplacePaths, d.path(d.bytes(f)))
		case 12:
			c.Reason = nameOf(reasonCodes, d.uint(f))
		case 13:
			address = d.text(f)
			c.Address = d.address(address)
		case 14:
			if earlier := d.text(f); address == "" || earlier != address { // they are nearly always the same
				c.MovedFrom = new(d.address(earlier))
			}
		default:
			d.unknownFields++
		}
	}
	if c.Address.Type == "" || c.Address.Name == "" {
		d.fail(errors.New("a change has no address"))
	}
	if c.MovedFrom != nil && *c.MovedFrom == c.Address {
		c.MovedFrom = nil
	}
	ref := c.Address.SchemaRef(c.Provider)
	d.keepSample(ref, d.change(change, c, d.typeOf(ref)))
	if d.err != nil && c.Address.Name != "" {
		d.subject = c.Address.String()
	}
	return c
}

// typeOf returns one function for all instances of a type.
func (d *decoder) typeOf(ref schema.Ref) func() *value.Type {
	typeOf := d.types[ref]
	if typeOf == nil {
		p := d.plan
		typeOf = func() *value.Type { return p.resourceType(ref) }
		d.types[ref] = typeOf
	}
	return typeOf
}

// addressPart reads one of the fields that hold the address before Terraform 1.1.
func (d *decoder) addressPart(f *field, address *Address) {
	switch f.number {
	case 1:
		var err error
		if address.Module, err = canonicalModule(d.text(f)); err != nil {
			d.fail(err)
		}
	case 2:
		if d.bool(f) {
			address.Mode = DataResource
		}
	case 3:
		address.Type = d.text(f)
	case 4:
		address.Name = d.text(f)
	case 5:
		address.Key = Key{Kind: StringKey, Text: d.text(f)}
	case 6:
		address.Key = Key{Kind: IntKey, Int: int64(d.uint(f))}
	}
}

// change fills c, and returns its last value.
func (d *decoder) change(message []byte, c *ResourceChange, typeOf func() *value.Type) (last storedValue) {
	values := make([]storedValue, 0, 2)
	c.Action = NoOp
	for f := range d.fields(message) {
		switch f.number {
		case 1:
			c.Action = nameOf(actionCodes[:], d.uint(f))
		case 2:
			last = d.dynamicValue(d.bytes(f))
			values = append(values, last)
		case 3:
			c.Before.Sensitive = append(c.Before.Sensitive, d.path(d.bytes(f)))
		case 4:
			c.After.Sensitive = append(c.After.Sensitive, d.path(d.bytes(f)))
		case 5:
			c.Import = d.importing(d.bytes(f))
		case 6:
			c.GeneratedConfig = d.text(f)
		case 7:
			c.BeforeIdentity = d.identity(d.bytes(f), c)
		case 8:
			c.AfterIdentity = d.identity(d.bytes(f), c)
		default:
			d.unknownFields++
		}
	}
	if c.Action == CreateThenForget && len(values) == 0 { // OpenTofu 1.11 gives the number another meaning
		c.Action = OpenEphemeral
	}
	if c.Action != NoOp { // masking, the rules and the view each read what changes
		for i := range values {
			values[i] = memo.UntilCollected(values[i])
		}
	}
	hasBefore, hasAfter, count := c.Action.storedSides()
	if c.Action.IsKnown() && len(values) != count {
		d.fail(errors.New("its action and its number of values do not fit each other"))
	} else if len(values) > 0 {
		if hasBefore {
			c.Before.Decode = lazily(values[0], typeOf)
		}
		switch {
		case c.Action == NoOp:
			c.After.Decode = c.Before.Decode
		case hasAfter:
			c.After.Decode = lazily(values[len(values)-1], typeOf)
		}
	}
	return last
}

// storedSides says which sides an action has, and in how many values they are stored.
func (a Action) storedSides() (before, after bool, count int) {
	switch a {
	case OpenEphemeral:
		return false, false, 0
	case NoOp:
		return true, true, 1
	case Create:
		return false, true, 1
	case Delete, Forget:
		return true, false, 1
	}
	return true, true, 2
}

func (d *decoder) identity(message []byte, c *ResourceChange) value.Lazy {
	p := d.plan
	return value.Lazy{Decode: lazily(d.dynamicValue(message), func() *value.Type {
		return p.Schemas.Lookup(schema.Ref{
			Provider: c.Provider.Source, Category: schema.Identity, Name: c.Address.Type,
		}).Block.Type()
	})}
}

func (d *decoder) importing(message []byte) *Import {
	importing := &Import{}
	for f := range d.fields(message) {
		switch {
		case f.number == 1:
			importing.ID = d.text(f)
		case f.number == 2 && f.content == nil: // a flag in Terraform, the identity in OpenTofu
			importing.Unknown = d.bool(f)
		case f.number == 2 || f.number == 3:
			importing.Identity = d.dynamicValue(d.bytes(f))(nil)
		}
	}
	return importing
}

func (d *decoder) keepSample(ref schema.Ref, decode storedValue) {
	if decode != nil && len(d.plan.Locks) == 0 {
		d.samples[ref] = decode
	}
}

func (d *decoder) sample(ref schema.Ref) (names []string) {
	if decode := d.samples[ref]; decode != nil {
		for _, member := range decode(nil).Members() {
			names = append(names, member.Name)
		}
	}
	return names
}
