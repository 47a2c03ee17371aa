package diff

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/planinspect/planinspect/planfile/value"
)

// CompareLines returns a node for each line of two texts that hold no secret.
func CompareLines(old, now []string) []Node { return linesOf(align(old, now), old, now) }

func linesOf(pairs []match, old, now []string) (nodes []Node) {
	var removed, added []string
	flush := func() {
		nodes = appendEdited(nodes, removed, added)
		removed, added = nil, nil
	}
	for _, step := range script(pairs, len(old), len(now)) {
		switch {
		case step.now < 0:
			removed = append(removed, old[step.old])
		case step.old < 0:
			added = append(added, now[step.now])
		default:
			flush()
			nodes = append(nodes, lineNode(Same, now[step.now]))
		}
	}
	flush()
	return nodes
}

// appendEdited adds the lines between two that stay. Where a long line takes another's place, excerpts stand for both.
func appendEdited(nodes []Node, removed, added []string) []Node {
	var last []Node
	for i := range max(len(removed), len(added)) {
		if i < len(removed) && i < len(added) {
			if excerpts := excerptsOf(removed[i], added[i]); excerpts != nil {
				last = append(last, excerpts...)
				continue
			}
		}
		if i < len(removed) {
			nodes = append(nodes, lineNode(Removed, removed[i]))
		}
		if i < len(added) {
			last = append(last, lineNode(Added, added[i]))
		}
	}
	return append(nodes, last...)
}

func lineNode(op Op, line string) Node {
	n := place{}.only(op, new(value.NewString(line)))
	n.setParts(Leaf, nil)
	return n
}

// restyling is a way in which all lines of a text can change at once.
type restyling struct {
	kind Invisible
	// key is what is left of a line without it.
	key func(line string) string
	// isThroughout reports whether the lines that are paired change in one and the same way.
	isThroughout func(old, now []string) bool
}

var restylings = []restyling{
	{LineEnds, withoutReturn, haveOtherLineEnds},
	{Indentation, withoutIndent, keepTheirNesting},
	{LetterCase, strings.ToLower, areRecased},
}

func withoutReturn(line string) string { return strings.TrimSuffix(line, "\r") }
func withoutIndent(line string) string { return strings.TrimLeft(line, " \t") }

// compareTexts sets the lines of an edit. What changes throughout the text is named once, so that a real edit beside
// it stands out. One line that moves or changes case among others that stay is a real edit.
func (n *Node) compareTexts(old, now []string) {
	pairs := align(old, now)
	if n.Invisible != 0 {
		n.setParts(Text, linesOf(pairs, old, now))
		return
	}
	for candidates := restylings; len(candidates) > 0; {
		loose := align(keysOf(old, candidates), keysOf(now, candidates))
		if len(loose) <= len(pairs) {
			break
		}
		fitting := slices.DeleteFunc(slices.Clone(candidates), func(r restyling) bool {
			return !r.fits(loose, old, now)
		})
		if len(fitting) == len(candidates) {
			pairs = loose
			for _, r := range fitting {
				n.Restyled |= r.kind
			}
			break
		}
		candidates = fitting
	}
	n.setParts(Text, linesOf(pairs, old, now))
	if n.Restyled != 0 && len(pairs) == len(old) && len(pairs) == len(now) {
		n.Invisible, n.Restyled = n.Restyled, 0
		n.setParts(Text, CompareLines(old, now))
	}
}

func keysOf(lines []string, without []restyling) []string {
	keys := slices.Clone(lines)
	for i := range keys {
		for _, r := range without {
			keys[i] = r.key(keys[i])
		}
	}
	return keys
}

func (r restyling) fits(pairs []match, old, now []string) bool {
	others := slices.DeleteFunc(slices.Clone(restylings), func(other restyling) bool { return other.kind == r.kind })
	var was, is []string
	for _, pair := range pairs {
		if strings.TrimSpace(old[pair.old]) != "" {
			was, is = append(was, old[pair.old]), append(is, now[pair.now])
		}
	}
	was, is = keysOf(was, others), keysOf(is, others)
	return !slices.Equal(was, is) && r.isThroughout(was, is)
}

// haveOtherLineEnds lets the last line off, which often has none.
func haveOtherLineEnds(old, now []string) bool {
	for i := range len(old) - 1 {
		if old[i] == now[i] || (old[i] > now[i]) != (old[0] > now[0]) {
			return false
		}
	}
	return len(old) > 1
}

// keepTheirNesting reports whether each old indentation becomes one new one, and the deeper ones stay deeper.
func keepTheirNesting(old, now []string) bool {
	becomes := map[string]string{}
	for i := range old {
		was, is := indentOf(old[i]), indentOf(now[i])
		if other, isSeen := becomes[was]; isSeen && other != is {
			return false
		}
		becomes[was] = is
	}
	levels := slices.SortedFunc(maps.Keys(becomes), func(a, b string) int { return cmp.Compare(len(a), len(b)) })
	for i := 1; i < len(levels); i++ {
		if len(becomes[levels[i]]) <= len(becomes[levels[i-1]]) {
			return false
		}
	}
	return true
}

func indentOf(line string) string { return line[:len(line)-len(withoutIndent(line))] }

// areRecased reports whether every line goes to lower case, or every line to upper case.
func areRecased(old, now []string) bool {
	const leastLines = 3
	becomes := func(recase func(string) string) bool {
		return slices.EqualFunc(old, now, func(was, is string) bool { return recase(was) == is })
	}
	changed := 0
	for i := range old {
		if old[i] != now[i] {
			changed++
		}
	}
	return changed >= leastLines && (becomes(strings.ToLower) || becomes(strings.ToUpper))
}
