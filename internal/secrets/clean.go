package secrets

import (
	"hash/maphash"
	"sync/atomic"
)

// cleanTexts remembers some of the texts in which a search found nothing, since a plan repeats its keys and most of
// its values many times. It holds their hashes, which are as hard to forge as the id of a cut.
type cleanTexts [1 << 13]atomic.Uint64

var valueSeed, messageSeed = maphash.MakeSeed(), maphash.MakeSeed()

// slot returns where a text is remembered, and what stands there if it is clean.
func (c *cleanTexts) slot(text string, isMessage bool) (slot *atomic.Uint64, hash uint64) {
	seed := valueSeed
	if isMessage {
		seed = messageSeed
	}
	hash = maphash.String(seed, text)
	return &c[hash%uint64(len(c))], hash
}
