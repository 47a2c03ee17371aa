package value_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/planfile/value"
)

func parse(t *testing.T, text string) value.Value {
	t.Helper()
	v, err := value.FromJSON(text, nil, 16)
	require.NoError(t, err)
	return v
}

func TestNumbersHaveOneExactSpelling(t *testing.T) {
	for text, want := range map[string]string{
		"9007199254740993": "9007199254740993", "1.50": "1.5", "1e3": "1000", "-2.5E-7": "-0.00000025", "0.0": "0", "-0": "0",
		"12.5e1": "125", "1e30": "1" + strings.Repeat("0", 30), "1e5000000": "1e5000000",
	} {
		number, ok := value.ParseNumber(text)
		require.True(t, ok, text)
		assert.Equal(t, want, number.Reveal())
	}
	for _, text := range []string{"", "-", "1.", "0x10", "1 ", "NaN"} {
		_, ok := value.ParseNumber(text)
		assert.False(t, ok, text)
	}
}

func TestPrintingHidesMarkedParts(t *testing.T) {
	original := parse(t, `{"user":"ann","auth":{"keys":["a","b"]}}`)
	marked := original.MarkPaths([]value.Path{{{Name: "auth"}, {Name: "keys"}, {Kind: value.Index, Index: 1}}, {{Name: "absent"}}})
	const want = `{auth = {keys = ["a", (sensitive value)]}, user = "ann"}`
	assert.Equal(t, want+want+want, fmt.Sprintf("%v%+v%#v", marked, marked, marked))
	assert.Equal(t, `auth.keys[1]`, marked.SensitivePaths()[0].String())
	assert.False(t, original.HasSensitive(), "marking must not change the original")
	assert.False(t, marked.Unmark().HasSensitive())
	assert.Equal(t, value.Hidden, original.Mark().Get("user").String(), "a part of a secret is secret")
}

func TestWith(t *testing.T) {
	original := parse(t, `{"b":[1,2]}`)
	changed, err := original.With(value.Path{{Name: "b"}, {Kind: value.Index, Index: 1}}, value.NewBool(true))
	require.NoError(t, err)
	changed, err = changed.With(value.Path{{Name: "a"}}, value.NewUnknown(nil))
	require.NoError(t, err)
	assert.Equal(t, "{a = (known after apply), b = [1, true]}", changed.String())
	assert.Equal(t, "{b = [1, 2]}", original.String())
	assert.False(t, changed.IsKnown())
	_, err = original.With(value.Path{{Name: "b"}, {Kind: value.Index, Index: 2}}, value.Value{})
	assert.EqualError(t, err, "the tuple has no member [2]")
}

func TestZeroIsNotTheStringZero(t *testing.T) {
	assert.False(t, parse(t, `0`).Equal(parse(t, `"0"`)))
	assert.False(t, parse(t, `[]`).Equal(parse(t, `null`)))
	assert.True(t, value.NewSequence(value.Set, value.NewInt(1)).Equal(parse(t, `[1.0]`)))
}

func TestStateJSONTellsADynamicValueFromAnObject(t *testing.T) {
	const text = `{"dynamic":{"value":["a"],"type":["set","string"]},"object":{"type":"string","value":"x"}}`
	v, err := value.FromStateJSON(text, nil, 8)
	require.NoError(t, err)
	assert.Equal(t, "set(string)", v.Get("dynamic").Type().String())
	assert.Equal(t, 2, v.Get("object").Len())
	assert.Equal(t, text, string(v.AppendStateJSON(nil, nil)))
}

func FuzzParseType(f *testing.F) {
	f.Add(`["object",{"b":["tuple",["string",["map","dynamic"]]],"a":"bool"},["a"]]`)
	f.Add(`["list"]`)
	f.Fuzz(func(t *testing.T, text string) {
		if parsed, err := value.ParseType(text); err == nil {
			encoded := parsed.AppendJSON(nil)
			again, err := value.ParseType(string(encoded))
			require.NoError(t, err)
			assert.Len(t, again.AppendJSON(nil), len(encoded))
		}
	})
}

func FuzzFromJSON(f *testing.F) {
	f.Add(`{"b":[1e2,"x",null],"a":{"value":1,"type":"number"}}`)
	f.Fuzz(func(t *testing.T, text string) {
		if v, err := value.FromStateJSON(strings.ToValidUTF8(text, "?"), nil, 32); err == nil {
			again, err := value.FromJSON(string(v.AppendJSON(nil)), nil, 32)
			require.NoError(t, err)
			assert.True(t, v.Equal(again))
		}
	})
}

func TestValuesCompareDeeplyAndNeverByIdentity(t *testing.T) {
	const text = `{"a":[1,null,{}],"b":"x"}`
	assert.Equal(t, parse(t, text), parse(t, text))
	assert.NotEqual(t, parse(t, text), parse(t, `{"a":[2,null,{}],"b":"x"}`))
	assert.False(t, reflect.TypeFor[value.Value]().Comparable())
}
