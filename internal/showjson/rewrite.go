package showjson

import (
	"hash/maphash"
	"io"
	"sync/atomic"

	"github.com/planinspect/planinspect/internal/config"
	"github.com/planinspect/planinspect/internal/fastjson"
	"github.com/planinspect/planinspect/internal/memo"
	"github.com/planinspect/planinspect/internal/secrets"
	"github.com/planinspect/planinspect/planfile"
	"github.com/planinspect/planinspect/planfile/value"
)

// Filter says what stands in for secrets.
type Filter interface {
	// Value replaces the marked parts of a value.
	Value(marked value.Value) value.Value
	// Text replaces the secrets within a name, an address or a message.
	Text(text string) string
}

type keepAll struct{}

func (keepAll) Value(v value.Value) value.Value { return v }
func (keepAll) Text(text string) string         { return text }

type blanks struct{ *secrets.Mask }

func (blanks) Value(marked value.Value) value.Value { return secrets.Blank(marked) }

// WriteMasked is Write with every secret hidden. It reports whether there was any.
func WriteMasked(out io.Writer, plan *planfile.Plan, cfg *config.Config, mask *secrets.Mask) (hidAny bool, err error) {
	r := &rewriter{plan: plan, config: cfg, mask: mask, filter: blanks{mask}}
	document := fastjson.Text(plan.Document)
	// Saved plans take the same way as JSON input, so that there is one place where a secret could slip through.
	if plan.Document == nil {
		w, err := newWriter(plan)
		if err != nil {
			return false, err
		}
		r.held = w.outline(func(w writer) { w.document(cfg) })
		document = r.held.text
	}
	err = r.run(out, document)
	return r.hidAny.Load(), err
}

// WriteRedacted writes a plan that was read from JSON with the filter's stand-ins, and marks it as redacted.
func WriteRedacted(out io.Writer, plan *planfile.Plan, cfg *config.Config, mask *secrets.Mask, filter Filter) error {
	return (&rewriter{
		plan: plan, config: cfg, mask: mask, filter: filter, redacts: true,
	}).run(out, fastjson.Text(plan.Document))
}

// rewriter copies a document that has been checked, keys that it does not know included, through a filter.
type rewriter struct {
	*fastjson.Writer
	in     *fastjson.Scanner
	plan   *planfile.Plan
	config *config.Config
	mask   *secrets.Mask
	filter Filter

	// held has what was held back from the text, if that is an outline.
	held    *outline
	redacts bool
	hidAny  *atomic.Bool
	// clean has the attributes, and the flags, that hide nothing.
	clean memo.Hashes
}

func (r *rewriter) run(out io.Writer, document string) error {
	const roomPerChange = 16 // few hashes then push out another
	r.Writer, r.hidAny = fastjson.NewWriter(out), new(atomic.Bool)
	r.clean = memo.NewHashes(roomPerChange * len(r.plan.Changes))
	r.in = fastjson.Rescan(document)
	if r.mask.Reveals() {
		r.copy()
	} else {
		r.objectThen(r.section, func() { r.OptionalBool(redactedKey, r.redacts && !r.plan.Redacted) })
	}
	if err := r.in.End(); err != nil {
		return config.Fault(r.plan.Limits, "", "", err)
	}
	return r.Flush()
}

// copy copies the next value as structure: its strings lose the secrets within them.
func (r *rewriter) copy() {
	switch r.in.Peek() {
	case '{':
		r.object(func(string) { r.copy() })
	case '[':
		r.array(r.copy)
	case '"':
		r.String(r.text(r.in.String()))
	default:
		r.Raw(r.in.Skip())
	}
}

var flagsSeed = maphash.MakeSeed()

// flags is copy for the shape of a value, such as sensitive_values, which most instances of a type share.
func (r *rewriter) flags() {
	text := r.in.Skip()
	hash := maphash.String(flagsSeed, text)
	if r.clean.Has(hash) {
		r.Raw(text)
		return
	}
	part := *r
	part.Writer, part.in = &fastjson.Writer{}, fastjson.Rescan(text)
	part.copy()
	if string(part.Buf) == text {
		r.clean.Add(hash)
	}
	r.Buf = append(r.Buf, part.Buf...)
}

func (r *rewriter) text(text string) string {
	filtered := r.filter.Text(text)
	if filtered != text {
		r.hidAny.Store(true)
	}
	return filtered
}

// object copies an object, leaving each value to member. Anything else in its place is copied as structure.
func (r *rewriter) object(member func(key string)) { r.objectThen(member, func() {}) }

func (r *rewriter) objectThen(member func(key string), more func()) {
	if r.in.Peek() != '{' {
		r.copy()
		return
	}
	r.Object(func() {
		for key := range r.in.Object() {
			r.Key(r.text(key))
			member(key)
		}
		more()
	})
}

func (r *rewriter) array(item func()) {
	if r.in.Peek() != '[' {
		r.copy()
		return
	}
	r.Array(func() {
		for range r.in.Array() {
			r.Item()
			item()
		}
	})
}

// entries is array for the long lists. It works in parallel, unless placeholders must be numbered in order.
func (r *rewriter) entries(entry func(*rewriter)) {
	inParallel := func(count int, read func(i int) (text string, held *outline)) {
		r.Array(func() {
			r.ParallelItems(count, func(out *fastjson.Writer, i int) {
				text, held := read(i)
				part := *r
				part.Writer, part.in, part.held = out, fastjson.Rescan(text), held
				entry(&part)
			})
		})
	}
	switch {
	case r.held != nil:
		list := take(r.in, r.held.lists)
		inParallel(list.count, func(i int) (string, *outline) {
			held := list.entry(i)
			return held.text, held
		})
	case r.redacts || r.in.Peek() != '[':
		r.array(func() { entry(r) })
	default:
		var texts []string
		for range r.in.Array() {
			texts = append(texts, r.in.Skip())
		}
		inParallel(len(texts), func(i int) (string, *outline) { return texts[i], nil })
	}
}

// only copies an object as structure, except for the one key.
func (r *rewriter) only(wanted string, member func()) {
	r.object(func(key string) {
		if key == wanted {
			member()
		} else {
			r.copy()
		}
	})
}

// value copies the next value with what mark marks in it replaced, and returns it marked.
func (r *rewriter) value(mark func(value.Value) value.Value) value.Value {
	marked := mark(decode(r.in.Skip(), nil))
	r.filtered(marked)
	return marked
}

func (r *rewriter) filtered(marked value.Value) {
	filtered := r.filter.Value(marked)
	if !r.hidAny.Load() && secrets.Hides(marked) && !filtered.Equal(marked) {
		r.hidAny.Store(true)
	}
	r.Buf = filtered.AppendJSON(r.Buf)
}

// peek reads the members of the next object without moving on.
func (r *rewriter) peek(member func(p *parser, key string)) {
	ahead := *r.in
	p := &parser{Scanner: &ahead}
	for key := range ahead.Object() {
		member(p, key)
	}
}
