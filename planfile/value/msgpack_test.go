package value_test

import (
	"bytes"
	"flag"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	ctymsgpack "github.com/zclconf/go-cty/cty/msgpack"
	"pgregory.net/rapid"

	"github.com/planinspect/planinspect/planfile/value"
)

func drawValue(t *rapid.T, depth int) cty.Value {
	switch rapid.IntRange(0, 5+min(depth, 1)*4).Draw(t, "kind") {
	case 0:
		return cty.StringVal(rapid.SampledFrom([]string{"", "0.1", "東京\n", string(make([]byte, 300))}).Draw(t, "text"))
	case 1:
		return cty.NumberIntVal(rapid.Int64().Draw(t, "int"))
	case 2:
		return cty.MustParseNumberVal(rapid.SampledFrom([]string{"0.1", "0.5", "-1e30", "9007199254740993"}).Draw(t, "number"))
	case 3:
		return cty.BoolVal(rapid.Bool().Draw(t, "bool"))
	case 4:
		return rapid.SampledFrom([]cty.Value{cty.NullVal(cty.List(cty.String)), cty.MapValEmpty(cty.Number), cty.EmptyTupleVal}).Draw(t, "blank")
	case 5:
		return rapid.SampledFrom([]cty.Value{cty.UnknownVal(cty.Set(cty.Bool)), cty.UnknownVal(cty.String).Refine().StringPrefixFull("app-").NewValue()}).Draw(t, "unknown")
	case 6:
		return cty.ListVal([]cty.Value{drawValue(t, depth-1)})
	case 7:
		return cty.MapVal(map[string]cty.Value{"k": drawValue(t, depth-1)})
	case 8:
		return cty.TupleVal([]cty.Value{drawValue(t, depth-1), drawValue(t, depth-1)})
	}
	return cty.ObjectVal(map[string]cty.Value{"b": drawValue(t, depth-1), "a": drawValue(t, depth-1)})
}

func TestMsgpackAgreesWithCty(t *testing.T) {
	require.NoError(t, flag.Set("rapid.seed", "1"))
	rapid.Check(t, func(t *rapid.T) {
		want := drawValue(t, 3)
		stored, err := ctymsgpack.Marshal(want, cty.DynamicPseudoType)
		require.NoError(t, err)
		decode, _, err := value.FromMsgpack(stored, 16)
		require.NoError(t, err)
		got := decode(nil)
		back, err := ctymsgpack.Unmarshal(got.AppendMsgpack(nil, nil), cty.DynamicPseudoType)
		require.NoError(t, err)
		assert.True(t, want.RawEquals(back), "%#v came back as %#v", want, back)
		if assert.Equal(t, want.IsWhollyKnown(), got.IsKnown()) && got.IsKnown() {
			text, err := ctyjson.Marshal(want, want.Type())
			require.NoError(t, err)
			assert.Equal(t, string(text), string(got.AppendJSON(nil)))
		}
	})
}

func TestATypeOnlySettlesWhatTheBytesLeaveOpen(t *testing.T) {
	decode, _, err := value.FromMsgpack([]byte("\xa30.1"), 1)
	require.NoError(t, err)
	assert.Equal(t, `"0.1"`, decode(nil).String())
	assert.Equal(t, `0.1`, decode(&value.Type{Kind: value.Number}).String())
	assert.Equal(t, `"0.1"`, decode(&value.Type{Kind: value.List}).String())
}

func TestFloatsKeepTheirDigits(t *testing.T) {
	for f, want := range map[float64]string{1 << 64: "18446744073709551616", 0.1: "0.1", math.Inf(1): `"+Inf"`} {
		stored := []byte{0xcb}
		for shift := 56; shift >= 0; shift -= 8 {
			stored = append(stored, byte(math.Float64bits(f)>>shift))
		}
		decode, _, err := value.FromMsgpack(stored, 1)
		require.NoError(t, err)
		assert.Equal(t, want, string(decode(nil).AppendJSON(nil)))
		assert.Equal(t, stored, decode(nil).AppendMsgpack(nil, nil))
	}
}

func TestBadMsgpackIsRefused(t *testing.T) {
	for name, stored := range map[string]string{
		"empty": "", "a false count": "\xdd\xff\xff\xff\xff", "stray bytes": "\xc0\xc0", "a key that is no string": "\x81\x01\x01",
		"NaN": "\xcb\x7f\xf8\x00\x00\x00\x00\x00\x01", "another extension": "\xd5\x07ab", "a bad type": "\x92\xc4\x01x\xc0", "bare binary": "\xc4\x01x",
	} {
		_, _, err := value.FromMsgpack([]byte(stored), 8)
		assert.Error(t, err, name)
	}
	_, _, err := value.FromMsgpack(append(bytes.Repeat([]byte{0x91}, 9), 0xc0), 8)
	assert.ErrorIs(t, err, value.ErrTooDeep)
}

func FuzzFromMsgpack(f *testing.F) {
	f.Add([]byte("\x82\xa1a\x92\xc4\x08\"string\"\xa1x\xa1b\x93\xd4\x00\x00\xcd\x01\x00\xc7\x03\x0c\x81\x01\xc2"))
	f.Fuzz(func(t *testing.T, stored []byte) {
		if decode, _, err := value.FromMsgpack(stored, 32); err == nil {
			v := decode(nil)
			_, err := value.FromJSON(string(v.AppendJSON(nil)), nil, 33)
			require.NoError(t, err)
			_, _, err = value.FromMsgpack(v.AppendMsgpack(nil, nil), 64)
			require.NoError(t, err)
		}
	})
}
