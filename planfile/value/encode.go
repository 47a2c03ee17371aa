package value

import (
	"math/big"
	"strconv"

	"github.com/tinylib/msgp/msgp"

	"github.com/planinspect/planinspect/internal/fastjson"
)

// AppendMsgpack appends the value as a plan stores it in a place of type t, which may be nil.
// Sensitive parts are in clear, and their marks are not stored.
func (v Value) AppendMsgpack(dst []byte, t *Type) []byte {
	if own := v.storedType(t); own != nil {
		dst = msgp.AppendBytes(msgp.AppendArrayHeader(dst, 2), own.AppendJSON(nil))
		t = own
	}
	switch {
	case v.kind == Null:
		return msgp.AppendNil(dst)
	case v.kind == Unknown && v.text == "":
		return append(dst, 0xd4, 0, 0)
	case v.kind == Unknown:
		// Only copies.
		dst, _ = msgp.AppendExtension(dst, &msgp.RawExtension{Type: refinedUnknown, Data: []byte(v.text)})
		return dst
	case v.kind == Bool:
		return msgp.AppendBool(dst, v.text == "true")
	case v.kind == Number:
		return v.appendNumber(dst)
	case v.kind == String:
		return msgp.AppendString(dst, v.text)
	case v.kind.IsSequence():
		dst = msgp.AppendArrayHeader(dst, uint32(v.Len()))
	default:
		dst = msgp.AppendMapHeader(dst, uint32(v.Len()))
	}
	for i, member := range v.Members() {
		if v.kind.IsMapping() {
			dst = msgp.AppendString(dst, member.Name)
		}
		dst = member.Value.AppendMsgpack(dst, t.member(i, member.Name))
	}
	return dst
}

// storedType returns the type to store beside v in a place of type t, or nil if there is none to store.
func (v Value) storedType(t *Type) *Type {
	if !v.dynamic && !t.is(Dynamic) {
		return nil
	}
	if own := v.Type(); !own.is(Dynamic) {
		return own
	}
	return nil
}

func (v Value) appendNumber(dst []byte) []byte {
	if n, err := strconv.ParseInt(v.text, 10, 64); err == nil {
		if n >= 0 {
			return msgp.AppendUint64(dst, uint64(n))
		}
		return msgp.AppendInt64(dst, n)
	}
	f, err := strconv.ParseFloat(v.text, 64)
	if v.float {
		return msgp.AppendFloat64(dst, f)
	}
	if err == nil && f != 0 {
		exact, ok := new(big.Rat).SetString(v.text)
		if ok && !exact.IsInt() && exact.Cmp(new(big.Rat).SetFloat64(f)) == 0 {
			return msgp.AppendFloat64(dst, f)
		}
	}
	return msgp.AppendString(dst, v.text)
}

// AppendJSON appends the value as `show -json` prints it, with sensitive parts in clear.
// An unknown is left out of a mapping, and is null elsewhere. Infinity, which JSON lacks, becomes a string.
func (v Value) AppendJSON(dst []byte) []byte { return v.appendJSON(dst, nil, false) }

// AppendStateJSON appends the value as a state stores it in a place of type t, which may be nil.
func (v Value) AppendStateJSON(dst []byte, t *Type) []byte { return v.appendJSON(dst, t, true) }

func (v *Value) appendJSON(dst []byte, t *Type, withTypes bool) []byte {
	if withTypes {
		if own := v.storedType(t); own != nil {
			bare := *v
			bare.dynamic = false
			dst = bare.appendJSON(append(dst, `{"value":`...), own, true)
			return append(own.AppendJSON(append(dst, `,"type":`...)), '}')
		}
	}
	opener, closer := byte('{'), byte('}')
	switch {
	case v.kind == Null || v.kind == Unknown:
		return append(dst, "null"...)
	case v.kind == String || v.float && !fastjson.IsNumber(v.text):
		return fastjson.AppendString(dst, v.text)
	case v.kind.IsPrimitive():
		return append(dst, v.text...)
	case v.kind.IsSequence():
		opener, closer = '[', ']'
	}
	dst = append(dst, opener)
	start := len(dst)
	members := v.Members()
	for i := range members {
		member := &members[i]
		if opener == '{' && member.Value.kind == Unknown {
			continue
		}
		if len(dst) > start {
			dst = append(dst, ',')
		}
		if opener == '{' {
			dst = append(fastjson.AppendString(dst, member.Name), ':')
		}
		dst = member.Value.appendJSON(dst, t.member(i, member.Name), withTypes)
	}
	return append(dst, closer)
}
