package showjson

import (
	"slices"

	"github.com/planinspect/planinspect/internal/fastjson"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/schema"
	"github.com/planinspect/planinspect/planfile/value"
)

func keep[T any](items []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !wanted(item) })
}

func (w writer) changes() {
	plan := w.plan
	manyObjects(w, "resource_drift", keep(plan.Drift, func(c *planfile.ResourceChange) bool {
		return c.Action != planfile.NoOp || plan.Mode == planfile.RefreshOnlyMode
	}), writer.resourceChange)
	manyObjects(w, "resource_changes", keep(plan.Changes, func(c *planfile.ResourceChange) bool {
		return c.Address.Mode != planfile.DataResource || c.Action != planfile.Delete
	}), writer.resourceChange)
	fastjson.OptionalObjects(w.Writer, "deferred_changes", plan.Deferred, func(c *planfile.ResourceChange) {
		w.Key("reason").String(c.DeferredReason)
		w.Key("resource_change").Object(func() { w.resourceChange(c) })
	})
	isDeferred := func(call planfile.Invocation) bool { return call.DeferredReason != "" }
	calls := plan.StoredInvocations()
	fastjson.OptionalObjects(w.Writer, "deferred_action_invocations", keep(calls, isDeferred),
		func(call planfile.Invocation) {
			w.Key("reason").String(call.DeferredReason)
			w.Key("action_invocation").Object(func() { w.invocation(call) })
		})
	if len(plan.Outputs) > 0 {
		w.Key("output_changes").Object(func() {
			for _, output := range plan.Outputs {
				w.Key(output.Name).Object(func() { w.outputChange(output) })
			}
		})
	}
	fastjson.OptionalObjects(w.Writer, "action_invocations", slices.DeleteFunc(calls, isDeferred), w.invocation)
}

func (w writer) resourceChange(c *planfile.ResourceChange) {
	w.Key("address").String(c.Address.String())
	if c.MovedFrom != nil {
		w.Key("previous_address").String(c.MovedFrom.String())
	}
	w.OptionalString("module_address", c.Address.Module)
	w.identify(c.Address, c.Provider)
	w.OptionalString("deposed", c.DeposedKey)
	w.Key("change").Object(func() {
		block := w.plan.Schema(c.Provider, c.Address).Block
		before := c.Before.Get()
		after := before
		if c.Action != planfile.NoOp || len(c.Before.Sensitive)+len(c.After.Sensitive) > 0 {
			after = c.After.Get()
		}
		w.sides(c.Action, before, after, w.attributeValues, "{}")
		w.Buf = appendSensitive(w.Key("before_sensitive").Buf, w.withSchemaMarks(block, before))
		w.Buf = appendSensitive(w.Key("after_sensitive").Buf, w.withSchemaMarks(block, after))
		w.changeDetails(c)
	})
	w.OptionalString("action_reason", c.Reason)
}

type sideWriter = func(key string, v value.Value)

func (w writer) sides(action planfile.Action, before, after value.Value, side sideWriter, nothingUnknown string) {
	w.OptionalStrings("actions", action.Steps())
	side("before", before)
	if after.Kind() != value.Unknown {
		side("after", after)
	}
	w.Key("after_unknown")
	if after.IsKnown() {
		w.Raw(nothingUnknown)
	} else {
		w.Buf = appendUnknown(w.Buf, after)
	}
}

func (w writer) changeDetails(c *planfile.ResourceChange) {
	if len(c.ReplacePaths) > 0 {
		w.Key("replace_paths").Array(func() {
			for _, path := range c.ReplacePaths {
				w.path(w.Item(), path)
			}
		})
	}
	if c.Import != nil {
		w.Key("importing").Object(func() {
			w.OptionalString("id", c.Import.ID)
			w.OptionalBool("unknown", c.Import.Unknown)
			w.optionalValue("identity", c.Import.Identity)
		})
	}
	w.OptionalString("generated_config", c.GeneratedConfig)
	w.optionalValue("before_identity", c.BeforeIdentity.Get())
	w.optionalValue("after_identity", c.AfterIdentity.Get())
}

func (w writer) optionalValue(key string, v value.Value) {
	if v.Kind() != value.Null && v.Kind() != value.Unknown {
		w.value(key, v)
	}
}

func (w writer) outputChange(output *planfile.OutputChange) {
	w.sides(output.Action, output.Before.Get(), output.After.Get(), w.value, "false")
	w.Key("before_sensitive").Bool(output.Sensitive)
	w.Key("after_sensitive").Bool(output.Sensitive)
}

func (w writer) invocation(call planfile.Invocation) {
	actionType, name := call.TypeAndName()
	w.Key("address").String(call.Address)
	w.Key("type").String(actionType)
	w.Key("name").String(name)
	if settings := call.Config.Get(); settings.Kind() != value.Null {
		w.value("config_values", settings)
		marked := w.withSchemaMarks(w.plan.Schemas.Lookup(call.SchemaRef()).Block, settings)
		w.Buf = appendSensitive(w.Key("config_sensitive").Buf, marked)
		w.Buf = appendUnknown(w.Key("config_unknown").Buf, settings)
	}
	w.Key("provider_name").String(call.Provider.Source)
	if call.Trigger == nil {
		w.Key("invoke_action_trigger").Object(func() { w.OptionalString("calling_resource_address", call.Caller) })
		return
	}
	w.Key("lifecycle_action_trigger").Object(func() {
		w.Key("triggering_resource_address").String(call.Trigger.Resource)
		w.Key("action_trigger_event").String(call.Trigger.Event)
		w.Key("action_trigger_block_index").Int(call.Trigger.BlockIndex)
		w.Key("actions_list_index").Int(call.Trigger.ListIndex)
		w.OptionalString("on_failure", string(call.Trigger.OnFailure))
	})
}

// withSchemaMarks adds the marks that the producers add when they print a plan.
func (w writer) withSchemaMarks(block *schema.Block, v value.Value) value.Value {
	if !block.HasSecrets() {
		return v
	}
	v = v.MarkPaths(block.SecretPaths(v, func(attr *schema.Attribute) bool { return attr.Sensitive }))
	if w.isTofuSince("1.8") {
		return v
	}
	return withSetsMarkedWhole(v)
}

func withSetsMarkedWhole(v value.Value) value.Value {
	if v.Kind() == value.Set && v.HasSensitive() {
		return v.Mark()
	}
	return v.Rewrite(func(_ value.Step, member value.Value) value.Value { return withSetsMarkedWhole(member) })
}

func appendUnknown(dst []byte, v value.Value) []byte {
	return appendMask(dst, &v, func(v *value.Value) string {
		if v.Kind() == value.Unknown {
			return "true"
		}
		return ""
	})
}

func appendSensitive(dst []byte, v value.Value) []byte {
	return appendMask(dst, &v, func(v *value.Value) string {
		switch {
		case v.IsSensitive():
			return "true"
		case v.Kind() != value.Unknown || v.Type() == nil:
			return ""
		case v.Type().Kind.IsSequence():
			return "[]"
		case v.Type().Kind.IsMapping():
			return "{}"
		}
		return ""
	})
}

// appendMask appends the shape of a value: what flag says where it says anything, and false for other leaves.
// A mapping leaves out the members that would be false.
func appendMask(dst []byte, v *value.Value, flag func(*value.Value) string) []byte {
	isSequence := v.Kind().IsSequence()
	if text := flag(v); text != "" {
		return append(dst, text...)
	} else if !isSequence && !v.Kind().IsMapping() {
		return append(dst, "false"...)
	}
	brackets := "{}"
	if isSequence {
		brackets = "[]"
	}
	dst = append(dst, brackets[0])
	start, members := len(dst), v.Members()
	for i := range members {
		member := &members[i].Value
		if kind := member.Kind(); !isSequence && !kind.IsSequence() && !kind.IsMapping() && flag(member) == "" {
			continue
		}
		if len(dst) > start {
			dst = append(dst, ',')
		}
		if !isSequence {
			dst = append(fastjson.AppendString(dst, members[i].Name), ':')
		}
		dst = appendMask(dst, member, flag)
	}
	return append(dst, brackets[1])
}
