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
	// masked is null if the value was known to hide nothing, and so was not decoded. Its JSON is then in text.
	masked value.Value
	text   string
}

func (s side) decoded() value.Value {
	if s.text != "" {
		return decode(s.text, nil)
	}
	return s.masked
}

var attributesSeed = maphash.MakeSeed()

// attributes is value for the attributes of an instance. A document has those of an unchanged one four times,
// so a text that came through the mask as it was is copied when it comes again for the same instance.
func (r *rewriter) attributes(of instance) side {
	text := r.in.Skip()
	hash := maphash.Comparable(attributesSeed, struct {
		instance
		text string
	}{of, text})
	if r.clean.Has(hash) {
		r.Raw(text)
		return side{text: text}
	}
	masked := r.mask.Resource(of.address, of.provider, decode(text, nil))
	start := len(r.Buf)
	r.filtered(masked)
	if fastjson.Text(r.Buf[start:]) == text && !secrets.Hides(masked) {
		r.clean.Add(hash)
	}
	return side{masked: masked}
}
