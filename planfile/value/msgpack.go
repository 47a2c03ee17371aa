package value

import (
	"encoding/binary"
	"errors"
	"math"
	"strconv"

	"github.com/tinylib/msgp/msgp"

	"github.com/planinspect/planinspect/internal/fastjson"
)

// ErrTooDeep reports a value that is nested more deeply than allowed.
var ErrTooDeep = fastjson.ErrTooDeep

// The errors of msgp are not passed on, since some of them quote the value.
var (
	errCutShort = errors.New("a value is cut short or malformed")
	errTrailing = errors.New("a value is followed by stray bytes")
	errBadType  = errors.New("a value is stored with a malformed type")
)

const refinedUnknown = 12 // the msgpack extension of an unknown with known bounds

// FromMsgpack checks a value as a plan stores it, and returns a function that decodes it. It also counts the members
// at all depths, since each takes far more memory decoded than stored.
// The type may be nil or out of date: it only settles what the encoding leaves open, such as whether
// "0.1" is a number. The decoded value shares data, which must not change.
func FromMsgpack(data []byte, maxDepth int) (decode func(*Type) Value, members int, err error) {
	rest, err := checkMsgpack(data, maxDepth, &members)
	if err != nil {
		return nil, 0, err
	}
	if len(rest) > 0 {
		return nil, 0, errTrailing
	}
	return func(t *Type) (v Value) {
		decodeMsgpack(&v, data, t)
		return v
	}, members, nil
}

func checkMsgpack(data []byte, depthLeft int, members *int) (rest []byte, err error) {
	if len(data) == 0 {
		return nil, errCutShort
	}
	var count uint32
	kind := typeAt(data)
	switch kind {
	case msgp.NilType, msgp.BoolType:
		return data[1:], nil
	case msgp.StrType:
		_, rest, err = readString(data)
	case msgp.IntType, msgp.UintType:
		rest, err = msgp.Skip(data)
	case msgp.Float32Type, msgp.Float64Type:
		var f float64
		f, rest, err = msgp.ReadFloat64Bytes(data)
		if math.IsNaN(f) {
			err = errCutShort
		}
	case msgp.ExtensionType:
		_, rest, err = readUnknown(data)
	case msgp.ArrayType:
		count, rest, err = msgp.ReadArrayHeaderBytes(data)
	case msgp.MapType:
		count, rest, err = msgp.ReadMapHeaderBytes(data)
	default:
		err = errCutShort
	}
	switch {
	case err != nil:
		return nil, errCutShort
	case count > 0 && depthLeft == 0:
		return nil, ErrTooDeep
	case kind == msgp.ArrayType && isWrapper(count, rest):
		if _, rest, err = readWrapperType(rest); err != nil {
			return nil, errBadType
		}
		count = 1
	}
	*members += int(count)
	for range count {
		if kind == msgp.MapType {
			if _, rest, err = readString(rest); err != nil {
				return nil, errCutShort
			}
		}
		if size := smallSize(rest); size > 0 {
			rest = rest[size:]
			continue
		}
		if rest, err = checkMsgpack(rest, depthLeft-1, members); err != nil {
			return nil, err
		}
	}
	return rest, nil
}

// smallSizes has, by first byte, the sizes of what most values are: short strings, and what takes a single byte.
var smallSizes = func() (sizes [256]uint8) {
	const null, no, yes, emptyMap, emptyArray, emptyString = 0xc0, 0xc2, 0xc3, 0x80, 0x90, 0xa0
	for _, lead := range []byte{null, no, yes, emptyMap, emptyArray} {
		sizes[lead] = 1
	}
	for n := range uint8(128) {
		sizes[n] = 1
	}
	for length := range uint8(32) {
		sizes[emptyString+length] = 1 + length
	}
	return sizes
}()

// smallSize returns 0 unless data starts with all of a small value.
func smallSize(data []byte) int {
	if len(data) == 0 || int(smallSizes[data[0]]) > len(data) {
		return 0
	}
	return int(smallSizes[data[0]])
}

func isShortString(lead byte) bool { return lead&0xe0 == 0xa0 }

// decodeMsgpack reads a value that checkMsgpack has passed, so no read can fail.
func decodeMsgpack(v *Value, data []byte, t *Type) (rest []byte) {
	var count uint32
	var kind Kind
	switch typeAt(data) {
	case msgp.NilType:
		*v, rest = untypedOr(Null, t), data[1:]
	case msgp.BoolType:
		*v, rest = NewBool(data[0] == 0xc3), data[1:]
	case msgp.StrType:
		v.kind = String
		v.text, rest, _ = readString(data)
		if t.is(Number) {
			if number, ok := ParseNumber(v.text); ok {
				*v = number
			}
		}
	case msgp.IntType:
		var n int64
		n, rest, _ = msgp.ReadInt64Bytes(data)
		*v = NewInt(n)
	case msgp.UintType:
		var n uint64
		n, rest, _ = msgp.ReadUint64Bytes(data)
		v.kind, v.text = Number, strconv.FormatUint(n, 10)
	case msgp.Float32Type, msgp.Float64Type:
		var f float64
		f, rest, _ = msgp.ReadFloat64Bytes(data)
		*v = fromFloat(f)
	case msgp.ExtensionType:
		*v = untypedOr(Unknown, t)
		v.text, rest, _ = readUnknown(data)
	case msgp.ArrayType:
		count, rest, _ = msgp.ReadArrayHeaderBytes(data)
		if isWrapper(count, rest) {
			t, rest, _ = readWrapperType(rest)
			rest = decodeMsgpack(v, rest, t)
			v.dynamic = true
			return rest
		}
		kind, t = t.shape(Tuple)
	default:
		count, rest, _ = msgp.ReadMapHeaderBytes(data)
		kind, t = t.shape(Object)
	}
	if kind.IsSequence() || kind.IsMapping() {
		var members []Member
		members, rest = decodeMembers(rest, count, kind, t)
		*v = newTyped(kind, members, t)
	}
	return rest
}

func decodeMembers(data []byte, count uint32, kind Kind, t *Type) (members []Member, rest []byte) {
	if count == 0 {
		return nil, data
	}
	members, rest = make([]Member, count), data
	followsType := true
	for i := range members {
		member := &members[i]
		if kind.IsMapping() {
			member.Name, rest, _ = readString(rest)
		}
		if field := t.fieldAt(i, member.Name); field != nil {
			member.Name = field.Name // equal names then are one string, which compares at once
			rest = decodeMsgpack(&member.Value, rest, field.Type)
			continue
		}
		followsType = false
		rest = decodeMsgpack(&member.Value, rest, t.member(i, member.Name))
	}
	if kind.IsMapping() && !followsType {
		sorted(members)
	}
	return members, rest
}

// typeAt is msgp.NextType, except that every extension is just that.
func typeAt(data []byte) msgp.Type {
	switch lead := data[0]; {
	case isShortString(lead):
		return msgp.StrType
	case 0xc7 <= lead && lead <= 0xc9 || 0xd4 <= lead && lead <= 0xd8:
		return msgp.ExtensionType
	}
	return msgp.NextType(data)
}

func readString(data []byte) (text string, rest []byte, err error) {
	if len(data) > 0 && isShortString(data[0]) { // most strings are short
		if end := 1 + int(data[0]&0x1f); end <= len(data) {
			return msgp.UnsafeString(data[1:end]), data[end:], nil
		}
	}
	raw, rest, err := msgp.ReadStringZC(data)
	return msgp.UnsafeString(raw), rest, err
}

// isWrapper reports whether an array is a type and a value. Binary data occurs nowhere else.
func isWrapper(count uint32, items []byte) bool {
	return count == 2 && len(items) > 0 && typeAt(items) == msgp.BinType
}

func readWrapperType(data []byte) (*Type, []byte, error) {
	raw, rest, err := msgp.ReadBytesZC(data)
	if err != nil {
		return nil, nil, err
	}
	t, err := ParseType(msgp.UnsafeString(raw))
	return t, rest, err
}

func readUnknown(data []byte) (refinements string, rest []byte, err error) {
	var header [6]byte
	copy(header[:], data)
	start, size := 2, 0
	switch lead := header[0]; lead {
	case 0xc7:
		start, size = 3, int(header[1])
	case 0xc8:
		start, size = 4, int(binary.BigEndian.Uint16(header[1:]))
	case 0xc9:
		start, size = 6, int(min(binary.BigEndian.Uint32(header[1:]), 1<<30))
	default:
		size = 1 << (lead - 0xd4)
	}
	switch end := start + size; {
	case end > len(data) || size > 1 && header[start-1] != refinedUnknown:
		return "", nil, errCutShort
	case size > 1:
		return msgp.UnsafeString(data[start:end]), data[end:], nil
	default:
		return "", data[end:], nil
	}
}
