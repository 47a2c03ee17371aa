package showjson

import (
	"hash/maphash"

	"github.com/planinspect/planinspect/internal/fastjson"
	"github.com/planinspect/planinspect/internal/secrets"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// instance is whose attributes come next.
type instance struct {
	address  planfile.Address
	provider planfile.Provider
}

// side is a value that was copied.
type side struct {
	// masked is null if the value was known to hide nothing, and so was not decoded. It is then in text, or in held.
	masked value.Value
	text   string
	held   *value.Value
}

func (s side) decoded() value.Value {
	switch {
	case s.held != nil:
		return decode(string(s.held.AppendJSON(nil)), nil)
	case s.text != "":
		return decode(s.text, nil)
	}
	return s.masked
}

var attributesSeed = maphash.MakeSeed()

func hashOf(of instance, attributes string) uint64 {
	return maphash.Comparable(attributesSeed, struct {
		instance
		text string
	}{of, attributes})
}

// attributes is value for the attributes of an instance. A document has those of an unchanged one four times,
// so a text that came through the mask as it was is copied when it comes again for the same instance.
func (r *rewriter) attributes(of instance) side {
	if r.held != nil {
		return r.heldAttributes(of)
	}
	text := r.in.Skip()
	hash := hashOf(of, text)
	if r.clean.Has(hash) {
		r.Raw(text)
		return side{text: text}
	}
	start := len(r.Buf)
	masked := r.maskedAttributes(of, text)
	if fastjson.Text(r.Buf[start:]) == text && !secrets.Hides(masked) {
		r.clean.Add(hash)
	}
	return side{masked: masked}
}

// heldAttributes needs to decode the JSON only of attributes that hide something.
func (r *rewriter) heldAttributes(of instance) side {
	held := take(r.in, r.held.values)
	start := len(r.Buf)
	r.Buf = held.AppendJSON(r.Buf)
	hash := hashOf(of, fastjson.Text(r.Buf[start:]))
	if r.clean.Has(hash) || !secrets.Hides(r.mask.Resource(of.address, of.provider, held)) {
		r.clean.Add(hash)
		return side{held: &held}
	}
	text := string(r.Buf[start:])
	r.Buf = r.Buf[:start]
	return side{masked: r.maskedAttributes(of, text)}
}

func (r *rewriter) maskedAttributes(of instance, text string) value.Value {
	masked := r.mask.Resource(of.address, of.provider, decode(text, nil))
	r.filtered(masked)
	return masked
}
