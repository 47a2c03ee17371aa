package fastjson

import "slices"

// Repeat is a key that one object has twice. Readers disagree on which of its values counts.
type Repeat struct {
	Key string
	// Offset is where the object starts.
	Offset int
}

// FindRepeat searches the objects at every depth. It does not check the text: it gives up where that is
// malformed or deeper than maxDepth, which a Scanner reports.
func FindRepeat(text string, maxDepth int) (repeat Repeat, found bool) {
	type object struct{ offset, firstKey int }
	var open []object
	var keys []string // of all open objects
	for i := 0; 0 <= i && i < len(text) && len(open) <= maxDepth; {
		switch c := text[i]; {
		case c == '"':
			start := i
			end, escaped := skipString(text, start)
			i = end
			if end >= 0 && at(text, skipSpace(text, end)) == ':' {
				keys = append(keys, unquote(text[start:end], escaped))
			}
			continue
		case c == '{':
			open = append(open, object{i, len(keys)})
		case c == '}' && len(open) > 0:
			closed := open[len(open)-1]
			if key, found := repeated(keys[closed.firstKey:]); found {
				return Repeat{key, closed.offset}, true
			}
			open, keys = open[:len(open)-1], keys[:closed.firstKey]
		}
		i = skipSpace(text, i+1)
	}
	return Repeat{}, false
}

// repeated reorders keys. Most objects come sorted, and take one pass.
func repeated(keys []string) (key string, found bool) {
	for i := 1; i < len(keys); i++ {
		switch {
		case keys[i-1] < keys[i]:
		case keys[i-1] == keys[i]:
			return keys[i], true
		default:
			slices.Sort(keys)
			return repeated(keys)
		}
	}
	return "", false
}
