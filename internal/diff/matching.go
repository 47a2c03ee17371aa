package diff

import (
	"cmp"
	"hash/maphash"
	"slices"

	"github.com/planinspect/planinspect/planfile/value"
)

var seed = maphash.MakeSeed()

// fingerprint is equal for values that differ at most in null against empty.
func fingerprint(v value.Value) uint64 {
	const prime = 0x100000001b3
	if v.IsEmpty() {
		return 0
	}
	if v.Len() == 0 {
		return maphash.String(seed, v.Reveal()) + uint64(v.Kind())
	}
	sum := uint64(1)
	members := v.Members()
	for i := range members {
		if part := fingerprint(members[i].Value); part != 0 || v.Kind().IsSequence() {
			sum = (sum^maphash.String(seed, members[i].Name))*prime + part
			sum ^= sum >> 29
		}
	}
	return sum
}

func fingerprints(items []value.Member) []uint64 {
	sums := make([]uint64, len(items))
	for i := range items {
		sums[i] = fingerprint(items[i].Value)
	}
	return sums
}

// similarity is the share of the attributes set in either object that are the same in both.
func similarity(a, b []uint64) float64 {
	shared := 0
	for i, j := 0, 0; i < len(a) && j < len(b); {
		order := cmp.Compare(a[i], b[j])
		if order == 0 {
			shared++
		}
		if order <= 0 {
			i++
		}
		if order >= 0 {
			j++
		}
	}
	return float64(shared) / float64(max(len(a), len(b), 1))
}

// features returns a sorted fingerprint for each attribute of an object that is set. A name counts several times.
func features(v value.Value) (sums []uint64) {
	for _, member := range v.Members() {
		if sum := fingerprint(member.Value); sum != 0 && member.Value.Reveal() != "false" {
			sum ^= maphash.String(seed, member.Name)
			sums = append(sums, sum)
			if IsIdentifier(member.Name) {
				sums = append(sums, sum, sum)
			}
		}
	}
	slices.Sort(sums)
	return sums
}

const (
	minSimilarity = 0.4
	// maxPairings bounds the comparisons of leftover elements. Past it they show as removed and added.
	maxPairings = 250_000
)

// pairSimilar pairs the elements that are left over on each side, the most similar first.
func pairSimilar(before, after []value.Member, old, now []int) (pairs []match) {
	if len(old)*len(now) == 0 || len(old)*len(now) > maxPairings {
		return nil
	}
	type candidate struct {
		match
		score float64
	}
	var candidates []candidate
	nowFeatures := make([][]uint64, len(now))
	for k, j := range now {
		nowFeatures[k] = features(after[j].Value)
	}
	for _, i := range old {
		oldFeatures := features(before[i].Value)
		for k, j := range now {
			if score := similarity(oldFeatures, nowFeatures[k]); score >= minSimilarity {
				candidates = append(candidates, candidate{match{i, j}, score})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	usedOld, usedNow := map[int]bool{}, map[int]bool{}
	for _, c := range candidates {
		if !usedOld[c.old] && !usedNow[c.now] {
			pairs = append(pairs, c.match)
			usedOld[c.old], usedNow[c.now] = true, true
		}
	}
	slices.SortFunc(pairs, func(a, b match) int { return a.now - b.now })
	return pairs
}

func matchSet(before, after []value.Member) (pairs []match) {
	waiting := map[uint64][]int{}
	for i, sum := range fingerprints(before) {
		waiting[sum] = append(waiting[sum], i)
	}
	var old, now []int
	for j, sum := range fingerprints(after) {
		if same := waiting[sum]; len(same) > 0 {
			pairs = append(pairs, match{same[0], j})
			waiting[sum] = same[1:]
		} else {
			now = append(now, j)
		}
	}
	for _, left := range waiting {
		old = append(old, left...)
	}
	slices.Sort(old)
	pairs = append(pairs, pairSimilar(before, after, old, now)...)
	slices.SortFunc(pairs, func(a, b match) int { return a.now - b.now })
	return pairs
}

func matchList(before, after []value.Member) (pairs []match) {
	from := match{}
	for _, same := range append(align(fingerprints(before), fingerprints(after)), match{len(before), len(after)}) {
		if same.old-from.old == 1 && same.now-from.now == 1 {
			pairs = append(pairs, from) // one element stands where another stood
		} else {
			similar := pairSimilar(before, after, span(from.old, same.old), span(from.now, same.now))
			pairs = append(pairs, increasing(similar)...)
		}
		pairs = append(pairs, same)
		from = match{same.old + 1, same.now + 1}
	}
	return pairs[:len(pairs)-1]
}

func span(start, end int) (indexes []int) {
	for i := start; i < end; i++ {
		indexes = append(indexes, i)
	}
	return indexes
}

// IsIdentifier reports whether a member of that name says which object this is.
func IsIdentifier(name string) bool {
	return name == "id" || name == "name" || name == "Name" || name == "Sid" || name == "Effect"
}
