package planfile

import (
	"bytes"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
)

// layout says which fields of a message are messages that a patch can enter.
type layout struct {
	children map[protowire.Number]*layout
	// identity lists the fields that tell a message from its siblings, whose order means nothing.
	// Without it, siblings pair up by position.
	identity []protowire.Number
}

func planLayout() *layout {
	type children = map[protowire.Number]*layout
	plain := &layout{}
	change := &layout{children: children{2: plain, 5: plain, 7: plain, 8: plain}}
	resource := &layout{children: children{9: change}, identity: []protowire.Number{1, 2, 3, 4, 5, 6, 7, 13}}
	byName := []protowire.Number{1}
	return &layout{children: children{
		2: {children: children{2: plain}, identity: byName}, 3: resource,
		4:  {children: children{2: change}, identity: byName},
		13: plain, 18: resource, 19: {identity: []protowire.Number{2}}, 27: {identity: []protowire.Number{2}},
		29: {children: children{4: plain}}, 30: plain, 31: plain,
	}}
}

func splitFields(message []byte) (all []field, byNumber map[protowire.Number][]field) {
	byNumber = map[protowire.Number][]field{}
	for f := range new(decoder).fields(message) {
		all, byNumber[f.number] = append(all, *f), append(byNumber[f.number], *f)
	}
	return all, byNumber
}

func sameField(a, b field) bool { return bytes.Equal(a.whole, b.whole) }

// patch returns stored with the differences between was and now, where was is our own encoding of stored.
// A field that we do not know is in neither, so it stays as it is.
func (l *layout) patch(stored, was, now []byte) []byte {
	storedFields, storedBy := splitFields(stored)
	_, wasBy := splitFields(was)
	nowFields, nowBy := splitFields(now)
	replacements := map[protowire.Number][][]byte{}
	for number, fields := range storedBy {
		switch child := l.children[number]; {
		case slices.EqualFunc(wasBy[number], nowBy[number], sameField):
		case child != nil && len(fields) == len(wasBy[number]):
			replacements[number] = child.patchSiblings(fields, wasBy[number], nowBy[number])
		default:
			replacements[number] = make([][]byte, len(fields))
			for _, f := range nowBy[number] {
				replacements[number][0] = append(replacements[number][0], f.whole...)
			}
		}
	}
	var out []byte
	for _, f := range storedFields {
		if queue, replaced := replacements[f.number]; replaced {
			f.whole, replacements[f.number] = queue[0], queue[1:]
		}
		out = append(out, f.whole...)
	}
	for _, f := range nowFields {
		if storedBy[f.number] == nil && !slices.EqualFunc(wasBy[f.number], nowBy[f.number], sameField) {
			out = append(out, f.whole...)
		}
	}
	return out
}

// patchSiblings returns what takes the place of each stored message. New ones follow the last.
func (l *layout) patchSiblings(stored, was, now []field) [][]byte {
	waiting := map[string][]int{}
	for i, f := range now {
		waiting[l.identify(f)] = append(waiting[l.identify(f)], i)
	}
	places, used := make([][]byte, len(stored)), make([]bool, len(now))
	for i, f := range stored {
		key := l.identify(was[i])
		if len(waiting[key]) == 0 {
			continue
		}
		j := waiting[key][0]
		waiting[key], used[j] = waiting[key][1:], true
		places[i] = slices.Clip(f.whole)
		if !sameField(was[i], now[j]) {
			places[i] = message{}.child(f.number, l.patch(f.content, was[i].content, now[j].content))
		}
	}
	for j, f := range now {
		if last := len(places) - 1; !used[j] {
			places[last] = append(places[last], f.whole...)
		}
	}
	return places
}

func (l *layout) identify(message field) string {
	var key []byte
	if l.identity != nil {
		for f := range new(decoder).fields(message.content) {
			if slices.Contains(l.identity, f.number) {
				key = append(key, f.whole...)
			}
		}
	}
	return string(key)
}
