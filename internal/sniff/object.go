package sniff

import (
	"encoding/json"
	"slices"
)

// Object is the outline of a JSON object.
type Object struct {
	Fields []Field
	// End is the offset just after the object.
	End int
}

// Field is one top-level key and its value, undecoded.
type Field struct {
	Key   string
	Value []byte
}

// Has reports whether the object has any of the keys.
func (o Object) Has(keys ...string) bool {
	return slices.ContainsFunc(o.Fields, func(f Field) bool { return slices.Contains(keys, f.Key) })
}

// Text returns the string under key, or "".
func (o Object) Text(key string) string {
	var text string
	if value := o.value(key, '"'); value == nil || json.Unmarshal(value, &text) != nil {
		return ""
	}
	return text
}

func (o Object) value(key string, opener byte) []byte {
	for _, f := range o.Fields {
		if f.Key == key && len(f.Value) > 0 && f.Value[0] == opener {
			return f.Value
		}
	}
	return nil
}

// IsPlan reports whether the object is what "show -json" prints for a plan.
// For a state it prints format_version too, but never these sections.
func (o Object) IsPlan() bool {
	return o.Text("format_version") != "" && (o.value("planned_values", '{') != nil || o.value("resource_changes", '[') != nil)
}

// MayBePlan reports whether the keys met before an error could be those of a plan.
func (o Object) MayBePlan() bool {
	return o.Has("planned_values", "resource_changes", "prior_state", "applyable") ||
		o.Has("format_version") && !o.Has("values", "provider_schemas")
}
