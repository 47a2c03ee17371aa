package planfile

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/planinspect/planinspect/internal/fastjson"
	"github.com/planinspect/planinspect/planfile/schema"
	"github.com/planinspect/planinspect/planfile/value"
)

// field is one field of a protobuf message.
type field struct {
	number  protowire.Number
	kind    protowire.Type
	varint  uint64
	content []byte
	whole   []byte // with its tag
}

// decoder reads protobuf messages. It keeps the first error, after which messages read as empty.
type decoder struct {
	plan          *Plan
	err           error
	subject       string // what is being read, for the error
	unknownFields int
	providers     map[string]Provider
	names         map[string]string
	types         map[schema.Ref]func() *value.Type
	elements      int
	samples       map[schema.Ref]func(*value.Type) value.Value
}

var errWire = errors.New("the protobuf encoding is damaged")

func (d *decoder) fail(err error) {
	if d.err == nil {
		d.err = err
	}
}

func (d *decoder) fields(message []byte) iter.Seq[*field] {
	return func(yield func(*field) bool) {
		var f field
		for len(message) > 0 && d.err == nil {
			size := f.read(message)
			if size < 0 {
				d.fail(errWire)
				return
			}
			message = message[size:]
			if !yield(&f) {
				return
			}
		}
	}
}

func (f *field) read(message []byte) (size int) {
	var tagSize int
	f.number, f.kind, tagSize = protowire.ConsumeTag(message)
	if tagSize < 0 {
		return tagSize
	}
	f.varint, f.content = 0, nil
	switch f.kind {
	case protowire.VarintType:
		f.varint, size = protowire.ConsumeVarint(message[tagSize:])
	case protowire.BytesType:
		f.content, size = protowire.ConsumeBytes(message[tagSize:])
	default:
		size = protowire.ConsumeFieldValue(f.number, f.kind, message[tagSize:])
	}
	if size < 0 {
		return size
	}
	f.whole = message[:tagSize+size]
	return len(f.whole)
}

func (d *decoder) expect(f *field, kind protowire.Type) {
	if f.kind != kind {
		d.fail(fmt.Errorf("field %d has the wrong wire type", f.number))
	}
}

func (d *decoder) bytes(f *field) []byte {
	d.expect(f, protowire.BytesType)
	return f.content
}

func (d *decoder) text(f *field) string { return fastjson.Text(d.bytes(f)) }

func (d *decoder) uint(f *field) uint64 {
	d.expect(f, protowire.VarintType)
	return f.varint
}

func (d *decoder) bool(f *field) bool { return d.uint(f) != 0 }

// message is a protobuf message that is being written. As in proto3, its methods leave zero values out.
type message []byte

func (m message) child(number protowire.Number, content []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, number, protowire.BytesType), content)
}

func (m message) text(number protowire.Number, texts ...string) message {
	for _, text := range texts {
		if text != "" {
			m = m.child(number, []byte(text))
		}
	}
	return m
}

func (m message) present(number protowire.Number, n uint64) message {
	return protowire.AppendVarint(protowire.AppendTag(m, number, protowire.VarintType), n)
}

func (m message) uint(number protowire.Number, n uint64) message {
	if n == 0 {
		return m
	}
	return m.present(number, n)
}

func (m message) bool(number protowire.Number, b bool) message {
	return m.uint(number, protowire.EncodeBool(b))
}

// The names of each enum's values, by number.
var (
	actionCodes = [...]Action{
		0: NoOp, 1: Create, 2: Read, 3: Update, 5: Delete, 6: DeleteThenCreate, 7: CreateThenDelete,
		8: Forget, 9: CreateThenForget, 10: ForgetThenCreate,
	}
	modeCodes   = []Mode{NormalMode, DestroyMode, RefreshOnlyMode}
	reasonCodes = []string{
		"", ReasonTainted, ReasonRequested, ReasonCannotUpdate,
		ReasonNoConfig, ReasonWrongRepetition, ReasonCountIndex,
		ReasonEachKey, ReasonNoModule, ReasonTriggered, ReasonConfigUnknown,
		ReasonDependencyPending, ReasonNoMoveTarget, ReasonCheckNested,
		ReasonDisabled, ReasonKeptByState, ReasonKeptByConfig,
	}
	deferredCodes = []string{
		"unknown", "instance_count_unknown", "resource_config_unknown", "provider_config_unknown",
		"absent_prereq", "deferred_prereq",
	}
	checkKindCodes = []string{"", "resource", "output_value", "check", "var"}
	statusCodes    = []string{"unknown", "pass", "fail", "error"}
	eventCodes     = []string{
		"", "BeforeCreate", "AfterCreate", "BeforeUpdate", "AfterUpdate", "BeforeDestroy", "AfterDestroy", "Invoke",
	}
	failureCodes = []OnFailure{HaltOnFailure, TaintOnFailure, ContinueOnFailure}
)

// unknownCode starts the name of a number that this release does not know, so that it can be written back.
const unknownCode = "unknown-"

func nameOf[Name ~string](names []Name, code uint64) Name {
	if code < uint64(len(names)) && (code == 0 || names[code] != "") {
		return names[code]
	}
	return Name(unknownCode + strconv.FormatUint(code, 10))
}

func codeOf[Name ~string](names []Name, name Name) (code uint64, ok bool) {
	if i := slices.Index(names, name); i >= 0 || name == "" {
		return uint64(max(i, 0)), true
	}
	code, err := strconv.ParseUint(strings.TrimPrefix(string(name), unknownCode), 10, 64)
	return code, err == nil
}
