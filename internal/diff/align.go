package diff

import (
	"slices"
	"sort"
)

// match pairs an index on the old side with one on the new side. In a script, -1 is a side that is missing.
type match struct{ old, now int }

// maxTable bounds the table of an exact alignment.
const maxTable = 1 << 20

// align returns a common subsequence: the longest where that is cheap to find, and a good one otherwise.
func align[T comparable](a, b []T) []match { return alignFrom(nil, a, b, match{}, true) }

func alignFrom[T comparable](found []match, a, b []T, at match, mayAnchor bool) []match {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		found, a, b, at = append(found, at), a[1:], b[1:], match{at.old + 1, at.now + 1}
	}
	tail := 0
	for ; len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1]; tail++ {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	switch {
	case len(a) == 0 || len(b) == 0:
	case len(a) <= maxTable/len(b):
		found = longestCommon(found, a, b, at)
	case mayAnchor:
		from := match{}
		for _, anchor := range append(anchors(a, b), match{len(a), len(b)}) {
			offset := match{at.old + from.old, at.now + from.now}
			found = alignFrom(found, a[from.old:anchor.old], b[from.now:anchor.now], offset, false)
			from = anchor
		}
	}
	for i := range tail {
		found = append(found, match{at.old + len(a) + i, at.now + len(b) + i})
	}
	return found
}

func longestCommon[T comparable](found []match, a, b []T, at match) []match {
	width := len(b) + 1
	length := make([]int32, (len(a)+1)*width)
	for i := range slices.Backward(a) {
		for j := range slices.Backward(b) {
			if cell := i*width + j; a[i] == b[j] {
				length[cell] = length[cell+width+1] + 1
			} else {
				length[cell] = max(length[cell+width], length[cell+1])
			}
		}
	}
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch {
		case a[i] == b[j]:
			found, i, j = append(found, match{at.old + i, at.now + j}), i+1, j+1
		case length[(i+1)*width+j] >= length[i*width+j+1]:
			i++
		default:
			j++
		}
	}
	return found
}

// anchors returns the longest run, in order on both sides, of the elements that occur once on each.
func anchors[T comparable](a, b []T) []match {
	type seen struct{ inA, inB, index int }
	counts := make(map[T]seen, len(a))
	for i, element := range a {
		counts[element] = seen{inA: counts[element].inA + 1, index: i}
	}
	for _, element := range b {
		if count, found := counts[element]; found {
			count.inB++
			counts[element] = count
		}
	}
	var unique []match
	for j, element := range b {
		if count := counts[element]; count.inA == 1 && count.inB == 1 {
			unique = append(unique, match{count.index, j})
		}
	}
	return increasing(unique)
}

// increasing takes pairs in the order of the new side, and keeps the most that are in order on the old side too.
func increasing(pairs []match) []match {
	var ends []int
	previous := make([]int, len(pairs))
	for i, pair := range pairs {
		length := sort.Search(len(ends), func(k int) bool { return pairs[ends[k]].old > pair.old })
		if length > 0 {
			previous[i] = ends[length-1]
		}
		if length == len(ends) {
			ends = append(ends, i)
		}
		ends[length] = i
	}
	kept := make([]match, len(ends))
	for k := len(ends) - 1; k >= 0; k-- {
		kept[k] = pairs[ends[k]]
		if k > 0 {
			ends[k-1] = previous[ends[k]]
		}
	}
	return kept
}

// script adds to the pairs, which are in the order of the new side, a step for each element that has no partner.
func script(pairs []match, oldCount, nowCount int) []match {
	paired := make([]bool, oldCount)
	for _, pair := range pairs {
		paired[pair.old] = true
	}
	steps, next := make([]match, 0, oldCount+nowCount-len(pairs)), match{}
	for _, pair := range append(pairs, match{oldCount, nowCount}) {
		for ; next.old < pair.old; next.old++ {
			if !paired[next.old] {
				steps = append(steps, match{next.old, -1})
			}
		}
		for ; next.now < pair.now; next.now++ {
			steps = append(steps, match{-1, next.now})
		}
		steps, next.now = append(steps, pair), pair.now+1
	}
	return steps[:len(steps)-1]
}
