package secrets

import (
	"math/bits"
	"slices"
	"strings"
)

// matcher finds any of many strings in one pass. A filter on the first bytes rules out most positions,
// and a binary search settles the rest. Unlike an automaton it costs almost nothing to build.
// A nil matcher finds nothing.
type matcher struct {
	sorted   []string
	shortest int
	filter   []uint64
	shift    int
}

func newMatcher(texts []string) *matcher {
	texts = slices.DeleteFunc(texts, func(text string) bool { return len(text) < minOwn })
	if len(texts) == 0 {
		return nil
	}
	slices.Sort(texts)
	m := &matcher{sorted: slices.Compact(texts), shortest: len(texts[0])}
	sizeBits := min(bits.Len(uint(len(m.sorted)))+8, 24)
	m.filter, m.shift = make([]uint64, 1<<sizeBits/64), 32-sizeBits
	for _, text := range m.sorted {
		slot := m.slot(text)
		m.filter[slot/64] |= 1 << (slot % 64)
		m.shortest = min(m.shortest, len(text))
	}
	return m
}

func (m *matcher) slot(text string) uint32 {
	const goldenRatio = 0x9e3779b1
	return (uint32(text[3]) | uint32(text[2])<<8 | uint32(text[1])<<16 | uint32(text[0])<<24) * goldenRatio >> m.shift
}

// each calls visit for the matches that start at each place, the longest first, until it accepts one.
func (m *matcher) each(text string, visit func(start, end int) (accepted bool)) {
	for i := 0; m != nil && i+m.shortest <= len(text); i++ {
		if slot := m.slot(text[i:]); m.filter[slot/64]&(1<<(slot%64)) == 0 {
			continue
		}
		size := m.longestPrefix(text[i:])
		for size > 0 && !visit(i, i+size) {
			size = m.longestPrefix(text[i : i+size-1])
		}
	}
}

func (m *matcher) longestPrefix(text string) int {
	for len(text) >= m.shortest {
		i, found := slices.BinarySearch(m.sorted, text)
		if found {
			return len(text)
		}
		if i == 0 {
			break
		}
		before := m.sorted[i-1]
		if strings.HasPrefix(text, before) {
			return len(before)
		}
		shared := 0 // any shorter match is a prefix of both
		for before[shared] == text[shared] {
			shared++
		}
		text = text[:shared]
	}
	return 0
}
