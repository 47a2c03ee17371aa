package value

import (
	"errors"
	"strconv"
)

// AsString returns the content of a string. Like the other typed accessors, it reports false for a value of
// another kind, and for a sensitive one, which takes [Value.Reveal] or [Value.Unmark] to read.
func (v Value) AsString() (string, bool) {
	if !v.isOpen(String) {
		return "", false
	}
	return v.text, true
}

// AsBool returns true or false, and whether the value is one of them.
func (v Value) AsBool() (b, ok bool) {
	return v.isOpen(Bool) && v.text == "true", v.isOpen(Bool)
}

// AsInt returns a whole number. It reports false for a fraction, and for a number that does not fit.
func (v Value) AsInt() (int64, bool) {
	n, err := strconv.ParseInt(v.text, 10, 64)
	if err != nil || !v.isOpen(Number) {
		return 0, false
	}
	return n, true
}

// AsFloat returns the nearest float to a number. It reports false for a number that is too large.
func (v Value) AsFloat() (float64, bool) {
	f, err := strconv.ParseFloat(v.text, 64)
	if err != nil || !v.isOpen(Number) {
		return 0, false
	}
	return f, true
}

func (v Value) isOpen(kind Kind) bool { return v.kind == kind && !v.sensitive }

var errMarshal = errors.New("a value may hold secrets that are not marked; " +
	"use mask.JSON to hide them, or Value.AppendJSON to write them in clear")

// MarshalJSON always fails, since only the caller knows whether secrets may be written.
func (v Value) MarshalJSON() ([]byte, error) { return nil, errMarshal }
