package fastjson

import (
	"cmp"
	"io"
	"runtime"
	"strconv"
	"unicode"
	"unicode/utf8"

	"github.com/planinspect/planinspect/internal/parallel"
)

var plain = func() (table [256]bool) {
	for c := ' '; c < 0x7f; c++ {
		table[c] = c != '"' && c != '\\' && c != '<' && c != '>' && c != '&' && c != '#'
	}
	return table
}()

// AppendString appends text as a JSON string that is also inert in HTML, terminals and CI logs.
func AppendString(dst []byte, text string) []byte {
	dst = append(dst, '"')
	start := 0
	for i := plainPrefix(text); i < len(text); {
		if plain[text[i]] || text[i] == '#' && at(text, i+1) != '#' { // CI runners obey ##[ anywhere in a line
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if r < 0xa0 || r == 0x2028 || r == 0x2029 || r == utf8.RuneError || isBidi(r) {
			dst = appendEscape(append(dst, text[start:i]...), r)
			start = i + size
		}
		i += size
	}
	return append(append(dst, text[start:]...), '"')
}

// plainPrefix returns how many bytes at the start of a text need no escape. Mostly that is all.
func plainPrefix(text string) int {
	for i := range len(text) {
		if !plain[text[i]] {
			return i
		}
	}
	return len(text)
}

// isBidi reports whether r can make text appear in another order than it has.
func isBidi(r rune) bool { return r >= utf8.RuneSelf && unicode.Is(unicode.Bidi_Control, r) }

func appendEscape(dst []byte, r rune) []byte {
	const hex = "0123456789abcdef"
	switch r {
	case '"', '\\':
		return append(dst, '\\', byte(r))
	case '\n':
		return append(dst, `\n`...)
	case '\r':
		return append(dst, `\r`...)
	case '\t':
		return append(dst, `\t`...)
	}
	return append(dst, '\\', 'u', hex[r>>12&15], hex[r>>8&15], hex[r>>4&15], hex[r&15])
}

// Writer builds compact JSON, placing the commas itself.
type Writer struct {
	// Buf holds what has not been flushed. After Key or Item, a value may be appended to it directly.
	Buf []byte
	out io.Writer
	err error
}

// NewWriter streams to out. The zero Writer only fills Buf.
func NewWriter(out io.Writer) *Writer { return &Writer{out: out} }

// Item starts the next item of an array.
func (w *Writer) Item() *Writer {
	if last := w.Buf[len(w.Buf)-1]; last != '[' && last != '{' {
		w.Buf = append(w.Buf, ',')
	}
	if w.out != nil && len(w.Buf) > 1<<16 {
		_ = w.Flush() // the last Flush reports it
	}
	return w
}

// Key starts the next member of an object.
func (w *Writer) Key(key string) *Writer {
	w.Buf = append(AppendString(w.Item().Buf, key), ':')
	return w
}

// Raw writes text that is JSON already.
func (w *Writer) Raw(text string) { w.Buf = append(w.Buf, text...) }

// String writes a string.
func (w *Writer) String(text string) { w.Buf = AppendString(w.Buf, text) }

// Bool writes true or false.
func (w *Writer) Bool(b bool) { w.Buf = strconv.AppendBool(w.Buf, b) }

// Int writes an integer.
func (w *Writer) Int(n int64) { w.Buf = strconv.AppendInt(w.Buf, n, 10) }

// Object writes braces around what members writes.
func (w *Writer) Object(members func()) {
	w.Raw("{")
	members()
	w.Raw("}")
}

// Array writes brackets around what items writes.
func (w *Writer) Array(items func()) {
	w.Raw("[")
	items()
	w.Raw("]")
}

// OptionalString writes a member unless it is empty.
func (w *Writer) OptionalString(key, text string) {
	if text != "" {
		w.Key(key).String(text)
	}
}

// OptionalBool writes a member unless it is false.
func (w *Writer) OptionalBool(key string, b bool) {
	if b {
		w.Key(key).Bool(b)
	}
}

// OptionalStrings writes a member unless it is empty.
func (w *Writer) OptionalStrings(key string, list []string) {
	if len(list) > 0 {
		w.Key(key).Array(func() {
			for _, text := range list {
				w.Item().String(text)
			}
		})
	}
}

// OptionalObjects writes a member that is an array with one object for each item, unless there are none.
func OptionalObjects[T any](w *Writer, key string, items []T, members func(T)) {
	if len(items) > 0 {
		w.Key(key).Array(func() {
			for _, item := range items {
				w.Item().Object(func() { members(item) })
			}
		})
	}
}

// ParallelItems writes count items of an array on all processors, in order.
// Each call of item gets a writer that no other call is using.
func (w *Writer) ParallelItems(count int, item func(w *Writer, i int)) {
	const perChunk = 64
	if count <= perChunk {
		for i := range count {
			item(w.Item(), i)
		}
		return
	}
	chunks := make([]Writer, 8*runtime.GOMAXPROCS(0))
	for start := 0; start < count; start += len(chunks) * perChunk {
		round := chunks[:min(len(chunks), (count-start+perChunk-1)/perChunk)]
		err := parallel.Each(len(round), func(k int) error {
			chunk := Writer{Buf: append(round[k].Buf[:0], '[')}
			for i := start + k*perChunk; i < min(count, start+(k+1)*perChunk); i++ {
				item(chunk.Item(), i)
			}
			round[k] = chunk
			return nil
		})
		w.err = cmp.Or(w.err, err)
		for _, chunk := range round {
			w.Item()
			w.Buf = append(w.Buf, chunk.Buf[min(1, len(chunk.Buf)):]...)
		}
	}
}

// Flush writes out Buf, and returns the first error of any write.
func (w *Writer) Flush() error {
	if w.err == nil {
		_, w.err = w.out.Write(w.Buf)
	}
	w.Buf = w.Buf[:0]
	return w.err
}

// Inert escapes, in JSON from another encoder, what AppendString would: C1 controls,
// bidi marks and the start of a CI command.
func Inert(document []byte) []byte {
	out := make([]byte, 0, len(document))
	for i, r := range string(document) {
		if 0x7f <= r && r < 0xa0 || isBidi(r) || r == '#' && at(Text(document), i+1) == '#' {
			out = appendEscape(out, r)
		} else {
			out = utf8.AppendRune(out, r)
		}
	}
	return out
}
