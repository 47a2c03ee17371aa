package showjson

import (
	"slices"
	"strconv"
	"strings"

	"github.com/planinspect/planinspect/internal/memo"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// identification collects the keys that say which object an entry is about.
type identification struct {
	text     string
	address  planfile.Address
	provider planfile.Provider
}

// read reads the value of key if it is one of those.
func (id *identification) read(p *parser, key string) bool {
	switch key {
	case "address":
		id.text = p.String()
	case "module_address":
		id.address.Module = p.String()
	case "mode":
		id.address.Mode = planfile.ResourceMode(p.String())
	case "type":
		id.address.Type = p.String()
	case "name":
		id.address.Name = p.String()
	case "index":
		id.address.Key = keyOf(p.tree())
	case "provider_name":
		id.provider = providerOf(p.String())
	default:
		return false
	}
	return true
}

func keyOf(index value.Value) planfile.Key {
	if index.Kind() == value.String {
		return planfile.Key{Kind: planfile.StringKey, Text: index.Reveal()}
	}
	if n, err := strconv.ParseInt(index.Reveal(), 10, 64); err == nil {
		return planfile.Key{Kind: planfile.IntKey, Int: n}
	}
	return planfile.Key{}
}

func providerOf(name string) planfile.Provider {
	if strings.Contains(name, "/") {
		return planfile.Provider{Source: name}
	}
	name, alias, _ := strings.Cut(name, ".")
	return planfile.Provider{Source: planfile.Terraform.ImpliedSource(name), Alias: alias}
}

// resolve prefers the parts, since some releases leave the address out or shorten it.
func (id *identification) resolve(p *parser) planfile.Address {
	text := id.text
	hasParts := id.address.Type != "" && id.address.Name != ""
	if hasParts && (id.address.Module != "" || !strings.HasPrefix(text, "module.")) && !strings.HasSuffix(text, "]") {
		text = id.address.String()
	}
	address, err := planfile.ParseAddress(text)
	if err != nil {
		p.Fail("a resource address")
	}
	if address.Module == "" {
		address.Module = id.address.Module
	}
	if id.provider.Source == "" {
		implied, _, _ := strings.Cut(address.Type, "_")
		id.provider = providerOf(implied)
	}
	return address
}

// sides is a change as text.
type sides struct {
	before, after, unknown string
	// hiddenChanges are where secrets differ that read alike.
	hiddenChanges []value.Path
}

func (p *parser) resourceChange() *planfile.ResourceChange {
	c := &planfile.ResourceChange{}
	var id identification
	var text sides
	for key := range p.Object() {
		switch {
		case id.read(p, key):
			p.subject = id.text
		case key == "change":
			text = p.change(c)
		case key == "deposed":
			c.DeposedKey = p.String()
		case key == "action_reason":
			c.Reason = p.String()
		case key == "previous_address":
			c.MovedFrom = p.optionalAddress()
		default:
			p.skipUnknown(key)
		}
	}
	if c.Action == "" {
		p.Fail("a change with actions")
	}
	c.Address = id.resolve(p)
	c.Provider = id.provider
	if c.MovedFrom != nil && *c.MovedFrom == c.Address {
		c.MovedFrom = nil
	}
	ref, plan := c.Address.SchemaRef(c.Provider), p.plan
	text.fill(plan, c, func() *value.Type { return plan.Schemas.Lookup(ref).Block.Type() })
	if len(text.before) > len("null") {
		p.samples[ref] = text.before
	} else if p.samples[ref] == "" {
		p.samples[ref] = text.after
	}
	return c
}

func (p *parser) optionalAddress() *planfile.Address {
	text := p.String()
	if text == "" {
		return nil
	}
	address, err := planfile.ParseAddress(text)
	if err != nil {
		p.Fail("a resource address")
	}
	return &address
}

func (p *parser) outputChange(name string) *planfile.OutputChange {
	p.subject = "output." + name
	var c planfile.ResourceChange
	p.change(&c).fill(p.plan, &c, func() *value.Type { return nil })
	if c.Action == "" {
		p.Fail("a change with actions")
	}
	isWhole := func(path value.Path) bool { return len(path) == 0 }
	return &planfile.OutputChange{
		Name: name, Change: c.Change,
		Sensitive: slices.ContainsFunc(slices.Concat(c.Before.Sensitive, c.After.Sensitive), isWhole),
	}
}

func (p *parser) change(c *planfile.ResourceChange) (text sides) {
	for key := range p.Object() {
		switch key {
		case "actions":
			c.Action = planfile.Action(strings.Join(p.Strings(), ","))
		case "before":
			text.before = p.Skip()
		case "after":
			text.after = p.Skip()
		case "after_unknown":
			text.unknown = p.Skip()
		case "before_sensitive":
			c.Before.Sensitive = truePaths(p.Skip())
		case "after_sensitive":
			c.After.Sensitive = truePaths(p.Skip())
		case "replace_paths":
			c.ReplacePaths = pathsOf(p.tree())
		case hiddenChangesKey:
			text.hiddenChanges = pathsOf(p.tree())
		case "importing":
			if importing := p.tree(); importing.Kind() == value.Object {
				c.Import = &planfile.Import{
					ID: importing.Get("id").Reveal(), Identity: importing.Get("identity"),
					Unknown: isTrue(importing.Get("unknown")),
				}
			}
		case "generated_config":
			c.GeneratedConfig = p.String()
		case "before_identity":
			c.BeforeIdentity = value.Ready(p.tree())
		case "after_identity":
			c.AfterIdentity = value.Ready(p.tree())
		default:
			p.skipUnknown(key)
		}
	}
	return text
}

func (text sides) fill(plan *planfile.Plan, c *planfile.ResourceChange, typeOf func() *value.Type) {
	decodeBefore, decodeAfter := text.decodeBefore, text.decodeAfter
	if c.Action != planfile.NoOp { // masking, the rules and the view each read what changes
		decodeBefore, decodeAfter = memo.UntilCollected(decodeBefore), memo.UntilCollected(decodeAfter)
	}
	if text.before != "" && text.before != "null" {
		c.Before.Decode = func() value.Value { return decodeBefore(typeOf()) }
	}
	c.After.Decode = func() value.Value {
		after := decodeAfter(typeOf())
		switch {
		case len(text.hiddenChanges) > 0:
			return withChangesAt(text.hiddenChanges, c.Before.Get(), after)
		case plan.Sanitized:
			return withChangesAt(presumedChanges(c, after), c.Before.Get(), after)
		}
		return after
	}
	c.Before.Sensitive = append(c.Before.Sensitive, text.hiddenChanges...)
	c.After.Sensitive = append(c.After.Sensitive, text.hiddenChanges...)
}

func (text *sides) decodeBefore(t *value.Type) value.Value { return decode(text.before, t) }

func (text *sides) decodeAfter(t *value.Type) value.Value {
	after := decode(text.after, t)
	if strings.Contains(text.unknown, "true") {
		return withUnknowns(after, decode(text.unknown, nil))
	}
	return after
}

// withUnknowns puts back the unknowns that the document lists apart.
func withUnknowns(v, unknown value.Value) value.Value {
	if isTrue(unknown) {
		return value.NewUnknown(nil)
	}
	if len(truePathsIn(unknown)) == 0 {
		return v
	}
	if unknown.Kind() == value.Tuple {
		known, items := v.Members(), make([]value.Value, 0, unknown.Len())
		// Before Terraform 1.3, sets and tuples leave no null in an unknown's place.
		dropped := len(known) < unknown.Len()
		for _, flag := range unknown.Members() {
			var item value.Value
			if len(known) > 0 && (!dropped || !isTrue(flag.Value)) {
				item, known = known[0].Value, known[1:]
			}
			items = append(items, withUnknowns(item, flag.Value))
		}
		for _, rest := range known {
			items = append(items, rest.Value)
		}
		return value.NewSequence(kindOr(v, value.Tuple), items...)
	}
	members := slices.Clone(v.Rewrite(func(step value.Step, member value.Value) value.Value {
		return withUnknowns(member, unknown.Get(step.Name))
	}).Members())
	for _, flag := range unknown.Members() {
		if _, present := v.At(value.Path{{Name: flag.Name}}); !present && len(truePathsIn(flag.Value)) > 0 {
			members = append(members, value.Member{Name: flag.Name, Value: withUnknowns(value.Value{}, flag.Value)})
		}
	}
	return value.NewMapping(kindOr(v, value.Object), members...)
}

func kindOr(v value.Value, untyped value.Kind) value.Kind {
	if v.Kind().IsSequence() && untyped.IsSequence() || v.Kind().IsMapping() && untyped.IsMapping() {
		return v.Kind()
	}
	return untyped
}

func truePaths(mask string) []value.Path {
	if !strings.Contains(mask, "true") {
		return nil
	}
	return truePathsIn(decode(mask, nil))
}

func truePathsIn(mask value.Value) (paths []value.Path) {
	mask.Walk(func(path value.Path, part value.Value) bool {
		if isTrue(part) {
			paths = append(paths, slices.Clone(path))
		}
		return true
	})
	return paths
}

func pathsOf(list value.Value) (paths []value.Path) {
	for _, steps := range list.Members() {
		paths = append(paths, pathOf(steps.Value))
	}
	return paths
}

func pathOf(steps value.Value) (path value.Path) {
	for _, step := range steps.Members() {
		if key := keyOf(step.Value); key.Kind == planfile.IntKey {
			path = append(path, value.Step{Kind: value.Index, Index: int(key.Int)})
		} else {
			path = append(path, value.Step{Name: key.Text})
		}
	}
	return path
}

func (p *parser) addInvocation() *planfile.Invocation {
	call := p.invocation()
	if call.Address == "" {
		p.Fail("an invocation with an address")
	}
	call.Position = len(p.plan.Invocations)
	p.plan.Invocations = append(p.plan.Invocations, call)
	return &p.plan.Invocations[call.Position]
}

func (p *parser) invocation() planfile.Invocation {
	entry := p.tree()
	call := planfile.Invocation{
		Address: entry.Get("address").Reveal(), Provider: providerOf(entry.Get("provider_name").Reveal()),
	}
	settings := withUnknowns(entry.Get("config_values"), entry.Get("config_unknown"))
	call.Config = value.Ready(settings.MarkPaths(truePathsIn(entry.Get("config_sensitive"))))
	if trigger := entry.Get("lifecycle_action_trigger"); trigger.Kind() == value.Object {
		call.Trigger = &planfile.Trigger{
			Resource:   trigger.Get("triggering_resource_address").Reveal(),
			Event:      trigger.Get("action_trigger_event").Reveal(),
			BlockIndex: keyOf(trigger.Get("action_trigger_block_index")).Int,
			ListIndex:  keyOf(trigger.Get("actions_list_index")).Int,
			OnFailure:  planfile.OnFailure(trigger.Get("on_failure").Reveal()),
		}
	}
	call.Caller = entry.Get("invoke_action_trigger").Get("calling_resource_address").Reveal()
	return call
}
