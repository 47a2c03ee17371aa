package fastjson

import (
	"errors"
	"slices"
)

// ErrTruncated is the error of [ReadOutline] for an object that is valid as far as it goes.
var ErrTruncated = errors.New("the JSON ends too early")

const (
	// MaxDepth keeps the recursion far from Go's stack limit.
	MaxDepth = 100_000
	// mostKeys is far more than any document of interest has.
	mostKeys = 256
)

// Outline is the top level of an object, which is enough to tell a plan from other documents.
type Outline struct {
	Fields []Field
	// End is the offset just after the object.
	End int
}

// Field is one key and its value, undecoded.
type Field struct {
	Key   string
	Value []byte
}

// ReadOutline reads the object that data starts with, and shares data. On an error the result holds
// the keys met so far, and End is where the trouble is.
func ReadOutline(data []byte, maxDepth int) (Outline, error) {
	var outline Outline
	s := Scan(Text(data), min(maxDepth, MaxDepth))
	if at(s.text, 0) != '{' {
		return outline, &SyntaxError{Want: "an object"}
	}
	for key := range s.Object() {
		size := len(s.Skip())
		if len(outline.Fields) < mostKeys {
			outline.Fields = append(outline.Fields, Field{key, data[s.pos-size : s.pos]})
		}
	}
	outline.End = s.pos
	if syntax, ok := errors.AsType[*SyntaxError](s.err); ok {
		outline.End = syntax.Offset
		if skipSpace(s.text, syntax.Offset) == len(data) {
			return outline, ErrTruncated
		}
	}
	return outline, s.err
}

// Has reports whether the object has any of the keys.
func (o Outline) Has(keys ...string) bool {
	return slices.ContainsFunc(o.Fields, func(f Field) bool { return slices.Contains(keys, f.Key) })
}

// Text returns the string under key, or "".
func (o Outline) Text(key string) string { return Rescan(Text(o.value(key, '"'))).String() }

func (o Outline) value(key string, opener byte) []byte {
	for _, f := range o.Fields {
		if f.Key == key && len(f.Value) > 0 && f.Value[0] == opener {
			return f.Value
		}
	}
	return nil
}

// IsPlan reports whether the object is what "show -json" prints for a plan.
// For a state it prints format_version too, but never these sections.
// HCP Terraform's redacted plans name the version otherwise, and have null for no changes.
func (o Outline) IsPlan() bool {
	if o.Text("plan_format_version") != "" && o.Has("resource_changes") {
		return true
	}
	hasChanges := o.value("planned_values", '{') != nil || o.value("resource_changes", '[') != nil
	return hasChanges && o.Text("format_version") != ""
}

// MayBePlan reports whether the keys met before an error could be those of a plan.
func (o Outline) MayBePlan() bool {
	return o.Has("planned_values", "resource_changes", "prior_state", "applyable") ||
		o.Has("plan_format_version") && o.Has("output_changes", "resource_drift", "provider_schemas") ||
		o.Has("format_version") && !o.Has("values", "provider_schemas")
}
