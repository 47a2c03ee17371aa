package showjson

import (
	"strconv"

	"github.com/planinspect/planinspect/internal/fastjson"
	"github.com/planinspect/planinspect/planfile/value"
)

// outline is JSON in clear whose bulk was held back for the rewriter, which would otherwise have to read it again.
// A number stands for each long list, and for the attributes of each instance:
//
//	{"resource_changes": 0}    with the entry    {"address": "a.b", "change": {"before": 0, "after": 1}}
//
// So what is held back can reach the output only through the rewriter.
type outline struct {
	text   string
	lists  []longList
	values []value.Value
}

// longList writes its entries on demand, and in any order.
type longList struct {
	count int
	entry func(i int) *outline
}

// outline returns the outline of the object that members writes.
func (w writer) outline(members func(writer)) *outline {
	const usualSize = 512
	w.Writer, w.held = &fastjson.Writer{Buf: make([]byte, 0, usualSize)}, &outline{}
	w.Object(func() { members(w) })
	w.held.text = fastjson.Text(w.Buf)
	return w.held
}

// attributeValues writes the attributes of an instance, or holds them back.
func (w writer) attributeValues(key string, v value.Value) {
	if w.held == nil {
		w.value(key, v)
		return
	}
	hold(w.Key(key), &w.held.values, v)
}

// manyObjects is fastjson.OptionalObjects for the long lists, which it writes in parallel, or holds back.
func manyObjects[T any](w writer, key string, items []T, members func(writer, T)) {
	switch {
	case len(items) == 0:
	case w.held != nil:
		hold(w.Key(key), &w.held.lists, longList{len(items), func(i int) *outline {
			return w.outline(func(w writer) { members(w, items[i]) })
		}})
	default:
		w.Key(key).Array(func() {
			w.ParallelItems(len(items), func(out *fastjson.Writer, i int) {
				part := w
				part.Writer = out
				out.Object(func() { members(part, items[i]) })
			})
		})
	}
}

// hold writes the number that stands for an item.
func hold[T any](w *fastjson.Writer, held *[]T, item T) {
	w.Int(int64(len(*held)))
	*held = append(*held, item)
}

// take reads the number that stands for an item.
func take[T any](in *fastjson.Scanner, held []T) T {
	i, _ := strconv.Atoi(in.Number()) // hold wrote it
	return held[i]
}
