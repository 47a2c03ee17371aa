package planfile

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/planinspect/planinspect/internal/fastjson"
	"github.com/planinspect/planinspect/planfile/schema"
	"github.com/planinspect/planinspect/planfile/value"
)

// stateDepth is how deep a state's own structure is above its values.
const stateDepth = 8

// bytesPerStateElement spares ordinary states a count of their elements.
// The densest JSON has twice as many, which memory bears.
const bytesPerStateElement = 4

// stateDecoder checks all of a state, but leaves attributes as text until they are asked for.
type stateDecoder struct {
	*fastjson.Scanner
	plan  *Plan
	state *State
	// other holds the objects of the other state, which most of these repeat.
	other []storedInstance
	// attributes are those of the last object.
	attributes *fastjson.Precedent
}

func (p *Plan) decodeState(member string, data []byte, other []storedInstance) (*State, error) {
	if int64(len(data))/bytesPerStateElement > p.Limits.Size/bytesPerElement {
		if err := p.Limits.checkElements(bytes.Count(data, []byte(","))); err != nil {
			return nil, &FormatError{Member: member, Err: err}
		}
	}
	state, format := &State{}, ""
	scanner := fastjson.Scan(fastjson.Text(data), p.Limits.Depth+stateDepth)
	d := stateDecoder{scanner, p, state, other, &fastjson.Precedent{}}
	var lists []textRange
	for key := range d.Object() {
		switch key {
		case "version":
			format = d.Number()
		case "terraform_version":
			state.Version = d.String()
		case "lineage":
			state.Lineage = d.String()
		case "serial":
			state.Serial, _ = strconv.ParseUint(d.Number(), 10, 64)
		case "outputs":
			for name := range d.Object() {
				state.Outputs = append(state.Outputs, d.output(name))
			}
		case "resources":
			lists = append(lists, d.resources())
		case "check_results":
			for range d.Array() {
				state.Checks = append(state.Checks, d.check())
			}
		default:
			d.Skip()
		}
	}
	if format != "4" {
		d.Fail("a state of version 4")
	}
	if err := d.End(); err != nil {
		return nil, p.Limits.explain(member, "", err)
	}
	if len(lists) == 1 {
		state.resources = lists[0]
	}
	slices.SortFunc(state.Outputs, func(a, b StateOutput) int { return strings.Compare(a.Name, b.Name) })
	return state, nil
}

func (d stateDecoder) resources() textRange {
	text := d.Record(func() {
		for range d.Array() {
			d.state.Instances = d.resource(d.state.Instances)
		}
	})
	return textRange{d.Offset() - len(text), d.Offset()}
}

func (d stateDecoder) int() int64 {
	n, err := strconv.ParseInt(d.Number(), 10, 64)
	if err != nil {
		d.Fail("a whole number")
	}
	return n
}

// checked decodes JSON that the scanner has passed, so it cannot fail.
func checked(text string, t *value.Type) value.Value {
	v, _ := value.FromStateJSON(text, t, len(text))
	return v
}

func (d stateDecoder) output(name string) StateOutput {
	output, text, typeText := StateOutput{Name: name}, "null", `"dynamic"`
	for key := range d.Object() {
		switch key {
		case "value":
			text = d.Skip()
		case "type":
			typeText = d.Skip()
		case "sensitive":
			output.Sensitive = d.Bool()
		case "deprecated":
			output.Deprecated = d.String()
		default:
			d.Skip()
		}
	}
	t, err := value.ParseType(typeText)
	if err != nil {
		d.Fail("an output's type")
	}
	output.Value = checked(text, t)
	return output
}

func (d stateDecoder) provider() Provider {
	provider, err := parseProvider(d.String())
	if err != nil {
		d.Fail("a provider address")
	}
	return provider
}

func (d stateDecoder) resource(instances []*Instance) []*Instance {
	var address Address
	var provider Provider
	first := len(instances)
	for key := range d.Object() {
		switch key {
		case "module":
			var err error
			if address.Module, err = canonicalModule(d.String()); err != nil {
				d.Fail("a module address")
			}
		case "mode":
			address.Mode = ResourceMode(d.String())
		case "type":
			address.Type = d.String()
		case "name":
			address.Name = d.String()
		case "provider":
			provider = d.provider()
		case "instances":
			for range d.Array() {
				instances = append(instances, d.sharedOrNew(address, provider))
			}
		default:
			d.Skip()
		}
	}
	for _, instance := range instances[first:] {
		address.Key = instance.Address.Key
		if instance.Address.Type == "" {
			instance.Address, instance.Provider = address, cmp.Or(instance.Provider, provider)
		} else if instance.Address != address { // shared, before the resource named itself otherwise
			d.Fail("a resource with one address")
		}
	}
	return instances
}

// sharedOrNew reads an object of a resource, unless the other state has the very same one in the same place.
func (d stateDecoder) sharedOrNew(resource Address, provider Provider) *Instance {
	var next storedInstance
	if i := len(d.state.stored); i < len(d.other) {
		next, resource.Key = d.other[i], d.other[i].Address.Key
	}
	if next.Instance == nil || resource.Type == "" || next.Address != resource ||
		next.Provider != provider || !d.SkipIf(next.text) {
		var fresh *Instance
		text := d.Record(func() { fresh = d.instance() })
		next = storedInstance{fresh, text}
	}
	d.state.stored = append(d.state.stored, next)
	return next.Instance
}

func (d stateDecoder) instance() *Instance {
	instance, p := &Instance{}, d.plan
	for key := range d.Object() {
		switch key {
		case "index_key":
			if d.Peek() == '"' {
				instance.Address.Key = Key{Kind: StringKey, Text: d.String()}
			} else if !d.Null() {
				instance.Address.Key = Key{Kind: IntKey, Int: d.int()}
			}
		case "status":
			instance.Tainted = d.String() == "tainted"
		case "deposed":
			instance.DeposedKey = d.String()
		case "provider":
			instance.Provider = d.provider()
		case "schema_version":
			instance.SchemaVersion = d.int()
		case "attributes", "attributes_flat":
			text := d.SkipLike(d.attributes)
			instance.Flat = key == "attributes_flat"
			instance.Attributes.Decode = func() value.Value {
				return checked(text, p.Schema(instance.Provider, instance.Address).Block.Type())
			}
		case "sensitive_attributes":
			for range d.Array() {
				instance.Attributes.Sensitive = append(instance.Attributes.Sensitive, d.path())
			}
		case "identity":
			text := d.Skip()
			instance.Identity.Decode = func() value.Value {
				ref := schema.Ref{
					Provider: instance.Provider.Source, Category: schema.Identity, Name: instance.Address.Type,
				}
				return checked(text, p.Schemas.Lookup(ref).Block.Type())
			}
		case "identity_schema_version":
			instance.IdentitySchemaVersion = d.int()
		case "dependencies", "depends_on":
			instance.Dependencies = append(instance.Dependencies, d.Strings()...)
		case "create_before_destroy":
			instance.CreateBeforeDestroy = d.Bool()
		case "skip_destroy":
			instance.SkipDestroy = d.Bool()
		case "private":
			instance.Private = d.String()
		default:
			d.Skip()
		}
	}
	return instance
}

func (d stateDecoder) path() value.Path {
	path, whole := value.Path{}, true
	for range d.Array() {
		var key value.Value
		for name := range d.Object() {
			if text := d.Skip(); name == "value" {
				key = checked(text, nil)
			}
		}
		isAttribute := key.Kind() == value.String && !key.IsDynamic()
		if key.Kind() == value.Object {
			key = key.Get("value")
		}
		step, ok := keyStep(key)
		if isAttribute {
			step.Kind = value.Attr
		}
		whole = whole && ok
		if whole { // a step that cannot be followed widens the mark to what it leads from
			path = append(path, step)
		}
	}
	return path
}

func (d stateDecoder) check() (check Check) {
	stored := checked(d.Skip(), nil)
	check = Check{Kind: stored.Get("object_kind").Reveal(), Address: stored.Get("config_addr").
		Reveal(), Status: stored.Get("status").Reveal()}
	if check.Kind == "output" {
		check.Kind = "output_value"
	}
	for _, object := range stored.Get("objects").Members() {
		instance := CheckInstance{
			Address: object.Value.Get("object_addr").Reveal(), Status: object.Value.Get("status").Reveal(),
		}
		for _, message := range object.Value.Get("failure_messages").Members() {
			instance.Messages = append(instance.Messages, message.Value.Reveal())
		}
		check.Instances = append(check.Instances, instance)
	}
	return check
}
